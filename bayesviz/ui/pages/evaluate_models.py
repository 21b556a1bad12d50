"""The four named models side by side, the scores against shrinkage and axes, and the learning curves."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import held_out_caveats
from bayesviz.analysis.comparison import (
    ComparedModel,
    ScoreCurve,
    compare_models,
    comparison_job,
    dimensions_job,
    shrinkage_job,
)
from bayesviz.analysis.curves import learning_job
from bayesviz.chart.board import still_map
from bayesviz.core.arrays import Floats
from bayesviz.progress import Job
from bayesviz.render import markup
from bayesviz.render.captions import caption_of
from bayesviz.render.csv_files import comparison_csv
from bayesviz.render.curves import learning_figure, score_curve_figure
from bayesviz.render.markup import class_labels, tag
from bayesviz.render.names import class_styles
from bayesviz.render.scores import comparison_grid
from bayesviz.text import Translator
from bayesviz.ui.components import csv_button, figure, mount
from bayesviz.ui.pages.evaluate_rows import choose_rows, given_test_rows
from bayesviz.ui.status import finished, show_caveats
from bayesviz.ui.widgets import folded, show

# The small maps are plain ones, whatever Explore shows.
PICTURE = ("view", "plane", "shading", "show", "sigmas")
MOST_CLASSES = 8  # the contours of more would bury the boundaries of so small a map
SPREAD_RATIO = 30  # beyond this, the map of equal spheres looks broken unless it is explained


def draw(analysis: Analysis, t: Translator) -> None:
    if analysis.only_categories:
        show(markup.note(t("evaluate.no_gaussians")))
        return
    # A link to the shrinkage opens on it.
    first, second = (_shrinkage, _models) if analysis.settings.tab == "shrinkage" else (_models, _shrinkage)
    for section in (first, second, _dimensions, _learning):
        with st.container():
            section(analysis, t)


def _models(analysis: Analysis, t: Translator) -> None:
    scored = choose_rows(analysis, t)
    if not finished(comparison_job(analysis, scored), "scores", t):
        return
    hide = ("points", "contours") if len(analysis.classes) > MOST_CLASSES else ("points",)
    plain = replace(analysis.settings.with_defaults(PICTURE), mass=(0.95,), hide=hide)
    models = compare_models(replace(analysis, settings=plain), scored)
    # Of the model in use, or of the first that has a score.
    in_turn = sorted(models, key=lambda each: (each.unseen is None, each.name != analysis.model_name))
    show_caveats(analysis, in_turn[0].caveats, t)
    (_, *titles), *rows = comparison_grid(models, analysis, scored.kind, t)
    with st.container(key="rivals"):
        for column, compared, (name, *cells) in zip(st.columns(len(models)), models, rows, strict=True):
            with column:
                facts = zip(titles, cells, strict=True)
                show(_card(compared, compared.name == analysis.model_name, name, facts, t))
                if compared.training:
                    # Each is framed by its rows alone, so that they can be compared.
                    card = {"map": still_map(compared.analysis, t), "framesRows": True}
                    mount("figure", f"rival_{compared.name}_{t.language}", card)
                if compared.problem:
                    show(markup.note(t.say(compared.problem)))
    if fitted := [each.analysis for each in models if each.training]:
        classes = tag("div", *class_labels(class_styles(analysis, t)), class_="bv-legend")
        count, drawn_count = len(analysis.features), min(len(analysis.measured), 2)
        shown = {
            "whole": count == drawn_count,
            "marginal": count > drawn_count,
            "shrunk": bool(plain.shrinkage),
            "contours": drawn_count == 2 and "contours" not in hide,
            "dashed": bool(plain.priors),
            "units": _spreads_differ(fitted[0].fit.rows.X),
        }
        notes = (
            t(f"evaluate.maps_{key}", count=count, drawn=drawn_count, shrinkage=plain.shrinkage)
            for key, applies in shown.items()
            if applies
        )
        log_loss = [t("evaluate.log_loss_help"), *([t("posteriors.own_priors")] if plain.priors else [])]
        show(classes, markup.note(caption_of(analysis, [*log_loss, *notes], t).text))
    csv_button("models", lambda: comparison_csv(models, scored.kind, t), t("evaluate.csv"), small=True)


def _spreads_differ(X: Floats) -> bool:
    spreads = X.std(axis=0)
    return bool(spreads.max() > SPREAD_RATIO * spreads.min())


def _shrinkage(analysis: Analysis, t: Translator) -> None:
    asked = analysis.settings.tab == "shrinkage"
    if (section := folded(t("evaluate.shrinkage_title"), f"shrinkage_{asked}", asked)).open:
        with section:
            show(markup.note(t("evaluate.shrinkage_help")))
            _score_curves(analysis, shrinkage_job(analysis, given_test_rows(analysis)), "shrinkage", t)


def _dimensions(analysis: Analysis, t: Translator) -> None:
    if analysis.axis_count > 1 and (section := folded(t("evaluate.dimensions_title"), "dimensions")).open:
        with section:
            show(markup.note(t("sidebar.dimensions_help")))
            _score_curves(analysis, dimensions_job(analysis, given_test_rows(analysis)), "dimensions", t)


def _score_curves(analysis: Analysis, job: Job[ScoreCurve], name: str, t: Translator) -> None:
    if not finished(job, name, t):
        return
    if not job.result().points["training"]:
        _ = analysis.fit  # if that fails too, the shell says why and offers fixes
        show(markup.note(t("evaluate.no_curve")))
        return
    for column, measure in zip(st.columns(2, gap="medium"), ("accuracy", "log_loss"), strict=True):
        with column:
            curve = score_curve_figure(analysis, job.result(), measure, t)
            figure(f"{name}_{measure}", curve, t, held_out_caveats(analysis))


def _learning(analysis: Analysis, t: Translator) -> None:
    show(markup.heading(t("evaluate.learning_title")))
    job = learning_job(analysis)
    if finished(job, "learning", t):
        if curves := learning_figure(job.result(), analysis.columns.group, t):
            figure("learning", curves, t, held_out_caveats(analysis))
        else:
            show(markup.note(t("evaluate.no_learning")))


def _card(
    compared: ComparedModel, chosen: bool, name: str, facts: Iterable[tuple[str, str]], t: Translator
) -> Markup:
    settings, button = compared.analysis.settings, Markup()
    if chosen:
        button = tag("span", t("evaluate.in_use"), class_="bv-note")
    elif compared.training is not None and "model" not in settings.lock:
        button = markup.change_link(t("evaluate.use"), vars(settings.recipe))
    heading = tag("div", markup.heading(name), button, class_="bv-heading")
    pairs = (part for title, value in facts for part in (tag("dt", title), tag("dd", value)))
    return tag("div", heading, tag("dl", *pairs), class_="bv-rival", aria_current="true" if chosen else None)
