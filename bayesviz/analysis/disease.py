"""The simplest case of Bayes' rule: one illness, and one symptom that is present or absent."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from bayesviz.core.checks.inputs import is_share
from bayesviz.errors import InputError


class Frequencies(NamedTuple):
    """Expected numbers of people, not rounded: ill or healthy, with the symptom or without it."""

    ill_with: float
    ill_without: float
    healthy_with: float
    healthy_without: float


@dataclass(frozen=True)
class SymptomTest:
    sensitivity: float  # P(symptom | ill)
    false_alarm: float  # P(symptom | healthy)

    def __post_init__(self) -> None:
        _check_probability(self.sensitivity)
        _check_probability(self.false_alarm)

    @staticmethod
    def from_counts(
        ill_with: float, ill_without: float, healthy_with: float, healthy_without: float
    ) -> "SymptomTest":
        """From counts of people. The sizes of the two groups say nothing about the prevalence."""
        for count in (ill_with, ill_without, healthy_with, healthy_without):
            _check_count(count)
        ill, healthy = ill_with + ill_without, healthy_with + healthy_without
        if ill == 0 or healthy == 0:
            raise InputError("empty_group")
        return SymptomTest(ill_with / ill, healthy_with / healthy)

    def natural_frequencies(self, prevalence: float, population: float) -> Frequencies:
        """population × P(group) × P(answer | group), for both groups and both answers."""
        _check_probability(prevalence)
        _check_count(population)
        ill, healthy = population * prevalence, population * (1 - prevalence)
        return Frequencies(
            ill_with=ill * self.sensitivity,
            ill_without=ill * (1 - self.sensitivity),
            healthy_with=healthy * self.false_alarm,
            healthy_without=healthy * (1 - self.false_alarm),
        )

    def posterior(self, prevalence: float, symptom: bool = True) -> float:
        """P(ill | answer) = P(ill) P(answer | ill) / P(answer), where the answer is `symptom`."""
        shares = self.natural_frequencies(prevalence, 1)
        ill = shares.ill_with if symptom else shares.ill_without
        healthy = shares.healthy_with if symptom else shares.healthy_without
        if ill + healthy == 0:
            raise InputError("symptom_never" if symptom else "symptom_always")
        return ill / (ill + healthy)


def _check_probability(value: object) -> None:
    if not is_share(value):
        raise InputError("probability", value=str(value))


def _check_count(value: object) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError("head_count", value=str(value))
