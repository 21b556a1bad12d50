"""A table's recorded answers. chart/js/offline/ makes scenes of them, and fits nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import estimate_caveat, table_caveats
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
from bayesviz.analysis.ranking import nested_is_quick, nested_job, ranking_job
from bayesviz.analysis.resamples import shows_resamples
from bayesviz.chart import picture
from bayesviz.chart import scene as chart
from bayesviz.core import InputError
from bayesviz.core.arrays import Ints
from bayesviz.geometry.planes import Plane, contour_radius
from bayesviz.render.captions import caption_of
from bayesviz.render.markup import heading, note, tag, warning
from bayesviz.render.names import class_styles, feature_label, fitted_title, model_title, short_title
from bayesviz.render.numbers import number
from bayesviz.render.ranking import nested_paragraph, ranking_html
from bayesviz.render.theme import Json, packed
from bayesviz.settings import FIT, RULE, Names, encode
from bayesviz.text import LANGUAGES, Message, Translator

MOST_PARTNERED = 12  # measurements, for each of which the axis that goes with it is recorded
_LAST_SENTENCE = re.compile(r"((?<=\.) |(?<=。))[^.。]+[.。]$")
FEW_ROWS = 100
T = TypeVar("T")


def in_each_language(record: Callable[[Translator], T]) -> dict[str, T]:
    return {language: record(Translator(language, flags=False)) for language in LANGUAGES}


class FitRecorder:
    """Records fits of one table that differ in their features and models. What they share is made once."""

    def __init__(self, analysis: Analysis) -> None:
        self._table = {
            "scene": in_each_language(lambda t: chart.about_table(analysis, t)),
            "truth": packed(analysis.codes, "i1"),
        }
        self._columns: dict[str, Json] = {}
        self._subsets: dict[Names, Json] = {}

    def record(self, analysis: Analysis, exact: bool = True) -> Json:
        """Unless it is to be `exact`, the held-out log-likelihoods may get fewer digits."""
        features = analysis.features
        named = {"settings": encode(analysis.with_settings(features=features).settings.only(FIT))}
        try:
            fit = analysis.fit
        except InputError as problem:
            why = problem.message
            said = in_each_language(lambda t: t.sentences([_cause(t.say(why)), t("export.choose_other")]))
            return {**named, "problem": said}
        drawn = picture.drawn_rows(analysis, "pairs")
        order = chart.drawn_first(drawn, len(fit.training))
        if features not in self._subsets:
            self._subsets[features] = self._subset(analysis, drawn, order)
        model = {
            "gaussians": [picture.gaussian_payload(gaussian) for gaussian in analysis.gaussians],
            "tables": chart.tables_payload(analysis),
            "heldOut": _held_out(analysis, order, exact),
            "histogram": picture.histogram(analysis) if len(analysis.measured) == 1 else None,
            "resamples": _resamples(analysis) if shows_resamples(analysis) else None,
        }
        words = in_each_language(lambda t: _words(analysis, t))
        return {
            **named,
            "table": self._table,
            "subset": self._subsets[features],
            "model": model,
            "words": words,
        }

    def _subset(self, analysis: Analysis, drawn: Ints, order: Ints) -> Json:
        rows, counts = analysis.fit.rows, analysis.fit.classifier.counts
        for name in analysis.features:
            if name not in self._columns:
                self._columns[name] = _column(analysis, name)
        return {
            "columns": [self._columns[name] for name in analysis.features],
            "order": packed(rows.numbers[order], "i4"),
            "rows": {
                "total": len(order),
                "numbers": packed(rows.numbers[drawn], "i4"),
                "truth": packed(rows.codes[order], "i1"),
            },
            "counts": counts.tolist(),
            "frequencies": (counts / counts.sum()).tolist(),
            "nearRadii": [contour_radius(NEAR_MASS, d + 1) for d in range(len(analysis.measured))],
            "skipped": in_each_language(lambda t: t.sentences(map(t.say, rows.skipped_notes))),
            "views": _views(analysis) if analysis.measured else None,
        }


def _held_out(analysis: Analysis, order: Ints, exact: bool) -> Json | None:
    """These are most of a file. They serve only to decide, and for that seven digits of their differences do.

    Categories and small tables give exact ties, which rounding would break. So they keep every digit.
    """
    if (found := analysis.fit.held_out) is None:
        return None
    if exact or analysis.categories or len(found) <= FEW_ROWS:
        return packed(found[order])
    differences = found - found.max(axis=1, keepdims=True)
    return packed(np.maximum(differences[order], np.finfo(np.float32).min), "f4")


def _words(analysis: Analysis, t: Translator) -> Json:
    words = chart.about_fit(analysis, t, offline=True)
    return {**words, "holdoutProblem": words["holdoutProblem"] and _cause(words["holdoutProblem"])}


def _cause(error: str) -> str:
    """An error ends with advice, such as to add rows or to use shrinkage, which the file cannot follow."""
    return _LAST_SENTENCE.sub("", error)


def _resamples(analysis: Analysis) -> Json:
    """They hold for this one map, at any priors and costs."""
    plane = map_plane(analysis)
    return {**picture.resamples_payload(analysis), "axes": plane.axes, "fixed": list(plane.fixed.values())}


def _column(analysis: Analysis, name: str) -> Json:
    def titles(t: Translator) -> Json:
        return {
            **picture.feature_payload(analysis, name, t),
            "fittedTitle": fitted_title(analysis, name, t),
            "shortTitle": short_title(analysis, name, t),
        }

    return {"titles": in_each_language(titles), "values": packed(analysis.columns.values((name,)))}


def _views(analysis: Analysis) -> Json:
    """The parts of the flat views that are worked out from the rows."""
    measured, usual = analysis.measured, usual_values(analysis)
    firsts = measured if len(measured) <= MOST_PARTNERED else chosen_axes(analysis, 1)
    whole, projection = marginal_plane(analysis, measured), map_plane(analysis, "fisher")
    fisher = projection.fisher

    def axes(plane: Plane, t: Translator) -> list[Json]:
        no_rows = analysis.codes[:0]
        return [picture.axis_payload(analysis, plane, i, no_rows, t) for i in range(len(plane.axes))]

    def titled(t: Translator) -> Json:
        return {
            "axes": axes(whole, t),
            "sliders": [picture.slider_payload(analysis, name, value, t) for name, value in usual.items()],
            "fisherAxes": fisher and axes(projection, t),
            "arrows": fisher and picture.arrows(analysis, fisher, t),
        }

    return {
        "planes": planes_of(analysis),
        "spreads": whole.points.std(axis=0).tolist(),
        "usualAxes": chosen_axes(analysis, 2, ()),
        "partners": [chosen_axes(analysis, 2, (name,)) for name in firsts],
        "usualPairs": pair_features(analysis),
        "mostPairs": MOST_PAIRS,
        "titled": in_each_language(titled),
        "fisher": fisher
        and {
            "origin": fisher.origin.tolist(),
            "weights": fisher.axes.T.tolist(),
            "loadings": fisher.loadings.tolist(),
            "separation": picture.separation(fisher),
        },
    }


def ranking_record(
    analysis: Analysis, candidates: Names, most: int | None, earlier: Message | None, t: Translator
) -> Json:
    """The ranking under the present priors and costs. The browser cannot rank for others.

    `earlier` is the caveat of a search that picked the candidates themselves.
    """
    parts, picked = [heading(t("subsets.title", model=model_title(analysis, t)))], earlier
    every = set(analysis.candidates)
    if partial := not every <= set(candidates):
        parts.append(warning(t("export.part_ranked", count=len(candidates), total=len(every))))
    try:
        ranked = ranking_job(analysis, candidates).result()
    except InputError as problem:
        parts.append(warning(_cause(t.say(problem.message))))
    else:
        priors = zip(class_styles(analysis, t), ranked.rule.priors.tolist(), strict=True)
        rule = t("saved.priors", priors=[f"{name} {number(prior, 3)}" for name, prior in priors])
        caption = caption_of(analysis, [rule], t)
        parts.append(note(t.sentences(filter(None, [caption.text, caption.details]))))
        parts += (warning(t.say(each)) for each in table_caveats(analysis, ranked.table))
        if len(ranked) > 1:
            expected = tag("p", t.say(earlier) if earlier else t("export.optimistic"))
            # A search among features that all the rows chose cannot be judged by repeating it alone.
            if nested_is_quick(ranked) and not (partial or earlier):
                expected = nested_paragraph(ranked, job := nested_job(analysis, candidates), t)
                with suppress(InputError):
                    picked = estimate_caveat(job.result().score)
            parts.append(tag("div", expected, class_="st-key-selection"))
        parts += ranking_html(analysis, ranked, list(ranked.top(most)), t)
    return {
        "settings": encode(analysis.settings.only(FIT, RULE)),
        "html": str(Markup().join(parts)),
        "searched": analysis.search_text(candidates),
        "selection": t.say(picked or estimate_caveat(None)),
    }


def record_3d_figure(analysis: Analysis, t: Translator) -> Json | None:
    """The 3-D figure, if that is the view. Python makes it whole, so it holds for these settings alone."""
    if chart.shown_view(analysis) != "3d":
        return None
    return {"settings": encode(analysis.settings), "figure": chart.result(analysis, t)["figure"]}


def table_record(analysis: Analysis, tickable: Names, selection: Message | None, t: Translator) -> Json:
    """`selection` is the caveat of the search that picked the ticked features, if one did."""
    return {
        "pick": selection and {"settings": encode(analysis.settings), "selection": t.say(selection)},
        "names": analysis.dataset.names,
        "classCount": len(analysis.classes),
        "usual": analysis.columns.default_features,
        "tickable": [[name, feature_label(analysis, name, t)] for name in tickable],
        "figure3d": record_3d_figure(analysis, t),
    }
