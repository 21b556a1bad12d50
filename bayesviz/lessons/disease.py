"""The rare disease. Its counts and prevalence can be edited, so its texts must hold for any of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from bayesviz.analysis.disease import Frequencies, SymptomTest
from bayesviz.core import InputError
from bayesviz.lessons.lesson import check_name
from bayesviz.lessons.quoting import Quote, Value
from bayesviz.render.numbers import half_up, number, precise_percent
from bayesviz.settings import Settings
from bayesviz.text import Translator

RARE = 0.01  # a prevalence up to this counts as rare


@dataclass(frozen=True)
class Disease:
    """Asking for a probability raises InputError if the records cannot be used."""

    settings: Settings
    t: Translator

    def check(self) -> None:
        _ = self.posterior

    def fact(self, quote: Quote) -> Value:
        check_name("fact", quote.name, FACTS)
        if quote.keys:
            raise InputError("lesson_keys", name=quote.name, example=f"{{{quote.name}}}")
        return FACTS[quote.name](self)

    @property
    def test(self) -> SymptomTest:
        return SymptomTest.from_counts(*self.settings.records)

    @property
    def population(self) -> int:
        """A power of ten with at least a hundred ill people in it, so that no count is a fraction of one."""
        return int(10 ** math.ceil(math.log10(100 / self.settings.prevalence) - 1e-9))

    @property
    def people(self) -> Frequencies:
        return self.test.natural_frequencies(self.settings.prevalence, self.population)

    @property
    def posterior(self) -> float:
        return self.test.posterior(self.settings.prevalence)


def head_count(people: float) -> str:
    return number(people, 2) if 0 < people < 0.1 else f"{half_up(people):,.1f}".removesuffix(".0")


def _likelier(case: Disease) -> str:
    """A moral is drawn only where the numbers bear it out."""
    if math.isclose(case.posterior, 0.5):
        return "likelier_neither"
    if case.posterior > 0.5:
        return "likelier_ill"
    return "swamped" if case.test.sensitivity > case.test.false_alarm else "likelier_healthy"


def _factor(case: Disease) -> str:
    near_ratio = _likelier(case) == "swamped" and case.settings.prevalence <= RARE and case.posterior < 0.1
    return "factor_rare" if near_ratio else "factor"


# What a text may quote, already written out. The names are public: docs/lessons.md lists them.
FACTS: dict[str, Callable[[Disease], str]] = {
    "ill_records": lambda case: head_count(sum(case.settings.records[:2])),
    "healthy_records": lambda case: head_count(sum(case.settings.records[2:])),
    "one_in": lambda case: head_count(1 / case.settings.prevalence),
    "population": lambda case: head_count(case.population),
    "sensitivity": lambda case: precise_percent(case.test.sensitivity),
    "false_alarm": lambda case: precise_percent(case.test.false_alarm),
    "ill_with": lambda case: head_count(case.people.ill_with),
    "healthy_with": lambda case: head_count(case.people.healthy_with),
    "posterior": lambda case: number(case.posterior, 6),
    "chance": lambda case: precise_percent(case.posterior),
    "gain": lambda case: number(case.posterior / case.settings.prevalence, 3),
    "likelier": lambda case: case.t(f"disease.{_likelier(case)}"),
    "factor": lambda case: case.t(f"disease.{_factor(case)}"),
}
