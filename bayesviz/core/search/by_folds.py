"""Score thousands of subsets at once where the downdate does not apply: with folds, or with shrinkage.

Each fold is fitted once to all the columns, and a subset's fit is taken from that. The fits of F folds are
stacked in one array, so that one pass over the subsets scores them all.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.fast.shrunk_rows import without_each
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.core.search.scorer import BATCH_CELLS, BLOCK_CELLS, Scorer
from bayesviz.core.search.shared_fit import SharedFit
from bayesviz.core.search.tree import Additive, Densities, Layer, Whitener, log_density, plus, squared, walk
from bayesviz.errors import InputError
from bayesviz.progress import Steps, scale_progress


class _Stack(NamedTuple):
    """F fits. Each scores a range of the scorer's rows, and the ranges follow one another."""

    start: int
    lengths: Ints  # (F,)
    means: Floats  # (F, K, d)
    covariances: Floats  # (F, K, d, d), full whatever the shape
    left_out: Bools  # (F, d) features that the fit leaves out

    @staticmethod
    def of(fit: SharedFit, start: int, stop: int) -> "_Stack":
        lengths = np.array([stop - start])
        return _Stack(start, lengths, fit.scatter.means[None], fit.covariances[None], fit.flat[None])

    @staticmethod
    def joined(stacks: list["_Stack"]) -> "_Stack":
        return _Stack(stacks[0].start, *map(np.concatenate, zip(*(each[1:] for each in stacks), strict=True)))


def fill(scorer: Scorer, fit: SharedFit, layers: list[Layer]) -> Steps[None]:
    training = (_Stack.of(fit, *run) for run in _runs(scorer, 0, len(scorer.rows)))
    folds = _without_each_row(scorer, fit) if scorer.problem.folds.single else _without_each_fold(scorer)
    yield from scale_progress(0.0, 0.2, _score(scorer, training, layers, held_out=False))
    yield from scale_progress(0.2, 1.0, _score(scorer, folds, layers, held_out=True))


def _runs(scorer: Scorer, start: int, stop: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + scorer.block_rows, stop)) for first in range(start, stop, scorer.block_rows))


def _fit_without(scorer: Scorer, fold: int) -> SharedFit:
    """Fit without one fold, and record an error for each part that then cannot be fitted."""
    fit = scorer.fit_to(scorer.problem.folds.numbers[scorer.problem.order] != fold)
    if not fit.accepts_all(int(scorer.sizes.max())):
        for chosen, subsets in scorer.by_size(scorer.usable):
            scorer.add_fold_errors(fold, chosen, fit.errors(subsets, in_fold=True))
    return fit


def _without_each_fold(scorer: Scorer) -> Iterator[_Stack]:
    bounds = np.append(0, np.cumsum(np.bincount(scorer.problem.folds.numbers))).tolist()
    waiting: list[_Stack] = []
    for fold in range(len(bounds) - 1):
        fit = _fit_without(scorer, fold)
        for start, stop in _runs(scorer, bounds[fold], bounds[fold + 1]):
            longest = max([stop - start, *(each.lengths[0] for each in waiting)])
            if waiting and len(waiting) >= _most_stacked(scorer, longest):
                yield _Stack.joined(waiting)
                waiting = []
            waiting.append(_Stack.of(fit, start, stop))
    yield _Stack.joined(waiting)


def _without_each_row(scorer: Scorer, fit: SharedFit) -> Iterator[_Stack]:
    step = _most_stacked(scorer, 1)
    for start in range(0, len(scorer.rows), step):
        rows, codes = scorer.rows[start : start + step], scorer.codes[start : start + step]
        with np.errstate(all="ignore"):  # only a refused column, whose variance is 0, causes warnings
            means, covariances, trusted = without_each(rows * fit.in_range, codes, fit.scatter, fit.recipe)
        stack = _Stack(start, np.ones(len(rows), np.intp), means, covariances, np.zeros(rows.shape, bool))
        for at in np.flatnonzero(~trusted).tolist():
            refit = _fit_without(scorer, int(scorer.problem.order[start + at]))
            means[at] = refit.scatter.means
            covariances[at] = refit.covariances
            stack.left_out[at] = refit.flat
        yield stack


