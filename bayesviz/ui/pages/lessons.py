"""The Lessons page: a list of lessons, or one step's text beside its live picture."""

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.lessons.course import Course, position
from bayesviz.lessons.lesson import DISEASE
from bayesviz.render import markup
from bayesviz.settings import Settings
from bayesviz.text import Translator
from bayesviz.ui.components import listen, mount
from bayesviz.ui.pages import explore, sandbox
from bayesviz.ui.pages.others import without_board
from bayesviz.ui.state import current
from bayesviz.ui.widgets import change_button, show


def page(settings: Settings, analysis: Analysis | None, t: Translator) -> None:
    course, shows = current().launch.course, current().shows
    if not settings.lesson or (analysis is None and shows != "sandbox"):
        _contents(course, t)
        listen()
        return
    with st.container(horizontal=True, key="lesson"):
        with st.container(key="lesson_text"):
            _step(course, settings, t)
        with st.container(key="lesson_picture"):
            if shows == DISEASE:
                _disease(t)
            elif shows == "sandbox":
                sandbox.board(t)
            elif analysis and shows == "explore":
                explore.board(analysis, t)
            else:
                with st.container(key=f"page_{shows}"):
                    without_board(shows, analysis, t)


def clicker(settings: Settings) -> None:
    """On every page, since Escape ends a presentation anywhere."""
    course = current().launch.course
    route, at = (course.route, course.stop(settings)) if settings.page == "lessons" else ([], 0)
    if route or settings.present:
        mount("clicker", "clicker", {"stops": route, "at": at, "presenting": bool(settings.present)})


def _disease(t: Translator) -> None:
    from bayesviz.chart.lesson import disease_record

    listen()
    mount("disease", f"disease_{t.language}", disease_record(t))


def _contents(course: Course, t: Translator) -> None:
    from bayesviz.chart.lesson import card_payload  # it loads Markdown, which the first screen does without

    show(markup.heading(t("lessons.heading")), markup.note(t("lessons.about")))
    with st.container(horizontal=True, key="lesson_cards"):
        for index, lesson in enumerate(course.lessons):
            with st.container(border=True, width=340, height="stretch"):
                card = card_payload(lesson, t)
                show(markup.heading(card["title"]), markup.note(card["about"]))
                change_button(card["start"], position(lesson.name), key=f"start_{index}")


def _step(course: Course, settings: Settings, t: Translator) -> None:
    from bayesviz.chart.lesson import step_payload
    from bayesviz.lessons.texts import StepTexts

    lesson, route, at = course.lesson(settings.lesson), course.route, course.stop(settings)
    # The buttons come first, so that they stay under the pointer however long the text is.
    with st.container(horizontal=True, gap="xsmall"):
        change_button(t("lessons.back"), route[at - 1], key="lesson_back")
        onward = (
            "reveal" if route[at + 1]["reveal"] else "next" if settings.step < len(lesson.steps) else "finish"
        )
        change_button(
            t(f"lessons.{onward}"), route[at + 1], key="lesson_next", type="primary", width="stretch"
        )
        change_button(t("lessons.all"), position(0), key="lesson_all")
    mount(
        "lesson",
        "lesson_words",
        step_payload(lesson, StepTexts(lesson.steps[settings.step - 1], settings, t)),
    )
