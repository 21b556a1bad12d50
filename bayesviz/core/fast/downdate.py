"""Exact leave-one-out, without fitting n times.

Taking row x out of class c, with u = x - μ_c and a = n_c / (n_c - 1), changes little:

    x - μ_c  becomes  a u
    S_c      becomes  S_c - a u uᵀ

So every class's covariance becomes B - w u uᵀ, where the matrix B and the number w depend only on
whether that class is c. Two factorisations per class then serve all the rows.
"""

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.gaussian import LOG_2PI, Gaussian

# Where a row holds all but this share of some variance, subtracting it would leave mostly rounding
# error, so that row is refitted plainly. Only a few rows can weigh so much.
LEAST_REMAINDER = 1e-5


def applies(recipe: Recipe) -> bool:
    """The formulas know these three options. With any other in use, they do not hold."""
    return recipe == Recipe(recipe.covariance, recipe.pooling, recipe.ddof)


def held_out(rows: Floats, codes: Ints, recipe: Recipe) -> Floats:
    """(n, K) log-likelihoods, with NaN in each row that must be refitted."""
    with np.errstate(over="ignore", invalid="ignore"):
        result = _downdated(rows, codes, Scatter.of(rows, codes, codes.max() + 1), recipe)
    result[np.isinf(result)] = np.nan
    if recipe.covariance == "spherical":
        result[list(lone_rows(rows).values())] = np.nan
    return result


def _downdated(rows: Floats, codes: Ints, scatter: Scatter, recipe: Recipe) -> Floats:
    counts, K = scatter.counts, len(scatter.counts)
    u = rows - scatter.means[codes]
    a = (counts / (counts - 1))[codes]
    pooled_weight = recipe.pooled_weight(len(rows) - 1, K)
    pooled = pooled_weight * scatter.matrices.sum(axis=0)
    downdated = _full if recipe.covariance == "full" else _uncorrelated

    result = np.empty((len(rows), K), order="F")
    for k in range(K):
        own, other = codes == k, codes != k
        weight = recipe.own_weight(counts[k] - 1)
        B, w = weight * scatter.matrices[k] + pooled, (weight + pooled_weight) * a[own]
        result[own, k] = downdated(B, w, u[own], a[own, None] * u[own], recipe)
        B, w = recipe.own_weight(counts[k]) * scatter.matrices[k] + pooled, pooled_weight * a[other]
        result[other, k] = downdated(B, w, u[other], rows[other] - scatter.means[k], recipe)
    return result


def _full(B: Floats, w: Floats, u: Floats, residual: Floats, _: Recipe) -> Floats:
    """log N(residual; 0, B - w u uᵀ) for each row, in coordinates where B is the identity.

    There, with v = √w u and h = 1 - |v|², the determinant is multiplied by h, and the squared distance
    is |r|² + (v·r)² / h (Sherman and Morrison). Since |v| ≤ 1, nothing overflows before the result does.
    """
    base = Gaussian(np.zeros(len(B)), B)
    v, r = (np.sqrt(w)[:, None] * u) @ base.whitener.T, residual @ base.whitener.T
    h = 1 - np.einsum("ni,ni->n", v, v)
    h[h < LEAST_REMAINDER] = np.nan
    squared = np.einsum("ni,ni->n", r, r) + np.einsum("ni,ni->n", v, r) ** 2 / h
    density: Floats = base.log_peak - 0.5 * (np.log(h) + squared)
    return density


def _uncorrelated(B: Floats, w: Floats, u: Floats, residual: Floats, recipe: Recipe) -> Floats:
    """The same for diagonal and spherical shapes, where each variance just loses w u²."""
    before, lost = np.diag(B), w[:, None] * u**2
    if recipe.covariance == "spherical":
        before, lost = before.mean(keepdims=True), lost.mean(axis=1, keepdims=True)
    variances = np.where(before - lost < LEAST_REMAINDER * before, np.nan, before - lost)
    density: Floats = -0.5 * (LOG_2PI + np.log(variances) + residual**2 / variances).sum(axis=1)
    return density


def lone_rows(rows: Floats) -> dict[int, int]:
    """For each column that varies in one row only, that row.

    Without it the column is constant, which `fit` refuses even where a sphere would still have width.
    """
    differs = rows != np.median(rows[:3], axis=0)  # two of any three rows hold such a column's usual value
    return {j: int(differs[:, j].argmax()) for j in np.flatnonzero(differs.sum(axis=0) == 1).tolist()}
