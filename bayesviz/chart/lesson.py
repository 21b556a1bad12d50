"""What the browser is sent of a lesson: a step's words, and the rare disease's picture."""

from bayesviz.chart.fit import browser_texts
from bayesviz.chart.records import CourseRecord, DiseaseRecord, LessonOutline, StepRecord
from bayesviz.lessons.course import Course
from bayesviz.lessons.lesson import BEFORE_ANSWER, DISEASE, Lesson, in_language
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.theme import class_style
from bayesviz.settings import MOST_RECORDS, Settings
from bayesviz.text import Translator, catalogue

ILL, HEALTHY = 3, 0  # places in the palette
DISEASE_ERRORS = ("empty_group", "symptom_never", "lesson_ask")


def lesson_title(lesson: Lesson, t: Translator) -> str:
    title = in_language(lesson.title, t.language)
    return t("lessons.numbered", number=lesson.name, title=title) if isinstance(lesson.name, int) else title


def lesson_outline(lesson: Lesson, t: Translator) -> LessonOutline:
    about = (
        in_language(lesson.about, t.language) if lesson.about else t("lessons.steps", count=len(lesson.steps))
    )
    start = "lessons.start" if isinstance(lesson.name, int) else "lessons.start_own"
    return {
        "name": lesson.name,
        "title": lesson_title(lesson, t),
        "about": about,
        "start": t(start, number=lesson.name, name=lesson.name),
        "reveals": [step.reveals for step in lesson.steps],
    }


def course_record(course: Course, settings: Settings, t: Translator) -> CourseRecord:
    step = course.step(settings)
    return {
        "lessons": [lesson_outline(lesson, t) for lesson in course.lessons],
        "text": t.sections("lessons"),
        "step": step_payload(course.lesson(settings.lesson), StepTexts(step, settings, t)) if step else None,
    }


def step_payload(lesson: Lesson, texts: StepTexts) -> StepRecord:
    settings, t = texts.now, texts.t
    parts = {part: texts.html(part) for part in (*BEFORE_ANSWER, *["answer"] * settings.reveal)}
    errors = {f"error.{code}": catalogue(t.language)[f"error.{code}"] for code in DISEASE_ERRORS}
    return {
        "id": f"{lesson.name}:{settings.step}",
        "where": t(
            "lessons.where", title=lesson_title(lesson, t), step=settings.step, steps=len(lesson.steps)
        ),
        "parts": parts,
        "revealed": bool(settings.reveal),
        "exercise": texts.exercise(),
        "isDisease": texts.step.shows(settings.reveal) == DISEASE,
        "text": t.section("exercise")
        | t.sections("disease")
        | errors
        | {"which_number": t.section("browser")["which_number"]},
    }


def disease_record(t: Translator) -> DiseaseRecord:
    return {
        "text": browser_texts(t) | t.sections("disease"),
        "most": MOST_RECORDS,
        "styles": {"ill": class_style(ILL), "healthy": class_style(HEALTHY)},
    }
