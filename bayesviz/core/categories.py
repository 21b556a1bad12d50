"""A feature that is a category: its likelihood is a table of counts, and not a density (DHS 2.9).

Levels are numbered from 0. A level that is NaN, or that no fitting row has, counts as not measured.
"""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.checks.holdout import Folds


@dataclass(frozen=True, eq=False)
class LevelTable:
    levels: Ints  # (L,) those that the fitting rows have, rising
    counts: Ints  # (K, L)
    smoothing: float

    @staticmethod
    def of(column: Floats, codes: Ints, n_classes: int, smoothing: float) -> "LevelTable":
        levels, places = np.unique(column.astype(np.intp), return_inverse=True)
        counts = np.bincount(codes * len(levels) + places, minlength=n_classes * len(levels))
        return LevelTable(levels, counts.reshape(n_classes, -1), smoothing)

    @property
    def probabilities(self) -> Floats:
        """(K, L): P(level | k) = (rows of class k with that level + s) / (n_k + s L)."""
        smoothed = self.counts + self.smoothing
        probabilities: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
        return probabilities

    def log_likelihood(self, column: Floats) -> Floats:
        """(n,) -> (n, K)."""
        result, seen = np.zeros((len(column), len(self.counts))), np.isin(column, self.levels)
        result[seen] = np.log(self.probabilities).T[self.levels.searchsorted(column[seen])]
        return result


def held_out_levels(column: Floats, codes: Ints, n_classes: int, smoothing: float, folds: Folds) -> Floats:
    """(n, K): each row under the table of the rows outside its fold."""
    if folds.single:  # a row takes 1 from its class's count of its level, and a level of its own goes with it
        table = LevelTable.of(column, codes, n_classes, smoothing)
        own = codes[:, None] == np.arange(n_classes)
        others = table.counts.T[table.levels.searchsorted(column)] - own
        totals = table.counts.sum(axis=1) - own + smoothing * len(table.levels)
        return np.where(others.any(axis=1, keepdims=True), np.log((others + smoothing) / totals), 0.0)
    result = np.empty((len(column), n_classes))
    for fold in range(folds.count):
        out = folds.numbers == fold
        table = LevelTable.of(column[~out], codes[~out], n_classes, smoothing)
        result[out] = table.log_likelihood(column[out])
    return result
