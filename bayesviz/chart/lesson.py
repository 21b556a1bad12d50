"""What the browser is sent of a lesson: a step's words, and the rare disease's picture."""

from bayesviz.chart.scene import browser_texts
from bayesviz.core import InputError
from bayesviz.lessons.lesson import Lesson, in_language
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.theme import Json, class_style
from bayesviz.settings import MOST_RECORDS
from bayesviz.text import Translator

ILL, HEALTHY = 3, 0  # places in the palette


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
    parts, exercise, problem = {}, None, None
    try:
        for part in ("title", "text", "question", *["answer"] * settings.reveal):
            parts[part] = texts.html(part)
        exercise = texts.exercise()
    except InputError as error:  # the class has edited the rare disease's records
        problem = t.say(error.message)
    return {
        "id": f"{lesson.name}:{settings.step}",
        "where": t(
            "lessons.where", title=lesson_title(lesson, t), step=settings.step, steps=len(lesson.steps)
        ),
        "parts": parts,
        "revealed": bool(settings.reveal),
        "exercise": exercise and exercise._asdict(),
        "problem": problem,
        "text": t.section("exercise") | {"which_number": t.section("browser")["which_number"]},
    }


def disease_payload(reveal: int, t: Translator) -> Json:
    return {
        "text": browser_texts(t) | t.sections("disease"),
        "most": MOST_RECORDS,
        "styles": {"ill": class_style(ILL), "healthy": class_style(HEALTHY)},
        "reveal": reveal,
    }
