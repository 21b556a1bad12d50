"""Load a teacher's lessons, and try every step, so that mistakes are found before the class."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from bayesviz.core import InputError
from bayesviz.lessons.course import Course
from bayesviz.lessons.files import errors_in, read_lesson
from bayesviz.lessons.lesson import BEFORE_ANSWER, Lesson, Step
from bayesviz.lessons.markdown import unfilled, unindented
from bayesviz.lessons.texts import StepTexts, subject_of
from bayesviz.settings import SETTING_INFO
from bayesviz.text import LANGUAGES, Message, Translator


def load_course(paths: Iterable[str]) -> Course:
    lessons: dict[str, Lesson] = {}
    for path in map(Path, paths):
        with errors_in(path):
            if not _is_a_name(path.stem) or path.stem.casefold() in lessons:
                raise InputError("lesson_name", name=path.stem)
        lessons[path.stem.casefold()] = checked_lesson(read_lesson(path, path.stem), path)
    return Course(tuple(lessons.values()))


def _is_a_name(stem: str) -> bool:
    try:
        return bool(SETTING_INFO["lesson"].parse(stem) == stem)
    except ValueError:
        return False


def checked_lesson(lesson: Lesson, path: Path) -> Lesson:
    """The lesson as it is shown. A mistake that format 1 allows gives a warning, and any other is refused."""
    steps, warnings = [], []
    for number, written in enumerate(lesson.steps, 1):
        with errors_in(path, number):
            step, mistakes = _checked_step(written)
        steps.append(step)
        warnings += [
            Message("error.in_step", {"name": path.name, "step": number, "cause": mistake})
            for mistake in (*step.warnings, *mistakes)
        ]
    return replace(lesson, steps=tuple(steps), warnings=tuple(warnings))


def _checked_step(written: Step) -> tuple[Step, list[Message]]:
    for reveal in (0, 1):
        subject_of(written, reveal, written.settings(reveal), Translator()).check()
    _fill_in(written)
    texts = {
        part: {language: unindented(text) for language, text in words.items()}
        for part, words in written.texts.items()
    }
    step = replace(written, texts=texts)
    try:
        if step.texts != written.texts:
            _fill_in(step)
    except InputError as problem:  # it lay hidden in what was taken for code
        with suppress(InputError):
            _fill_in(lenient := replace(step, is_lenient=True))
            return lenient, [problem.message]
        return written, [problem.message]
    return step, [*_unfilled_quotes(step), *_answers_given_away(step)]


def _in_each_language(step: Step) -> Iterator[StepTexts]:
    return (StepTexts(step, step.settings(0), Translator(language)) for language in LANGUAGES)


def _fill_in(step: Step) -> None:
    for texts in _in_each_language(step):
        for part in step.texts:
            texts.exercise() if part == "ask" else texts.html(part)


def _unfilled_quotes(step: Step) -> list[Message]:
    found = (quote for words in step.texts.values() for text in words.values() for quote in unfilled(text))
    return [Message("lessons.unfilled", {"text": quote[:60]}) for quote in dict.fromkeys(found)]


def _answers_given_away(step: Step) -> list[Message]:
    for texts in _in_each_language(step):
        if not isinstance(exercise := texts.exercise(), dict):
            break
        shown = Markup(" ".join(map(texts.html, BEFORE_ANSWER))).striptags()
        if re.search(rf"(?<![\d.]){re.escape(exercise['printed'])}(?!\.?\d)", shown):
            return [Message("lessons.given_away", {"text": exercise["printed"]})]
    return []
