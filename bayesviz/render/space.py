"""The 3-D view: ellipsoids and decision surfaces, or for two features the weighted density surfaces."""

import math
from collections.abc import Iterable

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.explanation import explain
from bayesviz.analysis.planes import chosen_axes, marginal_plane
from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import REJECTED
from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.planes import Plane, contour_radius, extent
from bayesviz.geometry.surfaces import boundary_mesh, crossings, region_mesh
from bayesviz.render.captions import space_caption
from bayesviz.render.names import axis_label, class_styles
from bayesviz.render.numbers import number
from bayesviz.render.theme import NEUTRAL, ROSE, Figure, Json, axis, class_style, packed, plain, shortened
from bayesviz.text import Translator

SYMBOLS = ("circle", "diamond", "square", "cross", "x")  # the solid markers that Plotly has in 3-D
LIGHT = {"ambient": 0.75, "diffuse": 0.45, "specular": 0.05}
SKIRT = 3.6  # how far out a density surface is drawn, in standard deviations
DOTS = {"type": "scatter3d", "mode": "markers", "hoverinfo": "skip"}
HAZE_TRIED, HAZE_DRAWN = 30_000, 1500

Ranges = list[tuple[float, float]]


def space_figure(analysis: Analysis, drawn: Ints, t: Translator) -> Figure:
    """`drawn` holds the positions of the rows to show."""
    plane, settings = marginal_plane(analysis, chosen_axes(analysis, 3)), analysis.settings
    solid = len(plane.axes) == 3
    radius = contour_radius(max(settings.mass), 3) if solid else SKIRT
    ranges = [extent(plane, index, radius) for index in range(len(plane.axes))]
    titles = [shortened(axis_label(analysis, name, t)) for name in plane.axes]

    styles = class_styles(analysis, t).values()
    data: list[Json] = []
    if "contours" not in settings.hide:
        for k, (gaussian, style) in enumerate(zip(plane.gaussians, styles, strict=True)):
            grid = _ellipsoid(gaussian, radius) if solid else _hill(gaussian, analysis.rule.priors[k])
            if solid or analysis.rule.priors[k] > 0:
                data.append(_surface(grid, class_style(style)["colour"], 0.22 if solid else 0.7))
    data += _points(analysis, plane, drawn[:0] if "points" in settings.hide else drawn, t)
    if "regions" not in settings.hide:
        data += (
            _decision_surfaces(analysis, plane, ranges, styles)
            if solid
            else _crossing_line(analysis, plane, ranges)
        )
        data += _undecided(analysis, plane, ranges, t) if analysis.rule.rejects else []
    data += _explained(analysis, plane, ranges, t)

    axes = [
        axis(title, range=span, **(_log_ticks(*span) if analysis.columns.kind(name) == "logged" else {}))
        for name, title, span in zip(plane.axes, titles, ranges, strict=True)
    ]
    if not solid:
        peak = _highest_peak(analysis, plane)
        axes.append(axis(t("space.height"), range=(-0.02 * peak, 1.05 * peak)))
    scene = {
        **dict(zip(("xaxis", "yaxis", "zaxis"), axes, strict=True)),
        "hovermode": False,  # chart/js/draw/picking.js finds the row under the pointer
        "aspectmode": "manual",
        "aspectratio": {"x": 1.25, "y": 1.25, "z": 0.95 if solid else 0.75},
        "camera": {"eye": {"x": 0.8, "y": -2.15, "z": 0.85}, "center": {"x": -0.06, "y": 0, "z": -0.15}},
    }
    layout = {
        "scene": scene,
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {"x": 0, "y": 1, "orientation": "h", "itemsizing": "constant"},
        "showlegend": True,
    }
    return Figure(data, layout, space_caption(analysis, plane, t))


def _highest_peak(analysis: Analysis, plane: Plane) -> float:
    return float((analysis.rule.priors * np.exp([gaussian.log_peak for gaussian in plane.gaussians])).max())


def _log_ticks(low: float, high: float) -> Json:
    """Round values in the feature's own units, for an axis along which its logarithm runs."""
    digits = max(1, 1 - math.floor(math.log10((high - low) / 4)))
    values = sorted({float(f"{value:.{digits}g}") for value in np.exp(np.linspace(low, high, 7)[1:-1])})
    return {"tickvals": np.log(values).tolist(), "ticktext": [number(value, 10) for value in values]}


def _xyz(points: Floats) -> Json:
    """Points of two coordinates lie on the floor."""
    return dict(zip("xyz", map(packed, np.pad(points, ((0, 0), (0, 3 - points.shape[1]))).T), strict=True))


def _mesh(vertices: Floats, triangles: Ints, colour: str, opacity: float) -> Json:
    corners = {name: packed(triangles[:, index], "i4") for index, name in enumerate("ijk")}
    look = {"color": colour, "opacity": opacity, "lighting": LIGHT, "hoverinfo": "skip"}
    return {"type": "mesh3d", **_xyz(vertices), **corners, **look}


def _surface(grid: Floats, colour: str, opacity: float) -> Json:
    """A mesh over a (u, v, 3) grid of points."""
    node = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    quads = np.stack([node[:-1, :-1], node[1:, :-1], node[1:, 1:], node[:-1, 1:]], axis=-1).reshape(-1, 4)
    return _mesh(grid.reshape(-1, 3), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), colour, opacity)


