"""Score thousands of subsets together where no downdate applies: with folds, or with shrinkage.

Each fold is fitted once to all the columns, and a subset's fit is cut out of that. The fits of F folds are
stacked, so that one walk through the subsets serves them all.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.errors import InputError
from bayesviz.core.fast.shrunk_rows import without_each
from bayesviz.core.fast.subsets.progress import Steps, within
from bayesviz.core.fast.subsets.shared_fit import SharedFit
from bayesviz.core.fast.subsets.sheet import BATCH_CELLS, BLOCK_CELLS, Sheet
from bayesviz.core.fast.subsets.sums import Additive, Whitener, log_density, plus, squared
from bayesviz.core.fast.subsets.tree import Densities, Layer, walk
from bayesviz.core.gaussian import LOG_2PI


class _Stack(NamedTuple):
    """F fits, each for a run of the sheet's rows. The runs follow one another."""

    start: int
    lengths: Ints  # (F,)
    means: Floats  # (F, K, d)
    covariances: Floats  # (F, K, d, d), before they are given their shape
    left_out: Bools  # (F, d) features that the fit goes without

    @staticmethod
    def of(fit: SharedFit, start: int, stop: int) -> "_Stack":
        return _Stack(
            start, np.array([stop - start]), fit.scatter.means[None], fit.covariances[None], fit.flat[None]
        )

    @staticmethod
    def joined(stacks: list["_Stack"]) -> "_Stack":
        return _Stack(stacks[0].start, *map(np.concatenate, zip(*(each[1:] for each in stacks), strict=True)))


def fill(sheet: Sheet, fit: SharedFit, layers: list[Layer]) -> Steps[None]:
    training = (_Stack.of(fit, *run) for run in _runs(sheet, 0, len(sheet.rows)))
    folds = _without_each_row(sheet, fit) if sheet.problem.folds.single else _without_each_fold(sheet)
    yield from within(0.0, 0.2, _score(sheet, training, layers, held_out=False))
    yield from within(0.2, 1.0, _score(sheet, folds, layers, held_out=True))


def _runs(sheet: Sheet, start: int, stop: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + sheet.block_rows, stop)) for first in range(start, stop, sheet.block_rows))


def _fit_without(sheet: Sheet, fold: int) -> SharedFit:
    """The parts that cannot spare the fold get their errors."""
    fit = sheet.fit_to(sheet.problem.folds.numbers[sheet.problem.order] != fold)
    if not fit.refuses_none(int(sheet.sizes.max())):
        for chosen, subsets in sheet.by_size(sheet.usable):
            sheet.refuse(fold, chosen, fit.refusals(subsets, in_fold=True))
    return fit


def _without_each_fold(sheet: Sheet) -> Iterator[_Stack]:
    bounds = np.append(0, np.cumsum(np.bincount(sheet.problem.folds.numbers))).tolist()
    waiting: list[_Stack] = []
    for fold in range(len(bounds) - 1):
        fit = _fit_without(sheet, fold)
        for start, stop in _runs(sheet, bounds[fold], bounds[fold + 1]):
            longest = max([stop - start, *(each.lengths[0] for each in waiting)])
            if waiting and len(waiting) >= _most_stacked(sheet, longest):
                yield _Stack.joined(waiting)
                waiting = []
            waiting.append(_Stack.of(fit, start, stop))
    yield _Stack.joined(waiting)


def _without_each_row(sheet: Sheet, fit: SharedFit) -> Iterator[_Stack]:
    step = _most_stacked(sheet, 1)
    for start in range(0, len(sheet.rows), step):
        rows, codes = sheet.rows[start : start + step], sheet.codes[start : start + step]
        with np.errstate(all="ignore"):  # in a refused column, whose variance is 0 and so distrusts no row
            means, covariances, trusted = without_each(rows * fit.in_range, codes, fit.scatter, fit.recipe)
        stack = _Stack(start, np.ones(len(rows), np.intp), means, covariances, np.zeros(rows.shape, bool))
        for at in np.flatnonzero(~trusted).tolist():
            refit = _fit_without(sheet, int(sheet.problem.order[start + at]))
            means[at], covariances[at], stack.left_out[at] = (
                refit.scatter.means,
                refit.covariances,
                refit.flat,
            )
        yield stack


def _most_stacked(sheet: Sheet, rows_each: int) -> int:
    return max(BLOCK_CELLS // (sheet.K * max(rows_each, sheet.rows.shape[1])), 1)


def _score(sheet: Sheet, stacks: Iterable[_Stack], layers: list[Layer], held_out: bool) -> Steps[None]:
    n, d = sheet.rows.shape
    for stack in stacks:
        real = np.arange(stack.lengths.max()) < stack.lengths[:, None]  # (F, longest): the rest is padding
        stop = stack.start + int(real.sum())
        rows = np.zeros((*real.shape, d))
        rows[real] = sheet.rows[stack.start : stop]
        batch = max(4 * BATCH_CELLS // (len(real) * sheet.K * max(real.shape[1], len(layers) * d // 2)), 1)
        with np.errstate(all="ignore"):
            root = _of_no_features(sheet, stack, rows)
        steps = walk(layers, root, batch, partial(_record, sheet, stack.start, real, held_out))
        yield from within(stack.start / n, stop / n, steps)


def _record(sheet: Sheet, start: int, real: Bools, held_out: bool, chosen: Ints, stacked: Floats) -> None:
    """`stacked` is (F × K, b, longest), or (F, b, K × longest) where the classes share a matrix."""
    (F, longest), b = real.shape, len(chosen)
    by_class = stacked.reshape(F, len(stacked) // F, b, -1, longest).transpose(1, 3, 2, 0, 4)
    log_likelihood = by_class.reshape(sheet.K, b, F * longest).compress(real.ravel(), axis=2)
    if not held_out:
        sheet.add_training(chosen, start, log_likelihood)
        return
    near = np.logical_and.reduce(np.isfinite(log_likelihood))
    sheet.add_held_out(chosen, start, log_likelihood, near)
    folds = sheet.problem.folds.numbers
    for at in np.flatnonzero(~near.all(axis=1)).tolist():
        if sheet.errors[chosen[at]] is None:
            row = sheet.problem.order[start + near[at].argmin()]
            place = int((folds[: row + 1] == folds[row]).sum())
            sheet.refuse(int(folds[row]), chosen, {at: InputError("too_far", row=place)})


def _of_no_features(sheet: Sheet, stack: _Stack, rows: Floats) -> Densities:
    """A feature that is left out gets no distance and a variance of 1, the same term in every class."""
    recipe, (F, K, d), kept = sheet.problem.design.recipe, stack.means.shape, ~stack.left_out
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

    def grown(self, parents: Ints, features: Ints) -> "_Full":
        whitener = self.whitener.grown(parents, features)
        return _Full(self.r, whitener, plus(squared(whitener.newest @ self.r), self.rr, parents))

    def log_likelihoods(self) -> list[Floats]:
        return [log_density(self.whitener.log_peaks, self.rr)]
