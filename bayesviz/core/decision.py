"""Bayes' rule: from log-likelihoods, priors and costs to posteriors and decisions (DHS 2.2).

chart/js/maths/rule.js repeats this in the browser, and a test checks that the two agree.
"""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints

REJECTED = -1
# Scores closer than this are a tie. Otherwise rounding, and so the choice of units, would decide.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Rule:
    """How to decide. It is not part of the fit, so changing it never changes a Gaussian."""

    priors: Floats  # (K,), summing to 1
    costs: Floats | None = None  # (K, K): costs[i, j] is the cost of deciding j when the truth is i
    reject: float | None = None  # a row is rejected if its largest posterior is below this

    @property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):  # log 0 = -inf is right: that class gets posterior 0
            return np.log(self.priors)

    @property
    def cost_matrix(self) -> Floats:
        """(K, K): the costs. If none are given, every error costs 1."""
        return 1 - np.eye(len(self.priors)) if self.costs is None else self.costs

    def posterior(self, log_likelihood: Floats) -> Floats:
        """P(k | x) = P(k) p(x | k) / Σ_j P(j) p(x | j). (n, K) -> (n, K)."""
        log_joint = log_likelihood + self.log_priors
        # Subtracting the largest does not change the ratio, and stops exp from giving 0 for every class.
        joint = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
        posterior: Floats = joint / joint.sum(axis=-1, keepdims=True)
        return posterior

    def is_best(self, log_likelihood: Floats) -> Bools:
        """(n, K): True for the decision j of least risk Σ_i P(i | x) costs[i, j], and for any tied with it.

        Without costs, that is the class with the largest P(k) p(x | k). The denominator is not needed.
        """
        if self.costs is None:
            log_joint = log_likelihood + self.log_priors
            best: Bools = log_joint >= log_joint.max(axis=-1, keepdims=True) - TIE
        else:
            posterior = self.posterior(log_likelihood)
            # posterior @ costs, in the same memory order, which is faster for many rows.
            risk = np.matmul(posterior, self.costs, out=np.empty_like(posterior))
            least = risk.min(axis=-1, keepdims=True)
            best = risk <= least + TIE * np.abs(least)  # relative, since costs can have any size
        return best

    def is_rejected(self, log_likelihood: Floats) -> Bools:
        """(n,): True where no posterior reaches the threshold, whatever the costs are."""
        if not self.reject:
            return np.zeros(log_likelihood.shape[:-1], dtype=bool)
        rejected: Bools = self.posterior(log_likelihood).max(axis=-1) < self.reject
        return rejected

    def decide(self, log_likelihood: Floats) -> Ints:
        """(n, K) -> (n,): the first of the best classes, or REJECTED."""
        first_best = self.is_best(log_likelihood).argmax(axis=-1)  # the first True
        return np.where(self.is_rejected(log_likelihood), REJECTED, first_best)
