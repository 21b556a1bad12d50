"""The Lessons page: a list of lessons, or one step's text beside its live picture."""

from dataclasses import replace

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.lessons.lesson import DISEASE
from bayesviz.settings import Settings
from bayesviz.text import Translator
from bayesviz.ui.components import listen, mount
from bayesviz.ui.pages import explore, sandbox
from bayesviz.ui.pages.others import without_board
from bayesviz.ui.state import current


def page(settings: Settings, analysis: Analysis | None, t: Translator) -> None:
    from bayesviz.chart.lesson import course_record, disease_record  # the first screen needs no Markdown

    course, shows = current().launch.course, current().shows
    if not settings.lesson or (analysis is None and shows != "sandbox"):
        mount("course", "lesson_list", course_record(course, replace(settings, lesson=0), t))
        listen()
        return
    with st.container(horizontal=True, key="lesson"):
        with st.container():
            mount("course", "lesson_words", course_record(course, settings, t))
        with st.container(key="lesson_picture"):
            if shows == DISEASE:
                listen()
                mount("disease", f"disease_{t.language}", disease_record(t))
            elif shows == "sandbox":
                sandbox.board(t)
            elif analysis and shows == "explore":
                explore.board(analysis, t)
            else:
                with st.container(key=f"page_{shows}"):
                    without_board(shows, analysis, t)
