"""What the browser is sent of a lesson: a step's words, and the rare disease's picture."""

from bayesviz.chart.scene import browser_texts
from bayesviz.lessons.lesson import BEFORE_ANSWER, DISEASE, Lesson, in_language
from bayesviz.lessons.quoting import Exercise
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.theme import Json, class_style
from bayesviz.settings import MOST_RECORDS
from bayesviz.text import Translator

ILL, HEALTHY = 3, 0  # places in the palette
DISEASE_ERRORS = ("empty_group", "symptom_never", "lesson_ask")


def lesson_title(lesson: Lesson, t: Translator) -> str:
    title = in_language(lesson.title, t.language)
    return t("lessons.numbered", number=lesson.name, title=title) if isinstance(lesson.name, int) else title


def card_payload(lesson: Lesson, t: Translator) -> dict[str, str]:
    """Its entry in the list of lessons."""
    numbered = isinstance(lesson.name, int)
    return {
        "title": lesson_title(lesson, t),
        "about": in_language(lesson.about, t.language)
        if lesson.about
        else t("lessons.steps", count=len(lesson.steps)),
        "start": t("lessons.start", number=lesson.name)
        if numbered
        else t("lessons.start_own", name=lesson.name),
    }


def step_payload(lesson: Lesson, texts: StepTexts) -> Json:
    """The parts are HTML that is safe to show."""
    settings, t = texts.now, texts.t
    parts = {part: texts.html(part) for part in (*BEFORE_ANSWER, *["answer"] * settings.reveal)}
    exercise, is_disease = texts.exercise(), texts.step.shows(settings.reveal) == DISEASE
    errors = {f"error.{code}": t.section("error")[code] for code in DISEASE_ERRORS}
    return {
        "id": f"{lesson.name}:{settings.step}",
        "where": t(
            "lessons.where", title=lesson_title(lesson, t), step=settings.step, steps=len(lesson.steps)
        ),
        "parts": parts,
        "revealed": bool(settings.reveal),
        "exercise": exercise._asdict() if isinstance(exercise, Exercise) else exercise,
        "isDisease": is_disease,
        "text": t.section("exercise")
        | t.sections("disease")
        | errors
        | {"which_number": t.section("browser")["which_number"]},
    }


def disease_payload(reveal: int, t: Translator) -> Json:
    return {
        "text": browser_texts(t) | t.sections("disease"),
        "most": MOST_RECORDS,
        "styles": {"ill": class_style(ILL), "healthy": class_style(HEALTHY)},
        "reveal": reveal,
    }
