"""Which features a picture shows, and the plane that the settings ask for."""

from contextlib import suppress

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.caching import cached
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.covariance import Scatter
from bayesviz.core.model import log_likelihoods
from bayesviz.geometry.fisher import fisher_plane, most_separating
from bayesviz.geometry.planes import Plane, conditional, projected, useful_decimals
from bayesviz.progress import run
from bayesviz.settings import FIT, PLANES, Measurements, Names

FISHER_AXES = ("fisher:1", "fisher:2")
MOST_PAIRS = 6


def chosen_axes(analysis: Analysis, count: int) -> Names:
    """The user's axes as far as they are ticked, then the table's usual ones, then the most separating."""
    features = analysis.measured
    count = min(count, len(features))
    picked = [name for name in analysis.settings.axes if name in features][:count]
    usual = [
        name for name in analysis.dataset.default_axes[:count] if name in features and name not in picked
    ]
    start = [features.index(name) for name in [*picked, *usual][:count]]
    if len(start) < count:
        found = most_separating(analysis.fit.scatter, count, start)
        start = found if picked else sorted(found)
    return tuple(features[index] for index in start)


def pair_features(analysis: Analysis) -> Names:
    if len(analysis.measured) <= MOST_PAIRS:
        return analysis.measured
    picked = [name for name in analysis.settings.pairs if name in analysis.measured][:MOST_PAIRS]
    if len(picked) >= 2:
        return tuple(picked)
    start = [analysis.measured.index(name) for name in picked or chosen_axes(analysis, 2)]
    return tuple(analysis.measured[index] for index in most_separating(analysis.fit.scatter, 4, start))


def marginal_plane(analysis: Analysis, axes: Names) -> Plane:
    keep = [analysis.measured.index(name) for name in axes]
    kind = "whole" if len(axes) == len(analysis.features) else "marginal"
    marginals = [gaussian.marginal(keep) for gaussian in analysis.gaussians]
    return Plane(kind, axes, analysis.fit.rows.X[:, keep], marginals, np.zeros(len(marginals)))


def planes_of(analysis: Analysis) -> Names:
    """The planes that give different pictures of these features, in the order of PLANES."""
    return PLANES[
        : 3 if len(analysis.measured) > 2 else 2 if analysis.measured and analysis.categories else 1
    ]


def map_plane(analysis: Analysis) -> Plane:
    """What the map shows under the present settings."""
    axes = chosen_axes(analysis, 2)
    if analysis.settings.plane == "slice" and "slice" in planes_of(analysis):
        return _slice_plane(analysis, axes)
    wanted = analysis.settings.plane == "fisher" and "fisher" in planes_of(analysis)
    if wanted and (fisher := fisher_plane(analysis.fit.scatter)):
        shadows = [projected(gaussian, fisher.axes, fisher.origin) for gaussian in analysis.gaussians]
        points = (analysis.fit.rows.X - fisher.origin) @ fisher.axes
        return Plane("fisher", FISHER_AXES, points, shadows, np.zeros(len(shadows)), fisher=fisher)
    return marginal_plane(analysis, axes)


def is_mirrored(analysis: Analysis, plane: Plane, axis: int) -> bool:
    """Whether one of Fisher's axes points the opposite way from the same axis with the default features.

    Such an axis is drawn backwards, so that the picture does not flip. Its numbers do not change, because
    links contain them.
    """
    if analysis.settings.features is None and not analysis.settings.drop:
        return False
    places = _fisher_places(analysis.with_settings(features=None, drop=()))[analysis.fit.rows.numbers - 1]
    return bool(plane.points[:, axis] @ places[:, axis] < 0)


@cached(FIT)
def _fisher_places(analysis: Analysis) -> Floats:
    """(all rows, 2), and 0 where there is none."""
    places = np.zeros((len(analysis.codes), 2))
    with suppress(InputError):
        rows = analysis.complete_rows(analysis.features)
        if len(analysis.measured) > 1 and (
            fisher := fisher_plane(Scatter.of(rows.X, rows.codes, len(analysis.classes)))
        ):
            places[rows.numbers - 1] = (rows.X - fisher.origin) @ fisher.axes
    return places


def _slice_plane(analysis: Analysis, axes: Names) -> Plane:
    """p(x, hidden | class) = p(x | hidden, class) p(hidden | class): a Gaussian here, and a weight."""
    rows, chosen = analysis.fit.rows, dict(analysis.settings.slice)
    fixed = {
        name: chosen.get(name, usual) for name, usual in usual_values(analysis).items() if name not in axes
    }
    at = analysis.columns.as_fitted(
        np.array([[fixed.get(name, np.nan) for name in rows.features]]), rows.features
    )
    keep = [analysis.measured.index(name) for name in axes]
    hidden = [index for index in range(len(analysis.measured)) if index not in keep]
    values = rows.design.measurements(at)[0, hidden]
    conditionals = [conditional(gaussian, keep, hidden, values) for gaussian in analysis.gaussians]
    log_weights = run(log_likelihoods(analysis.fit.classifier, at))[0]
    return Plane("slice", axes, rows.X[:, keep], conditionals, log_weights, fixed)


def slice_through_row(analysis: Analysis) -> Measurements:
    """The explained row's values, as the setting `slice` holds them."""
    if (row := analysis.settings.row) is None:
        return ()
    values = zip(analysis.features, analysis.columns.values(analysis.features)[row - 1].tolist(), strict=True)
    return tuple((name, value) for name, value in values if not np.isnan(value))


def usual_values(analysis: Analysis) -> dict[str, float]:
    """Where a slice holds each feature until it is moved."""
    columns = zip(analysis.features, analysis.fit.rows.values.T, strict=True)
    return {name: _usual(analysis, name, values) for name, values in columns}


def _usual(analysis: Analysis, name: str, values: Floats) -> float:
    """The commonest level, or the mean as it is fitted, rounded in its own units."""
    if analysis.columns.levels(name):
        return float(np.bincount(values.astype(np.intp)).argmax())
    if analysis.columns.kind(name) == "logged":
        return float(f"{np.exp(values.mean()):.{max(useful_decimals(values), 1) + 1}g}")
    return round(float(values.mean()), useful_decimals(values))


def nearness(analysis: Analysis, plane: Plane) -> Floats:
    """(n,) 1 in the slice, falling with the distance in standard deviations, and 0 at another level."""
    rows, names = analysis.fit.rows, tuple(plane.fixed)
    hidden = rows.values[:, [rows.features.index(name) for name in names]]
    offsets = hidden - analysis.columns.as_fitted(np.array([list(plane.fixed.values())]), names)
    has_levels = np.isin(names, analysis.categories)
    squared = ((offsets[:, ~has_levels] / hidden[:, ~has_levels].std(axis=0)) ** 2).sum(axis=1) / max(
        (~has_levels).sum(), 1
    )
    near: Floats = np.exp(-1.5 * squared) * ~offsets[:, has_levels].any(axis=1)
    return near
