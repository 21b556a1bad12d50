"""Exact leave-one-out with shrinkage, for full covariances.

The pooled variances change with every row that is removed, so no factorisation can be reused. But each fold's
covariances come from the whole table's scatter by one subtraction, as in downdate.py, and many can be
factorised in one call.
"""

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.gaussians import diagonal_weight, own_weight, pooled_weight
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.progress import Steps

# Subtracting loses digits. A row is refitted if shrinkage × the share of variance left is below this.
LEAST_FLOOR = 1e-7
BLOCK_CELLS = 1 << 18
CORNER = 1e300


def without_each(rows: Floats, codes: Ints, scatter: Scatter, recipe: Recipe) -> tuple[Floats, Floats, Bools]:
    """For each of the `rows` (b, d), which are among those of `scatter`, the fit to all the others.

    Returns the means (b, K, d), the covariances (b, K, d, d), which are full whatever the shape, and whether
    each fit is accurate (b,). If not, that row must be refitted plainly.
    """
    counts, summed, each = scatter.counts, scatter.matrices.sum(axis=0), np.arange(len(rows))
    size = int(counts.sum()) - 1, len(counts)
    u = rows - scatter.means[codes]
    lost = (counts / (counts - 1))[codes, None, None] * u[:, :, None] * u[:, None, :]
    left = np.diag(summed) - np.einsum("bii->bi", lost)
    own, other = (np.array([own_weight(recipe, n - out) for n in counts])[:, None, None] for out in (1, 0))

    shared = pooled_weight(recipe, *size) * (summed - lost)
    np.einsum("bii->bi", shared)[:] += diagonal_weight(recipe, *size) * left
    covariances = other * scatter.matrices + shared[:, None]
    covariances[each, codes] = own[codes] * (scatter.matrices[codes] - lost) + shared
    means = np.repeat(scatter.means[None], len(rows), axis=0)
    means[each, codes] -= u / (counts[codes, None] - 1)
    # A class's own variance can be n / n_k times the pooled one, and loses that many more digits.
    floor = LEAST_FLOOR * np.diag(summed) * np.sqrt(counts.sum() / counts[codes, None])
    return means, covariances, (recipe.shrinkage * left >= floor).all(axis=1)


def held_out(rows: Floats, codes: Ints, recipe: Recipe) -> Steps[Floats]:
    """(n, K) log-likelihoods, with NaN in each row that must be refitted."""
    (n, d), K = rows.shape, int(codes.max()) + 1
    scatter, result = Scatter.of(rows, codes, K), np.full((n, K), np.nan)
    step = max(BLOCK_CELLS // (K * d * d), 1)
    for start in range(0, n, step):
        yield start / n
        block = slice(start, start + step)
        means, covariances, trusted = without_each(rows[block], codes[block], scatter, recipe)
        residuals = (rows[block, None] - means)[trusted]
        with np.errstate(over="ignore", invalid="ignore"):
            result[block][trusted] = _log_densities(covariances[trusted], residuals)
    result[np.isinf(result)] = np.nan
    return result


def _log_densities(covariances: Floats, residuals: Floats) -> Floats:
    """(b, K, d, d), (b, K, d) -> (b, K)."""
    d = residuals.shape[-1]
    # numpy cannot solve many triangular systems at once. But the Cholesky factor of [[Σ, r], [rᵀ, c]] has L⁻¹
    # r as its last row.
    bordered = np.empty((*residuals.shape[:2], d + 1, d + 1))
    bordered[..., :d, :d], bordered[..., d, d] = covariances, CORNER
    bordered[..., d, :d] = bordered[..., :d, d] = residuals
    try:
        factors = np.linalg.cholesky(bordered)
    except np.linalg.LinAlgError:  # a row lies too far away
        return np.full(residuals.shape[:2], np.nan)
    deviations, white = np.einsum("bkii->bki", factors)[..., :d], factors[..., d, :d]
    density: Floats = -0.5 * (d * LOG_2PI + (2 * np.log(deviations) + white**2).sum(axis=2))
    return density
