"""What the browser is sent of a lesson's step. chart/js/controls/lesson.js shows it."""

from bayesviz.core import InputError
from bayesviz.lessons.lesson import Lesson, in_language
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.theme import Json
from bayesviz.text import Translator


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
