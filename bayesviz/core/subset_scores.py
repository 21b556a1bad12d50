"""Score a list of subsets by exact leave-one-out, in the three steps that `leave_one_out` takes for one.

1. Leave out the subsets that cannot be fitted.
2. Downdate for every row of the others (subset_densities.py).
3. Refit plainly without each row that weighs too much for that.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.covariance import Recipe
from bayesviz.core.decision import REJECTED, TIE, Rule
from bayesviz.core.errors import InputError
from bayesviz.core.holdout import lone_rows
from bayesviz.core.subset_densities import densities_for
from bayesviz.core.subset_fit import SharedFit
from bayesviz.core.subset_tree import NOTHING, Paths, layers_of, walk

BLOCK_CELLS = 1 << 14  # classes × rows handled together
BATCH_CELLS = 1 << 16  # classes × rows × subsets in one array: about what the processor's cache holds
MATRIX_CELLS = 1 << 18  # classes × subsets × size² in one stack of matrices
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Problem:
    X: Floats  # (n, d)
    codes: Ints  # (n,)
    classes: Labels  # (K,)
    by_class: Ints  # (n,) the rows' positions, sorted by class
    recipe: Recipe
    rule: Rule


@dataclass(frozen=True, eq=False)
class Tally:
    """The scores of m subsets. Those of a subset with an error mean nothing."""

    right: NDArray[np.uint8]  # (m, n / 8): a bit for each row in `by_class`, set if it is right when held out
    cost: Floats  # (m,) zero where the rule has no costs
    rejected: Ints  # (m,)
    training_correct: Ints  # (m,)
    errors: NDArray[np.object_]  # (m,) an InputError or None

    @staticmethod
    def blank(m: int, n: int) -> "Tally":
        right = np.zeros((m, (n + 7) // 8), dtype=np.uint8)
        return Tally(right, np.zeros(m), np.zeros(m, np.intp), np.zeros(m, np.intp), np.full(m, None))

    @staticmethod
    def joined(parts: list["Tally"]) -> "Tally":
        return Tally(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def at(self, positions: Ints) -> "Tally":
        return Tally(*(array[positions] for array in vars(self).values()))

    @property
    def correct(self) -> Ints:
        return count_bits(self.right)

    @property
    def usable(self) -> Ints:
        return np.flatnonzero(~self.errors.astype(bool))


def count_bits(bits: NDArray[np.uint8]) -> Ints:
    counts: Ints = np.bitwise_count(bits).sum(axis=1, dtype=np.intp)
    return counts


def within(
    start: float, stop: float, steps: Generator[float, None, Result]
) -> Generator[float, None, Result]:
    """Run a part of a job, and report its progress from 0 to 1 as going from `start` to `stop`."""
    while True:
        try:
            share = next(steps)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        yield min(start + (stop - start) * share, stop)


def score_subsets(problem: Problem, paths: Paths) -> Generator[float, None, Tally]:
    """`paths` (m, longest) holds each subset's columns, padded with NOTHING. Yields the share done.

    Memory grows with the square of the number of columns in use, so callers keep that small.
    """
    scorer = _Scorer(problem, paths)
    yield 0.0
    fit = scorer.fit_to(slice(None))
    yield from within(0.0, 0.05, scorer.screen(fit))
    yield from within(0.05, 0.95, scorer.downdate(fit))
    yield from within(0.95, 1.0, scorer.refit())
    return scorer.tally


class _Scorer:
    """Works on a copy of the columns in use, with the rows sorted by class."""

    def __init__(self, problem: Problem, paths: Paths) -> None:
        self.problem = problem
        used = np.zeros(problem.X.shape[1] + 1, dtype=bool)  # NOTHING indexes the spare last place
        used[paths] = True
        self.columns = np.flatnonzero(used[:-1])
        self.paths = np.append(np.cumsum(used[:-1]) - 1, NOTHING).astype(np.int16)[paths]
        self.sizes = (self.paths != NOTHING).sum(axis=1)
        self.rows = problem.X[np.ix_(problem.by_class, self.columns)]
        self.codes = problem.codes[problem.by_class]
        self.tally = Tally.blank(len(paths), len(self.rows))
        self.to_refit: dict[int, list[Ints]] = defaultdict(list)  # for a row, the subsets that need it

    def fit_to(self, rows: slice | Bools) -> SharedFit:
        problem = self.problem
        return SharedFit(self.rows[rows], self.codes[rows], problem.classes, problem.recipe, self.columns)

    def screen(self, fit: SharedFit) -> Generator[float, None, None]:
        counts, errors, done = fit.scatter.counts, self.tally.errors, 0
        for chosen, subsets in self._by_size(np.arange(len(self.paths))):
            if counts.min() < 2:
                errors[chosen] = InputError("holdout_single", label=fit.classes[counts.argmin()])
            refusals = fit.refusals(subsets)
            errors[chosen[list(refusals)]] = list(refusals.values())
            done += len(chosen)
            yield done / len(self.paths)

    def downdate(self, fit: SharedFit) -> Generator[float, None, None]:
        layers = layers_of(self.paths, self.tally.usable)
        if not layers:
            return
        (n, d), K = self.rows.shape, len(fit.classes)
        block_rows = 8 * max(BLOCK_CELLS // (8 * K), 1)  # whole bytes of `right`
        batch = max(BATCH_CELLS // (K * max(min(n, block_rows), len(layers) * d // 2)), 1)
        done, total = 0, n * sum(len(layer.parents) for layer in layers)
        for start in range(0, n, block_rows):
            block = slice(start, start + block_rows)
            # A refused column may have no variance, and a row whose distance overflows is refitted.
            with np.errstate(all="ignore"):
                densities = densities_for(fit, self.rows[block], self.codes[block])
            batches = walk(layers, densities.root, densities.grow, batch)
            while True:
                with np.errstate(all="ignore"):  # not held across a yield, where it would reach the caller
                    if (visit := next(batches, None)) is None:
                        break
                    chosen, sums = visit
                    if (chosen != NOTHING).any():
                        self._record(chosen, block, *densities.log_likelihoods(sums))
                done += len(chosen) * len(self.codes[block])
                yield done / total

    def _record(self, chosen: Ints, block: slice, training: Floats, held_out: Floats) -> None:
        """Add the log-likelihoods (K, b, rows) of a block of rows to the tally."""
        if not (wanted := chosen != NOTHING).all():
            chosen, training, held_out = chosen[wanted], training[:, wanted], held_out[:, wanted]
        truth, rule, tally = self.codes[block], self.problem.rule, self.tally
        trusted = np.logical_and.reduce(np.isfinite(held_out))
        for row in np.flatnonzero(~trusted.all(axis=0)).tolist():
            self.to_refit[block.start + row].append(chosen[~trusted[:, row]])
        tally.training_correct[chosen] += (_decide(rule, training) == truth).sum(axis=1)
        decisions = _decide(rule, held_out)
        right = np.packbits((decisions == truth) & trusted, axis=1)
        tally.right[chosen, block.start // 8 : block.stop // 8] = right
        self._add_losses(chosen, truth, decisions, trusted)

    def _add_losses(self, chosen: Ints, truth: Ints, decisions: Ints, counted: Bools | bool = True) -> None:
        rule = self.problem.rule
        if rule.reject:
            self.tally.rejected[chosen] += ((decisions == REJECTED) & counted).sum(axis=1)
        if rule.costs is not None:
            costs = rule.costs[truth, decisions] * ((decisions != REJECTED) & counted)
            self.tally.cost[chosen] += costs.sum(axis=1)

    def refit(self) -> Generator[float, None, None]:
        if self.problem.recipe.shape == "spherical":
            self._refit_lone_rows()
        # In the table's order, so that an error names the first row that cannot be spared.
        for done, row in enumerate(sorted(self.to_refit, key=lambda row: self.problem.by_class[row])):
            waiting = np.unique(np.concatenate(self.to_refit[row]))
            waiting = waiting[~self.tally.errors[waiting].astype(bool)]
            if len(waiting):
                fit = self.fit_to(np.arange(len(self.rows)) != row)
                for chosen, subsets in self._by_size(waiting):
                    self._hold_out(row, fit, chosen, subsets)
                    yield done / len(self.to_refit)

    def _refit_lone_rows(self) -> None:
        for column, row in lone_rows(self.rows).items():
            self.to_refit[row].append(np.flatnonzero((self.paths == column).any(axis=1)))

    def _hold_out(self, row: int, fit: SharedFit, chosen: Ints, subsets: Ints) -> None:
        number, tally = int(self.problem.by_class[row]) + 1, self.tally
        causes = fit.refusals(subsets)
        errors = {cause: InputError("holdout", row=number, cause=cause) for cause in set(causes.values())}
        tally.errors[chosen[list(causes)]] = [errors[cause] for cause in causes.values()]
        chosen, subsets = np.delete(chosen, list(causes)), np.delete(subsets, list(causes), axis=0)
        with np.errstate(all="ignore"):
            log_likelihood = fit.log_likelihood(subsets, self.rows[row])
        near = np.isfinite(log_likelihood).all(axis=1)
        too_far = InputError("too_far", row=number)
        tally.errors[chosen[~near]] = InputError("holdout", row=number, cause=too_far)
        chosen, decisions = chosen[near], self.problem.rule.decide(log_likelihood[near])
        # Set this row's bit, where np.packbits would have put it.
        tally.right[chosen[decisions == self.codes[row]], row // 8] |= 128 >> row % 8
        self._add_losses(chosen, self.codes[[row]], decisions[:, None])

    def _by_size(self, among: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Batches of subsets of one size: their positions (b,) and their columns (b, s)."""
        sizes = self.sizes[among]
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            same = among[sizes == size]
            batch = max(MATRIX_CELLS // (len(self.problem.classes) * size**2), 1)
            for start in range(0, len(same), batch):
                chosen = same[start : start + batch]
                yield chosen, self.paths[chosen, :size].astype(np.intp)


def _decide(rule: Rule, log_likelihood: Floats) -> Ints:
    """`rule.decide` for (K, b, n) -> (b, n)."""
    K, b, n = log_likelihood.shape
    if rule.costs is not None or rule.reject:
        return rule.decide(log_likelihood.reshape(K, b * n).T).reshape(b, n)
    joint = log_likelihood + rule.log_priors[:, None, None]
    good_enough = joint.max(axis=0)
    good_enough -= TIE
    # Count the classes before the first of the best: argmax along a short axis is ten times slower.
    behind = joint[0] < good_enough
    passed: NDArray[np.unsignedinteger[Any]] = behind.astype(np.min_scalar_type(K))
    for k in range(1, K - 1):
        behind &= joint[k] < good_enough
        passed += behind
    return passed.astype(np.intp)
