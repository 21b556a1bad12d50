"""Load a teacher's lessons, and try every step, so that no fault waits for the class."""

from collections.abc import Iterable
from pathlib import Path

from bayesviz.core import InputError
from bayesviz.lessons.course import Course
from bayesviz.lessons.lesson import Lesson, Step
from bayesviz.lessons.reading import about, read_lesson
from bayesviz.lessons.texts import StepTexts, subject_of
from bayesviz.settings import ABOUT
from bayesviz.text import LANGUAGES, Translator


def load_course(paths: Iterable[str]) -> Course:
    lessons: dict[str, Lesson] = {}
    for path in map(Path, paths):
        with about(path):
            if not _is_a_name(path.stem) or path.stem.casefold() in lessons:
                raise InputError("lesson_name", name=path.stem)
        lessons[path.stem.casefold()] = tried(read_lesson(path, path.stem), path)
    return Course(tuple(lessons.values()))


def _is_a_name(stem: str) -> bool:
    try:
        return bool(ABOUT["lesson"].parse(stem) == stem)
    except ValueError:
        return False


def tried(lesson: Lesson, path: Path) -> Lesson:
    for number, step in enumerate(lesson.steps, 1):
        with about(path, number):
            _try(step)
    return lesson


def _try(step: Step) -> None:
    for reveal in (0, 1):
        subject_of(step, reveal, step.settings(reveal), Translator()).check()
    for language in LANGUAGES:
        texts = StepTexts(step, step.settings(0), Translator(language))
        for part in step.texts:
            texts.exercise() if part == "ask" else texts.html(part)
