"""The pages that have no board. They need the table reader, which the first screen should not wait for."""

from importlib import import_module

from bayesviz.analysis.analysis import Analysis
from bayesviz.core import InputError
from bayesviz.render import markup
from bayesviz.settings import SAMPLE
from bayesviz.text import Translator
from bayesviz.ui.components import listen
from bayesviz.ui.state import current
from bayesviz.ui.status import offer_fixes
from bayesviz.ui.widgets import show


def without_board(page: str, analysis: Analysis | None, t: Translator) -> None:
    listen()
    if analysis is None:
        show(markup.warning(t("data.no_sample" if current().settings.data == SAMPLE else "data.not_in_link")))
    try:
        import_module(f"bayesviz.ui.pages.{page if analysis else 'data'}").page(analysis, t)
    except InputError as problem:
        assert analysis is not None
        offer_fixes(problem.message, analysis, t)
