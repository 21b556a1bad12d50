"""The record of a fit. From it, js/scene/ builds every flat picture, on the dashboard and in a file."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayesviz.analysis.analysis import Analysis, FitResult
from bayesviz.analysis.caveats import table_caveats
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.planes import (
    MOST_PAIRS,
    chosen_axes,
    fisher_of,
    map_of,
    mirrored_axes,
    planes_of,
    usual_pairs,
    usual_values,
)
from bayesviz.analysis.resamples import RESAMPLES, resamples_job, shows_resamples
from bayesviz.chart import records
from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.gaussian import Gaussian
from bayesviz.datasets.names import axis_title, feature_title
from bayesviz.geometry.planes import contour_radius, projected, useful_decimals
from bayesviz.render.calibration import overconfidence_warning
from bayesviz.render.names import axis_label, class_styles, fitted_title, model_title, short_title
from bayesviz.render.numbers import percent
from bayesviz.render.theme import class_style, packed
from bayesviz.settings import Names
from bayesviz.text import Translator

MOST_POINTS, FEWEST_OF_A_CLASS = 1000, 5  # that are drawn
MOST_MARKERS = 9600  # over all the panels of the pairs view
MOST_HELD = 30  # features. The record of a fit that has more is cut
# Up to this many rows × classes, the browser gets every log-likelihood and scores follow the drag.
MOST_LIVE_CELLS = 200_000
HISTOGRAM_BINS = 14
BOARD_SECTIONS = ("caption", "hint", "explore", "details", "conic", "fisher")


def browser_texts(t: Translator) -> records.Texts:
    """Those that every component has. Without the section `list`, it could not join sentences."""
    return t.section("browser") | t.sections("list")


def named_classes(styles: Mapping[str, int]) -> list[records.NamedClass]:
    return [{"name": name, **class_style(index)} for name, index in styles.items()]


def fit_record(analysis: Analysis, t: Translator, still: bool = False) -> records.FitRecord:
    """For a `still` map it holds only the two axes, and only the drawn rows."""
    fit, order = analysis.fit, row_order(analysis.fit)
    held = chosen_axes(analysis, 2) if still else _needed_features(analysis)
    drawn = order[:MOST_POINTS]
    is_live = not still and fit.training.size <= MOST_LIVE_CELLS
    sent = order if is_live else drawn
    values = dict(zip(held, analysis.columns.values(held)[fit.rows.numbers[drawn] - 1].T, strict=True))
    rows = rows_record(analysis, sent, is_cut=len(held) < len(analysis.features))
    rows["numbers"] = packed(fit.rows.numbers[drawn], "i4")
    if fisher := rows["fisher"]:
        places = (fit.rows.X[drawn] - fisher["origin"]) @ np.transpose(fisher["weights"])
        fisher["places"] = list(map(packed, places.T))
    model = model_record(analysis, held, rows["fisher"])
    model["training"] = packed(fit.training[sent])
    model["heldOut"] = packed(fit.held_out[sent]) if is_live and fit.held_out is not None else None
    return {
        "table": table_record(analysis, t),
        "columns": [column_record(analysis, name, values.get(name), t) for name in analysis.features],
        "rows": rows,
        "model": model,
        "words": fit_words(analysis, t),
    }


def _needed_features(analysis: Analysis) -> Names:
    """The first ones, which the tooltip and the tables show, and those that the present view may draw."""
    if len(analysis.features) <= MOST_HELD:
        return analysis.features
    needed = {*analysis.features[:MOST_HELD], *analysis.measured[:MOST_HELD], *analysis.settings.pairs}
    needed.update(chosen_axes(analysis, 3 if analysis.settings.view == "3d" else 2), usual_pairs(analysis))
    return tuple(name for name in analysis.features if name in needed)


def row_order(fit: FitResult) -> Ints:
    """The fitted rows' positions in a seeded order. Any number of the first ones is a fair sample to draw."""
    codes = fit.rows.codes
    if len(codes) <= MOST_MARKERS // MOST_PAIRS**2:  # every view draws them all
        return np.arange(len(codes))
    ranks = np.empty(len(codes))
    for k, count in enumerate(fit.classifier.counts):
        ranks[codes == k] = np.random.default_rng(0).permutation(count)
    shares = np.where(ranks < FEWEST_OF_A_CLASS, 0, ranks / fit.classifier.counts[codes])
    return np.argsort(shares, kind="stable")


