"""A lesson as it was read from its file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from bayesviz.core import InputError
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.lessons.quoting import quotes_in
from bayesviz.settings import DEFAULTS, LESSON, Reset, Settings, decode, reset_by
from bayesviz.text import Message

Words = Mapping[str, str]  # by language
Parameters = Mapping[str, str | None]  # as `decode` takes them
PAGES = ("explore", "sandbox", "subsets", "evaluate")  # those that a step can show
DISEASE = "disease"
PARTS = ("title", "text", "question", "ask", "answer")
BEFORE_ANSWER = PARTS[:3]  # the texts that are shown from the start


@dataclass(frozen=True, eq=False)
class Step:
    texts: Mapping[str, Words]  # by part. Each may be absent
    before: Parameters  # while the class predicts
    after: Parameters  # with the answer
    table: Dataset | None  # unless it is a bundled one
    warnings: tuple[Message, ...] = ()
    is_lenient: bool = False  # a quote that cannot be filled in is then shown as it is written

    @property
    def reveals(self) -> bool:
        return "answer" in self.texts or "ask" in self.texts or self.before != self.after

    def parameters(self, reveal: int) -> Parameters:
        return self.after if reveal else self.before

    def shows(self, reveal: int) -> str:
        """One of PAGES, or DISEASE."""
        parameters = self.parameters(reveal)
        return parameters.get("page") or (DISEASE if {"prevalence", "records"} & {*self.after} else PAGES[0])

    def settings(self, reveal: int, base: Settings = DEFAULTS) -> Settings:
        """`base` with every control as the step asks. What the step hides is no part of the address."""
        parameters = {
            name: text for name, text in self.parameters(reveal).items() if name not in ("page", "lock")
        }
        return decode(parameters, replace(base.with_defaults(reset_by(Reset.STEP)), reveal=reveal))[0]

    def with_hidden_parts(self, settings: Settings) -> Settings:
        """With what the step hides. A lesson also hides the controls that would lead away from its step."""
        own = decode(self.parameters(settings.reveal))[0]
        return replace(
            settings, conceal=own.conceal, lock=(*settings.lock, *own.lock, "pages", "view", "features")
        )

    def quoted(self, reveal: int) -> list[str]:
        """The names that the texts on the screen quote. The picture shows those of them that it can."""
        parts = (*BEFORE_ANSWER, *("ask", "answer") * reveal)
        texts = (text for part in parts for text in self.texts.get(part, {}).values())
        return sorted({name for text in texts for name in quotes_in(text)})

    def dataset(self, data: str) -> Dataset | None:
        return bundled(data) if data in BUNDLED else self.table if data == LESSON else None


@dataclass(frozen=True, eq=False)
class Lesson:
    name: int | str  # as the setting `lesson` has it
    title: Words
    about: Words | None
    steps: tuple[Step, ...]
    warnings: tuple[Message, ...] = ()  # of slips in its file


def in_language(words: Words, language: str) -> str:
    """The text in that language, or else in whichever language it has."""
    return words.get(language) or next(iter(words.values()))


def nearest(name: str, known: Iterable[str]) -> str:
    return get_close_matches(name, list(known), n=1, cutoff=0)[0]


def check_name(kind: str, name: str, known: Iterable[str]) -> None:
    """`kind` completes the error's code."""
    if name not in (known := list(known)):
        raise InputError(f"lesson_{kind}", name=name[:60], nearest=nearest(name, known))
