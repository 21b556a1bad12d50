"""The terms of Bayes' rule at one point, except for those that depend on the priors."""

from dataclasses import dataclass

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import FISHER_AXES, map_plane
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.geometry.planes import contour_radius

# A point is far from a class if it lies outside the contour that holds this much of it.
NEAR_MASS = 0.999


@dataclass(frozen=True, eq=False)
class Explanation:
    measured: dict[str, float]  # by feature in its own units, or by Fisher axis for a spot on that plane
    place: dict[str, float]  # the measurements as they are fitted, and any Fisher coordinates
    dimensions: int  # how many measurements the point has
    distances: list[float]  # Mahalanobis, per class
    log_determinants: list[float]
    log_densities: list[float]  # of the measurements
    factors: list[tuple[str, list[float]]]  # each category at a known level, with log P(level | class)
    log_likelihoods: list[float]  # the sum of those two
    far: bool
    row: int | None
    truth: int | None


def explain(analysis: Analysis) -> Explanation | None:
    """Explain the row, the typed point or the clicked spot in the settings. None if there is none."""
    settings = analysis.settings
    shows_fisher = settings.plane == "fisher" and settings.view == "map" and analysis.measured
    plane = map_plane(analysis) if shows_fisher else None
    fisher = plane.fisher if plane else None
    names, gaussians, truth = analysis.features, list(analysis.gaussians), NO_CLASS
    if settings.row is not None:
        given, truth = analysis.columns.values(names)[settings.row - 1], int(analysis.codes[settings.row - 1])
    elif settings.spot and plane and fisher:
        names, gaussians, given = FISHER_AXES, list(plane.gaussians), np.array(settings.spot)
    else:
        given = np.array([dict(settings.point).get(name, np.nan) for name in names])
    measured = {name: float(value) for name, value in zip(names, given, strict=True) if not np.isnan(value)}
    values = analysis.columns.as_fitted(given[None], names) if names == analysis.features else given[None]
    if not measured:
        return None

    factors = [
        (name, table.log_likelihood(np.array([measured[name]]))[0].tolist())
        for name, table in analysis.fit.tables.items()
        if measured.get(name) in table.levels.tolist()
    ]
    if names == analysis.features:
        names, values = analysis.measured, analysis.fit.rows.design.measurements(values)
    place = {name: value for name, value in zip(names, values[0].tolist(), strict=True) if name in measured}
    if fisher and names == analysis.measured and len(place) == len(names):
        place.update(zip(FISHER_AXES, ((values[0] - fisher.origin) @ fisher.axes).tolist(), strict=True))
    keep = np.flatnonzero(~np.isnan(values[0]))
    point, marginals = values[:, keep], [gaussian.marginal(keep) for gaussian in gaussians]
    with np.errstate(over="ignore"):
        squared = [float(gaussian.squared_distance(point)[0]) for gaussian in marginals]
    if not np.isfinite(squared).all():
        return None
    densities = [float(gaussian.log_density(point)[0]) for gaussian in marginals]
    return Explanation(
        measured=measured,
        place=place,
        dimensions=point.shape[1],
        distances=np.sqrt(squared).tolist(),
        log_determinants=[gaussian.log_determinant for gaussian in marginals],
        log_densities=densities,
        factors=factors,
        log_likelihoods=np.sum([densities, *(logs for _, logs in factors)], axis=0).tolist(),
        far=bool(far_from_every_class(np.array([min(squared)]), np.array([len(keep)]))[0]),
        row=settings.row,
        truth=None if truth == NO_CLASS else truth,
    )


def far_from_every_class(nearest: Floats, dimensions: Ints) -> Bools:
    """`nearest` (n,) is each row's smallest squared distance, and `dimensions` its count of measurements."""
    counts, places = np.unique(dimensions, return_inverse=True)
    radii = np.array([contour_radius(NEAR_MASS, count) if count else np.inf for count in counts.tolist()])
    far: Bools = nearest > radii[places] ** 2
    return far