def table_record(analysis: Analysis, t: Translator) -> records.TableRecord:
    dataset = analysis.dataset
    name = dataset.name if dataset.bundled and not dataset.prepared else "any"
    before_priors = t.section("first_legend") if "prior" in analysis.settings.conceal else {}
    return {
        "text": browser_texts(t) | t.sections(*BOARD_SECTIONS) | before_priors,
        "classes": named_classes(class_styles(analysis, t)),
        "smoothing": analysis.settings.smoothing,
        "lastRow": len(dataset.codes),
        "nearMass": percent(NEAR_MASS),
        "intro": t.get(f"intro.{name}", t("intro.any")),
    }


def column_record(analysis: Analysis, name: str, values: Floats | None, t: Translator) -> records.Column:
    return {
        "id": name,
        "name": feature_title(analysis.dataset, name, t),
        "title": axis_title(analysis.dataset, name, t),
        "axisTitle": axis_label(analysis.columns, name, t),
        "fittedTitle": fitted_title(analysis.columns, name, t),
        "shortTitle": short_title(analysis.columns, name, t),
        "log": analysis.columns.kind(name) == "logged",
        "levels": analysis.columns.levels(name) or None,
        "values": None if values is None else packed(values),
    }


def rows_record(analysis: Analysis, sent: Ints, is_cut: bool = False) -> records.RowsRecord:
    """A cut record leaves out what only another view would need, which is slow with many features."""
    rows, measured = analysis.fit.rows, analysis.measured
    whole = () if is_cut else measured
    return {
        "total": len(rows.codes),
        "drawn": min(len(sent), MOST_POINTS),
        "numbers": packed(rows.numbers[sent], "i4"),
        "truth": packed(rows.codes[sent], "i1"),
        "counts": analysis.fit.classifier.counts.tolist(),
        "extents": {
            name: {**_extent(values), "spread": float(values.std())}
            for name, values in zip(rows.features, rows.values.T, strict=True)
        },
        "planes": planes_of(analysis),
        "usualAxes": chosen_axes(analysis, 2, None if is_cut else ()),
        "partners": {name: chosen_axes(analysis, 2, (name,))[-1] for name in whole},
        "usualPairs": usual_pairs(analysis),
        "mostPairs": MOST_PAIRS,
        "mostMarkers": MOST_MARKERS,
        "nearRadii": [contour_radius(NEAR_MASS, d + 1) for d in range(max(2, len(whole)))],
        "fisher": _fisher_record(analysis) if not is_cut or analysis.settings.plane == "fisher" else None,
    }


def _extent(values: Floats) -> records.Extent:
    return {"span": [float(values.min()), float(values.max())], "decimals": useful_decimals(values)}


def _fisher_record(analysis: Analysis) -> records.FisherRecord | None:
    if (fisher := fisher_of(analysis)) is None:
        return None
    places = (analysis.fit.rows.X - fisher.origin) @ fisher.axes
    return {
        "origin": fisher.origin.tolist(),
        "weights": fisher.axes.T.tolist(),
        "loadings": fisher.loadings.tolist(),
        "structure": fisher.structure.tolist(),
        "shares": fisher.shares.tolist(),
        "extents": list(map(_extent, places.T)),
        "mirrored": mirrored_axes(analysis, places),
        "places": None,
    }


