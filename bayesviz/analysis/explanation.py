"""The point that is being explained, and whether a point is far from every class."""

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.geometry.planes import contour_radius

# A point is far from a class if it lies outside the contour that holds this much of it.
NEAR_MASS = 0.999


def explained_values(analysis: Analysis) -> dict[str, float]:
    """The features that the explained row or the typed point has, in their own units."""
    features, row = analysis.features, analysis.settings.row
    if row is None:
        return {name: value for name, value in analysis.settings.point if name in features}
    values = zip(features, analysis.columns.values(features)[row - 1].tolist(), strict=True)
    return {name: value for name, value in values if not np.isnan(value)}


def fitted_point(analysis: Analysis) -> Floats:
    """(1, features): those values as they are fitted, and NaN for the others."""
    return analysis.columns.fitted_row(explained_values(analysis), analysis.features)


def far_from_every_class(nearest: Floats, dimensions: Ints) -> Bools:
    """`nearest` (n,) is each row's smallest squared distance, and `dimensions` its count of measurements."""
    counts, places = np.unique(dimensions, return_inverse=True)
    radii = np.array([contour_radius(NEAR_MASS, count) if count else np.inf for count in counts.tolist()])
    far: Bools = nearest > radii[places] ** 2
    return far
