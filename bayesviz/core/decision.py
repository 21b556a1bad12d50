"""Bayes' rule: from log-likelihoods, priors and costs to posteriors and decisions.

chart/js/rule.js repeats this file in the browser, and a test holds the two equal.
"""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats, Ints, as_floats
from bayesviz.core.errors import InputError

REJECTED = -1
# Scores closer than this are a tie. Otherwise rounding, and so the choice of units, would decide.
TIE = 1e-9
LARGEST_COST = 1e300  # larger ones would add up to infinity


@dataclass(frozen=True, eq=False)
class Rule:
    priors: Floats  # (K,), summing to 1
    costs: Floats | None = None  # (K, K): costs[i, j] is the cost of deciding j when the truth is i
    reject: float | None = None

    @staticmethod
    def of(
        counts: Ints,
        priors: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        reject: float | None = None,
    ) -> "Rule":
        """Check a caller's choices. Priors are normalised, and default to the class frequencies."""
        K = len(counts)
        weights = as_floats(counts if priors is None else priors, "priors")
        if weights.shape != (K,) or not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
            raise InputError("priors", classes=K)
        matrix = None if costs is None else as_floats(costs, "costs")
        if matrix is not None and matrix.shape == (K * K,):
            matrix = matrix.reshape(K, K)
        if matrix is not None and (matrix.shape != (K, K) or not (np.abs(matrix) <= LARGEST_COST).all()):
            raise InputError("costs", classes=K)
        if reject is not None and not (isinstance(reject, Real) and 0 <= float(reject) <= 1):
            raise InputError("reject", value=str(reject))
        weights = weights / weights.max()  # so that the sum cannot overflow
        return Rule(weights / weights.sum(), matrix, reject)

    @property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):  # log 0 = -inf is meant: that class gets posterior 0
            return np.log(self.priors)

    def posterior(self, log_likelihood: Floats) -> Floats:
        """P(k | x) = P(k) p(x | k) / Σ_j P(j) p(x | j). (n, K) -> (n, K)."""
        joint = self._log_joint(log_likelihood)
        joint -= joint.max(axis=0)  # cancels in the ratio, and keeps exp from underflowing everywhere
        np.exp(joint, out=joint)
        joint /= joint.sum(axis=0)
        return joint.T

    def decide(self, log_likelihood: Floats) -> Ints:
        """The class of least risk Σ_i P(i | x) costs[i, j], or without costs the most probable one.

        (n, K) -> (n,) class numbers, or REJECTED where no posterior reaches the threshold.
        """
        if self.costs is None:
            joint = self._log_joint(log_likelihood)
            best = joint >= joint.max(axis=0) - TIE
        else:
            risk = self.costs.T @ self.posterior(log_likelihood).T
            least = risk.min(axis=0)
            best = risk <= least + TIE * np.abs(least)
        decisions: Ints = best.argmax(axis=0)  # the first of the best
        if self.reject:
            decisions[self.posterior(log_likelihood).max(axis=1) < self.reject] = REJECTED
        return decisions

    def _log_joint(self, log_likelihood: Floats) -> Floats:
        """log P(k) + log p(x | k) as (K, n): numpy is much faster along a long last axis."""
        joint: Floats = np.add(log_likelihood.T, self.log_priors[:, None], order="C")
        return joint
