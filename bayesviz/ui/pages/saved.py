"""Save the classifier as a file."""

from functools import partial

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.saved import check_savable, saved_text
from bayesviz.core import InputError
from bayesviz.render import markup
from bayesviz.text import Translator
from bayesviz.ui.components import download_button
from bayesviz.ui.widgets import show


def save_button(analysis: Analysis, t: Translator) -> None:
    try:
        check_savable(analysis)
    except InputError as problem:
        show(markup.note(t.say(problem.message)))
        return
    download_button("save_classifier", t("saved.save"), "model.json", partial(saved_text, analysis))
