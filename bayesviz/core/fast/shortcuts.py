"""Which shortcut, if any, gives held-out log-likelihoods without a plain refit for each fold."""

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.checks.holdout import Folds
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast import downdate, shrunk_rows, wide
from bayesviz.core.fast.subsets.progress import Steps


def knows(recipe: Recipe) -> bool:
    """With an option that no shortcut has heard of, every fold is refitted."""
    return recipe == Recipe(recipe.covariance, recipe.pooling, recipe.ddof, recipe.shrinkage)


def held_out(rows: Floats, codes: Ints, recipe: Recipe, folds: Folds) -> Steps[Floats]:
    """(n, K), with NaN in each row whose fold must be refitted."""
    if folds.single and (downdate.applies(recipe) or (knows(recipe) and recipe.covariance != "full")):
        return (yield from downdate.held_out(rows, codes, recipe))
    if knows(recipe) and wide.applies(rows, recipe):
        return (yield from wide.held_out(rows, codes, recipe, folds))
    if knows(recipe) and folds.single:
        return (yield from shrunk_rows.held_out(rows, codes, recipe))
    return np.full((len(rows), codes.max() + 1), np.nan)
