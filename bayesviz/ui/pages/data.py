"""The Data page: bring a table, see how it was read, and classify new rows."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.core import InputError
from bayesviz.datasets import options
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.source import Source
from bayesviz.datasets.table import Table
from bayesviz.render import markup
from bayesviz.render.names import class_styles, class_title, table_title
from bayesviz.render.theme import shortened
from bayesviz.session import FAILED
from bayesviz.settings import UPLOAD
from bayesviz.text import Message, Translator
from bayesviz.ui.pages.data_classify import PREVIEW_COLUMNS, classify_with_saved, classify_with_table
from bayesviz.ui.pages.data_roles import ask_class_column, roles_table
from bayesviz.ui.state import current
from bayesviz.ui.status import finished, offer_fixes, offer_group
from bayesviz.ui.uploads import file_or_paste, offer_encodings, overrule, reading_choices
from bayesviz.ui.widgets import change_button, label, show

PREVIEW_ROWS, MOST_NOTES = 8, 15


def page(analysis: Analysis | None, t: Translator) -> None:
    session = current()
    if session.saved and not isinstance(session.saved[1], Message):
        classify_with_saved(session.saved[0], session.saved[1], t)
        return
    if analysis and analysis.settings.data == UPLOAD and FAILED not in session.sources:
        ask_class_column(session.sources[UPLOAD], _take, t)
    limits = {"size": options.MAX_BYTES // options.MEGABYTE, "rows": options.MAX_ROWS}
    about = t("data.about", columns=options.MAX_COLUMNS, classes=options.MAX_CLASSES, **limits)
    show(markup.heading(t("data.bring")), markup.note(t.sentences([about, t("saved.bring")])))
    file_or_paste(UPLOAD, _take, t)
    if session.saved:
        show(markup.warning(t("error.in_file", name=session.saved[0], cause=session.saved[1])))
    if failed := session.sources.get(FAILED):
        _failure(failed, analysis, t)
    elif analysis:
        _table_in_use(analysis, t)


def _take(source: Source) -> None:
    current().load_file(source)


def _forget_failure() -> None:
    current().sources.pop(FAILED, None)


def _failure(source: Source, analysis: Analysis | None, t: Translator) -> None:
    show(markup.warning(t("upload.failed", name=source.name, problem=source.dataset)))
    if analysis:
        keep = t("data.keep", name=table_title(analysis.dataset, t))
        st.button(label(keep), on_click=_forget_failure)
    _reading(source, t, [])
    if isinstance(source.table, Table):
        show(_preview(source.table.names, source.table.preview(PREVIEW_ROWS), t))


def _table_in_use(analysis: Analysis, t: Translator) -> None:
    dataset = analysis.dataset
    omitted = [class_title(dataset, name, t) for name in analysis.settings.omit]
    summary = t(
        "data.summary_without" if omitted else "data.summary",
        name=table_title(dataset, t),
        rows=int((~analysis.omitted).sum()),
        classes=len(analysis.classes),
        omitted=omitted,
    )
    classes = (
        markup.class_label(style, t("data.class_rows", name=name, count=int((analysis.codes == k).sum())))
        for k, (name, style) in enumerate(class_styles(analysis, t).items())
    )
    with st.container(horizontal=True, vertical_alignment="center", key="data_heading"):
        show(markup.heading(summary), markup.tag("div", *classes, class_="bv-classes"))
        change_button(t("data.explore"), {"page": "explore"}, type="primary")
    skipped: list[Message] = []
    try:
        skipped = analysis.complete_rows(analysis.features).notes
        fitted = finished(analysis.fitting, "fit", t) and bool(analysis.fit)
    except InputError as problem:
        fitted = False
        offer_fixes(problem.message, analysis, t)
    if fitted and analysis.fit.holdout_problem:
        offer_fixes(analysis.fit.holdout_problem, analysis, t)
    offer_group(analysis, t)
    if skipped:
        show(*(markup.tag("p", t.say(note), class_="bv-warning") for note in skipped))
    notes = _notes([t.say(note) for note in analysis.columns.notes(analysis.features)], t)
    source = current().sources[UPLOAD] if analysis.settings.data == UPLOAD else None
    if source:
        _reading(source, t, notes)
    elif notes:
        show(*notes)
    left, right = st.container(key="columns").columns(2, gap="medium")
    with left:
        roles_table(analysis, source, t)
    with right:
        credit = t.get(f"data.credit_{dataset.name}", "") if dataset.bundled else ""
        show(_dataset_preview(dataset, t), markup.note(credit))
    if fitted:
        classify_with_table(analysis, t)


def _notes(notes: list[str], t: Translator) -> list[Markup]:
    """The first notes, with the rest folded away: a wide table can have one for every column."""
    rest = notes[MOST_NOTES:]
    more = markup.tag("summary", t("data.more_notes", count=len(rest)))
    folded = [markup.tag("details", more, markup.bullets(rest))] if rest else []
    return [markup.bullets(notes[:MOST_NOTES]), *folded] if notes else []


def _reading(source: Source, t: Translator, notes: list[Markup]) -> None:
    """The reader's guesses, and the controls that overrule them."""
    if not isinstance(table := source.table, Table):
        with st.container(horizontal=True):
            reading_choices(UPLOAD, source, _take, t)
        return
    guess = None if source.label else source.assignment.chosen
    names = {name: name for name in table.names}
    with st.container(horizontal=True):
        overrule(
            "label",
            t("data.label"),
            names,
            source.label,
            guess,
            lambda name: _take(replace(source, label=name)),
            t,
        )
        reading_choices(UPLOAD, source, _take, t)
        _class_case(source, t)
    if notes:
        show(*notes)
    offer_encodings(UPLOAD, source, _take, t)


def _class_case(source: Source, t: Translator) -> None:
    """Ask about letter case, if some class names differ only in that."""
    if (labels := source.assignment.labels) and labels.case_variants:
        titles = {each: t(f"data.case_{each}") for each in options.CLASS_CASES}
        given = source.options.class_case
        guess = None if given else titles["keep" if labels.keeps_case else "merge"]
        overrule(
            "case", t("data.case"), titles, given, guess, lambda new: _take(source.reread(class_case=new)), t
        )


def _dataset_preview(dataset: Dataset, t: Translator) -> Markup:
    if dataset.table:
        return _preview(dataset.table.names, dataset.table.preview(PREVIEW_ROWS), t)
    rows = [
        ["" if code == NO_CLASS else dataset.classes[code], *("" if x != x else f"{x:.10g}" for x in values)]
        for values, code in zip(dataset.values[:PREVIEW_ROWS], dataset.codes, strict=False)
    ]
    return _preview((dataset.label, *dataset.columns), rows, t)


def _preview(names: tuple[str, ...], rows: list[list[str]], t: Translator) -> Markup:
    caption = t(
        "data.preview" if len(names) <= PREVIEW_COLUMNS else "data.preview_wide", columns=PREVIEW_COLUMNS
    )
    numbered = ([index, *map(shortened, row[:PREVIEW_COLUMNS])] for index, row in enumerate(rows, 1))
    table = markup.table([t("data.row"), *map(shortened, names[:PREVIEW_COLUMNS])], numbered, caption)
    return markup.tag("div", table, class_="bv-framed")
