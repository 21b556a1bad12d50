"""Which features a picture shows, and the plane that the settings ask for."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.caching import cached
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Scatter
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import log_likelihoods
from bayesviz.geometry.fisher import FisherPlane, fisher_plane, most_separating
from bayesviz.geometry.planes import Plane, conditional, projected, useful_decimals
from bayesviz.progress import run
from bayesviz.settings import FIT, PLANES, Measurements, Names

FISHER_AXES = ("fisher:1", "fisher:2")
MOST_PAIRS = 6
OnPlane = tuple[list[Gaussian], Floats]  # a classifier's `gaussians` and `log_weights`, as a Plane has them


def chosen_axes(analysis: Analysis, count: int, wanted: Names | None = None) -> Names:
    """The wanted axes as far as they are ticked, then the table's usual ones, then the most separating."""
    wanted = analysis.settings.axes if wanted is None else wanted
    features = analysis.measured
    count = min(count, len(features))
    picked = [name for name in wanted if name in features][:count]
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
    return Plane(kind, axes, analysis.fit.rows.X[:, keep], *_marginals(keep, analysis.fit.classifier))


def planes_of(analysis: Analysis) -> Names:
    """The planes that give different pictures of these features, in the order of PLANES."""
    return PLANES[
        : 3 if len(analysis.measured) > 2 else 2 if analysis.measured and analysis.categories else 1
    ]


def map_plane(analysis: Analysis, kind: str | None = None) -> Plane:
    """What the map shows under the present settings, or would show with this kind of plane."""
    axes, kind = chosen_axes(analysis, 2), kind or analysis.settings.plane
    if kind == "slice" and "slice" in planes_of(analysis):
        return _slice_plane(analysis, axes)
    wanted = kind == "fisher" and "fisher" in planes_of(analysis)
    if wanted and (fisher := fisher_plane(analysis.fit.scatter)):
        points = (analysis.fit.rows.X - fisher.origin) @ fisher.axes
        return Plane("fisher", FISHER_AXES, points, *_shadows(fisher, analysis.fit.classifier), fisher=fisher)
    return marginal_plane(analysis, axes)


def onto_plane(analysis: Analysis, plane: Plane) -> Callable[[Classifier], OnPlane]:
    """How any classifier of these features appears on the plane. The function refers to no table."""
    if plane.fisher:
        return partial(_shadows, plane.fisher)
    keep = [analysis.measured.index(name) for name in plane.axes]
    if plane.kind == "slice":
        return partial(_conditionals, keep, _slice_place(analysis, plane.fixed))
    return partial(_marginals, keep)


def _marginals(keep: list[int], classifier: Classifier) -> OnPlane:
    return [gaussian.marginal(keep) for gaussian in classifier.gaussians], np.zeros(len(classifier.counts))


def _shadows(fisher: FisherPlane, classifier: Classifier) -> OnPlane:
    shadows = [projected(gaussian, fisher.axes, fisher.origin) for gaussian in classifier.gaussians]
    return shadows, np.zeros(len(shadows))


def _conditionals(keep: list[int], place: Floats, classifier: Classifier) -> OnPlane:
    """p(x, hidden | class) = p(x | hidden, class) p(hidden | class): a Gaussian here, and a weight."""
    values = np.delete(place[0], list(classifier.tables))
    hidden = [index for index in range(len(values)) if index not in keep]
    conditionals = [conditional(gaussian, keep, hidden, values[hidden]) for gaussian in classifier.gaussians]
    return conditionals, run(log_likelihoods(classifier, place))[0]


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
    chosen = dict(analysis.settings.slice)
    fixed = {
        name: chosen.get(name, usual) for name, usual in usual_values(analysis).items() if name not in axes
    }
    keep = [analysis.measured.index(name) for name in axes]
    on_plane = _conditionals(keep, _slice_place(analysis, fixed), analysis.fit.classifier)
    return Plane("slice", axes, analysis.fit.rows.X[:, keep], *on_plane, fixed)


def _slice_place(analysis: Analysis, fixed: dict[str, float]) -> Floats:
    """(1, features): the hidden values as they are fitted, and NaN on the slice's own axes."""
    given = np.array([[fixed.get(name, np.nan) for name in analysis.features]])
    return analysis.columns.as_fitted(given, analysis.features)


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
