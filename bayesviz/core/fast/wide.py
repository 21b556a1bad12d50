"""Held-out log-likelihoods for a shrunk model with more features than rows, without a d × d matrix.

With each feature divided by √(g P_jj), a covariance is I + Uᵀ U, where U (m, d) holds the centred and
weighted rows. Its determinant is that of the small matrix M = I + U Uᵀ, and by Woodbury's identity

    rᵀ (I + Uᵀ U)⁻¹ r = |r|² - (U r)ᵀ M⁻¹ (U r)
"""

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.checks.fit import flat_in_every_class
from bayesviz.core.checks.folds import Folds
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast.gaussians import diagonal_weight, own_weight, pooled_weight
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.progress import Steps

LEAST_SHRINKAGE = 1e-4  # both terms of that difference grow as 1 / shrinkage, and then cancel


def applies(rows: Floats, recipe: Recipe) -> bool:
    return recipe.covariance == "full" and recipe.shrinkage >= LEAST_SHRINKAGE and rows.shape[1] > len(rows)


def held_out(rows: Floats, codes: Ints, recipe: Recipe, folds: Folds) -> Steps[Floats]:
    """(n, K), with NaN in each row whose fold must be refitted."""
    result = np.empty((len(rows), codes.max() + 1))
    for fold in range(folds.count):
        yield fold / folds.count
        out = folds.numbers == fold
        varied = rows[:, ~flat_in_every_class(rows[~out], codes[~out])]
        with np.errstate(all="ignore"):
            result[out] = _log_likelihood(varied[~out], codes[~out], varied[out], recipe)
    result[np.isinf(result)] = np.nan
    return result


def _log_likelihood(rows: Floats, codes: Ints, new: Floats, recipe: Recipe) -> Floats:
    counts = np.bincount(codes)
    size = len(rows), len(counts)
    rows, new = rows - rows[0], new - rows[0]  # so that large values lose no digits
    means = np.array([rows[codes == k].mean(axis=0) for k in range(len(counts))])
    centred = rows - means[codes]
    scales = np.sqrt(diagonal_weight(recipe, *size) * (centred**2).sum(axis=0))
    centred /= scales
    gram, constant = centred @ centred.T, len(scales) * LOG_2PI + 2 * np.log(scales).sum()

    result = np.empty((len(new), len(counts)))
    for k, count in enumerate(counts):
        weights = np.sqrt(pooled_weight(recipe, *size) + own_weight(recipe, count) * (codes == k))
        used = np.flatnonzero(weights)
        small = np.eye(len(used)) + gram[np.ix_(used, used)] * np.outer(weights[used], weights[used])
        r = (new - means[k]) / scales
        Ur = weights[used, None] * (centred[used] @ r.T)
        squared = (r**2).sum(axis=1) - (Ur * np.linalg.solve(small, Ur)).sum(axis=0)
        result[:, k] = -0.5 * (constant + np.linalg.slogdet(small).logabsdet + squared)
    return result
