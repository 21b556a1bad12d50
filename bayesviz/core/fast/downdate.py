"""Exact leave-one-out, without fitting n times. Updating a fit to remove a row is called a downdate.

Take row x out of class c. With u = x - μ_c and a = n_c / (n_c - 1),

    x - μ_c  becomes  a u
    S_c      becomes  S_c - a u uᵀ

So every class's covariance becomes B - w u uᵀ, where the matrix B and the number w depend only on whether
that class is c. Two factorisations per class are then enough for all the rows.

A diagonal or spherical shape needs only the diagonals. On those, shrinkage has the same effect as pooling.
"""

from collections.abc import Callable

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.categories import LevelTable
from bayesviz.core.checks.folds import Folds
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.gaussians import diagonal_weight, gaussian_with, own_weight, pooled_weight, with_mean
from bayesviz.core.fast.many_rows import blocks, log_densities
from bayesviz.core.gaussian import LOG_2PI, Gaussian
from bayesviz.progress import Steps, scale_progress

# If less than this share of a variance is left without a row, the subtraction gives mostly rounding error.
# That row is refitted instead. Only a few rows can have so much influence.
LEAST_REMAINDER = 1e-5


def applies(recipe: Recipe) -> bool:
    """Whether the formulas hold for every shape. They do if no option beyond these three is in use."""
    return recipe == Recipe(recipe.covariance, recipe.pooling, recipe.ddof)


def held_out(rows: Floats, codes: Ints, recipe: Recipe) -> Steps[Floats]:
    """(n, K) log-likelihoods, with NaN in each row that must be refitted."""
    scatter = Scatter.of(rows, codes, codes.max() + 1)
    counts, K = scatter.counts, len(scatter.counts)
    a, size = counts / (counts - 1), (len(rows) - 1, K)
    shared_weight = pooled_weight(recipe, *size) + diagonal_weight(recipe, *size)
    own_base, other_base = (_bases(scatter, recipe, shared_weight, out) for out in (1, 0))
    downdated = {"full": _full, "diagonal": _diagonal, "spherical": _spherical}[recipe.covariance]

    others = []
    for k in range(K):
        others.append(other_base(k))
        _ = others[k].log_peak  # factorising takes time, so each matrix gets a step of its own
        yield 0.1 * k / K
    if shared_weight:
        result = np.empty((len(rows), K), order="F")
        for block in blocks(*rows.shape):
            x, own = np.ascontiguousarray(rows[block].T), codes[block]
            v = np.sqrt(shared_weight * a[own]) * (x - scatter.means.T[:, own])
            for k, base in enumerate(others):
                result[block, k] = downdated(base, v, x - base.mean[:, None])
            yield 0.1 + 0.8 * block.start / len(rows)
    else:  # without pooling, removing a row does not change the other classes
        result = yield from scale_progress(0.1, 0.9, log_densities(others, rows))
    for k, u in enumerate(scatter.centred):
        w = (own_weight(recipe, counts[k] - 1) + shared_weight) * a[k]
        result[codes == k, k] = downdated(own_base(k), np.sqrt(w) * u.T, a[k] * u.T)
        yield 0.9 + 0.1 * k / K

    result[np.isinf(result)] = np.nan
    if recipe.covariance == "spherical":  # a sphere hides a feature that becomes constant
        result[list(only_varying_rows(rows).values())] = np.nan
        if recipe.shrinkage:
            lost = a[codes, None] * (rows - scatter.means[codes]) ** 2
            result[(lost > (1 - LEAST_REMAINDER) * scatter.diagonals.sum(axis=0)).any(axis=1)] = np.nan
    return result


def _bases(scatter: Scatter, recipe: Recipe, shared_weight: float, out: int) -> Callable[[int], Gaussian]:
    """A function from k to N(μ_k, B), for when `out` (0 or 1) of class k's own rows are removed."""
    S = scatter.matrices if recipe.covariance == "full" else scatter.diagonals
    if recipe.covariance == "spherical":
        S = np.broadcast_to(S.mean(axis=1, keepdims=True), S.shape)
    pooled = shared_weight * S.sum(axis=0)
    shared = gaussian_with(scatter.means[0], pooled)

    def base(k: int) -> Gaussian:
        mean, weight = scatter.means[k], own_weight(recipe, scatter.counts[k] - out)
        return gaussian_with(mean, weight * S[k] + pooled) if weight else with_mean(shared, mean)

    return base


@np.errstate(over="ignore", invalid="ignore")
def _full(base: Gaussian, v: Floats, r: Floats) -> Floats:
    """log N(r; 0, B - v vᵀ) for each column of v = √w u and of the residuals r, both (d, b).

    Use coordinates in which B is the identity, and let h = 1 - |v|². The determinant is multiplied by h, and
    the squared distance is |r|² + (v·r)² / h (Sherman and Morrison). As |v| ≤ 1, v causes no overflow.
    """
    v, r = base.whitener @ v, base.whitener @ r
    h = 1 - np.einsum("in,in->n", v, v)
    h[h < LEAST_REMAINDER] = np.nan
    squared = np.einsum("in,in->n", r, r) + np.einsum("in,in->n", v, r) ** 2 / h
    density: Floats = base.log_peak - 0.5 * (np.log(h) + squared)
    return density


@np.errstate(over="ignore", invalid="ignore")
def _diagonal(base: Gaussian, v: Floats, r: Floats) -> Floats:
    """Like `_full`. Each variance loses v²."""
    before = base.variances[:, None]
    variances = before - v**2
    variances[variances < LEAST_REMAINDER * before] = np.nan
    density: Floats = -0.5 * (LOG_2PI + np.log(variances) + r**2 / variances).sum(axis=0)
    return density


@np.errstate(over="ignore", invalid="ignore")
def _spherical(base: Gaussian, v: Floats, r: Floats) -> Floats:
    """Like `_full`. The single variance loses the mean of v²."""
    before, d = base.variances[0], len(v)
    variance = before - np.einsum("in,in->n", v, v) / d
    variance[variance < LEAST_REMAINDER * before] = np.nan
    density: Floats = -0.5 * (d * (LOG_2PI + np.log(variance)) + np.einsum("in,in->n", r, r) / variance)
    return density


def only_varying_rows(rows: Floats) -> dict[int, int]:
    """For each column that is constant except in one row, that row.

    Without the row, `fit` refuses the column, even if a spherical covariance could be computed.
    """
    # Such a column has its usual value in two of any three rows.
    differs = rows != np.median(rows[:3], axis=0)
    return {j: int(differs[:, j].argmax()) for j in np.flatnonzero(differs.sum(axis=0) == 1).tolist()}


def held_out_levels(column: Floats, codes: Ints, n_classes: int, smoothing: float, folds: Folds) -> Floats:
    """(n, K): each row's log P(level | class), from the counts of the rows outside its fold."""
    if folds.single:  # subtract each row from its own count. A level that only this row has adds 0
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
