"""Refuse data or parameters that give no Gaussian, and name the cause. No ridge is added to hide it."""

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.inputs import as_floats, encode_labels
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Recipe
from bayesviz.core.gaussian import principal_correlations
from bayesviz.errors import InputError

# A spread smaller than this share of the values is only rounding error.
ROUNDING = 4 * float(np.finfo(np.float64).eps)
# A correlation matrix with a smaller eigenvalue is singular, whatever the features' units.
SINGULAR = 1e-10
# A feature with more than this weight in the singular directions is named in the error.
INVOLVED = 1e-8
# The squares of numbers outside this range overflow or underflow.
SMALLEST, LARGEST = 1e-140, 1e140
# A smaller standard deviation loses digits when it is squared, and the inverse may overflow.
NARROWEST = 1e-145
# Two correlations that should be equal may differ by this much, from rounding.
ASYMMETRY = 1e-9


def check_rows(rows: Floats, classes: Labels, codes: Ints, recipe: Recipe) -> None:
    """Before the fit. search/shared_fit.py makes these checks, and those below, for many subsets at once."""
    check_counts(classes, np.bincount(codes), rows.shape[1], recipe)
    for code, failing in unusable_columns(rows, codes, recipe).items():
        if failing.any():
            raise InputError(code, features=np.flatnonzero(failing).tolist())


def check_gaussians(classes: Labels, classifier: Classifier, recipe: Recipe) -> None:
    """After the fit. Every class must vary along each feature, and in every other direction too."""
    flat = np.array([has_no_width(gaussian.mean, gaussian.variances) for gaussian in classifier.gaussians])
    if flat.all(axis=0).any():
        raise InputError("constant_in_classes", features=np.flatnonzero(flat.all(axis=0)).tolist())
    for label, gaussian, constant in zip(classes, classifier.gaussians, flat, strict=True):
        if constant.any():
            raise InputError("constant_in_class", features=np.flatnonzero(constant).tolist(), label=label)
        if may_be_singular(classifier.counts, recipe):
            try:  # a quick test: if it passes, no eigenvalue is near the limit
                np.linalg.cholesky(gaussian.covariance - 2 * SINGULAR * np.diag(gaussian.variances))
            except np.linalg.LinAlgError:
                if features := np.flatnonzero(dependent(gaussian.covariance)).tolist():
                    raise dependence_error(features, label, recipe) from None


def dependence_error(features: list[int], label: object, recipe: Recipe) -> InputError:
    if recipe.pooling > 0:  # then the features are dependent in every class
        return InputError("dependent_pooled", features=features)
    return InputError("dependent", features=features, label=label)


def unusable_columns(rows: Floats, codes: Ints, recipe: Recipe) -> dict[str, Bools]:
    """For each error code, which columns (d,) have that fault."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    size = np.maximum(high, -low)
    out_of_range = (size > LARGEST) | ((size > 0) & (size < SMALLEST))
    with np.errstate(over="ignore", invalid="ignore"):  # only in a column that is out of range
        found = {"out_of_range": out_of_range, "constant": high - low <= ROUNDING * size}
        if recipe.shrinkage:  # shrinkage uses the pooled variance, so that must not be 0
            found["constant_in_classes"] = flat_in_every_class(rows, codes) & ~out_of_range
    return found


def may_be_singular(counts: Ints, recipe: Recipe) -> bool:
    """Shrinkage g keeps every eigenvalue of every class's correlation matrix above g / n."""
    return recipe.covariance == "full" and bool(recipe.shrinkage < 2 * SINGULAR * counts.sum())


def flat_in_every_class(rows: Floats, codes: Ints) -> Bools:
    """(d,) the features that vary within no class."""
    by_class = (rows[codes == k] for k in range(codes.max() + 1))
    flat: Bools = np.all([has_no_width(X.mean(axis=0), (X - X[0]).var(axis=0)) for X in by_class], axis=0)
    return flat


def check_counts(classes: Labels, counts: Ints, d: int, recipe: Recipe) -> None:
    """Each mean needs one row. A full covariance needs d more rows, and any other needs one more."""
    extra = d if recipe.covariance == "full" and not recipe.shrinkage else 1
    if recipe.pooling > 0 or recipe.shrinkage > 0:
        if counts.sum() < len(classes) + extra:
            raise InputError("too_few_rows_pooled", count=int(counts.sum()), needs=len(classes) + extra)
    elif (fewest := int(counts.min())) < 1 + extra:
        raise InputError("too_few_rows", label=classes[counts.argmin()], count=fewest, needs=1 + extra)


def has_no_width(means: Floats, variances: Floats) -> Bools:
    flat: Bools = np.sqrt(variances) <= np.maximum(ROUNDING * np.abs(means), NARROWEST)
    return flat


def dependent(covariances: Floats) -> Bools:
    """(..., d, d) -> (..., d): True for the features that are linear combinations of each other."""
    _, eigenvalues, eigenvectors = principal_correlations(covariances)
    shares: Floats = np.einsum("...ij,...j->...i", eigenvectors**2, eigenvalues < SINGULAR)
    return shares > INVOLVED


def given_gaussians(
    means: ArrayLike, covariances: ArrayLike, classes: ArrayLike | None
) -> tuple[Labels, Floats, Floats]:
    """The sorted classes (K,), with their means (K, d) and covariances (K, d, d)."""
    centres, matrices = as_floats(means, "means"), as_floats(covariances, "covariances")
    shapes = {"means": str(centres.shape), "covariances": str(matrices.shape)}
    centres = centres[:, None] if centres.ndim == 1 else centres
    matrices = matrices[:, None, None] if matrices.ndim == 1 else matrices
    has_means = centres.ndim == 2 and len(centres) >= 2 and centres.size > 0
    if not has_means or matrices.shape != (*centres.shape, centres.shape[1]):
        raise InputError("parameter_shapes", **shapes)
    try:
        labels, codes = encode_labels(np.arange(len(centres)) if classes is None else classes, len(centres))
    except InputError:
        labels = np.empty(0)
    if len(labels) < len(centres):
        raise InputError("parameter_classes", count=len(centres))
    for label, mean, matrix in zip(labels[codes], centres, matrices, strict=True):
        if fault := _fault(mean, matrix):
            raise InputError(fault, label=label)
    order = np.argsort(codes)
    return labels, centres[order], (matrices + matrices.swapaxes(1, 2))[order] / 2


def _fault(mean: Floats, matrix: Floats) -> str | None:
    if not ((np.abs(mean) <= LARGEST).all() and (np.abs(matrix) <= LARGEST**2).all()):
        return "parameter_range"
    if np.diag(matrix).min() <= NARROWEST**2:
        return "not_definite"
    deviations = np.sqrt(np.diag(matrix))
    scale = np.outer(deviations, deviations)
    if (np.abs(matrix - matrix.T) > ASYMMETRY * scale).any():
        return "not_symmetric"
    singular = (np.abs(matrix) > 2 * scale).any() or principal_correlations(matrix)[1][0] < SINGULAR
    return "not_definite" if singular else None
