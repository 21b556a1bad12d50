"""Refuse data to which no Gaussian fits, and name the cause. No ridge is ever added to hide it."""

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.covariance import Recipe
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import principal_correlations

# A spread this small beside the values themselves is rounding, not variation.
ROUNDING = 4 * float(np.finfo(np.float64).eps)
# A correlation matrix with a smaller eigenvalue is singular, whatever the features' units.
SINGULAR = 1e-10
# A feature with a larger share in the singular directions is named as one of their causes.
INVOLVED = 1e-8
# Squares of numbers outside this range overflow or vanish.
SMALLEST, LARGEST = 1e-140, 1e140
# A standard deviation below this has lost digits as a variance, and the inverse of that may overflow.
NARROWEST = 1e-145


def check_columns(X: Floats) -> None:
    """Every column must vary, within the range of floating point."""
    size = np.abs(X).max(axis=0)
    _refuse_columns((size > LARGEST) | ((size > 0) & (size < SMALLEST)), "out_of_range")
    _refuse_columns(np.ptp(X, axis=0) <= ROUNDING * size, "constant")


def check_counts(classes: Labels, counts: Ints, d: int, recipe: Recipe) -> None:
    """Each mean uses up one row. A full matrix needs d more, and the other shapes one more."""
    extra = d if recipe.shape == "full" else 1
    if recipe.pooling > 0:
        if counts.sum() < len(classes) + extra:
            raise InputError("too_few_rows_pooled", count=int(counts.sum()), needs=len(classes) + extra)
    elif counts.min() < 1 + extra:
        raise InputError(
            "too_few_rows", label=classes[counts.argmin()], count=int(counts.min()), needs=1 + extra
        )


def check_covariances(classes: Labels, means: Floats, covariances: Floats, recipe: Recipe) -> None:
    """Every class must have some width in every direction."""
    flat = has_no_width(means, np.einsum("kii->ki", covariances))
    _refuse_columns(flat.all(axis=0), "constant_in_classes")
    for label, flat_features, covariance in zip(classes, flat, covariances, strict=True):
        _refuse_columns(flat_features, "constant_in_class", label=label)
        if recipe.shape == "full":
            _, eigenvalues, eigenvectors = principal_correlations(covariance)
            # The directions with no width are made of the features that depend on each other.
            share = (eigenvectors[:, eigenvalues < SINGULAR] ** 2).sum(axis=1)
            _refuse_columns(share > INVOLVED, "dependent", label=label)


def has_no_width(means: Floats, variances: Floats) -> Bools:
    flat: Bools = np.sqrt(variances) <= np.maximum(ROUNDING * np.abs(means), NARROWEST)
    return flat


def _refuse_columns(bad: Bools | np.bool_, code: str, **fields: object) -> None:
    if bad.any():
        raise InputError(code, features=np.flatnonzero(bad).tolist(), **fields)
