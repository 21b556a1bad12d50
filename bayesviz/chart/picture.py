"""The flat views as numbers: axes with the rows' places, and panels with each class's Gaussian."""

from collections.abc import Mapping

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import (
    MOST_PAIRS,
    chosen_axes,
    is_mirrored,
    map_plane,
    marginal_plane,
    nearness,
    pair_features,
    planes_of,
)
from bayesviz.analysis.resamples import RESAMPLES, resamples_job, shows_resamples
from bayesviz.core.arrays import Ints
from bayesviz.core.gaussian import Gaussian
from bayesviz.datasets.names import axis_title, feature_title
from bayesviz.geometry.fisher import FisherPlane
from bayesviz.geometry.planes import Plane, contour_radius, extent, useful_decimals
from bayesviz.render.names import axis_label, class_styles, fitted_title, short_title
from bayesviz.render.numbers import percent
from bayesviz.render.theme import Json, class_style, packed, shortened
from bayesviz.settings import VIEWS, Settings
from bayesviz.text import Translator

# Rows drawn at most, and markers at most over all the panels of the pairs view.
MOST_POINTS, MOST_MARKERS = 1000, 9600
HISTOGRAM_BINS, MOST_ARROWS = 14, 8
MOST_TABULATED = 30  # features, as in chart/js/controls/parameters.js


def style(settings: Settings) -> Json:
    by_mass = [{"mass": mass, "radius": contour_radius(mass, 2)} for mass in sorted(set(settings.mass))]
    contours = [{"mass": None, "radius": radius} for radius in sorted(set(settings.sigmas))] or by_mass
    return {
        "shading": settings.shading,
        "hide": settings.hide,
        "show": settings.show,
        "contours": contours,
        "dashed": "frequencies",
    }


def gaussian_payload(gaussian: Gaussian, log_weight: float = 0.0) -> Json:
    return {
        "mean": gaussian.mean.tolist(),
        "covariance": gaussian.covariance.tolist(),
        "logWeight": log_weight,
    }


def map_picture(analysis: Analysis, drawn: Ints, t: Translator) -> Json:
    plane = map_plane(analysis)
    flat = len(plane.axes) == 2
    picture = {
        "kind": plane.kind if flat else "line",
        "axes": [axis_payload(analysis, plane, index, drawn, t) for index in range(len(plane.axes))],
        "panels": [_panel(plane, 0, 1 if flat else None)],
        "separation": plane.fisher and separation(plane.fisher),
        "arrows": arrows(analysis, plane.fisher, t)
        if plane.fisher and "arrows" in analysis.settings.show
        else None,
        "resamples": resamples_payload(analysis) if shows_resamples(analysis) else None,
        **style(analysis.settings),
    }
    if not flat:
        # A slice's curves are weighted for one level, while the bars would count every row.
        wanted = "histogram" in analysis.settings.show and plane.kind != "slice"
        picture["histogram"] = histogram(analysis) if wanted else None
    if plane.kind == "slice":
        picture["nearness"] = packed(nearness(analysis, plane)[drawn], "f4")
        picture["sliders"] = [slider_payload(analysis, name, value, t) for name, value in plane.fixed.items()]
    return picture


def resamples_payload(analysis: Analysis) -> Json:
    refits = resamples_job(analysis).result()
    fits = [list(map(gaussian_payload, gaussians, weights.tolist())) for gaussians, weights in refits]
    return {"fits": fits, "tried": RESAMPLES, "group": analysis.fit.rows.scheme.column}


def pairs_picture(analysis: Analysis, drawn: Ints, t: Translator) -> Json:
    names = pair_features(analysis)
    panels = [
        _panel(marginal_plane(analysis, (x,) if x == y else (x, y)), column, None if x == y else row)
        for row, y in enumerate(names)
        for column, x in enumerate(names)
    ]
    return {
        "kind": "pairs",
        "axes": [axis_payload(analysis, marginal_plane(analysis, (name,)), 0, drawn, t) for name in names],
        "panels": panels,
        **style(analysis.settings),
    }


def toolbar_payload(analysis: Analysis, view: str, t: Translator) -> Json:
    """What chart/js/controls/toolbar.js offers."""
    asks_fisher = view == "map" and analysis.settings.plane == "fisher"
    return {
        "text": t.sections("explore"),
        "views": VIEWS if len(analysis.measured) > 1 else VIEWS[:1],
        "planes": planes_of(analysis),
        "features": [[name, feature_title(analysis.dataset, name, t)] for name in analysis.measured],
        "count": len(analysis.features),
        "axes": chosen_axes(analysis, 3 if view == "3d" else 2),
        "pairs": pair_features(analysis) if view == "pairs" else (),
        "mostPairs": MOST_PAIRS,
        "hasResamples": True,
        "lacksFisher": asks_fisher and map_plane(analysis).fisher is None,
    }


def equations_payload(analysis: Analysis, t: Translator) -> Json:
    """What chart/js/controls/equations.js needs of the map."""
    plane, rule = map_plane(analysis), analysis.rule
    return {
        "text": t.sections("details", "conic", "list"),
        "classes": list(class_styles(analysis, t)),
        "gaussians": _panel(plane, 0, None)["gaussians"],
        "titles": None if plane.fisher else [fitted_title(analysis, name, t) for name in plane.axes],
        "whole": plane.kind == "whole",
        "priors": rule.priors.tolist(),
        "risky": not rule.is_plain,
    }


