"""Whether posteriors can be believed: of the rows that are 90% sure, are about 90% right?"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.evaluation.score import group_effect, wilson_interval

SURE = 0.99
EDGES = (0.0, 0.5, 0.7, 0.9, SURE, 1.0)  # of the largest posterior
# The evidence of overconfidence is clear if there are at least this many errors, ...
FEWEST_ERRORS = 3
# ... and chance explains them less often than this, even at twice the promised rate.
LEVEL, ALLOWED_FACTOR = 0.01, 2


@dataclass(frozen=True)
class Band:
    """The rows whose largest posterior is at least `low`, and is below `high` unless that is 1."""

    low: float
    high: float
    rows: int
    wrong: int
    expected_wrong: float  # what the posteriors promise: the sum of 1 − the largest posterior
    effect: float  # the design effect of the rows' groups

    @property
    def interval(self) -> tuple[float, float]:
        """Of the share that is right."""
        return wilson_interval(self.rows - self.wrong, self.rows, self.effect)

    @property
    def is_overconfident(self) -> bool:
        """Chernoff's bound: where λ errors are expected, P(w or more) ≤ exp(w − λ) (λ / w)^w for w > λ."""
        wrong, allowed = self.wrong / self.effect, ALLOWED_FACTOR * self.expected_wrong / self.effect
        if wrong < FEWEST_ERRORS or wrong <= allowed:
            return False
        return allowed == 0 or wrong - allowed + wrong * math.log(allowed / wrong) < math.log(LEVEL)


@dataclass(frozen=True)
class Calibration:
    log_loss: float  # the mean of −ln P(true class)
    brier: float  # the mean of Σ_k (P(k) − 1 if k is true)²
    bands: tuple[Band, ...]  # between the EDGES
    overconfident: Band | None  # the surest rows that are clearly wrong too often, if there are any

    @staticmethod
    def of(log_likelihood: Floats, truth: Ints, counts: Ints, groups: Ints | None = None) -> "Calibration":
        """The priors are the shares of `counts`, the fitted rows. Other priors would describe other rows."""
        rule, each = Rule(counts / counts.sum()), np.arange(len(truth))
        log_joint = log_likelihood + rule.log_priors
        log_joint -= log_joint.max(axis=1, keepdims=True)
        joint = np.exp(log_joint)
        evidence = joint.sum(axis=1)
        # A posterior may round to 0, so its logarithm is found without it.
        log_loss = float(np.mean(np.log(evidence) - log_joint[each, truth]))
        errors = joint / evidence[:, None]
        errors[each, truth] -= 1
        largest, right = 1 / evidence, rule.decide(log_likelihood) == truth

        def band(low: float, high: float) -> Band:
            inside: Bools = (largest >= low) & ((largest < high) | (high == 1))
            effect = group_effect(right[inside], None if groups is None else groups[inside])
            wrong, expected = int((~right[inside]).sum()), float((1 - largest[inside]).sum())
            return Band(low, high, int(inside.sum()), wrong, expected, effect)

        at_least = (band(low, 1.0) for low in EDGES[-2:0:-1])
        return Calibration(
            log_loss,
            float((errors**2).sum(axis=1).mean()),
            tuple(band(low, high) for low, high in pairwise(EDGES)),
            next((rows for rows in at_least if rows.is_overconfident), None),
        )

    @property
    def sure(self) -> Band:
        return self.bands[-1]
