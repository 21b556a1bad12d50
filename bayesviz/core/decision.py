"""Bayes' rule: from log-likelihoods, priors and costs to posteriors and decisions (DHS 2.2).

chart/js/maths/rule.js repeats this in the browser, and a test checks that the two agree.
"""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints

REJECTED = -1
# Scores closer than this are a tie. Otherwise rounding, and so the choice of units, would decide.
TIE = 1e-9
LEAST_POSTERIOR = 1e-290


@dataclass(frozen=True, eq=False)
class Rule:
    """How to decide. It is not part of the fit, so changing it never changes a Gaussian."""

    priors: Floats  # (K,), summing to 1
    costs: Floats | None = None  # (K, K): costs[i, j] is the cost of deciding j when the truth is i
    reject: float | None = None  # a row is rejected if its largest posterior is below this
    reject_cost: float | None = None  # instead of that threshold: the cost of leaving a row undecided

    @property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):  # log 0 = -inf is right: that class gets posterior 0
            return np.log(self.priors)

    @property
    def cost_matrix(self) -> Floats:
        """(K, K): the costs. If none are given, every error costs 1."""
        return 1 - np.eye(len(self.priors)) if self.costs is None else self.costs

    @property
    def outcome_costs(self) -> Floats:
        """(K, K + 1): the costs, and then that of rejection. REJECTED is -1, so it picks that column."""
        return np.column_stack([self.cost_matrix, np.full(len(self.priors), self.reject_cost or 0.0)])

    @property
    def has_costs(self) -> bool:
        return self.costs is not None or self.reject_cost is not None

    @property
    def rejects(self) -> bool:
        return bool(self.reject) or self.reject_cost is not None

    @property
    def is_plain(self) -> bool:
        """Whether it always chooses the largest posterior."""
        return not (self.has_costs or self.rejects)

    def posterior(self, log_likelihood: Floats) -> Floats:
        """P(k | x) = P(k) p(x | k) / Σ_j P(j) p(x | j). (n, K) -> (n, K)."""
        log_joint = log_likelihood + self.log_priors
        # Subtracting the largest does not change the ratio, and stops exp from giving 0 for every class.
        joint = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
        posterior: Floats = joint / joint.sum(axis=-1, keepdims=True)
        return posterior

    def risk(self, log_likelihood: Floats) -> Floats:
        """(n, K): R(j | x) = Σ_i P(i | x) costs[i, j], the expected cost of each decision j."""
        # A posterior that underflows to 0 would make a decision seem free.
        posterior = np.maximum(self.posterior(log_likelihood), LEAST_POSTERIOR * (self.priors > 0))
        # posterior @ costs, in the same memory order, which is faster for many rows.
        risk: Floats = np.matmul(posterior, self.cost_matrix, out=np.empty_like(posterior))
        return risk

    def is_best(self, log_likelihood: Floats) -> Bools:
        """(n, K): True for the decision j of least risk, and for any tied with it.

        Without costs, that is the class with the largest P(k) p(x | k). The denominator is not needed.
        """
        if self.costs is None:
            log_joint = log_likelihood + self.log_priors
            best: Bools = log_joint >= log_joint.max(axis=-1, keepdims=True) - TIE
        else:
            risk = self.risk(log_likelihood)
            least = risk.min(axis=-1, keepdims=True)
            best = risk <= least + TIE * np.abs(least)  # relative, since costs can have any size
        return best

    def is_rejected(self, log_likelihood: Floats) -> Bools:
        """(n,): True where every decision risks more than rejection, or no posterior reaches `reject`."""
        rejected: Bools
        if self.reject_cost is not None:  # rejection is one more action, with its own cost (DHS problem 2.13)
            rejected = self.risk(log_likelihood).min(axis=-1) > self.reject_cost * (1 + TIE)
        elif self.reject:
            rejected = self.posterior(log_likelihood).max(axis=-1) < self.reject
        else:
            rejected = np.zeros(log_likelihood.shape[:-1], dtype=bool)
        return rejected

    def decide(self, log_likelihood: Floats) -> Ints:
        """(n, K) -> (n,): the first of the best classes, or REJECTED."""
        first_best = self.is_best(log_likelihood).argmax(axis=-1)  # the first True
        return np.where(self.is_rejected(log_likelihood), REJECTED, first_best)
