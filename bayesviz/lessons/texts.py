"""A step's texts, with their numbers filled in."""

from dataclasses import dataclass, replace

from markupsafe import escape

from bayesviz.core import InputError
from bayesviz.lazy import lazy
from bayesviz.lessons.disease import Disease
from bayesviz.lessons.facts import value_of
from bayesviz.lessons.lesson import DISEASE, Step, in_language
from bayesviz.lessons.markdown import as_html
from bayesviz.lessons.quoting import SIDES, Exercise, Quote, Value, filled
from bayesviz.lessons.subject import Subject
from bayesviz.settings import Settings
from bayesviz.text import Translator


def subject_of(step: Step, reveal: int, now: Settings, t: Translator) -> Subject | Disease:
    """What the step shows on that side of its reveal. Only the rare disease follows what is edited `now`."""
    if step.shows(reveal) != DISEASE:
        return Subject(step, reveal, t)
    changes = step.settings(0).prevalence != step.settings(1).prevalence and reveal != now.reveal
    return Disease(replace(now, prevalence=step.settings(reveal).prevalence) if changes else now, t)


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
        value = subject.fact(quote) if isinstance(subject, Disease) else value_of(quote, subject)
        if value != value:
            raise InputError("lesson_no_fact", name=quote.name)
        return value

    def html(self, part: str) -> str:
        """Empty if the step has no such part. A title is plain text."""
        if part not in self.step.texts:
            return ""
        text = in_language(self.step.texts[part], self.t.language)

        def write(quote: Quote) -> str:
            return quote.written(self.value(quote, part))

        return str(escape(filled(text, write))) if part == "title" else as_html(text, write)

    def exercise(self) -> Exercise | None:
        if "ask" not in self.step.texts:
            return None
        return Exercise.of(
            in_language(self.step.texts["ask"], self.t.language), lambda quote: self.value(quote, "ask")
        )
