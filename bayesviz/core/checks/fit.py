"""Refuse data to which no Gaussian fits, and name the cause. No ridge is added unasked to hide it."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.errors import InputError
from bayesviz.core.fast.gaussians import variances_in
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


class Fault(NamedTuple):
    """One check's finding. The subset search makes the checks for many subsets at once, along more axes."""

    code: str
    features: Bools  # (..., d): those that fail it
    k: int | None = None  # in which class

    def error(self, classes: Labels, features: list[int], recipe: Recipe) -> InputError:
        if self.k is None:
            return InputError(self.code, features=features)
        if recipe.pooling > 0 and self.code == "dependent":  # then it holds in every class
            return InputError("dependent_pooled", features=features)
        return InputError(self.code, features=features, label=classes[self.k])


def check_rows(rows: Floats, classes: Labels, codes: Ints, recipe: Recipe) -> None:
    check_counts(classes, np.bincount(codes), rows.shape[1], recipe)
    _refuse(column_faults(rows), classes, recipe)


def check_gaussians(classes: Labels, scatter: Scatter, spreads: Floats, recipe: Recipe) -> None:
    _refuse(shrinkage_faults(scatter, recipe), classes, recipe)
    correlated = range(len(classes) if may_be_singular(scatter.counts, recipe) else 0)
    faults = width_faults(scatter.means, variances_in(spreads), correlated, lambda k: _dependent(spreads[k]))
    _refuse(faults, classes, recipe)


def _dependent(covariance: Floats) -> Bools:
    """As `dependent`. Cholesky's factor shows far sooner that no eigenvalue comes near the limit."""
    try:
        np.linalg.cholesky(covariance - 2 * SINGULAR * np.diag(np.diag(covariance)))
    except np.linalg.LinAlgError:
        return dependent(covariance)
    return np.zeros(len(covariance), dtype=bool)


def may_be_singular(counts: Ints, recipe: Recipe) -> bool:
    """Shrinkage g keeps every eigenvalue of every class's correlation matrix above g / n."""
    return recipe.covariance == "full" and bool(recipe.shrinkage < 2 * SINGULAR * counts.sum())


def shrinkage_faults(scatter: Scatter, recipe: Recipe) -> list[Fault]:
    """Shrinkage lends each class some of the pooled variance, so there must be some to lend."""
    if not recipe.shrinkage:
        return []
    variances = scatter.diagonals / scatter.counts[:, None]
    return [Fault("constant_in_classes", np.logical_and.reduce(has_no_width(scatter.means, variances)))]


def flat_in_every_class(rows: Floats, codes: Ints) -> Bools:
    """(d,) the features that `shrinkage_faults` would name."""
    by_class = (rows[codes == k] for k in range(codes.max() + 1))
    flat: Bools = np.all([has_no_width(X.mean(axis=0), (X - X[0]).var(axis=0)) for X in by_class], axis=0)
    return flat


def _refuse(faults: Iterable[Fault], classes: Labels, recipe: Recipe) -> None:
    for fault in faults:
        if fault.features.any():
            raise fault.error(classes, np.flatnonzero(fault.features).tolist(), recipe)


def check_counts(classes: Labels, counts: Ints, d: int, recipe: Recipe) -> None:
    """Each mean uses up one row. A full matrix needs d more, and a shrunk one or another shape one."""
    extra = d if recipe.covariance == "full" and not recipe.shrinkage else 1
    if recipe.pooling > 0 or recipe.shrinkage > 0:
        if counts.sum() < len(classes) + extra:
            raise InputError("too_few_rows_pooled", count=int(counts.sum()), needs=len(classes) + extra)
    elif counts.min() < 1 + extra:
        raise InputError(
            "too_few_rows", label=classes[counts.argmin()], count=int(counts.min()), needs=1 + extra
        )


def column_faults(rows: Floats) -> tuple[Fault, Fault]:
    """Every column must lie within the range of floating point, and vary."""
    size = np.abs(rows).max(axis=0)
    out_of_range = (size > LARGEST) | ((size > 0) & (size < SMALLEST))
    with np.errstate(over="ignore"):  # only in a column that is out of range
        return Fault("out_of_range", out_of_range), Fault("constant", np.ptp(rows, axis=0) <= ROUNDING * size)


def width_faults(
    means: Floats, variances: Floats, correlated: Container[int], dependent_in: Callable[[int], Bools]
) -> Iterator[Fault]:
    """Every class (K, ..., d) must have width along each feature, and if correlated in every direction."""
    flat = has_no_width(means, variances)
    yield Fault("constant_in_classes", np.logical_and.reduce(flat))
    for k in range(len(flat)):
        yield Fault("constant_in_class", flat[k], k)
        if k in correlated:
            yield Fault("dependent", dependent_in(k), k)


def has_no_width(means: Floats, variances: Floats) -> Bools:
    flat: Bools = np.sqrt(variances) <= np.maximum(ROUNDING * np.abs(means), NARROWEST)
    return flat


def dependent(covariances: Floats) -> Bools:
    """(..., d, d) -> (..., d): the features that make up the directions with no width."""
    _, eigenvalues, eigenvectors = principal_correlations(covariances)
    shares: Floats = np.einsum("...ij,...j->...i", eigenvectors**2, eigenvalues < SINGULAR)
    return shares > INVOLVED
