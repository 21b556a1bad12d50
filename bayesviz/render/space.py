"""The 3-D view: ellipsoids and decision surfaces, or for two features the weighted density surfaces."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.explanation import fitted_point
from bayesviz.analysis.planes import chosen_axes
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import log_densities
from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.planes import contour_radius
from bayesviz.geometry.surfaces import boundary_mesh, crossings, region_mesh
from bayesviz.progress import run
from bayesviz.render.names import axis_label, class_styles
from bayesviz.render.numbers import number
from bayesviz.render.theme import (
    NEUTRAL,
    ROSE,
    Caption,
    Figure,
    Json,
    axis,
    class_style,
    packed,
    plain,
    shortened,
)
from bayesviz.text import Translator

SYMBOLS = ("circle", "diamond", "square", "cross", "x")  # the solid markers that Plotly has in 3-D
LIGHT = {"ambient": 0.75, "diffuse": 0.45, "specular": 0.05}
SKIRT = 3.6  # how far out a density surface is drawn, in standard deviations
DOTS = {"type": "scatter3d", "mode": "markers", "hoverinfo": "skip"}
FLOOR_CELLS = 200

Ranges = list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Space:
    """The classes on the figure's two or three axes."""

    gaussians: Sequence[Gaussian]
    rule: Rule
    ranges: Ranges

    def log_likelihood(self, places: Floats) -> Floats:
        return run(log_densities(self.gaussians, places))

    def decide(self, places: Floats) -> Ints:
        return self.rule.decide(self.log_likelihood(places))

    @property
    def highest_peak(self) -> float:
        return float((self.rule.priors * np.exp([gaussian.log_peak for gaussian in self.gaussians])).max())


def space_figure(analysis: Analysis, drawn: Ints, t: Translator) -> Figure:
    """`drawn` holds the positions of the rows to show. The scene has its caption."""
    names, settings, rule = chosen_axes(analysis, 3), analysis.settings, analysis.rule
    keep, solid = list(map(analysis.measured.index, names)), len(names) == 3
    radius = contour_radius(max(settings.mass), 3) if solid else SKIRT
    gaussians, points = [each.marginal(keep) for each in analysis.gaussians], analysis.fit.rows.X[:, keep]
    space = Space(gaussians, rule, _ranges(points, gaussians, radius))

    styles = class_styles(analysis, t)
    colours = [class_style(style)["colour"] for style in styles.values()]
    data: list[Json] = []
    if "contours" not in settings.hide:
        for gaussian, prior, colour in zip(gaussians, rule.priors, colours, strict=True):
            if solid or prior > 0:
                grid = _ellipsoid(gaussian, radius) if solid else _hill(gaussian, prior)
                data.append(_surface(grid, colour, 0.22 if solid else 0.7))
    shown = drawn[:0] if "points" in settings.hide else drawn
    is_wrong = np.isin(shown, analysis.training.wrong)
    data += _points(points[shown], analysis.fit.rows.codes[shown], is_wrong, styles, rule.priors, t)
    if "regions" not in settings.hide:
        data += _decision_surfaces(space, colours) if solid else _crossing_line(space)
        data += _undecided_floor(space) if rule.rejects and not solid else []
    data += _explained(analysis.fit.rows.design.measurements(fitted_point(analysis))[0, keep], space, t)

    axes = []
    for name, span in zip(names, space.ranges, strict=True):
        ticks = _log_ticks(*span) if analysis.columns.kind(name) == "logged" else {}
        axes.append(axis(shortened(axis_label(analysis.columns, name, t)), range=span, **ticks))
    if not solid:
        axes.append(axis(t("space.height"), range=(-0.02 * space.highest_peak, 1.05 * space.highest_peak)))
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
    return Figure(data, layout, Caption(""))


def _ranges(points: Floats, gaussians: Sequence[Gaussian], radius: float) -> Ranges:
    """They hold every row, and every class's contour."""
    ends = [g.mean + z * np.sqrt(np.diag(g.covariance)) for g in gaussians for z in (-radius, radius)]
    places = np.vstack([points, *ends])
    margins = 0.05 * np.ptp(places, axis=0)
    return list(
        zip((places.min(axis=0) - margins).tolist(), (places.max(axis=0) + margins).tolist(), strict=True)
    )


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


