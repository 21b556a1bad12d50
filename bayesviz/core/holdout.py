"""Exact leave-one-out, without fitting n times.

Taking row x out of class c, with u = x - μ_c and a = n_c / (n_c - 1), changes little:

    x - μ_c  becomes  a u
    S_c      becomes  S_c - a u uᵀ

So every class's covariance becomes B - w u uᵀ, where the matrix B and the number w depend only on
whether that class is c. Two factorisations per class then serve all the rows.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats, Ints, Labels, encode_labels, training_rows
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import LOG_2PI, Gaussian
from bayesviz.core.labelled import naming_columns
from bayesviz.core.model import fit

# Where a row holds all but this share of some variance, subtracting it would leave mostly rounding
# error, so that row is refitted plainly. Only a few rows can weigh so much.
LEAST_REMAINDER = 1e-5


def leave_one_out(
    X: ArrayLike, y: ArrayLike, covariance: str = "full", pooling: float = 0.0, ddof: int = 0
) -> Floats:
    """log p(x_i | class) under the model fitted to every row but i. (n, d) -> (n, K)."""
    fit(X, y, covariance, pooling, ddof)  # what cannot be fitted whole is refused in fit's words
    recipe = Recipe(covariance, pooling, ddof)
    rows = training_rows(X)
    classes, codes = encode_labels(y, len(rows))
    scatter = Scatter.of(rows, codes, len(classes))
    if scatter.counts.min() < 2:
        raise InputError("holdout_single", label=classes[scatter.counts.argmin()])

    with np.errstate(over="ignore", invalid="ignore"):  # a row that overflows is refitted below
        result = _held_out(rows, codes, scatter, recipe)
    lone = lone_rows(rows).values() if covariance == "spherical" else []
    for row in sorted({*np.flatnonzero(~np.isfinite(result).all(axis=1)).tolist(), *lone}):
        with naming_columns(X):
            result[row] = _refit_without(row, rows, classes[codes], recipe)
    return result


def _held_out(rows: Floats, codes: Ints, scatter: Scatter, recipe: Recipe) -> Floats:
    """(n, K), not finite where the downdate is not to be trusted."""
    counts, K = scatter.counts, len(scatter.counts)
    u = rows - scatter.means[codes]
    a = (counts / (counts - 1))[codes]
    pooled_weight = recipe.pooled_weight(len(rows) - 1, K)
    pooled = pooled_weight * scatter.matrices.sum(axis=0)
    downdated = _full if recipe.shape == "full" else _uncorrelated

    result = np.empty((len(rows), K))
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
    if recipe.shape == "spherical":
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


def _refit_without(row: int, rows: Floats, labels: Labels, recipe: Recipe) -> Floats:
    others = np.arange(len(rows)) != row
    try:
        model = fit(rows[others], labels[others], recipe.shape, recipe.pooling, recipe.ddof)
    except InputError as cause:
        raise InputError("holdout", row=row + 1, cause=cause) from None
    try:
        held_out: Floats = model.log_likelihood(rows[[row]])[0]
    except InputError:  # it would call the one row that it was given row 1
        raise InputError("holdout", row=row + 1, cause=InputError("too_far", row=row + 1)) from None
    return held_out