def _most_stacked(scorer: Scorer, rows_each: int) -> int:
    return max(BLOCK_CELLS // (scorer.K * max(rows_each, scorer.rows.shape[1])), 1)


def _score(scorer: Scorer, stacks: Iterable[_Stack], layers: list[Layer], held_out: bool) -> Steps[None]:
    n, d = scorer.rows.shape
    for stack in stacks:
        real = np.arange(stack.lengths.max()) < stack.lengths[:, None]  # (F, longest): the rest is padding
        stop = stack.start + int(real.sum())
        rows = np.zeros((*real.shape, d))
        rows[real] = scorer.rows[stack.start : stop]
        batch = max(4 * BATCH_CELLS // (len(real) * scorer.K * max(real.shape[1], len(layers) * d // 2)), 1)
        with np.errstate(all="ignore"):
            root = _root(scorer, stack, rows)
        steps = walk(layers, root, batch, partial(_record, scorer, stack.start, real, held_out))
        yield from scale_progress(stack.start / n, stop / n, steps)


def _record(scorer: Scorer, start: int, real: Bools, held_out: bool, chosen: Ints, stacked: Floats) -> None:
    """`stacked` is (F × K, b, longest), or (F, b, K × longest) where the classes share a matrix."""
    (F, longest), b = real.shape, len(chosen)
    by_class = stacked.reshape(F, len(stacked) // F, b, -1, longest).transpose(1, 3, 2, 0, 4)
    log_likelihood = by_class.reshape(scorer.K, b, F * longest).compress(real.ravel(), axis=2)
    if not held_out:
        scorer.add_training(chosen, start, log_likelihood)
        return
    near = np.logical_and.reduce(np.isfinite(log_likelihood))
    scorer.add_held_out(chosen, start, log_likelihood, near)
    folds = scorer.problem.folds.numbers
    for at in np.flatnonzero(~near.all(axis=1)).tolist():
        if scorer.errors[chosen[at]] is None:
            row = scorer.problem.order[start + near[at].argmin()]
            place = int((folds[: row + 1] == folds[row]).sum())
            scorer.add_fold_errors(int(folds[row]), chosen, {at: InputError("too_far", row=place)})


def _root(scorer: Scorer, stack: _Stack, rows: Floats) -> Densities:
    """The sums of the empty subset. A feature that is left out gets distance 0 and variance 1."""
    recipe, (F, K, d), kept = scorer.problem.design.recipe, stack.means.shape, ~stack.left_out
    r = np.where(kept[:, None, :, None], rows.swapaxes(1, 2)[:, None] - stack.means[..., None], 0.0)
    covariances = np.where((kept[:, :, None] & kept[:, None, :])[:, None], stack.covariances, np.eye(d))
    if recipe.covariance == "full":
        if recipe.pooling == 1:
            r, covariances = r.swapaxes(1, 2).reshape(F, 1, d, -1), covariances[:, :1]
        r = r.reshape(-1, *r.shape[2:])
        return _Full(r, Whitener.of(covariances.reshape(-1, d, d)), np.zeros((1, 1, r.shape[2])))
    variances, rr = np.einsum("fkii->fki", covariances).reshape(F * K, d, 1), r.reshape(F * K, d, -1) ** 2
    if recipe.covariance == "diagonal":
        return Additive.of([-0.5 * (LOG_2PI + np.log(variances) + rr / variances)], lambda *sums: sums)
    counted = np.repeat(kept, K, axis=0)[..., None].astype(np.float64)
    return Additive.of([counted, counted * variances, rr], _sphere)


def _sphere(size: Floats, total_variance: Floats, rr: Floats) -> list[Floats]:
    variance = np.where(size > 0, total_variance / size, 1)
    return [-0.5 * (size * (LOG_2PI + np.log(variance)) + rr / variance)]


class _Full(NamedTuple):
    r: Floats  # x - μ, with a row for each feature
    whitener: Whitener
    rr: Floats

    def extended(self, parents: Ints, features: Ints) -> "_Full":
        whitener = self.whitener.extended(parents, features)
        return _Full(self.r, whitener, plus(squared(whitener.newest @ self.r), self.rr, parents))

    def log_likelihoods(self) -> list[Floats]:
        return [log_density(self.whitener.log_peaks, self.rr)]
