"""The lessons that are on offer."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bayesviz.core import InputError
from bayesviz.lessons.files import read_lesson
from bayesviz.lessons.lesson import Lesson, Step
from bayesviz.settings import Settings

POSITION = ("lesson", "step", "reveal")
BUILT_IN = sorted((Path(__file__).parent / "built_in").glob("*.toml"))  # their numbers are in links

Position = dict[str, int | str]


@cache
def built_in(number: int) -> Lesson:
    return read_lesson(BUILT_IN[number - 1], number)


def position(lesson: int | str, step: int = 1, reveal: int = 0) -> Position:
    return dict(zip(POSITION, (lesson, step, reveal), strict=True))


def in_lesson(settings: Settings) -> bool:
    return settings.page == "lessons" and bool(settings.lesson)


@dataclass(frozen=True)
class Course:
    own: tuple[Lesson, ...] = ()  # the teacher's, which come first

    @property
    def lessons(self) -> list[Lesson]:
        return [*self.own, *map(built_in, range(1, len(BUILT_IN) + 1))]

    def lesson(self, name: int | str) -> Lesson:
        if isinstance(name, int) and 0 < name <= len(BUILT_IN):
            return built_in(name)
        for lesson in self.own:
            if str(lesson.name).casefold() == str(name).casefold():
                return lesson
        raise InputError("setting", name="lesson", value=name)

    def step(self, settings: Settings) -> Step | None:
        """The one at the settings' position, or None at the list. Raises InputError if there is none."""
        if not settings.lesson:
            return None
        steps = self.lesson(settings.lesson).steps
        if settings.step > len(steps):
            raise InputError("setting", name="step", value=settings.step)
        return steps[settings.step - 1]
