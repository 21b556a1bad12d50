"""A recipe's covariances, as (K, d) diagonals where its shape has nothing else."""

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.shortcuts import knows


def spreads_of(scatter: Scatter, recipe: Recipe) -> Floats:
    """As `recipe.covariances`, or the diagonals of that."""
    if recipe.covariance == "full" or not knows(recipe):
        return recipe.covariances(scatter)
    size = int(scatter.counts.sum()), len(scatter.counts)
    own = np.array([[recipe.own_weight(count)] for count in scatter.counts])
    shared = (recipe.pooled_weight(*size) + recipe.diagonal_weight(*size)) * scatter.diagonals.sum(axis=0)
    variances: Floats = own * scatter.diagonals + shared
    if recipe.covariance == "spherical":
        variances[:] = variances.mean(axis=1, keepdims=True)
    return variances
