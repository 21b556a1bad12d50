"""Count what a classifier got right."""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import decide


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
        """The total cost. Without a cost matrix each error costs 1. A rejected row costs nothing."""
        return float((self.confusion * self.rule.cost_matrix).sum())

    @property
    def recall(self) -> Floats:
        """(K,) the share of each class's rows that were decided correctly; NaN for a class with none."""
        return _share(np.diag(self.confusion), np.bincount(self.truth, minlength=len(self.confusion)))

    @property
    def precision(self) -> Floats:
        """(K,) the share of each decision that was right; NaN for a decision never made."""
        return _share(np.diag(self.confusion), self.confusion.sum(axis=0))

    @property
    def weighted_accuracy(self) -> float:
        """Σ_k P(k) recall_k: the accuracy in a world where classes really occur as the priors say."""
        occurs = self.rule.priors > 0
        return float(np.average(self.recall[occurs], weights=self.rule.priors[occurs]))


def _share(part: Ints, whole: Ints) -> Floats:
    share: Floats = np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
    return share
