"""Exact leave-one-out for LDA on its first Fisher axes.

Removing a row turns the axes, so each fold has its own. This is `Classifier.on_fisher_axes` for many folds
at once, in the coordinates in which each fold's covariance is the identity.
"""

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.shrunk_rows import BLOCK_CELLS, without_each
from bayesviz.core.gaussian import LOG_2PI, principal_correlations
from bayesviz.progress import Steps

# Subtracting loses digits. A row is refitted if less than this share of any variance is left.
LEAST_LEFT = 1e-6


def held_out(rows: Floats, codes: Ints, recipe: Recipe) -> Steps[Floats]:
    """(n, K) log-likelihoods, with NaN in each row that must be refitted."""
    (n, d), K = rows.shape, int(codes.max()) + 1
    rows = rows - rows[0]  # so that large values lose no digits
    scatter, result = Scatter.of(rows, codes, K), np.full((n, K), np.nan)
    variances, step = scatter.diagonals.sum(axis=0) / n, max(BLOCK_CELLS // (K * d * d), 1)
    for start in range(0, n, step):
        yield start / n
        block = np.arange(start, min(start + step, n))
        means, covariances, _ = without_each(rows[block], codes[block], scatter, recipe)
        left = (np.einsum("bii->bi", covariances[:, 0]) / variances).min(axis=1)
        wide = left > LEAST_LEFT
        block, means = block[wide], means[wide]
        deviations, eigenvalues, eigenvectors = principal_correlations(covariances[wide, 0])
        trusted = eigenvalues[:, 0] * left[wide] > LEAST_LEFT
        eigenvalues[~trusted] = 1  # their results are not used
        whiteners = eigenvectors / np.sqrt(eigenvalues[:, None]) / deviations[..., None]  # (b, d, d)

        shares = (scatter.counts - np.eye(K)[codes[block]]) / (n - 1)  # (b, K)
        centres = shares[:, None] @ means
        offsets, places = (means - centres) @ whiteners, (rows[block, None] - centres) @ whiteners
        axes = np.linalg.svd(np.sqrt(shares[..., None]) * offsets, full_matrices=False)[2]
        axes = axes[:, : recipe.dimensions]
        squared = ((places - offsets @ axes.mT @ axes) ** 2).sum(axis=2)
        log_determinants = (2 * np.log(deviations) + np.log(eigenvalues)).sum(axis=1, keepdims=True)
        result[block[trusted]] = -0.5 * (d * LOG_2PI + log_determinants + squared)[trusted]
    return result
