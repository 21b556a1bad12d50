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
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.distances import blocks
from bayesviz.core.fast.gaussians import gaussian_with, moved
from bayesviz.core.fast.many_rows import log_densities_in_steps
from bayesviz.core.fast.subsets.progress import Steps, within
from bayesviz.core.gaussian import LOG_2PI, Gaussian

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
    pooled_weight = recipe.pooled_weight(*size) + recipe.diagonal_weight(*size)
    own_base, other_base = (_bases(scatter, recipe, pooled_weight, out) for out in (1, 0))
    downdated = {"full": _full, "diagonal": _diagonal, "spherical": _spherical}[recipe.covariance]

    others = []
    for k in range(K):
        others.append(other_base(k))
        _ = others[k].log_peak  # factorised here, one to a step
        yield 0.1 * k / K
    if pooled_weight:
        result = np.empty((len(rows), K), order="F")
        for block in blocks(*rows.shape):
            x, own = np.ascontiguousarray(rows[block].T), codes[block]
            v = np.sqrt(pooled_weight * a[own]) * (x - scatter.means.T[:, own])
            for k, base in enumerate(others):
                result[block, k] = downdated(base, v, x - base.mean[:, None])
            yield 0.1 + 0.8 * block.start / len(rows)
    else:  # a row leaves the other classes as they are
        result = yield from within(0.1, 0.9, log_densities_in_steps(others, rows))
    for k, u in enumerate(scatter.centred):
        w = (recipe.own_weight(counts[k] - 1) + pooled_weight) * a[k]
        result[codes == k, k] = downdated(own_base(k), np.sqrt(w) * u.T, a[k] * u.T)
        yield 0.9 + 0.1 * k / K

    result[np.isinf(result)] = np.nan
    if recipe.covariance == "spherical":  # which keeps its width when a feature has lost its own
        result[list(lone_rows(rows).values())] = np.nan
        if recipe.shrinkage:
            lost = a[codes, None] * (rows - scatter.means[codes]) ** 2
            result[(lost > (1 - LEAST_REMAINDER) * scatter.diagonals.sum(axis=0)).any(axis=1)] = np.nan
    return result


def _bases(scatter: Scatter, recipe: Recipe, pooled_weight: float, out: int) -> Callable[[int], Gaussian]:
    """N(μ_k, B) by class, when `out` of that class's own rows leave."""
    S = scatter.matrices if recipe.covariance == "full" else scatter.diagonals
    if recipe.covariance == "spherical":
        S = np.broadcast_to(S.mean(axis=1, keepdims=True), S.shape)
    pooled = pooled_weight * S.sum(axis=0)
    shared = gaussian_with(scatter.means[0], pooled)

    def base(k: int) -> Gaussian:
        mean, weight = scatter.means[k], recipe.own_weight(scatter.counts[k] - out)
        return gaussian_with(mean, weight * S[k] + pooled) if weight else moved(shared, mean)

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


def lone_rows(rows: Floats) -> dict[int, int]:
    """For each column that varies in one row only, that row.

    Without it the column is constant, which `fit` refuses even where a sphere would still have width.
    """
    differs = rows != np.median(rows[:3], axis=0)  # two of any three rows hold such a column's usual value
    return {j: int(differs[:, j].argmax()) for j in np.flatnonzero(differs.sum(axis=0) == 1).tolist()}
