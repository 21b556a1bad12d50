"""The lessons, recorded step by step from a session. chart/js/offline/lessons.js shows them."""

from functools import lru_cache

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import selection_caveat
from bayesviz.chart.lesson import card_payload, step_payload
from bayesviz.export.contents import RECORDED_PAGES, step_in_file
from bayesviz.export.fits import FitRecorder, in_each_language, ranking_record, table_record
from bayesviz.lessons.course import Course, position
from bayesviz.lessons.lesson import Lesson
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.ranking import ROWS_IN_LESSON
from bayesviz.render.theme import Json
from bayesviz.session import Launch, Session
from bayesviz.settings import DEFAULTS, Reset, as_text, encode, reset_by


@lru_cache(maxsize=32)
def lesson_record(lesson: Lesson) -> Json:
    return {
        "name": lesson.name,
        "card": in_each_language(lambda t: card_payload(lesson, t)),
        "steps": [
            {"reveals": step.reveals, "sides": [_side(lesson, number, reveal) for reveal in (0, 1)]}
            for number, step in enumerate(lesson.steps, 1)
        ],
    }


def _side(lesson: Lesson, number: int, reveal: int) -> Json:
    """A step before its answer, or with it."""
    session, step = Session(Launch(course=Course((lesson,)))), lesson.steps[number - 1]
    session.change({"page": "lessons", **position(lesson.name, number, reveal)})
    in_file = step_in_file(session)
    settings = (in_file or session).settings
    step_settings = step.with_hidden_parts(settings)

    side: Json = {
        "shows": session.shows,
        "settings": encode(DEFAULTS.with_values_from(reset_by(Reset.STEP), settings))
        | ({"records": as_text(step_settings.records)} if "records" in step.parameters(reveal) else {}),
        "lock": step_settings.lock,
        "conceal": step_settings.conceal,
        "quoted": step.quoted(reveal),
        "words": in_each_language(lambda t: step_payload(lesson, StepTexts(step, session.settings, t))),
    }
    if in_file and session.shows in RECORDED_PAGES:
        analysis, ranks = Analysis(in_file.dataset, step_settings), session.shows == "subsets"
        selection = selection_caveat(session.analysis() or analysis)
        side["table"] = {
            "about": in_each_language(lambda t: table_record(analysis, (), selection, t)),
            "fits": [FitRecorder(analysis).record(analysis)],
            "rankings": [
                in_each_language(
                    lambda t: ranking_record(analysis, analysis.candidates, ROWS_IN_LESSON, None, t)
                )
            ]
            if ranks
            else [],
        }
    return side
