"""The pages that have no board. They need the table reader, which the first screen should not wait for."""

from importlib import import_module
from typing import TYPE_CHECKING

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.core import InputError
from bayesviz.render import markup
from bayesviz.session.changes import change_uploads
from bayesviz.settings import SAMPLE
from bayesviz.text import Translator
from bayesviz.ui.components import listen
from bayesviz.ui.state import act, current
from bayesviz.ui.status import offer_fixes
from bayesviz.ui.widgets import change_button, show

if TYPE_CHECKING:
    from bayesviz.analysis.saved import SavedClassifier


def without_board(page: str, analysis: Analysis | None, t: Translator) -> None:
    listen()
    if analysis is None:
        show(markup.warning(t("data.no_sample" if current().settings.data == SAMPLE else "data.not_in_link")))
    try:
        import_module(f"bayesviz.ui.pages.{page if analysis else 'data'}").page(analysis, t)
    except InputError as problem:
        assert analysis is not None
        offer_fixes(problem.message, analysis, t)


def without_rows(name: str, saved: "SavedClassifier", t: Translator) -> None:
    """In place of a page that would show another classifier than the one that is open."""
    from bayesviz.render.classification import saved_sentences

    listen()
    about = markup.tag("p", t.sentences(saved_sentences(saved, t)))
    show(markup.heading(t("saved.no_rows", name=name)), about)
    with st.container(horizontal=True):
        change_button(t("saved.classify", name=name), {"page": "data"}, type="primary")
        st.button(t("saved.close_saved_model"), on_click=act, args=(change_uploads, {"saved": None}))
