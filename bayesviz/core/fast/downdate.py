"""Exact leave-one-out, without fitting n times.

Taking row x out of class c, with u = x - μ_c and a = n_c / (n_c - 1), changes little:

    x - μ_c  becomes  a u
    S_c      becomes  S_c - a u uᵀ

So every class's covariance becomes B - w u uᵀ, where the matrix B and the number w depend only on
whether that class is c. Two factorisations per class then serve all the rows.

A diagonal or spherical shape needs only the diagonals, on which shrinkage is just more pooling.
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

# Where a row holds all but this share of some variance, subtracting it would leave mostly rounding
# error, so that row is refitted plainly. Only a few rows can weigh so much.
LEAST_REMAINDER = 1e-5


def applies(recipe: Recipe) -> bool:
    """For every shape, the formulas know these three options. With any other in use, they may not hold."""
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
        _ = others[k].log_peak  # factorised here, one to a step
        yield 0.1 * k / K
    if shared_weight:
        result = np.empty((len(rows), K), order="F")
        for block in blocks(*rows.shape):
            x, own = np.ascontiguousarray(rows[block].T), codes[block]
            v = np.sqrt(shared_weight * a[own]) * (x - scatter.means.T[:, own])
            for k, base in enumerate(others):
                result[block, k] = downdated(base, v, x - base.mean[:, None])
            yield 0.1 + 0.8 * block.start / len(rows)
    else:  # a row leaves the other classes as they are
        result = yield from scale_progress(0.1, 0.9, log_densities(others, rows))
    for k, u in enumerate(scatter.centred):
        w = (own_weight(recipe, counts[k] - 1) + shared_weight) * a[k]
        result[codes == k, k] = downdated(own_base(k), np.sqrt(w) * u.T, a[k] * u.T)
        yield 0.9 + 0.1 * k / K

    result[np.isinf(result)] = np.nan
    if recipe.covariance == "spherical":  # which keeps its width when a feature has lost its own
        result[list(only_varying_rows(rows).values())] = np.nan
        if recipe.shrinkage:
            lost = a[codes, None] * (rows - scatter.means[codes]) ** 2
            result[(lost > (1 - LEAST_REMAINDER) * scatter.diagonals.sum(axis=0)).any(axis=1)] = np.nan
    return result


def _bases(scatter: Scatter, recipe: Recipe, shared_weight: float, out: int) -> Callable[[int], Gaussian]:
    """N(μ_k, B) by class, when `out` of that class's own rows leave."""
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

    In coordinates where B is the identity, and with h = 1 - |v|², the determinant is multiplied by h, and the
    squared distance is |r|² + (v·r)² / h (Sherman and Morrison). Since |v| ≤ 1, nothing overflows too soon.
    """
    v, r = base.whitener @ v, base.whitener @ r
    h = 1 - np.einsum("in,in->n", v, v)
    h[h < LEAST_REMAINDER] = np.nan
    squared = np.einsum("in,in->n", r, r) + np.einsum("in,in->n", v, r) ** 2 / h
    density: Floats = base.log_peak - 0.5 * (np.log(h) + squared)
    return density


@np.errstate(over="ignore", invalid="ignore")
def _diagonal(base: Gaussian, v: Floats, r: Floats) -> Floats:
    """The same, where each variance just loses v²."""
    before = base.variances[:, None]
    variances = before - v**2
    variances[variances < LEAST_REMAINDER * before] = np.nan
    density: Floats = -0.5 * (LOG_2PI + np.log(variances) + r**2 / variances).sum(axis=0)
    return density


@np.errstate(over="ignore", invalid="ignore")
def _spherical(base: Gaussian, v: Floats, r: Floats) -> Floats:
    """The same, where the one variance loses the mean of v²."""
    before, d = base.variances[0], len(v)
    variance = before - np.einsum("in,in->n", v, v) / d
    variance[variance < LEAST_REMAINDER * before] = np.nan
    density: Floats = -0.5 * (d * (LOG_2PI + np.log(variance)) + np.einsum("in,in->n", r, r) / variance)
    return density


def only_varying_rows(rows: Floats) -> dict[int, int]:
    """For each column that varies in one row only, that row.

    Without it the column is constant, which `fit` refuses even where a sphere would still have width.
    """
    differs = rows != np.median(rows[:3], axis=0)  # two of any three rows hold such a column's usual value
    return {j: int(differs[:, j].argmax()) for j in np.flatnonzero(differs.sum(axis=0) == 1).tolist()}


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
