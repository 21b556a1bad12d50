"""The input of a search, and the scores that it counts for each subset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.checks.folds import Folds
from bayesviz.core.classifier import Design
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.lazy import lazy


@dataclass(frozen=True, eq=False)
class SearchProblem:
    X: Floats  # (n, d)
    codes: Ints  # (n,)
    design: Design
    rule: Rule
    folds: Folds
    groups: Ints | None = None  # (n,) rows that are not independent of each other

    @lazy
    def order(self) -> Ints:
        """(n,) the order in which rows are processed: by fold, or for leave-one-out by class."""
        return np.argsort(self.codes if self.folds.single else self.folds.numbers, kind="stable")


@dataclass(frozen=True, eq=False)
class SubsetScores:
    """The scores of m subsets. For a subset that has an error, they are meaningless."""

    right: NDArray[np.uint8]  # (m, n / 8): a bit for each row in `order`, set if it is right when held out
    cost: Floats  # (m,) zero where the rule has no costs
    rejected: Ints  # (m,)
    training_correct: Ints  # (m,)
    errors: NDArray[np.object_]  # (m,) an InputError or None

    @staticmethod
    def blank(m: int, n: int) -> "SubsetScores":
        right = np.zeros((m, (n + 7) // 8), dtype=np.uint8)
        return SubsetScores(right, np.zeros(m), np.zeros(m, np.intp), np.zeros(m, np.intp), np.full(m, None))

    @staticmethod
    def joined(parts: list["SubsetScores"]) -> "SubsetScores":
        return SubsetScores(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def at(self, positions: Ints) -> "SubsetScores":
        return SubsetScores(*(array[positions] for array in vars(self).values()))

    def add_held_out(
        self, chosen: Ints, start: int, rule: Rule, truth: Ints, decisions: Ints, counted: Bools | bool = True
    ) -> None:
        """The decisions (b, rows) of b chosen subsets, for the rows from `start` on."""
        right = (decisions == truth) & counted
        bits = np.packbits(np.pad(right, ((0, 0), (start % 8, 0))) if start % 8 else right, axis=1)
        self.right[chosen, start // 8 : start // 8 + bits.shape[1]] |= bits
        if rule.rejects:
            self.rejected[chosen] += ((decisions == REJECTED) & counted).sum(axis=1)
        if rule.has_costs:
            self.cost[chosen] += (rule.outcome_costs[truth, decisions] * counted).sum(axis=1)

    @property
    def correct(self) -> Ints:
        return count_bits(self.right)

    @property
    def usable(self) -> Ints:
        return np.flatnonzero(~self.errors.astype(bool))


def count_bits(bits: NDArray[np.uint8]) -> Ints:
    counts: Ints = np.bitwise_count(bits).sum(axis=1, dtype=np.intp)
    return counts
