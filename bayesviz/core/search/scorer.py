"""Turn the log-likelihoods of many subsets into their scores.

The Gaussians see only a subset's measurements, which are called its *part* here. Subsets that differ only in
their categories have the same part, and share that work. The scorer adds the categories' terms, applies the
rule, and counts.
"""

from collections.abc import Iterator

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.categories import LevelTable
from bayesviz.core.decision import Rule
from bayesviz.core.fast.downdate import held_out_levels
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.search.problem import SearchProblem, SubsetScores
from bayesviz.core.search.shared_fit import SharedFit, error_of
from bayesviz.core.search.tree import NOTHING, Paths
from bayesviz.errors import InputError
from bayesviz.lazy import lazy
from bayesviz.progress import Steps

BLOCK_CELLS = 1 << 14  # classes × rows handled together
BATCH_CELLS = 1 << 16  # classes × rows × subsets in one array: about what the processor's cache holds
MATRIX_CELLS = 1 << 18  # classes × subsets × size² in one stack of matrices


class Scorer:
    """The scores so far, and a copy of the measurements in use, with the rows in the problem's `order`."""

    def __init__(self, problem: SearchProblem, paths: Paths) -> None:
        """`paths` (m, longest) holds each subset's columns, padded with NOTHING."""
        self.problem, self.K, self.codes = problem, len(problem.design.classes), problem.codes[problem.order]
        used = np.zeros(problem.X.shape[1] + 1, dtype=bool)  # NOTHING is -1, and indexes the extra last entry
        used[paths] = True
        categories = [column for column in problem.design.categories if used[column]]
        used[[*categories, NOTHING]] = False
        self.columns = np.flatnonzero(used)
        self.rows = problem.X.take(self.columns, axis=1).take(problem.order, axis=0)
        self.parts = np.where(used, np.cumsum(used) - 1, NOTHING).astype(np.int16)[paths]
        self._part_of = np.arange(len(paths))
        self._holds = np.array([(paths == column).any(axis=1) for column in categories])  # (C, m)
        if categories:
            padding_last = np.argsort(self.parts == NOTHING, axis=1, stable=True)
            compacted = np.take_along_axis(self.parts, padding_last, axis=1)
            self.parts, part_of = np.unique(compacted, axis=0, return_inverse=True)
            self._part_of = part_of.ravel()
        self._by_part = np.argsort(self._part_of, stable=True)
        self._starts = self._part_of[self._by_part].searchsorted(np.arange(len(self.parts) + 1))
        self.sizes = (self.parts != NOTHING).sum(axis=1)
        self._tally = SubsetScores.blank(len(paths), len(self.codes))
        # One for each part. If a class cannot be held out, every part starts with that error.
        error = error_of(problem.folds.check_classes_remain, problem.design.classes, problem.codes)
        self.errors = np.full(len(self.parts), error)
        self._categories = categories

    @property
    def block_rows(self) -> int:
        return 8 * max(BLOCK_CELLS // (8 * self.K), 1)

    @property
    def usable(self) -> Ints:
        """The parts that have a measurement, and no error so far."""
        return np.flatnonzero(~self.errors.astype(bool) & (self.sizes > 0))

    def fit_to(self, rows: slice | Bools) -> SharedFit:
        design = self.problem.design
        return SharedFit(self.rows[rows], self.codes[rows], design.classes, design.recipe, self.columns)

    def check_fits(self, fit: SharedFit) -> Steps[None]:
        """Record an error for each part that cannot be fitted to the whole table."""
        done = 0
        for chosen, subsets in self.by_size(np.flatnonzero(self.sizes)):
            errors = fit.errors(subsets)
            self.errors[chosen[list(errors)]] = list(errors.values())
            done += len(chosen)
            yield done / len(self.parts)

    def add_fold_errors(self, fold: int, chosen: Ints, causes: dict[int, InputError]) -> None:
        """Record that some parts cannot be fitted without the fold. `causes` is by position in `chosen`."""
        errors = {cause: self.problem.folds.error(fold, cause) for cause in set(causes.values())}
        self.errors[chosen[list(causes)]] = [errors[cause] for cause in causes.values()]

    def by_size(self, among: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Batches of parts of one size: their positions (b,) and their columns (b, s)."""
        sizes = self.sizes[among]
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            same = among[sizes == size]
            batch = max(MATRIX_CELLS // (self.K * size**2), 1)
            for start in range(0, len(same), batch):
                chosen = same[start : start + batch]
                yield chosen, self.parts[chosen, :size].astype(np.intp)

    def add_training(self, parts: Ints, start: int, log_likelihood: Floats) -> None:
        """Count the training rows from `start` on, given the Gaussians' log-likelihoods (K, b, rows)."""
        truth = self.codes[start : start + log_likelihood.shape[2]]
        for chosen, _, whole in self._with_categories(parts, start, log_likelihood, held_out=False):
            self._tally.training_correct[chosen] += (_decide(self.problem.rule, whole) == truth).sum(axis=1)

    def add_held_out(self, parts: Ints, start: int, log_likelihood: Floats, counted: Bools) -> None:
        """Like `add_training`, for held-out rows. Those not `counted` (b, rows) come later, or failed."""
        truth, rule = self.codes[start : start + log_likelihood.shape[2]], self.problem.rule
        for chosen, among, whole in self._with_categories(parts, start, log_likelihood, held_out=True):
            self._tally.add_held_out(chosen, start, rule, truth, _decide(rule, whole), counted[among])

    def finish(self) -> Steps[SubsetScores]:
        """Score the subsets that have only categories, and return all the scores."""
        empty, n = np.flatnonzero(~self.errors.astype(bool) & (self.sizes == 0)), len(self.codes)
        for start in range(0, n * len(empty), self.block_rows):
            nothing = np.zeros((self.K, 1, min(self.block_rows, n - start)))
            self.add_training(empty, start, nothing)
            self.add_held_out(empty, start, nothing, nothing[0] == 0)
            yield start / n
        self._tally.errors[:] = self.errors[self._part_of]
        return self._tally

    def _with_categories(
        self, parts: Ints, start: int, gaussian: Floats, held_out: bool
    ) -> Iterator[tuple[Ints, Ints | slice, Floats]]:
        """Batches of the subsets with these parts: their positions, their parts' positions, and the sums."""
        if not self._categories:
            yield parts, slice(None), gaussian
            return
        K, _, rows = gaussian.shape
        terms = self._terms[held_out][..., start : start + rows]
        counts = np.diff(self._starts)[parts]
        among = np.repeat(np.arange(len(parts)), counts)
        offsets = np.repeat(self._starts[parts] - (np.cumsum(counts) - counts), counts)
        subsets, batch = self._by_part[offsets + np.arange(len(among))], max(BATCH_CELLS // (K * rows), 1)
        for first in range(0, len(subsets), batch):
            chosen, of = subsets[first : first + batch], among[first : first + batch]
            yield chosen, of, gaussian[:, of] + self._holds[:, chosen].T.astype(np.float64) @ terms

    @lazy
    def _terms(self) -> tuple[Floats, Floats]:
        """(K, C, n) log P(level | class), in training and held out."""
        problem, columns = self.problem, self.problem.X.T[self._categories]
        fitting = (problem.codes, self.K, problem.design.smoothing)
        training = [LevelTable.of(column, *fitting).log_likelihood(column).T for column in columns]
        held_out = [held_out_levels(column, *fitting, problem.folds).T for column in columns]
        return np.stack(training, axis=1)[..., problem.order], np.stack(held_out, axis=1)[..., problem.order]


def _decide(rule: Rule, log_likelihood: Floats) -> Ints:
    """(K, b, n) -> (b, n)."""
    K, b, n = log_likelihood.shape
    return decide(rule, log_likelihood.reshape(K, b * n).T).reshape(b, n)
