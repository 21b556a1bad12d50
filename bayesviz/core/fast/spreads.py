"""A recipe's covariances, as (K, d) diagonals where its shape has nothing else."""

from typing import cast

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.checks.frozen import frozen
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


class Expanded:
    """A model's field that may be given diagonals (K, d), and makes the matrices only when it is read."""

    def __set__(self, model: object, spreads: Floats) -> None:
        vars(model)["_spreads"] = spreads

    def __get__(self, model: object, owner: type | None = None) -> Floats:
        if model is None:
            raise AttributeError("The field has no default.")
        spreads, kept = self.given(model), vars(model)
        if spreads.ndim == 2 and "_matrices" not in kept:
            kept["_matrices"] = frozen([np.diag(variances) for variances in spreads])
        return cast(Floats, kept.get("_matrices", spreads))

    @staticmethod
    def given(model: object) -> Floats:
        return cast(Floats, vars(model)["_spreads"])
