"""Cross-validation by groups or folds, without reading all the other rows again for each fold.

Take m rows out of a class that keeps n. With U as those rows minus the class's mean, and s as their sum,

    μ  becomes  μ - s / n
    S  becomes  S - Uᵀ U - s sᵀ / n
"""

from contextlib import suppress

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.checks.fit import has_no_width
from bayesviz.core.checks.folds import Folds
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.gaussians import gaussians_with
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.progress import Steps

# Subtracting loses digits. A fold is refitted if it takes nearly all of a variance, or leaves correlations
# with a small eigenvalue. So is every fold that `fit` would refuse.
LEAST_LEFT, LEAST_EIGENVALUE = 1e-3, 1e-5


def applies(rows: Floats, n_classes: int) -> bool:
    """Whether the scatter matrices are smaller than the table."""
    return bool(n_classes * rows.shape[1] < len(rows))


def held_out(rows: Floats, codes: Ints, recipe: Recipe, folds: Folds) -> Steps[Floats]:
    """(n, K) log-likelihoods, with NaN in each row that must be refitted."""
    K = int(codes.max()) + 1
    whole, result = Scatter.of(rows, codes, K), np.full((len(rows), K), np.nan)
    for fold in range(folds.count):
        yield fold / folds.count
        out = np.flatnonzero(folds.numbers == fold)
        left = _without(whole, rows[out], codes[out])
        variances = np.einsum("kii->ki", left.matrices) / left.counts[:, None]
        is_narrow = variances * left.counts[:, None] <= LEAST_LEFT * whole.diagonals
        if not (is_narrow.any() or has_no_width(left.means, variances).any()):
            with suppress(np.linalg.LinAlgError), np.errstate(over="ignore", invalid="ignore"):
                result[out] = _log_likelihoods(left, recipe, rows[out])
    result[np.isinf(result)] = np.nan
    return result


def _without(whole: Scatter, rows: Floats, codes: Ints) -> Scatter:
    counts = whole.counts - np.bincount(codes, minlength=len(whole.counts))
    means, matrices = whole.means.copy(), whole.matrices.copy()
    for k in np.unique(codes).tolist():
        U = rows[codes == k] - whole.means[k]
        s = U.sum(axis=0)
        means[k] -= s / counts[k]
        matrices[k] -= U.T @ U + np.outer(s, s) / counts[k]
    left = Scatter(counts, means, centred=[])
    vars(left)["matrices"] = matrices  # they would otherwise be worked out from the rows
    return left


def _log_likelihoods(scatter: Scatter, recipe: Recipe, rows: Floats) -> Floats:
    """Raises LinAlgError if a covariance is near to singular."""
    means, covariances = scatter.means, recipe.covariances(scatter)
    distinct = covariances[:1] if recipe.pooling == 1 else covariances
    np.linalg.cholesky(distinct * (1 - LEAST_EIGENVALUE * np.eye(rows.shape[1])))
    if recipe.dimensions:
        fitted = Classifier(scatter.counts, gaussians_with(means, covariances))
        means = fitted.on_fisher_axes(recipe.dimensions).means
    factors = np.linalg.cholesky(distinct)
    white = np.linalg.inv(factors) @ (rows - means[:, None]).mT
    log_determinants = 2 * np.log(np.einsum("kii->ki", factors)).sum(axis=1, keepdims=True)
    densities: Floats = -0.5 * (rows.shape[1] * LOG_2PI + log_determinants + (white**2).sum(axis=1)).T
    return densities
