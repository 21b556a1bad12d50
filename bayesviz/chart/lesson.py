"""What the browser is sent of a lesson: a step's words, and the rare disease's picture."""

from bayesviz.chart.fit import browser_texts
from bayesviz.chart.records import DiseaseRecord, StepRecord
from bayesviz.lessons.lesson import BEFORE_ANSWER, DISEASE, Lesson, in_language
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.theme import class_style
from bayesviz.settings import MOST_RECORDS
from bayesviz.text import Translator, catalogue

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