def _grid(space: Space, count: int) -> list[Floats]:
    """Even lines, and more through any class so tight that it could fall between them."""
    lines = []
    for index, (low, high) in enumerate(space.ranges):
        spreads = [(g.mean[index], np.sqrt(g.covariance[index, index])) for g in space.gaussians]
        tight = [mean + sd * np.arange(-6, 7, 1.5) for mean, sd in spreads if 2 * sd < (high - low) / count]
        lines.append(np.unique(np.concatenate([np.linspace(low, high, count), *tight[:4]]).clip(low, high)))
    return lines


def _decision_surfaces(space: Space, colours: Sequence[str]) -> list[Json]:
    arguments = (space.rule, space.log_likelihood, _grid(space, 34))
    if space.rule.rejects:  # one then looks through two surfaces for each boundary
        meshes = [(*region_mesh(*arguments, k), colour, 0.13) for k, colour in enumerate(colours)]
    else:
        meshes = [(*boundary_mesh(*arguments), NEUTRAL, 0.35)]
    return [_mesh(*mesh) for mesh in meshes if len(mesh[1])]


def _undecided_floor(space: Space) -> list[Json]:
    """Under the hills, a grey strip for each stretch of a grid line on which nothing is decided."""
    xs, ys = (np.linspace(low, high, FLOOR_CELLS + 1) for low, high in space.ranges)
    centres = np.stack(np.meshgrid((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2), axis=-1)
    is_grey = (space.decide(centres.reshape(-1, 2)) == REJECTED).reshape(FLOOR_CELLS, -1)
    lines, ends = np.nonzero(np.diff(np.pad(is_grey, ((0, 0), (1, 1))), axis=1))
    corners = np.column_stack([xs[np.repeat(ends, 2)], ys[np.repeat(lines, 2) + np.tile([0, 1], len(ends))]])
    triangles = np.arange(len(corners)).reshape(-1, 4)[:, [0, 1, 2, 1, 3, 2]].reshape(-1, 3)
    return [_mesh(corners, triangles, NEUTRAL, 0.5)] if len(ends) else []


def _explained(place: Floats, space: Space, t: Translator) -> list[Json]:
    """Lines that cross at the explained point, or one line if a coordinate is open."""
    ranges = space.ranges
    if len(place) == 2:
        place, ranges = np.append(place, np.nan), [*ranges, (0.0, space.highest_peak)]
    lines = np.tile(place, (3, 3, 1))
    for index, ends in enumerate(ranges):
        lines[index, :, index] = *ends, np.nan  # a gap ends each line
    if np.isnan(lines).any(axis=2).all():
        return []
    look = {"mode": "lines", "line": {"color": ROSE, "width": 5}, "name": t("browser.legend_chosen")}
    return [{**DOTS, **_xyz(lines.reshape(-1, 3)), **look}]


def _crossing_line(space: Space) -> list[Json]:
    places = np.concatenate([crossed for *_, crossed in crossings(space.decide, _grid(space, 300))])
    height = (np.exp(space.log_likelihood(places)) * space.rule.priors).max(axis=1)
    look = {"marker": {"size": 1.8}, "meta": "ink", "showlegend": False}
    return [{**DOTS, **_xyz(np.column_stack([places, height])), **look}]


def _points(
    places: Floats, codes: Ints, is_wrong: Bools, styles: Mapping[str, int], priors: Floats, t: Translator
) -> list[Json]:
    """They make the one legend, on the page and when saved. A class is in it even if no point is drawn."""

    def trace(among: Bools, name: str, marker: Json) -> Json:
        xyz = _xyz(places[among]) if among.any() else {letter: [None] for letter in "xyz"}
        return {**DOTS, **xyz, "customdata": np.flatnonzero(among).tolist(), "name": name, "marker": marker}

    traces = []
    for k, (name, style) in enumerate(styles.items()):
        marker = {"size": 3.5, "color": class_style(style)["colour"], "symbol": SYMBOLS[style % len(SYMBOLS)]}
        title = t("browser.class_with_prior", name=shortened(name), prior=number(priors[k], 3))
        traces.append(trace(codes == k, plain(title), marker))
    rings = trace(is_wrong, t("browser.legend_wrong_training"), {"size": 8, "symbol": "circle-open"})
    return [*traces, {**rings, "meta": "ink"}] if is_wrong.any() else traces
