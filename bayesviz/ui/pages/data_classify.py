"""On the Data page: the decisions for rows whose class is not known, and for new rows."""

import sys
from collections.abc import Callable
from functools import partial

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.classification import (
    Classified,
    Pipeline,
    classify,
    classify_own_rows,
    own_rows_job,
    pipeline_of,
)
from bayesviz.analysis.saved import SavedClassifier, check_savable, saved_text
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.decision import Rule
from bayesviz.progress import run
from bayesviz.render import markup
from bayesviz.render.classification import classified_csv, saved_sentences
from bayesviz.render.names import class_title
from bayesviz.render.numbers import probability
from bayesviz.render.theme import shortened
from bayesviz.session.changes import change_uploads
from bayesviz.text import Translator
from bayesviz.ui.components import csv_button, download_button
from bayesviz.ui.state import act
from bayesviz.ui.status import finished
from bayesviz.ui.uploads import table_input
from bayesviz.ui.widgets import show

PREVIEW_COLUMNS, RESULT_ROWS = 40, 50


def classify_with_table(analysis: Analysis, t: Translator) -> None:
    if analysis.unclassified.any():
        st.divider()
        show(markup.heading(t("data.unclassified", count=int(analysis.unclassified.sum()))))
        if finished(own_rows_job(analysis), "classify_own", t):
            _results("decided", pipeline_of(analysis), partial(classify_own_rows, analysis), t)
    st.divider()
    with st.container(horizontal=True, vertical_alignment="center", key="classify_heading"):
        show(markup.heading(t("data.classify")), markup.note(t("data.classify_help")))
        save_button(analysis, t)
    _new_rows(pipeline_of(analysis), analysis.rule, t)


def classify_with_saved(name: str, saved: SavedClassifier, t: Translator) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="classify_heading"):
        about = markup.tag("p", t.sentences(saved_sentences(saved, t)))
        show(markup.heading(t("saved.classify", name=name)), about, markup.note(t("data.classify_help")))
        st.button(t("saved.close_saved_model"), on_click=act, args=(change_uploads, {"saved": None}))
    _new_rows(saved.pipeline, saved.rule, t)


def _new_rows(pipeline: Pipeline, rule: Rule, t: Translator) -> None:
    above = st.container()  # the answer takes the place where the user was looking
    if (table := table_input("new_rows", t("upload.new_rows"), t)) is not None:
        with above:
            if finished(pipeline.likelihoods_job(table), "classify", t):
                _results("classified", pipeline, partial(classify, pipeline, rule, table), t)


def _results(name: str, pipeline: Pipeline, classified: Callable[[], Classified], t: Translator) -> None:
    try:
        result = classified()
    except InputError as problem:
        show(markup.warning(t.say(problem.message)))
        return
    table, rule = result.table, result.rule
    schema = pipeline.schema
    styles = {class_title(schema, name, t): schema.classes.index(name) for name in pipeline.classes}
    labels = markup.class_labels(styles)
    given, posteriors = table.names[:PREVIEW_COLUMNS], result.posteriors(slice(RESULT_ROWS))
    of_classes = [f"P({shortened(name)})" for name in styles]
    header = [t("data.row"), t("data.decision"), *of_classes, "", *map(shortened, given)]
    rows = (
        [
            result.numbers[row],
            labels[k] if k >= 0 else t("browser.legend_undecided"),
            *_posterior_texts(posteriors[row], rule.priors),
            markup.cell(t("data.far"), class_="bv-alert") if result.far[row] else "",
            *map(shortened, cells[: len(given)]),
        ]
        for row, (cells, k) in enumerate(zip(table.preview(RESULT_ROWS), result.decisions, strict=False))
    )
    key = "data.result" if table.rows <= RESULT_ROWS else "data.result_long"
    caption = t(key, name=table.name, shown=RESULT_ROWS)
    shown = markup.tag("div", markup.table(header, rows, caption), class_="bv-capped bv-framed")
    absent = [note for note in result.notes if note.key == "note.absent_features"]
    others = [t.say(note) for note in result.notes if note not in absent]
    show(*(markup.warning(t.say(note)) for note in absent), shown, markup.bullets(others))
    csv_button(name, lambda: run(classified_csv(result)), t("data.download", count=table.rows))


def _posterior_texts(posteriors: Floats, priors: Floats) -> list[str]:
    """Only a prior of 0 makes a posterior 0 or 1. Any other 0 or 1 comes from rounding."""
    possible, margin = priors > 0, sys.float_info.epsilon
    if possible.sum() > 1:
        posteriors = posteriors.clip(margin * possible, 1 - margin)
    return list(map(probability, posteriors))


def save_button(analysis: Analysis, t: Translator) -> None:
    try:
        warnings = check_savable(analysis)
    except InputError as problem:
        show(markup.note(t.say(problem.message)))
        return
    download_button("save_classifier", t("saved.save"), "model.json", partial(saved_text, analysis))
    if warnings:
        show(*(markup.note(t.say(each)) for each in warnings))
