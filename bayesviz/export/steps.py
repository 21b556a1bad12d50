"""The lessons, recorded step by step from a session's state. chart/js/offline/ looks them up."""

from functools import lru_cache

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import selection_caveat
from bayesviz.chart.lesson import lesson_outline, step_payload
from bayesviz.export.contents import RECORDED_PAGES, step_in_file
from bayesviz.export.fits import TableRecorder, in_each_language
from bayesviz.export.records import RecordedLesson, Side
from bayesviz.lessons.course import Course, position
from bayesviz.lessons.lesson import Lesson
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.ranking import ROWS_IN_LESSON
from bayesviz.session.changes import apply, started
from bayesviz.session.state import Launch
from bayesviz.settings import DEFAULTS, Reset, as_text, encode, reset_by


@lru_cache(maxsize=32)
def lesson_record(lesson: Lesson) -> RecordedLesson:
    return {
        "name": lesson.name,
        "outline": in_each_language(lambda t: lesson_outline(lesson, t)),
        "steps": [[_side(lesson, at + 1, reveal) for reveal in (0, 1)] for at in range(len(lesson.steps))],
    }


def _side(lesson: Lesson, number: int, reveal: int) -> Side:
    step, at = lesson.steps[number - 1], {"page": "lessons", **position(lesson.name, number, reveal)}
    state, _ = apply(started(Launch(course=Course((lesson,)))), at)
    in_file, table = step_in_file(state), None
    settings = (in_file or state).settings
    step_settings = step.with_hidden_parts(settings)
    if in_file and state.analysis and state.shows in RECORDED_PAGES:
        analysis = Analysis(in_file.dataset, step_settings)
        recorder = TableRecorder(analysis, (), selection_caveat(state.analysis))
        recorder.add_fit(analysis)
        if state.shows == "subsets":
            recorder.add_ranking(analysis, analysis.candidates, ROWS_IN_LESSON, None)
        table = recorder.tables
    records = {"records": as_text(settings.records)} if "records" in step.parameters(reveal) else {}
    return {
        "shows": state.shows,
        "settings": encode(DEFAULTS.with_values_from(reset_by(Reset.STEP), settings)) | records,
        "lock": step_settings.lock,
        "conceal": step_settings.conceal,
        "quoted": step.quoted(reveal),
        "words": in_each_language(lambda t: step_payload(lesson, StepTexts(step, state.settings, t))),
        "table": table,
    }
