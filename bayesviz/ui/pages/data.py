"""The Data page: bring a table, give its columns their roles, and classify new rows."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import table_caveats
from bayesviz.core import InputError
from bayesviz.datasets import options
from bayesviz.datasets.formulas.examples import median_split
from bayesviz.datasets.labels import Labels, read_labels
from bayesviz.datasets.prepared import PreparedTable, prepare
from bayesviz.datasets.roles import choose_class, table_of
from bayesviz.datasets.source import Source
from bayesviz.datasets.table import Table
from bayesviz.render import markup
from bayesviz.render.names import class_styles, class_title, table_title
from bayesviz.render.theme import shortened
from bayesviz.session import changes
from bayesviz.settings import SERVED, UPLOAD
from bayesviz.text import Message, Translator
from bayesviz.ui import uploads
from bayesviz.ui.pages import data_roles
from bayesviz.ui.pages.data_classify import PREVIEW_COLUMNS, classify_with_saved, classify_with_table
from bayesviz.ui.pages.data_formulas import FormulaEditor
from bayesviz.ui.state import act, current
from bayesviz.ui.status import finished, offer_fixes, show_caveats, show_grouping
from bayesviz.ui.widgets import change_button, label, show

PREVIEW_ROWS, MOST_NOTES = 8, 5
# No choice of how to read such a file would help.
NOT_A_TABLE = ("error.other_format", "error.broken_file", "error.broken_workbook", "error.matlab_version")
# The table of roles and the boxes for formulas and sheets already say what these notes do.
SAID_ELSEWHERE = (
    "absent_value",
    "class_guessed",
    "not_numeric",
    "not_a_feature",
    "too_many_classes",
    "not_kept",
    "blank_word",
    "split_source",
    "sheet",
)


def page(analysis: Analysis | None, t: Translator) -> None:
    held = current().uploads
    if saved := held.saved_classifier:
        classify_with_saved(*saved, t)
        return
    if held.saved:
        show(markup.warning(t("error.in_file", name=held.saved[0], cause=held.saved[1])))
    failed = held.failed
    is_own = analysis and analysis.settings.data in (UPLOAD, SERVED)
    if failed or not is_own:
        show(markup.heading(t("data.bring")))
        _upload_box(t)
    if failed:
        _failure(failed, analysis, t)
    elif analysis:
        _table_in_use(analysis, t)


def _upload_box(t: Translator) -> None:
    limits = {"size": options.MAX_BYTES // options.MEGABYTE, "rows": options.MAX_ROWS}
    about = t("data.about", columns=options.MAX_COLUMNS, classes=options.MAX_CLASSES, **limits)
    uploads.file_or_paste(UPLOAD, t("upload.file"), partial(_load_file, t=t), t, stacks=True)
    show(markup.note(t.sentences([about, t("saved.bring")])))


def _load_file(source: Source, t: Translator) -> None:
    """A file that replaces another may change nothing in view, so say that it was read."""
    before = current().uploads.dataset
    act(changes.load_file, source)
    if before and current().uploads.dataset is not before:
        st.toast(label(t("data.was_read", name=source.name)))


def _use(source: Source) -> None:
    act(changes.use_source, source)


def _failure(source: Source, analysis: Analysis | None, t: Translator) -> None:
    """A file that cannot be used yet, with the controls that may mend that."""
    table = source.table
    if isinstance(table, Table):
        _unfinished(source, table, t)
    else:
        show(markup.warning(t("upload.failed", name=source.name, problem=table)))
        if table.key not in NOT_A_TABLE:
            uploads.first_choices(UPLOAD, source, _use, t)
            _reading(source, None, t)
    if isinstance(table, Table) or source.appended:
        uploads.append_box(source, _use, t)
    if analysis:
        keep = label(t("data.keep", name=table_title(analysis.dataset, t)))
        st.button(keep, on_click=act, args=(changes.change_uploads, {"failed": None}))


def _unfinished(source: Source, table: Table, t: Translator) -> None:
    """A table that was read, but has no classes yet."""
    problem = source.dataset
    assert isinstance(problem, Message), "a table that can be used is no failure"
    cause = problem.fields.get("cause", problem)
    try:
        prepared = prepare(table, source.formulas)
    except InputError:  # the warning below says why
        prepared = prepare(table, options.Formulas(count=""))
        source = source.with_choices(source.label, options.NO_FORMULAS)
    chosen, _ = choose_class(prepared, source.label)
    names = {name: name for name in prepared.table.names}
    if cause.key in ("error.no_class_column", "error.measured_class") and len(table.names) > 1:
        size = t("data.size", name=source.name, rows=table.rows, columns=len(table.names))
        advice = t("data.measured", **cause.fields) if chosen else t("data.choose_class")
        show(markup.heading(size), markup.tag("p", advice))
    else:
        show(markup.warning(t("upload.failed", name=source.name, problem=problem)))

    def choose(name: str | None) -> None:
        _use(source.with_choices(name, source.formulas))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads.overrule("label", t("data.label"), names, source.label, chosen, choose, t, "data.no_label")
        if chosen and (split := median_split(prepared.table, chosen)):
            compute = "; ".join(filter(None, [source.formulas.compute, split[1]]))
            halved = source.with_choices(split[0], replace(source.formulas, compute=compute))
            text = label(t("data.split", name=shortened(chosen)))
            st.button(text, on_click=_use, args=(halved,), type="primary")
        if cause.key == "error.weight_not_whole":
            unweighted = source.with_choices(source.label, replace(source.formulas, count=""))
            st.button(t("data.unweighted"), on_click=_use, args=(unweighted,), type="primary")
    uploads.first_choices(UPLOAD, source, _use, t)
    show(_preview(prepared, chosen, t))
    _reading(source, chosen, t)
    FormulaEditor(prepared, chosen, partial(_try_formulas, source, table), t).draw()


def _try_formulas(source: Source, table: Table, formulas: options.Formulas) -> None:
    prepare(table, formulas)
    _use(source.with_choices(source.label, formulas))


def _table_in_use(analysis: Analysis, t: Translator) -> None:
    dataset, settings = analysis.dataset, analysis.settings
    prepared = dataset.prepared or prepare(table_of(dataset))
    _heading(analysis, t)
    # A container keeps its place when what is above or inside it changes. So the folds below stay open.
    with st.container(key="data_advice"):
        data_roles.ask_class_column(analysis, t)
        data_roles.offer_test_rows(analysis, t)
        fitted = _fit(analysis, t)
    upload = current().uploads.source if settings.data == UPLOAD else None
    source = upload and upload.with_choices(settings.label, settings.formulas)
    with st.container(key="data_names"):
        if source:
            uploads.first_choices(UPLOAD, source, _use, t)
    left, right = st.container(key="columns").columns(2, gap="medium")
    with left:
        data_roles.roles_table(analysis, t)
    with right:
        credit = t.get(f"data.credit_{dataset.name}", "") if dataset.bundled else ""
        show(_preview(prepared, dataset.label, t), markup.note(credit))
    with st.container(key="data_notes"):
        _notes(analysis, t)
        if source:
            uploads.offer_encodings(UPLOAD, source, _use, t)
    if not {"table", "features"} & set(settings.lock):
        FormulaEditor(
            prepared,
            dataset.label,
            lambda formulas: act(changes.prepare, formulas.as_settings),
            t,
            partial(data_roles.offer_roles, analysis, t=t),
            cannot_fit=fitted is False,
            choose_dates=partial(uploads.reread, source, _use, "dates") if source else None,
        ).draw()
    if source:
        with st.expander(t("upload.choices")):
            _reading(source, dataset.label, t)
        uploads.append_box(source, _use, t)
    if settings.data in (UPLOAD, SERVED):
        with st.expander(t("data.another")):
            _upload_box(t)
    if fitted:
        classify_with_table(analysis, t)


def _heading(analysis: Analysis, t: Translator) -> None:
    """The rows to learn from in each class, and then the rows that have another use."""
    dataset = analysis.dataset
    codes = analysis.codes[dataset.samples(dataset.is_training)]
    counts = [int((codes == k).sum()) for k in range(len(analysis.classes))]
    omitted = [class_title(dataset, name, t) for name in dataset.classes if name not in analysis.classes]
    unit = "samples" if dataset.count_column else "summary"
    summary = t(
        f"data.{unit}_without" if omitted else f"data.{unit}",
        name=table_title(dataset, t),
        rows=sum(counts),
        classes=len(analysis.classes),
        omitted=omitted,
    )
    parts = [
        markup.class_label(style, t("data.class_rows", name=name, count=count))
        for (name, style), count in zip(class_styles(analysis, t).items(), counts, strict=True)
    ]
    tested = len(dataset.samples(dataset.is_test & ~analysis.unclassified))
    others = {
        "data.test_samples" if dataset.count_column else "data.test_rows": tested,
        "data.rows_to_decide": int(analysis.unclassified.sum()),
        "data.rows_not_kept": int((~dataset.is_kept).sum()),
    }
    parts += [markup.tag("span", t(key, count=count)) for key, count in others.items() if count]
    with st.container(horizontal=True, vertical_alignment="center", key="data_heading"):
        show(markup.heading(summary), markup.tag("div", *parts, class_="bv-classes"))
        change_button(t("data.explore"), {"page": "explore"}, type="primary")


def _fit(analysis: Analysis, t: Translator) -> bool | None:
    """Whether the model can be fitted, or None until that is known. Shows what is wrong with it."""
    asks_about_class = data_roles.offer_to_decide(analysis, t)
    try:
        fitted = bool(analysis.fit) if finished(analysis.fitting, "fit", t) else None
    except InputError as problem:
        fitted = False
        offer_fixes(problem.message, analysis, t)
    if fitted and analysis.fit.holdout_problem and not asks_about_class:
        offer_fixes(analysis.fit.holdout_problem, analysis, t)
    if fitted:
        show_caveats(analysis, table_caveats(analysis, analysis.fit.rows), t)
        show_grouping(analysis, t)
    return fitted


def _notes(analysis: Analysis, t: Translator) -> None:
    """The first notes, with the rest folded away: a wide table can have one for every column."""
    notes = []
    with suppress(InputError):
        rows = analysis.complete_rows(analysis.features)
        # The heading already counts the rows that have no class.
        rows = replace(rows, skipped=rows.skipped[~analysis.unclassified[rows.skipped - 1]])
        notes = rows.notes
    notes += (
        each
        for each in analysis.columns.notes(analysis.features)
        if each.key.removeprefix("note.") not in SAID_ELSEWHERE
    )
    first, rest = [t.say(note) for note in notes[:MOST_NOTES]], [t.say(note) for note in notes[MOST_NOTES:]]
    summary = markup.tag("summary", t("data.more_notes", count=len(rest)))
    more = [markup.tag("details", summary, markup.bullets(rest))] if rest else []
    if first:
        show(markup.bullets(first), *more)


def _reading(source: Source, class_column: str | None, t: Translator) -> None:
    """The reader's guesses, and the controls that overrule them."""
    with st.container(horizontal=True):
        uploads.reading_choices(UPLOAD, source, _use, t)
        if class_column and isinstance(source.table, Table) and class_column in source.table.columns:
            _class_case(source, read_labels(source.table, class_column), t)


def _class_case(source: Source, labels: Labels | None, t: Translator) -> None:
    """Ask about letter case, if some class names differ only in that."""
    if labels and labels.case_variants:
        titles = {each: t(f"data.case_{each}") for each in options.CLASS_CASES}
        guess = titles["keep" if labels.keeps_case else "merge"]
        chosen = partial(uploads.reread, source, _use, "class_case")
        uploads.overrule("case", t("data.case"), titles, source.options.class_case, guess, chosen, t)


def _preview(prepared: PreparedTable, class_column: str | None, t: Translator) -> Markup:
    """The class comes first, so that it is in view on any screen."""
    names = sorted(prepared.table.names, key=lambda name: name != class_column)
    key = "data.preview" if len(names) <= PREVIEW_COLUMNS else "data.preview_wide"
    numbers, table = prepared.first_rows(PREVIEW_ROWS, names[:PREVIEW_COLUMNS])
    rows = ([at, *map(shortened, row)] for at, row in zip(numbers, table.preview(PREVIEW_ROWS), strict=True))
    header = [t("data.row"), *map(shortened, table.names)]
    return markup.tag("div", markup.table(header, rows, t(key, columns=PREVIEW_COLUMNS)), class_="bv-framed")
