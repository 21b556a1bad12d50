"""What surrounds every page: the style, the navigation, the sidebar and notices."""

import json
from functools import cache

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart.assets import PRESENTING
from bayesviz.settings import PAGES, Settings
from bayesviz.text import LANGUAGES, Message, Translator
from bayesviz.ui import share, sidebar
from bayesviz.ui.pages import explore, lessons, sandbox
from bayesviz.ui.pages.others import without_board, without_rows
from bayesviz.ui.server import STATIC
from bayesviz.ui.state import current, start_run, this_tab
from bayesviz.ui.widgets import bound_picks, change_button, phone_menu, show_warnings


def main() -> None:
    state = start_run()
    settings, analysis, t = state.settings, state.analysis, state.t
    st.set_page_config("bayesviz", layout="wide", initial_sidebar_state=250)
    st.html(_style(t, bool(settings.present)))
    with st.container(horizontal=True, vertical_alignment="center", key="navigation"):
        _navigation(settings, analysis, t)
    with st.container(key="notices"):
        show_warnings(state.notices, t)
        show_warnings([Message("nav.ignored", {"problem": each.message}) for each in this_tab().problems], t)
    for_costs = None
    if settings.page not in ("sandbox", "lessons") and not state.uploads.saved_classifier:
        with st.sidebar:
            for_costs = sidebar.draw(analysis, t)
    with st.container(key=f"page_{settings.page}"):
        _page(settings, analysis, t)
    if analysis and for_costs is not None:
        with for_costs:
            sidebar.costs(analysis, t)


def _page(settings: Settings, analysis: Analysis | None, t: Translator) -> None:
    if settings.page == "sandbox":
        sandbox.page(t)
    elif settings.page == "lessons":
        lessons.page(settings, analysis, t)
    elif settings.page != "data" and (saved := current().uploads.saved_classifier):
        without_rows(*saved, t)
    elif analysis and settings.page == "explore":
        explore.board(analysis, t)
    else:
        without_board(settings.page, analysis, t)


def _navigation(settings: Settings, analysis: Analysis | None, t: Translator) -> None:
    if settings.present:
        change_button("✕", {"present": None}, help=t("nav.leave"), key="leave", type="tertiary")
        return
    phone_menu(t(f"nav.{settings.page}"))
    if "pages" not in settings.lock:
        pages = bound_picks("page", PAGES, settings.page)
        st.segmented_control(
            t("nav.label"),
            format_func=lambda page: t(f"nav.{page}"),
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **pages,
        )
    st.space("stretch")
    for language in LANGUAGES:
        if language != settings.lang:
            change_button(
                Translator(language)("nav.language"), {"lang": language}, key="language", type="tertiary"
            )
    change_button(t("nav.present"), {"present": 1}, key="present", type="tertiary")
    if (sharing := st.popover(t("nav.share"), key="share", on_change="rerun")).open:
        with sharing:
            share.panel(analysis, t)


@cache
def _style(t: Translator, presenting: bool) -> str:
    """The styles that depend on the settings. The others come with the page: see server.py."""
    paths = [PRESENTING, STATIC / "streamlit" / "present.css"] if presenting else []
    sheets = "".join(path.read_text("utf-8") for path in paths)
    # streamlit/page.css puts them on Streamlit's controls.
    labels = {"sidebar": t("nav.settings"), **t.section("relabel")}
    words = "".join(f"--bv-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in labels.items())
    return f"<style>:root {{ {words} }}{sheets}</style>"
