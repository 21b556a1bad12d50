"""Under the board: the fitted Gaussians, the boundaries' equations, and the code."""

import itertools

import streamlit as st

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.planes import map_plane
from bayesviz.datasets.titles import axis_title, feature_title
from bayesviz.geometry.boundary import boundary, conic_name
from bayesviz.text import Translator
from bayesviz.ui import markup
from bayesviz.ui.components import copy_button
from bayesviz.ui.widgets import folded
from bayesviz.wording.equations import equation, variable
from bayesviz.wording.names import as_fitted, class_styles
from bayesviz.wording.numbers import number
from bayesviz.wording.script import TABLE_FILE, rows_csv, script

MOST_FEATURES, MOST_PAIRS = 30, 45


def draw(analysis: Analysis, t: Translator) -> None:
    rows = analysis.fit.rows
    if len(rows.skipped):
        markup.show(markup.note(t.say(rows.notes[0])))
    if analysis.measured and analysis.settings.plane == "fisher" and analysis.settings.view == "map":
        _loadings(analysis, t)
    of_gaussians = (("gaussians", _gaussians), ("boundaries", _boundaries)) if analysis.measured else ()
    for name, section in (*of_gaussians, ("code", _code)):
        if (expander := folded(t(f"details.{name}"), name)).open:
            with expander:
                section(analysis, t)


def _title(analysis: Analysis, name: str, t: Translator) -> str:
    return as_fitted(analysis, name, feature_title(analysis.dataset, name, t), t)


def _loadings(analysis: Analysis, t: Translator) -> None:
    if fisher := map_plane(analysis).fisher:
        order = abs(fisher.loadings).max(axis=1).argsort()[::-1][:MOST_FEATURES]
        rows = (
            [
                _title(analysis, analysis.measured[i], t),
                *(number(round(x, 3), 3) for x in fisher.loadings[i]),
            ]
            for i in order
        )
        header = [t("details.feature"), t("details.axis_x"), t("details.axis_y")]
        markup.show(
            markup.heading(t("details.loadings")),
            markup.note(t("details.loadings_help")),
            markup.table(header, rows),
        )


def _gaussians(analysis: Analysis, t: Translator) -> None:
    model, count = analysis.fit.model, len(analysis.measured)
    titles = [_title(analysis, name, t) for name in analysis.measured[:MOST_FEATURES]]
    shown = len(titles)
    tables = []
    for k, (name, style) in enumerate(class_styles(analysis, t).items()):
        means = [
            t("details.mean"),
            *(markup.cell(number(x), class_="bv-strong") for x in model.means[k, :shown]),
        ]
        covariances = (
            [t("details.covariance", feature=title), *map(number, row[:shown])]
            for title, row in zip(titles, model.covariances[k], strict=False)
        )
        caption = markup.class_label(style, t("details.gaussian_of", name=name, count=model.counts[k]))
        tables.append(markup.table(["", *titles], [means, *covariances], caption))
    notes = [markup.note(t("details.first_features", shown=shown, count=count))] if count > shown else []
    markup.show(*notes, markup.side_by_side(tables))


def _boundaries(analysis: Analysis, t: Translator) -> None:
    plane, rule = map_plane(analysis), analysis.rule
    log_weights = rule.log_priors + plane.log_weights
    classes = list(class_styles(analysis, t))
    pairs = list(itertools.combinations(range(len(classes)), 2))
    rows = []
    for i, j in pairs[:MOST_PAIRS]:
        cells = ["", t("details.zero_prior")]
        if rule.priors[i] > 0 and rule.priors[j] > 0:
            arguments = (plane.gaussians[i], plane.gaussians[j], log_weights[i] - log_weights[j])
            cells = [
                t(f"conic.{conic_name(*arguments)}") if len(plane.axes) == 2 else "",
                equation(boundary(*arguments)),
            ]
        between = t("details.pair", first=classes[i], second=classes[j])
        rows.append([between, *(markup.cell(*markup.maths(text), class_="bv-words") for text in cells)])
    titles = (
        [t("details.axis_x"), t("details.axis_y")]
        if plane.fisher
        else [as_fitted(analysis, name, axis_title(analysis.dataset, name, t), t) for name in plane.axes]
    )
    variables = [
        t("details.variable", symbol=variable(index), title=title) for index, title in enumerate(titles)
    ]
    sentences = [
        t(
            "details.boundaries_whole" if plane.kind == "whole" else "details.boundaries_drawn",
            variables=variables,
        ),
        len(pairs) > 1 and t("details.boundaries_hidden"),
        (rule.costs is not None or rule.reject) and t("details.boundaries_risk"),
        len(pairs) > MOST_PAIRS and t("details.boundaries_more", shown=MOST_PAIRS, count=len(pairs)),
    ]
    header = [t("details.between"), t("details.curve") if len(plane.axes) == 2 else "", t("details.equation")]
    markup.show(
        markup.note(t.sentences(each for each in sentences if isinstance(each, str))),
        markup.table(header, rows),
    )


def _code(analysis: Analysis, t: Translator) -> None:
    markup.show(markup.note(t("details.code_help", file=TABLE_FILE)))
    words, code = t("details.code_table", file=TABLE_FILE), script(analysis)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            words, lambda: rows_csv(analysis).encode("utf-8-sig"), TABLE_FILE, "text/csv", on_click="ignore"
        )
        copy_button("code", t("details.copy"), code, t)
    st.code(code, language="python")
