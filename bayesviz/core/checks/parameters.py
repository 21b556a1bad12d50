"""Refuse means and matrices that describe no Gaussians."""

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats, Labels
from bayesviz.core.checks.fit import LARGEST, NARROWEST, SINGULAR
from bayesviz.core.checks.inputs import as_floats, encode_labels
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import principal_correlations

ASYMMETRY = 1e-9  # between two correlations. Less is rounding


def given_gaussians(
    means: ArrayLike, covariances: ArrayLike, classes: ArrayLike | None
) -> tuple[Labels, Floats, Floats]:
    """The sorted classes (K,), with their means (K, d) and covariances (K, d, d)."""
    centres, matrices = as_floats(means, "means"), as_floats(covariances, "covariances")
    shapes = {"means": str(centres.shape), "covariances": str(matrices.shape)}
    centres = centres[:, None] if centres.ndim == 1 else centres
    matrices = matrices[:, None, None] if matrices.ndim == 1 else matrices
    if (
        centres.ndim != 2
        or len(centres) < 2
        or not centres.size
        or matrices.shape != (*centres.shape, centres.shape[1])
    ):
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
    return (
        "not_definite"
        if (np.abs(matrix) > 2 * scale).any() or principal_correlations(matrix)[1][0] < SINGULAR
        else None
    )
