"""A feature that is a category: its likelihood is a table of counts, and not a density (DHS 2.9).

Its values, such as "north" and "south", are called levels, and are numbered from 0.
"""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LevelTable:
    levels: Ints  # (L,) the levels that occur in the training rows, sorted
    counts: Ints  # (K, L) how many rows of each class have each level
    smoothing: float  # s, which is added to every count so that no probability is 0

    @staticmethod
    def of(column: Floats, codes: Ints, n_classes: int, smoothing: float) -> "LevelTable":
        levels, positions = np.unique(column.astype(np.intp), return_inverse=True)
        counts = np.zeros((n_classes, len(levels)), dtype=np.intp)
        np.add.at(counts, (codes, positions), 1)  # each row adds 1 at its class and its level
        return LevelTable(levels, counts, smoothing)

    @property
    def probabilities(self) -> Floats:
        """(K, L): P(level | k) = (rows of class k with that level + s) / (n_k + s L)."""
        smoothed = self.counts + self.smoothing
        probabilities: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
        return probabilities

    def log_likelihood(self, column: Floats) -> Floats:
        """(n,) -> (n, K): log P(level | k). A blank, or a level not seen in training, adds 0."""
        result = np.zeros((len(column), len(self.counts)))
        seen = np.isin(column, self.levels)
        positions = self.levels.searchsorted(column[seen])
        result[seen] = np.log(self.probabilities)[:, positions].T
        return result