def gaussians_payload(analysis: Analysis, t: Translator) -> Json:
    """What chart/js/controls/parameters.js needs for the tables of the Gaussians."""
    first = range(min(len(analysis.measured), MOST_TABULATED))
    return {
        "text": t.sections("details"),
        "classes": class_payload(class_styles(analysis, t)),
        "counts": analysis.fit.classifier.counts.tolist(),
        "titles": [short_title(analysis, name, t) for name in analysis.measured],
        "gaussians": [gaussian_payload(gaussian.marginal(first)) for gaussian in analysis.gaussians],
        "shared": analysis.settings.pooling == 1,
    }


def loadings_payload(analysis: Analysis, fisher: FisherPlane, t: Translator) -> Json:
    titles = [short_title(analysis, name, t) for name in analysis.measured]
    return {"text": t.sections("details"), "titles": titles, "loadings": fisher.loadings.tolist()}


def class_payload(styles: Mapping[str, int]) -> list[Json]:
    return [{"name": name, **class_style(index)} for name, index in styles.items()]


def arrows(analysis: Analysis, fisher: FisherPlane, t: Translator) -> list[Json]:
    """Those most correlated with the axes that separate, which for two classes is the first alone."""
    longest = np.argsort(-np.hypot(*(fisher.structure * (fisher.shares > 0)).T), kind="stable")[:MOST_ARROWS]
    titles = (shortened(short_title(analysis, analysis.measured[at], t)) for at in longest)
    return [
        {"title": title, "reach": reach}
        for title, reach in zip(titles, fisher.structure[longest].tolist(), strict=True)
    ]


def separation(fisher: FisherPlane) -> str:
    return percent(min(1.0, round(fisher.shares.sum(), 9)))


def histogram(analysis: Analysis) -> Json:
    """Each class's bars have area 1, as its density has."""
    values, codes = analysis.fit.rows.X[:, 0], analysis.fit.rows.codes
    # Measurements are rounded, so each bin takes a whole number of their steps, and no value is on an edge.
    step = max(float(np.diff(np.unique(values)).min()), float(np.ptp(values)) / 1000)
    width = step * max(1, round(np.ptp(values) / HISTOGRAM_BINS / step))
    # One edge lies where the likeliest class changes, so that no bar straddles that threshold.
    likeliest = analysis.fit.training.argmax(axis=1)
    anchor = values[likeliest != likeliest[values.argmin()]].min(initial=values.max()) - step / 2
    edges = np.arange(anchor - width * np.ceil((anchor - values.min()) / width), values.max() + width, width)
    bars = (np.histogram(values[codes == k], edges, density=True)[0] for k in range(len(analysis.classes)))
    return {"edges": edges.tolist(), "densities": [heights.tolist() for heights in bars]}


def _panel(plane: Plane, x: int, y: int | None) -> Json:
    return {
        "x": x,
        "y": y,
        "gaussians": list(map(gaussian_payload, plane.gaussians, plane.log_weights.tolist())),
    }


def axis_payload(analysis: Analysis, plane: Plane, index: int, drawn: Ints, t: Translator) -> Json:
    name, values = plane.axes[index], plane.points[:, index]
    ends = extent(plane, index)
    return {
        "id": name,
        "title": _fisher_title(plane, index, t) if plane.fisher else axis_label(analysis, name, t),
        "log": not plane.fisher and analysis.columns.kind(name) == "logged",
        "range": ends[::-1] if plane.fisher and is_mirrored(analysis, plane, index) else ends,
        "span": [float(values.min()), float(values.max())],
        "decimals": useful_decimals(values),
        "values": packed(values[drawn]),
    }


def _fisher_title(plane: Plane, index: int, t: Translator) -> str:
    assert plane.fisher is not None
    if index == 1 and len(plane.gaussians) == 2:
        return t("fisher.remainder")
    return t("fisher.axis", index=index + 1, share=percent(plane.fisher.shares[index]))


def slider_payload(analysis: Analysis, name: str, value: float, t: Translator) -> Json:
    """Its value is in the feature's own units, and its range as it is fitted."""
    values = analysis.fit.rows.values[:, analysis.features.index(name)]
    place = float(analysis.columns.as_fitted(np.array([[value]]), (name,))[0, 0])
    return {
        **feature_payload(analysis, name, t),
        "name": feature_title(analysis.dataset, name, t),
        "value": value,
        "range": [min(float(values.min()), place), max(float(values.max()), place)],
        "decimals": useful_decimals(values) if np.ptp(values) else 0,
    }


def feature_payload(analysis: Analysis, name: str, t: Translator) -> Json:
    title, logged = axis_title(analysis.dataset, name, t), analysis.columns.kind(name) == "logged"
    return {"id": name, "title": title, "log": logged, "levels": analysis.columns.levels(name) or None}


def drawn_rows(analysis: Analysis, view: str | None = None) -> Ints:
    """Positions of the rows to draw: all, or a seeded sample in which no class vanishes."""
    codes = analysis.fit.rows.codes
    as_pairs = (view or analysis.settings.view) == "pairs" and analysis.measured
    panels = len(pair_features(analysis)) ** 2 if as_pairs else 1
    most = min(MOST_POINTS, MOST_MARKERS // panels)
    if len(codes) <= most:
        return np.arange(len(codes))
    shuffled = np.random.default_rng(0).permutation(len(codes))
    counts = analysis.fit.classifier.counts
    quotas = np.maximum(counts * most // len(codes), 5)
    return np.sort(np.concatenate([shuffled[codes[shuffled] == k][:quota] for k, quota in enumerate(quotas)]))
