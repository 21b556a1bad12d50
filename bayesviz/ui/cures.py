"""Say why a model cannot be fitted, and offer each way out as one click."""

import streamlit as st

from bayesviz.analysis.cures import cures
from bayesviz.analysis.study import Study
from bayesviz.text import Message, Translator
from bayesviz.ui import markup
from bayesviz.ui.widgets import change_button


def offer_cures(problem: Message, study: Study, t: Translator) -> None:
    markup.show(markup.warning(t.say(problem)))
    with st.container(horizontal=True):
        for index, (words, change) in enumerate(cures(problem, study)):
            change_button(t.say(words), change, key=f"cure_{index}")
