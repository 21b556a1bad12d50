"""Held-out scores: judge each row by a model that has never seen it, or any row of its group."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.fit import flat_in_every_class
from bayesviz.core.checks.holdout import Folds, holding_out
from bayesviz.core.checks.inputs import training_table
from bayesviz.core.checks.labels import naming_features
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast import shortcuts
from bayesviz.core.fast.subsets.progress import Steps, to_the_end
from bayesviz.core.model import fitted


def leave_one_out(
    X: ArrayLike, y: ArrayLike, covariance: str = "full", pooling: float = 0.0, ddof: int = 0,
    shrinkage: float = 0.0, groups: ArrayLike | None = None,
) -> Floats:  # fmt: skip
    """log p(x_i | class) under the model fitted to every row but i, as (n, K) (ESL 7.10.1).

    Args:
        X: (n, d) measurements.
        y: (n,) each row's class.
        covariance: As for `fit`.
        pooling: As for `fit`.
        ddof: As for `fit`.
        shrinkage: As for `fit`.
        groups: (n,) labels. Rows with the same one, such as a patient's, leave together.

    Without its own pull on class A, the third row is likelier under B:

    >>> leave_one_out([[0], [1], [4], [5], [7], [9]], list("AAABBB")).argmax(axis=1).tolist()
    [0, 0, 1, 0, 1, 1]
    """
    return held_out(X, y, Recipe(covariance, pooling, ddof, shrinkage), groups)


@naming_features
def held_out(X: ArrayLike, y: ArrayLike, recipe: Recipe, groups: ArrayLike | None = None) -> Floats:
    fitted(X, y, recipe)  # what cannot be fitted at all is refused as such
    rows, classes, codes = training_table(X, y)
    return to_the_end(fold_by_fold(rows, classes, codes, recipe, Folds.of(groups, len(rows))))


def fold_by_fold(rows: Floats, classes: Labels, codes: Ints, recipe: Recipe, folds: Folds) -> Steps[Floats]:
    """It yields the share that is done, for a progress bar."""
    folds.check_spare(classes, codes)
    result = yield from shortcuts.held_out(rows, codes, recipe, folds)  # NaN where no shortcut settles a row
    for fold in np.unique(folds.numbers[np.isnan(result).any(axis=1)]).tolist():
        yield fold / folds.count
        out = folds.numbers == fold
        with holding_out(folds, fold):
            result[out] = refit_without(out, rows, classes, codes, recipe)
    return result


def refit_without(out: Bools, rows: Floats, classes: Labels, codes: Ints, recipe: Recipe) -> Floats:
    """The log-likelihoods of the rows that are `out`, under the model of all the others.

    Shrinkage needs a feature to vary within some class. One that does so only among those rows is left out.
    """
    if recipe.shrinkage:
        rows = rows[:, ~flat_in_every_class(rows[~out], codes[~out])]
    if rows.size == 0:
        return np.zeros((out.sum(), len(classes)))
    return fitted(rows[~out], classes[codes[~out]], recipe).log_likelihood(rows[out])