def _ellipsoid(gaussian: Gaussian, radius: float) -> Floats:
    down, around = np.meshgrid(np.linspace(0, np.pi, 19), np.linspace(0, 2 * np.pi, 37))
    sphere = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1)
    surface: Floats = gaussian.mean + radius * sphere @ gaussian.inverse_whitener.T
    return surface


def _hill(gaussian: Gaussian, prior: float) -> Floats:
    """Laid out in rings around the mean, so that a tight class is as smooth as a wide one."""
    distance, around = np.meshgrid(np.linspace(0, SKIRT, 25), np.linspace(0, 2 * np.pi, 49))
    rings = np.stack([distance * np.cos(around), distance * np.sin(around)], axis=-1)
    height = prior * np.exp(gaussian.log_peak - distance**2 / 2)
    return np.dstack([gaussian.mean + rings @ gaussian.inverse_whitener.T, height])


def _grid(plane: Plane, ranges: Ranges, count: int) -> list[Floats]:
    """Even lines, and more through any class so tight that it could fall between them."""
    lines = []
    for index, (low, high) in enumerate(ranges):
        spreads = [(g.mean[index], np.sqrt(g.covariance[index, index])) for g in plane.gaussians]
        tight = [mean + sd * np.arange(-6, 7, 1.5) for mean, sd in spreads if 2 * sd < (high - low) / count]
        lines.append(np.unique(np.concatenate([np.linspace(low, high, count), *tight[:4]]).clip(low, high)))
    return lines


def _decision_surfaces(analysis: Analysis, plane: Plane, ranges: Ranges, styles: Iterable[int]) -> list[Json]:
    arguments = (analysis.rule, plane.log_likelihood, _grid(plane, ranges, 34))
    opacity = (
        0.13 if analysis.rule.rejects else 0.35
    )  # there, one looks through two surfaces for each boundary
    if analysis.rule.rejects:
        meshes = [
            (region_mesh(*arguments, k), class_style(style)["colour"]) for k, style in enumerate(styles)
        ]
    else:
        meshes = [(boundary_mesh(*arguments), NEUTRAL)]
    return [
        _mesh(vertices, triangles, colour, opacity)
        for (vertices, triangles), colour in meshes
        if len(triangles)
    ]


def _undecided(analysis: Analysis, plane: Plane, ranges: Ranges, t: Translator) -> list[Json]:
    """A haze of dots, which shows a thin stretch where a surface around it would tear."""
    lows, highs = np.transpose(ranges)
    places = np.random.default_rng(0).uniform(lows, highs, (HAZE_TRIED, len(ranges)))
    haze = places[analysis.rule.decide(plane.log_likelihood(places)) == REJECTED][:HAZE_DRAWN]
    marker = {"size": 1.6, "color": NEUTRAL}
    return (
        [{**DOTS, **_xyz(haze), "name": t("browser.legend_undecided"), "marker": marker}] if len(haze) else []
    )


def _explained(analysis: Analysis, plane: Plane, ranges: Ranges, t: Translator) -> list[Json]:
    """Lines that cross at the explained point, or one line if a coordinate is open."""
    explanation = explain(analysis)
    place = [explanation.place.get(name, np.nan) if explanation else np.nan for name in plane.axes]
    if len(place) == 2:
        place, ranges = [*place, np.nan], [*ranges, (0.0, _highest_peak(analysis, plane))]
    lines = np.tile(place, (3, 3, 1))
    for index, ends in enumerate(ranges):
        lines[index, :, index] = *ends, np.nan  # a gap ends each line
    if np.isnan(lines).any(axis=2).all():
        return []
    look = {"mode": "lines", "line": {"color": ROSE, "width": 5}, "name": t("browser.legend_chosen")}
    return [{**DOTS, **_xyz(lines.reshape(-1, 3)), **look}]


def _crossing_line(analysis: Analysis, plane: Plane, ranges: Ranges) -> list[Json]:
    found = crossings(lambda x: analysis.rule.decide(plane.log_likelihood(x)), _grid(plane, ranges, 300))
    places = np.concatenate([crossed for *_, crossed in found])
    height = (np.exp(plane.log_likelihood(places)) * analysis.rule.priors).max(axis=1)
    look = {"marker": {"size": 1.8}, "meta": "ink", "showlegend": False}
    return [{**DOTS, **_xyz(np.column_stack([places, height])), **look}]


def _points(analysis: Analysis, plane: Plane, drawn: Ints, t: Translator) -> list[Json]:
    """They make the one legend, on the page and when saved. A class is in it even if no point is drawn."""

    def trace(among: Ints, name: str, marker: Json) -> Json:
        order = np.flatnonzero(np.isin(drawn, among))
        places = _xyz(plane.points[drawn[order]]) if len(order) else {letter: [None] for letter in "xyz"}
        return {
            **DOTS,
            **places,
            "customdata": order.tolist(),
            "name": name,
            "marker": marker,
        }

    traces = []
    for k, (name, style) in enumerate(class_styles(analysis, t).items()):
        marker = {"size": 3.5, "color": class_style(style)["colour"], "symbol": SYMBOLS[style % len(SYMBOLS)]}
        title = t("browser.class_with_prior", name=shortened(name), prior=number(analysis.rule.priors[k], 3))
        traces.append(trace(np.flatnonzero(analysis.fit.rows.codes == k), plain(title), marker))
    rings = trace(analysis.training.wrong, t("browser.legend_wrong"), {"size": 8, "symbol": "circle-open"})
    return [*traces, {**rings, "meta": "ink"}] if rings["customdata"] else traces
