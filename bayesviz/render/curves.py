"""The figures of the Evaluate page, other than its maps."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.comparison import CurvePoint, ScoreCurve
from bayesviz.analysis.curves import best_models, mardia, operating_point, quantiles
from bayesviz.analysis.report import Report
from bayesviz.analysis.scores import Evaluation
from bayesviz.core.arrays import Floats, Ints
from bayesviz.evaluation.curves import LearningCurve, PriorSweep
from bayesviz.render.captions import caption_of
from bayesviz.render.names import class_styles, model_title, plain_model_title
from bayesviz.render.numbers import fraction, number, p_is, percent, probability
from bayesviz.render.theme import (
    ACCENT,
    INK,
    NEUTRAL,
    ROSE,
    Caption,
    ClassStyle,
    Figure,
    Json,
    axis,
    class_style,
    diagonal,
    frame,
    line,
    packed,
    plain,
    share_axis,
    shortened,
)
from bayesviz.text import Translator

FINEST_STEP = 0.001  # along an ROC curve; this is less than a pixel
MODEL_LOOKS = (
    (ACCENT, "solid", "circle"),
    (ROSE, "solid", "square"),
    (INK, "dash", "diamond"),
    (NEUTRAL, "dot", "x"),
)
CURVE_LOOKS = {
    "training": (NEUTRAL, "dash", "diamond-open"),
    "held_out": (ACCENT, "solid", "circle"),
    "test": (ROSE, "solid", "square"),
}

BINS, PATTERNS = 36, ("", "/", ".", "\\", "x", "-", "|")
LEGEND_LINE = 24


def _named(analysis: Analysis, k: int, t: Translator) -> tuple[str, ClassStyle]:
    name, style = list(class_styles(analysis, t).items())[k]
    return shortened(name), class_style(style)


def roc_figure(analysis: Analysis, evaluation: Evaluation, k: int, t: Translator) -> Figure:
    name, style = _named(analysis, k, t)
    roc, (false_alarms, hits) = evaluation.roc(k), operating_point(evaluation, k)
    kept = _visible(roc.false_positive_rate + roc.true_positive_rate)
    hover = "%{x:.1%}, %{y:.1%}<extra></extra>"
    curve = (roc.false_positive_rate[kept], roc.true_positive_rate[kept])
    now: Json = {"mode": "markers", "marker": {"size": 13}, "hovertemplate": hover}
    data = [
        diagonal(t("evaluate.guessing"), 1),
        line(t("evaluate.roc"), *curve, style["colour"], hovertemplate=hover, showlegend=False),
        line(t("evaluate.now"), [false_alarms], [hits], INK, **now),
    ]
    span = {"range": [-0.02, 1.02], "dtick": 0.25}
    layout = frame(share_axis(t("evaluate.false_alarms"), **span), share_axis(t("evaluate.hits"), **span))
    model, area = model_title(analysis, t), probability(roc.area)
    sentences = [
        t("evaluate.roc_caption", name=name, model=model, area=area, how=evaluation.how),
        t("evaluate.roc_now", hits=percent(hits), false_alarms=percent(false_alarms)),
        *([t("evaluate.roc_off_curve")] if len(analysis.classes) > 2 or analysis.rule.rejects else []),
    ]
    return Figure(data, layout, caption_of(analysis, sentences, t), 400)


def _visible(travelled: Floats) -> Ints:
    """The points worth drawing: the two ends of each step that passes a multiple of FINEST_STEP."""
    steps = np.flatnonzero(np.diff(np.floor(travelled / FINEST_STEP)))
    return np.unique(np.concatenate([[0, len(travelled) - 1], steps, steps + 1]))


def sweep_figure(
    analysis: Analysis, evaluation: Evaluation, swept: PriorSweep, k: int, t: Translator
) -> Figure:
    name, _ = _named(analysis, k, t)
    changes = [{"change": {"priors": [float(f"{x:.6g}") for x in priors]}} for priors in swept.all_priors]
    is_locked, hover = "priors" in analysis.settings.lock, "%{x:.3~f}, %{y:.1%}"
    options: Json = {"customdata": None if is_locked else changes, "hovertemplate": hover}
    score, prior = evaluation.score, analysis.rule.priors[k]
    now = [len(score.wrong) / score.rows, score.weighted_error]
    dot: Json = {"mode": "markers", "marker": {"size": 11}, "hovertemplate": hover}
    low, high = swept.priors.min(), swept.priors.max()
    has_weights = not np.isnan(swept.weighted_error).all()
    weighted = line(t("evaluate.weighted_error"), swept.priors, swept.weighted_error, ACCENT, **options)
    data = [
        line(t("evaluate.plain_error"), swept.priors, swept.error, NEUTRAL, "dash", **options),
        *([weighted] if has_weights else []),
        line(t("evaluate.now"), [prior, prior], now, INK, **dot),
    ]
    x = axis(t("evaluate.prior_of", name=name), range=[-0.01, 1.01], dtick=0.25)
    layout = frame(x, share_axis(t(f"evaluate.error_{evaluation.kind}"), rangemode="tozero"))
    sentences = [
        t("evaluate.sweep", name=name, how=evaluation.how),
        t("evaluate.sweep_weights" if has_weights else "evaluate.sweep_no_weights"),
        *([] if low <= prior <= high else [t("evaluate.sweep_ends", low=low, high=high)]),
        *([t("evaluate.sweep_reject")] if analysis.rule.rejects else []),
    ]
    hint = "" if is_locked else t("hint.sweep")
    return Figure(data, layout, caption_of(analysis, sentences, t, hint), 400)


def learning_figure(curves: Mapping[str, LearningCurve], group: str | None, t: Translator) -> Figure | None:
    """None if no model can be fitted to any sample."""
    if not (ahead := best_models(curves)):
        return None
    data = []
    for (name, curve), (colour, dash, symbol) in zip(curves.items(), MODEL_LOOKS, strict=True):
        if np.isnan(curve.mean_accuracy).all():
            continue
        bars = {"array": packed(curve.standard_error), "thickness": 1, "width": 0}
        bars["color"] = NEUTRAL if colour == INK else colour
        title = t(f"model.short.{name}")
        data.append(line(title, curve.sizes, curve.mean_accuracy, colour, dash, symbol=symbol, error_y=bars))
    sizes = curve.sizes.tolist()  # every model has the same
    x = axis(t("evaluate.training_rows"), type="log", tickvals=sizes, tickformat=",d", showgrid=False)
    (few, first), (many, last) = ahead[0], ahead[-1]
    fields = {"few": few, "many": many, "first": t(f"model.short.{first}"), "last": t(f"model.short.{last}")}
    sentences = [
        t("evaluate.learning_same" if first == last else "evaluate.learning_ahead", **fields),
        t("evaluate.learning_caption"),
        *([t("evaluate.learning_groups", column=group)] if group else []),
    ]
    layout = frame(x, share_axis(t("evaluate.unseen_accuracy")))
    return Figure(data, layout, Caption(t.sentences(sentences)), 340)


def score_curve_figure(analysis: Analysis, curve: ScoreCurve, measure: str, t: Translator) -> Figure:
    """`measure` is "accuracy" or "log_loss"."""
    option, by_loss, changes = curve.option, measure == "log_loss", "model" not in analysis.settings.lock
    if option == "shrinkage":
        model, in_use, ticks = {}, analysis.settings.shrinkage, {"range": [-0.02, 1.02], "dtick": 0.2}
    else:
        model, ticks = {"covariance": "full", "pooling": 1}, {"dtick": 1 + analysis.axis_count // 12}
        in_use = (analysis.dimensions or analysis.axis_count) if analysis.model_name == "lda" else 0

    def trace(name: str, points: dict[float, CurvePoint], *look: str, **options: Any) -> Json:
        scores = points.values()
        heights = [each.log_loss if by_loss else each.correct / each.rows for each in scores]
        text = [number(each.log_loss, 3) if by_loss else fraction(each.correct, each.rows) for each in scores]
        clicks = [{"change": {**model, option: value}} for value in points] if changes else None
        hover = "%{x}: %{text}<extra></extra>"
        return line(
            name, list(points), heights, *look, text=text, hovertemplate=hover, customdata=clicks, **options
        )

    held_out = curve.points["held_out"]
    data = [
        trace(t(f"evaluate.on_{kind}"), curve.points[kind], colour, dash, symbol=symbol)
        for kind, (colour, dash, symbol) in CURVE_LOOKS.items()
        if curve.points[kind]
    ]
    if in_use in held_out:
        dot: Json = {"mode": "markers", "marker": {"size": 14}}
        data.append(trace(t("evaluate.in_use"), {in_use: held_out[in_use]}, INK, **dot))
    sentences = [
        t(f"evaluate.{option}_caption", model=plain_model_title(analysis, t), how=curve.how),
        t("evaluate.log_loss_help" if by_loss else "evaluate.best_of_several"),
        *([] if model or 0 in held_out or by_loss else [t("evaluate.shrinkage_needed")]),
    ]
    y = axis(t("scores.log_loss"), rangemode="tozero") if by_loss else share_axis(t("scores.accuracy"))
    layout = frame(axis(t(f"sidebar.{option}"), **ticks), y)
    hint = t("hint.use_value") if changes else ""
    # The log loss follows neither costs nor rejection.
    caption = Caption(t.sentences(sentences), hint) if by_loss else caption_of(analysis, sentences, t, hint)
    return Figure(data, layout, caption, 340)


def quantile_figure(analysis: Analysis, k: int, t: Translator) -> Figure:
    expected, found = quantiles(analysis, k)
    name, style = _named(analysis, k, t)
    marker = {"color": style["colour"], "symbol": style["symbol"], "size": 7, "opacity": 0.85}
    hover = "%{x:.3~g}, %{y:.3~g}<extra></extra>"
    points = line(name, expected, found, mode="markers", marker=marker, hovertemplate=hover)
    x, y = axis(t("evaluate.expected"), rangemode="tozero"), axis(t("evaluate.found"), rangemode="tozero")
    words, tests = [t("evaluate.quantiles", name=name, count=int(analysis.counts[k]))], mardia(analysis, k)
    if not np.isnan(tests.skewness_p):
        words.append(t("evaluate.mardia", skewness=p_is(tests.skewness_p), kurtosis=p_is(tests.kurtosis_p)))
    caption = Caption(t.sentences(words))
    return Figure([diagonal("", expected.max()), points], {**frame(x, y), "showlegend": False}, caption, 280)


def scores_figure(report: Report, t: Translator) -> Figure | None:
    if (canonical := report.canonical) is None:
        return None
    rows = report.analysis.fit.rows
    scores = canonical.scores(rows.X)[:, 0]
    edges = np.histogram_bin_edges(scores, min(BINS, 3 + len(scores) // 4))
    data = [
        {
            "type": "bar",
            "name": plain(name),
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": np.histogram(scores[rows.codes == k], edges)[0].tolist(),
            # Patterns keep the classes apart on a printer without colour.
            "marker": {
                "color": class_style(style)["colour"],
                "pattern": {"shape": PATTERNS[style % len(PATTERNS)], "size": 5, "fillmode": "overlay"},
            },
            "hoverinfo": "skip",
        }
        for k, (name, style) in enumerate(class_styles(report.analysis, t).items())
    ]
    layout = frame(axis(t("report.axis", index=1)), axis(t("report.label_rows")))
    # Paper cannot scroll a legend, and long names take a line each.
    room = LEGEND_LINE * len(data)
    legend = layout["legend"] | {"traceorder": "normal", "maxheight": room + 2 * LEGEND_LINE}
    layout |= {"barmode": "stack", "bargap": 0.04, "legend": legend}
    return Figure(data, layout, Caption(t("report.scores_caption")), 270 + room)
