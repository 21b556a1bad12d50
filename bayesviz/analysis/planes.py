"""Which features a picture shows, and the plane that the settings ask for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.caching import cached
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Scatter
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import log_likelihoods
from bayesviz.geometry.fisher import FisherPlane, fisher_plane, most_separating
from bayesviz.geometry.planes import conditional, projected, useful_decimals
from bayesviz.progress import run
from bayesviz.settings import FIT, PLANES, Names

FISHER_AXES = ("fisher:1", "fisher:2")
MOST_PAIRS, USUAL_PAIRS = 6, 4
SLICE_TRIES = 50  # rows, at whose places a slice is searched for a second colour
OnPlane = tuple[list[Gaussian], Floats]  # each class's Gaussian, and in a slice its log p(hidden values)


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


def usual_pairs(analysis: Analysis) -> Names:
    """The features of the pairs view, unless others are chosen."""
    measured = analysis.measured
    if len(measured) <= MOST_PAIRS:
        return measured
    start = list(map(measured.index, chosen_axes(analysis, 2, ())))
    return tuple(measured[index] for index in most_separating(analysis.fit.scatter, USUAL_PAIRS, start))


def planes_of(analysis: Analysis) -> Names:
    """The planes that give different pictures of these features, in the order of PLANES."""
    return PLANES[
        : 3 if len(analysis.measured) > 2 else 2 if analysis.measured and analysis.categories else 1
    ]


def fisher_of(analysis: Analysis) -> FisherPlane | None:
    return fisher_plane(analysis.fit.scatter) if "fisher" in planes_of(analysis) else None


@dataclass(frozen=True, eq=False)
class Map:
    """The plane of the map, for what only Python can put on it, such as a refit. It refers to no table."""

    axes: Names
    onto: Callable[[Classifier], OnPlane]
    fixed: dict[str, float] = field(default_factory=dict)  # in a slice, the hidden values


def map_of(analysis: Analysis) -> Map:
    settings, axes = analysis.settings, chosen_axes(analysis, 2)
    keep = [analysis.measured.index(name) for name in axes]
    if settings.plane == "fisher" and (fisher := fisher_of(analysis)):
        return Map(FISHER_AXES, partial(_shadows, fisher))
    if settings.plane != "slice" or "slice" not in planes_of(analysis):
        return Map(axes, partial(_marginals, keep))
    values = usual_values(analysis) | dict(settings.slice)
    fixed = {name: values[name] for name in analysis.features if name not in axes}
    place = analysis.columns.fitted_row(fixed, analysis.features)
    return Map(axes, partial(_conditionals, keep, place), fixed)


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


def mirrored_axes(analysis: Analysis, places: Floats) -> list[bool]:
    """Whether each of Fisher's axes points the opposite way from the same axis with the default features.

    Such an axis is drawn backwards, so that the picture does not flip. Its numbers do not change, because
    links contain them.
    """
    if analysis.settings.features is None and not analysis.settings.drop:
        return [False, False]
    usual = _fisher_places(analysis.with_settings(features=None, drop=()))[analysis.fit.rows.numbers - 1]
    mirrored: list[bool] = ((places * usual).sum(axis=0) < 0).tolist()
    return mirrored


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


def usual_values(analysis: Analysis) -> dict[str, float]:
    """Where a slice holds each feature until it is moved: at the means, unless that slice has one colour."""
    fit, features = analysis.fit, analysis.features
    columns = zip(features, fit.rows.values.T, strict=True)
    means = {name: _usual(analysis, name, values) for name, values in columns}
    axes = list(map(features.index, chosen_axes(analysis, 2, ())))
    tried = fit.rows.values[:: max(1, len(fit.training) // SLICE_TRIES), axes]
    places = np.tile(analysis.columns.fitted_row(means, features), (len(tried), 1))
    places[:, axes] = tried
    rule = Rule(fit.classifier.counts / fit.classifier.counts.sum())
    if np.ptp(rule.decide(run(log_likelihoods(fit.classifier, places)))):
        return means
    # A boundary passes close to the row that the classifier is least sure of.
    doubtful = fit.rows.numbers[rule.posterior(fit.training).max(axis=1).argmin()]
    return dict(zip(features, analysis.columns.values(features)[doubtful - 1].tolist(), strict=True))


def _usual(analysis: Analysis, name: str, values: Floats) -> float:
    """The commonest level, or the mean as it is fitted, rounded in its own units."""
    if analysis.columns.levels(name):
        return float(np.bincount(values.astype(np.intp)).argmax())
    if analysis.columns.kind(name) == "logged":
        return float(f"{np.exp(values.mean()):.{max(useful_decimals(values), 1) + 1}g}")
    return round(float(values.mean()), useful_decimals(values))
