"""Count what a classifier got right, and give the confidence interval of that score."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.search.significance import design_effect

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, eq=False)
class Score:
    truth: Ints  # (n,) class numbers
    decisions: Ints  # (n,) class numbers, or REJECTED
    confusion: Ints  # (K, K): true classes as rows and decisions as columns; rejected rows are not in it
    rule: Rule

    @staticmethod
    def of(log_likelihood: Floats, truth: Ints, rule: Rule) -> "Score":
        K = len(rule.priors)
        decisions = decide(rule, log_likelihood)
        cells = (truth * K + decisions)[decisions != REJECTED]
        return Score(truth, decisions, np.bincount(cells, minlength=K * K).reshape(K, K), rule)

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def counts(self) -> Ints:
        """(K,) the rows of each true class."""
        return np.bincount(self.truth, minlength=len(self.confusion))

    @property
    def correct(self) -> int:
        return int(np.trace(self.confusion))

    @property
    def rejected(self) -> int:
        return self.rows - int(self.confusion.sum())

    @property
    def wrong(self) -> Ints:
        """Positions of the rows that were decided, and decided wrongly."""
        return np.flatnonzero((self.decisions != self.truth) & (self.decisions != REJECTED))

    @property
    def cost(self) -> float:
        """The total cost. By default each error costs 1, and a rejected row nothing."""
        of_decided = (self.confusion * self.rule.cost_matrix).sum()
        return float(of_decided + self.rejected * (self.rule.reject_cost or 0))

    @property
    def recall(self) -> Floats:
        """(K,) the share of each class's rows that were decided correctly; NaN for a class with none."""
        return _share(np.diag(self.confusion), self.counts)

    @property
    def precision(self) -> Floats:
        """(K,) the share of each decision that was right; NaN for a decision never made."""
        return _share(np.diag(self.confusion), self.confusion.sum(axis=0))

    @property
    def weighted_accuracy(self) -> float:
        """Σ_k P(k) recall_k: the accuracy if the classes really occurred as often as the priors say."""
        occurs = self.rule.priors > 0
        return float(np.average(self.recall[occurs], weights=self.rule.priors[occurs]))

    @property
    def weighted_error(self) -> float:
        """The error rate, weighted in the same way. A rejected row is not an error."""
        wrong, occurs = self.confusion.sum(axis=1) - np.diag(self.confusion), self.rule.priors > 0
        return float(np.average(_share(wrong, self.counts)[occurs], weights=self.rule.priors[occurs]))


def _share(part: Ints, whole: Ints) -> Floats:
    share: Floats = np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
    return share


def wilson_interval(correct: float, rows: int, effect: float = 1.0) -> tuple[float, float]:
    """Wilson's 95% interval for the true accuracy. With c rows correct out of n, it is

        (c + z²/2 ± z √(c (n - c) / n + z²/4)) / (n + z²)

    Rows that come in groups carry less information, so c and n are first divided by the design effect.
    """
    c, n = float(correct) / effect, int(rows) / effect
    if rows == 0:
        return 0.0, 1.0
    centre, reach = c + Z_95**2 / 2, Z_95 * math.sqrt(c * (n - c) / n + Z_95**2 / 4)
    low, high = (centre - reach) / (n + Z_95**2), (centre + reach) / (n + Z_95**2)
    return 0.0 if correct == 0 else low, 1.0 if correct == rows else high


def group_effect(right: Bools, groups: Ints | None) -> float:
    """The design effect, given whether each row is right and each row's group. It is 1 without groups."""
    return 1.0 if groups is None or not len(groups) else float(design_effect(right, groups))


def interval_of(right: Bools, groups: Ints | None) -> tuple[float, float]:
    return wilson_interval(int(right.sum()), len(right), group_effect(right, groups))
