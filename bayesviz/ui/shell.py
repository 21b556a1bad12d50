"""What surrounds every page: the style, the navigation, the sidebar and notices."""

from functools import cache
from importlib import import_module

import streamlit as st

from bayesviz.analysis.study import Study
from bayesviz.chart.assets import STYLE
from bayesviz.core import InputError
from bayesviz.paths import PACKAGE
from bayesviz.settings import PAGES
from bayesviz.text import Translator
from bayesviz.ui import explore, markup, sidebar
from bayesviz.ui.components import listen
from bayesviz.ui.cures import offer_cures
from bayesviz.ui.visit import Visit, arrive
from bayesviz.ui.widgets import bound

STATIC = PACKAGE / "ui" / "static"


def main() -> None:
    visit = arrive()
    study, t = visit.study(), Translator(visit.settings.lang, flags=False)
    st.set_page_config("bayesviz", layout="wide", initial_sidebar_state=250)
    st.html(_style())
    _navigation(visit, t)
    with st.container(key="notices"):
        if visit.problems:
            markup.show(*(markup.warning(t("nav.ignored", problem=each.message)) for each in visit.problems))
    with st.sidebar:
        sidebar.draw(study, t)
    with st.container(key=f"page_{visit.settings.page}"):
        if study:
            _page(study, t)
        else:
            markup.show(markup.warning(t("data.not_in_link")))
            listen(lambda: None, live=())
            import_module("bayesviz.ui.data").page(None, t)


def _page(study: Study, t: Translator) -> None:
    page = study.settings.page
    if page == "explore":
        explore.page(study, t)
        return
    listen(lambda: sidebar.verdict(study), live=())
    try:
        import_module(f"bayesviz.ui.{page}").page(study, t)
    except InputError as problem:
        offer_cures(problem, study, t)


def _navigation(visit: Visit, t: Translator) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="navigation"):
        if "pages" not in visit.settings.lock:
            st.segmented_control(
                t("nav.label"),
                PAGES,
                format_func=lambda page: t(f"nav.{page}"),
                required=True,
                label_visibility="collapsed",
                **bound("page", visit.settings.page),
            )


@cache
def _style() -> str:
    sheets = (path.read_text("utf-8") for path in [STYLE, *sorted(STATIC.glob("*.css"))])
    return f"<style>{''.join(sheets)}</style>"
