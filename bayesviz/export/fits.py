"""A table's recorded answers. chart/js/offline/scenes.js makes scenes of them, and fits nothing."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from bayesviz.analysis import ranking as selection
from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.planes import (
    MOST_PAIRS,
    chosen_axes,
    map_plane,
    marginal_plane,
    pair_features,
    planes_of,
    usual_values,
)
from bayesviz.analysis.ranking import nested_is_quick, ranking_job
from bayesviz.analysis.resamples import shows_resamples
from bayesviz.chart import picture
from bayesviz.chart import scene as chart
from bayesviz.core import InputError
from bayesviz.geometry.planes import contour_radius
from bayesviz.render.captions import caption_of
from bayesviz.render.markup import heading, note, tag, warning
from bayesviz.render.names import class_styles, feature_label, fitted_title, model_title
from bayesviz.render.numbers import number
from bayesviz.render.parameters import gaussians_html, loadings_html
from bayesviz.render.ranking import nested_paragraph, ranking_html
from bayesviz.render.theme import Json, packed
from bayesviz.settings import FIT, RULE, Names, encode
from bayesviz.text import Translator

MOST_PARTNERED = 12  # measurements, for each of which the axis that goes with it is recorded
_LAST_SENTENCE = re.compile(r"((?<=\.) |(?<=。))[^.。]+[.。]$")


def fit_record(analysis: Analysis, t: Translator) -> Json:
    plain = analysis.with_settings(view="map", plane="marginal", show=("histogram",), lock=())
    named = {"settings": encode(analysis.with_settings(features=analysis.features).settings.only(FIT))}
    try:
        scene = chart.scene(plain, t, offline=True)
    except InputError as problem:
        return {**named, "problem": t.sentences([_cause(t.say(problem.message)), t("export.choose_other")])}
    if scene["holdoutProblem"]:
        scene["holdoutProblem"] = _cause(scene["holdoutProblem"])
    rows = analysis.fit.rows
    return {
        **named,
        "scene": {key: scene[key] for key in scene if key not in ("features", "picture")},
        "columns": [_column(analysis, name, t) for name in analysis.features],
        "truth": packed(analysis.codes, "i1"),
        "gaussians": [picture.gaussian_payload(gaussian) for gaussian in analysis.gaussians],
        "nearRadii": [contour_radius(NEAR_MASS, d + 1) for d in range(len(analysis.measured))],
        "resamples": _resamples(analysis) if shows_resamples(analysis) else None,
        "skipped": t.say(rows.notes[0]) if len(rows.skipped) else None,
        "views": _views(plain, scene["picture"], t) if analysis.measured else None,
    }


def _cause(error: str) -> str:
    """An error ends with advice, such as to add rows or to use shrinkage, which the file cannot follow."""
    return _LAST_SENTENCE.sub("", error)


def _resamples(analysis: Analysis) -> Json:
    """They hold for this one map, at any priors and costs."""
    plane = map_plane(analysis)
    return {**picture.resamples_payload(analysis), "axes": plane.axes, "fixed": list(plane.fixed.values())}


def _column(analysis: Analysis, name: str, t: Translator) -> Json:
    return {
        **picture.feature_payload(analysis, name, t),
        "fittedTitle": fitted_title(analysis, name, t),
        "values": packed(analysis.columns.values((name,))),
    }


def _views(analysis: Analysis, marginal: Json, t: Translator) -> Json:
    """The parts of the flat views that are worked out from the rows."""
    measured, planes, no_rows = analysis.measured, planes_of(analysis), analysis.codes[:0]
    whole, firsts = (
        marginal_plane(analysis, measured),
        measured if len(measured) <= MOST_PARTNERED else chosen_axes(analysis, 1),
    )
    fisher = map_plane(analysis.with_settings(plane="fisher"))
    return {
        "planes": planes,
        "axes": [picture.axis_payload(analysis, whole, i, no_rows, t) for i in range(len(measured))],
        "spreads": whole.points.std(axis=0).tolist(),
        "usualAxes": chosen_axes(analysis.with_settings(axes=()), 2),
        "partners": [chosen_axes(analysis.with_settings(axes=(name,)), 2) for name in firsts],
        "usualPairs": pair_features(analysis),
        "mostPairs": MOST_PAIRS,
        "histogram": marginal.get("histogram"),
        "sliders": [
            picture.slider_payload(analysis, name, value, t) for name, value in usual_values(analysis).items()
        ],
        "gaussiansHtml": _html(gaussians_html(analysis, t)),
        "fisher": fisher.fisher
        and {
            "origin": fisher.fisher.origin.tolist(),
            "weights": fisher.fisher.axes.T.tolist(),
            "axes": [picture.axis_payload(analysis, fisher, i, no_rows, t) for i in range(2)],
            "gaussians": [picture.gaussian_payload(gaussian) for gaussian in fisher.gaussians],
            "arrows": picture.arrows(analysis, fisher.fisher, t),
            "separation": picture.separation(fisher.fisher),
            "html": _html(loadings_html(analysis, fisher.fisher, t)),
        },
    }


def ranking_record(analysis: Analysis, candidates: Names, most: int | None, t: Translator) -> Json:
    """The ranking under the present priors and costs. The browser cannot rank for others."""
    parts = [heading(t("subsets.title", model=model_title(analysis, t)))]
    every = set(analysis.candidates)
    if partial := not every <= set(candidates):
        parts.append(warning(t("export.part_ranked", count=len(candidates), total=len(every))))
    try:
        ranked = ranking_job(analysis, candidates).result()
    except InputError as problem:
        parts.append(warning(t.say(problem.message)))
    else:
        priors = zip(class_styles(analysis, t), ranked.rule.priors.tolist(), strict=True)
        rule = t("saved.priors", priors=[f"{name} {number(prior, 3)}" for name, prior in priors])
        caption = caption_of(analysis, [rule], t)
        parts.append(note(t.sentences(filter(None, [caption.text, caption.details]))))
        if len(ranked) > 1:
            expected = (
                nested_paragraph(ranked, selection.nested_job(analysis, candidates), t)
                # A search among features that all the rows chose cannot be judged by repeating it alone.
                if nested_is_quick(ranked) and not partial
                else tag("p", t("subsets.optimistic"))
            )
            parts.append(tag("div", expected, class_="st-key-selection"))
        parts += ranking_html(analysis, ranked, list(ranked.top(most)), t)
    return {"settings": encode(analysis.settings.only(FIT, RULE)), "html": _html(parts)}


def record_3d_figure(analysis: Analysis, t: Translator) -> Json | None:
    """The 3-D figure, if that is the view. Python makes it whole, so it holds for these settings alone."""
    if chart.shown_view(analysis) != "3d":
        return None
    return {"settings": encode(analysis.settings), "figure": chart.result(analysis, t)["figure"]}


def table_record(analysis: Analysis, tickable: Names, t: Translator) -> Json:
    return {
        "names": analysis.dataset.names,
        "classCount": len(analysis.classes),
        "usual": analysis.columns.default_features,
        "tickable": [[name, feature_label(analysis, name, t)] for name in tickable],
        "figure3d": record_3d_figure(analysis, t),
    }


def _html(parts: Iterable[Markup]) -> str:
    return str(Markup().join(parts))
