"""Say why a model cannot be fitted or its score may flatter, and offer each way out as one click."""

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.fixes import suggested_fixes
from bayesviz.render import markup
from bayesviz.text import Message, Translator
from bayesviz.ui.widgets import change_button, show


def offer_fixes(problem: Message, analysis: Analysis, t: Translator) -> None:
    show(markup.warning(t.say(problem)))
    with st.container(horizontal=True):
        for index, fix in enumerate(suggested_fixes(analysis)):
            words = t("fix.and").join(map(t.say, fix.steps))
            if fix.held_out:
                words = t("fix.scoring", fix=words, correct=fix.held_out[0], rows=fix.held_out[1])
            else:
                words = t("fix.unscored", fix=words)
            change_button(words, fix.change, key=f"fix_{index}", wrap=True)


def offer_group(analysis: Analysis, t: Translator) -> None:
    if analysis.settings.page != "lessons" and (column := analysis.columns.suggested_group):
        locked = "table" in analysis.settings.lock
        button = "" if locked else markup.change_link(t("scheme.use_group", column=column), {"group": column})
        show(markup.tag("p", t("scheme.suggestion", column=column), " ", button, class_="bv-warning"))