def model_record(analysis: Analysis, held: Names, fisher: records.FisherRecord | None) -> records.ModelRecord:
    """Without the rows' log-likelihoods, which the dashboard and a file hold in different ways."""
    fit, settings, is_cut = analysis.fit, analysis.settings, len(held) < len(analysis.features)
    keep = [at for at, name in enumerate(analysis.measured) if name in held]
    on_fisher = on_slice = None
    if fisher:
        axes, origin = np.transpose(fisher["weights"]), np.array(fisher["origin"])
        on_fisher = _weighted([projected(each, axes, origin) for each in analysis.gaussians])
    if is_cut and settings.plane == "slice" and "slice" in planes_of(analysis):
        on_slice = _weighted(*map_of(analysis).onto(fit.classifier))
    is_plain_lda = analysis.model_name == "lda" and not (settings.shrinkage or analysis.categories)
    return {
        "isCut": is_cut,
        "held": [analysis.measured[at] for at in keep],
        "gaussians": _weighted([gaussian.marginal(keep) for gaussian in analysis.gaussians]),
        "onFisher": on_fisher,
        "usual": usual_values(analysis) if "slice" in planes_of(analysis) else {},
        "onSlice": on_slice,
        "tables": [
            {"id": name, "levels": table.levels.tolist(), "probabilities": table.probabilities.tolist()}
            for name, table in fit.tables.items()
        ],
        "training": None,
        "heldOut": None,
        "histogram": _histogram(fit) if len(analysis.measured) == 1 else None,
        "resamples": _resamples(analysis) if shows_resamples(analysis) else None,
        "dimensions": analysis.dimensions,
        "isPooled": settings.pooling == 1,
        # LDA on two axes would then be another classifier, and that of Fisher's plane.
        "offersAxes": is_plain_lda and (analysis.dimensions or analysis.axis_count) > 2,
        "designEffect": fit.design_effect,
    }


def _weighted(
    gaussians: Sequence[Gaussian], log_weights: Floats | None = None
) -> list[records.WeightedGaussian]:
    weights = [0.0] * len(gaussians) if log_weights is None else log_weights.tolist()
    return [
        {"mean": each.mean.tolist(), "covariance": each.covariance.tolist(), "logWeight": weight}
        for each, weight in zip(gaussians, weights, strict=True)
    ]


def _histogram(fit: FitResult) -> records.Histogram:
    """Each class's bars have area 1, as its density has."""
    values, codes = fit.rows.X[:, 0], fit.rows.codes
    # Measurements are rounded, so each bin takes a whole number of their steps, and no value is on an edge.
    step = max(float(np.diff(np.unique(values)).min()), float(np.ptp(values)) / 1000)
    width = step * max(1, round(np.ptp(values) / HISTOGRAM_BINS / step))
    # One edge lies where the likeliest class changes, so that no bar straddles that threshold.
    likeliest = fit.training.argmax(axis=1)
    anchor = values[likeliest != likeliest[values.argmin()]].min(initial=values.max()) - step / 2
    edges = np.arange(anchor - width * np.ceil((anchor - values.min()) / width), values.max() + width, width)
    bars = (np.histogram(values[codes == k], edges, density=True)[0] for k in range(len(fit.rows.classes)))
    return {"edges": edges.tolist(), "densities": [heights.tolist() for heights in bars]}


def _resamples(analysis: Analysis) -> records.Resamples:
    shown = map_of(analysis)
    return {
        "fits": [_weighted(*refit) for refit in resamples_job(analysis).result()],
        "tried": RESAMPLES,
        "group": analysis.fit.rows.scheme.column,
        "axes": shown.axes,
        "fixed": list(shown.fixed.values()),
    }


def fit_words(analysis: Analysis, t: Translator) -> records.FitWords:
    rows, settings = analysis.fit.rows, analysis.settings
    unheld, too_sure = analysis.fit.holdout_problem, overconfidence_warning(analysis)
    notes = list(map(t.say, rows.scheme.notes))
    if condition := settings.keep_where:
        notes.append(t("scheme.kept", condition=condition))
    if condition := settings.test_where:
        notes.append(t("scheme.set_aside", count=int(analysis.dataset.is_test.sum()), condition=condition))
    return {
        "model": model_title(analysis, t),
        "skipped": t.sentences(map(t.say, rows.skipped_notes)),
        "heldOutTitle": t.say(rows.scheme.describe("card")),
        "heldOutNote": t.sentences([*notes, *map(t.say, table_caveats(analysis, rows))]),
        "heldOutProblem": t.say(unheld) if unheld else None,
        "suggestedGroup": analysis.columns.suggested_group,
        "overconfidence": t.say(too_sure) if too_sure else None,
    }
