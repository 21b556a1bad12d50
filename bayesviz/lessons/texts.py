"""A step's texts, with their numbers filled in."""

import re
from dataclasses import dataclass

from markupsafe import escape

from bayesviz.core import InputError
from bayesviz.lazy import lazy
from bayesviz.lessons.facts import value_of
from bayesviz.lessons.lesson import DISEASE, Step, check_name, in_language
from bayesviz.lessons.markdown import as_html
from bayesviz.lessons.quoting import SIDES, Exercise, Quote, Value, exercise_of, filled, printed_answer
from bayesviz.lessons.subject import Subject
from bayesviz.settings import Settings
from bayesviz.text import Translator

# The names of the rare disease. They are public: docs/lessons.md lists them.
DISEASE_NUMBERS = (
    *("ill_records", "healthy_records", "one_in", "population", "sensitivity", "false_alarm"),
    *("ill_with", "healthy_with", "posterior", "chance", "gain"),
)
DISEASE_SENTENCES = ("likelier", "factor")
_PLACEHOLDER = re.compile("\ue000(\\w+):[^\ue001]*\ue001")


@dataclass(frozen=True)
class Disease:
    """The class can edit its records, so chart/js/controls/disease_text.js fills in what is quoted of it."""

    settings: Settings
    prevalence: float | None  # None for the one on the screen

    def check(self) -> None:
        """Raises InputError if the records give no posterior."""
        ill_with, ill_without, healthy_with, healthy_without = self.settings.records
        if not (ill_with + ill_without and healthy_with + healthy_without):
            raise InputError("empty_group")
        if not ill_with + healthy_with:
            raise InputError("symptom_never")

    def placeholder(self, quote: Quote) -> str:
        check_name("fact", quote.name, (*DISEASE_NUMBERS, *DISEASE_SENTENCES))
        if quote.keys:
            raise InputError("lesson_keys", name=quote.name, example=f"{{{quote.name}}}")
        return f"\ue000{quote.name}:{self.prevalence or ''}\ue001"


def subject_of(step: Step, reveal: int, now: Settings, t: Translator) -> Subject | Disease:
    """What the step shows before its answer (0) or with it (1)."""
    if step.shows(reveal) != DISEASE:
        return Subject(step, reveal, t)
    differs = step.settings(0).prevalence != step.settings(1).prevalence and reveal != now.reveal
    return Disease(now, step.settings(reveal).prevalence if differs else None)


@dataclass(frozen=True, eq=False)
class StepTexts:
    """Asking for a text raises InputError if it quotes what there is not."""

    step: Step
    now: Settings
    t: Translator

    @lazy
    def _subjects(self) -> list[Subject | Disease]:
        return [subject_of(self.step, reveal, self.now, self.t) for reveal in (0, 1)]

    def subject(self, quote: Quote, part: str) -> Subject | Disease:
        return self._subjects[SIDES.index(quote.side) if quote.side else part == "answer"]

    def value(self, quote: Quote, part: str) -> Value:
        subject = self.subject(quote, part)
        value = subject.placeholder(quote) if isinstance(subject, Disease) else value_of(quote, subject)
        if value != value:
            raise InputError("lesson_no_fact", name=quote.name)
        return value

    def html(self, part: str) -> str:
        """Empty if the step has no such part. A title is plain text."""
        if part not in self.step.texts:
            return ""
        text = in_language(self.step.texts[part], self.t.language)

        def write(quote: Quote) -> str:
            try:
                return quote.written(self.value(quote, part))
            except InputError:
                if self.step.is_lenient:
                    return str(quote)
                raise

        return str(escape(filled(text, write))) if part == "title" else as_html(text, write)

    def exercise(self) -> Exercise | str | None:
        """A string holds placeholders of the rare disease, and the browser makes the exercise from it."""
        if "ask" not in self.step.texts:
            return None
        ask = in_language(self.step.texts["ask"], self.t.language)
        printed = printed_answer(ask, lambda quote: self.value(quote, "ask"))
        if not _PLACEHOLDER.search(printed):
            return exercise_of(printed)
        # It must be a number whatever the records are, and a sentence never is.
        exercise_of(_PLACEHOLDER.sub(lambda found: "1" if found[1] in DISEASE_NUMBERS else found[1], printed))
        return printed
