"""The Evaluate page's scores, confusion matrices and wrong rows."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.ids import row_names
from bayesviz.analysis.scores import Evaluation, evaluations, evaluations_job
from bayesviz.render import markup
from bayesviz.render.csv_files import confusion_csv, mistakes_csv, scores_csv
from bayesviz.render.markup import class_labels, tag
from bayesviz.render.names import class_styles
from bayesviz.render.numbers import percent, probability
from bayesviz.render.scores import (
    confusion_grid,
    mistakes,
    score_remarks,
    summary_grid,
    weighting_matters,
    wrong_rows,
)
from bayesviz.text import Message, Translator
from bayesviz.ui.components import with_csv
from bayesviz.ui.pages.evaluate_rows import TEST_SLOT, evaluated, given_test_rows
from bayesviz.ui.status import finished, offer_fixes, show_caveats, show_grouping
from bayesviz.ui.uploads import table_input
from bayesviz.ui.widgets import bound_picks, folded, label, remembered, show, show_warnings

FEW_CLASSES = 5  # with more, one matrix is shown at a time, and two posteriors of each wrong row
MOST_MISTAKES = 100


def draw(analysis: Analysis, t: Translator) -> None:
    if not finished(evaluations_job(analysis), "scores", t):
        return
    found, problems = evaluations(analysis)
    if unheld := analysis.fit.holdout_problem:
        offer_fixes(unheld, analysis, t)
    split, notes = found.pop("split", None), analysis.fit.rows.notes
    with st.container():  # whether or not it says anything, what follows keeps its place
        if (test_rows := given_test_rows(analysis)) and (test := evaluated(analysis, test_rows, t)):
            found["test"] = test
            notes += tuple(test.named_notes)
    scores(analysis, list(found.values()), "scores", t, split)
    show_grouping(analysis, t)
    if notes:
        show(*(markup.note(t.say(note)) for note in notes))
    if not analysis.settings.test_where:
        _test_table(analysis, t)
    chosen = remembered("trial", list(found)[-1], list(found))
    titles = {kind: t.say(evaluation.title) for kind, evaluation in found.items()}
    if few := len(analysis.classes) <= FEW_CLASSES:
        confusions(analysis, list(found.values()), "confusion", t)
    kind = st.segmented_control(
        t("scores.scored_on"),
        format_func=lambda kind: label(titles[kind]),
        required=True,
        label_visibility="collapsed",
        **bound_picks(f"trial_{hash(tuple(titles.values()))}", list(found), *chosen),
    )
    evaluation = found[kind or "training"]
    if not few:
        confusions(analysis, [evaluation], "confusion", t)
    mistaken(analysis, evaluation, "wrong_rows", t)
    if analysis.settings.tab == "split" or analysis.settings.seed:  # a link that names a seed was made for it
        _split(analysis, split, [problem for problem in problems if problem != unheld], t)


def _split(analysis: Analysis, split: Evaluation | None, problems: Sequence[Message], t: Translator) -> None:
    if (section := folded(t.say(split.title) if split else t("trial.split"), "split", True)).open:
        with section:
            if split:
                scores(analysis, [split], "split_scores", t)
                confusions(analysis, [split], "split_confusion", t)
                mistaken(analysis, split, "split_wrong_rows", t)
            else:
                show_warnings(problems, t)


def _test_table(analysis: Analysis, t: Translator) -> None:
    title, asked = t("evaluate.test_table"), analysis.settings.tab == "test"
    if (section := folded(title, f"test_{asked}", asked)).open:
        with section:
            show(markup.note(t("evaluate.test_help", label=analysis.dataset.label)))
            table_input(TEST_SLOT, t("upload.file"), t)


def scores(
    analysis: Analysis,
    shown: Sequence[Evaluation],
    name: str,
    t: Translator,
    more: Evaluation | None = None,
) -> None:
    """`more` is only in the download."""
    written = [*shown, more] if more else shown
    with_csv(t("evaluate.tab_scores"), name, partial(scores_csv, analysis, written, t), t)
    with st.container():
        show_caveats(analysis, caveats(analysis, shown), t)
    show(_summary(analysis, shown, t))


def confusions(analysis: Analysis, shown: Sequence[Evaluation], name: str, t: Translator) -> None:
    with_csv(t("evaluate.confusion"), name, partial(confusion_csv, shown, analysis.classes), t)
    show(_matrices(analysis, shown, t))


def mistaken(analysis: Analysis, evaluation: Evaluation, name: str, t: Translator) -> None:
    with_csv(t("evaluate.mistakes"), name, partial(mistakes_csv, evaluation, analysis.classes), t)
    show(_wrong_rows(analysis, evaluation, t))


def _summary(analysis: Analysis, shown: Sequence[Evaluation], t: Translator) -> Markup:
    header, *rows = summary_grid(shown, t)
    for evaluation, row in zip(shown, rows, strict=True):
        seed = analysis.settings.seed
        again = markup.change_link(t("evaluate.new_split"), {"seed": (seed + 1) % 10**9})
        about = tag("small", t.say(evaluation.about))
        row[0] = tag("span", row[0], about, again if evaluation.kind == "split" else "")
    helps = [
        *([t("evaluate.weighted_help")] if weighting_matters(shown) else []),
        *([t("evaluate.wider_intervals")] if analysis.fit.rows.scheme.column else []),
    ]
    of_whole_table = any(evaluation.kind == "training" for evaluation in shown)
    remarks = tag("p", t.sentences(score_remarks(analysis, t))) if of_whole_table else ""
    return tag(
        "div",
        markup.table(header, rows),
        remarks,
        markup.note(t.sentences(helps)) if helps else "",
        class_="bv-summary",
    )


def _matrices(analysis: Analysis, shown: Sequence[Evaluation], t: Translator) -> Markup:
    tables = markup.side_by_side(_matrix(analysis, evaluation, t) for evaluation in shown)
    look = "bv-confusion" if len(analysis.classes) <= FEW_CLASSES else "bv-confusion bv-many"
    return tag("div", tables, markup.note(t("evaluate.confusion_help")), class_=look)


def _matrix(analysis: Analysis, evaluation: Evaluation, t: Translator) -> Markup:
    header, *rows, precision = confusion_grid(evaluation.score, analysis.classes, t)
    K, confusion = len(analysis.classes), evaluation.score.confusion
    for k, (name, row) in enumerate(zip(class_labels(class_styles(analysis, t)), rows, strict=True)):
        row[0] = header[1 + k] = name
        for j in range(K):
            look = "bv-same" if not confusion[k, j] else "bv-good" if j == k else "bv-alert"
            row[1 + j] = markup.cell(row[1 + j], class_=look)
    if K <= FEW_CLASSES:
        rows.append(precision)
    else:  # beside the recall, where it does not widen every column
        header.append(precision[0])
        rows = [[*row, percent(share)] for row, share in zip(rows, evaluation.score.precision, strict=True)]
    return markup.table(header, rows, t.say(evaluation.title))


def _wrong_rows(analysis: Analysis, evaluation: Evaluation, t: Translator) -> Markup:
    count, classes = len(wrong_rows(evaluation)), list(class_styles(analysis, t))
    if not count:
        return markup.note(t("evaluate.no_mistakes"))
    few = len(classes) <= FEW_CLASSES
    # A test table's rows are not on the map.
    linked = evaluation.kind != "test" and "pages" not in analysis.settings.lock
    header = [t(f"scores.{key}") for key in ("row", "true_class", "decision")]
    header += (
        [tag("span", f"P({name})", class_="bv-class") for name in classes]
        if few
        else [t("scores.p_truth"), t("scores.p_decision")]
    )
    labels = [markup.cell(each, class_="bv-words") for each in class_labels(class_styles(analysis, t))]
    view = {} if "view" in analysis.settings.lock else {"view": "map"}
    rows = []
    wrong = mistakes(evaluation, MOST_MISTAKES)
    ids = row_names(analysis, [each.number for each in wrong], evaluation.table)
    for each, by_id in zip(wrong, ids, strict=True):
        name = t.say(by_id) if by_id else t("evaluate.row", row=each.number)
        change = {"page": "explore", **view, "row": each.number, "point": None, "spot": None}
        shown = range(len(classes)) if few else (each.truth, each.decision)
        shares = [
            markup.cell(probability(each.posteriors[k]), class_="bv-strong" if k == each.decision else "")
            for k in shown
        ]
        head = markup.change_link(name, change) if linked else name
        rows.append([head, labels[each.truth], labels[each.decision], *shares])
    notes = [t("evaluate.first_mistakes", shown=MOST_MISTAKES, count=count)] if count > MOST_MISTAKES else []
    if linked:
        notes.append(
            t("evaluate.click_training" if evaluation.kind == "training" else "evaluate.click_held_out")
        )
    return tag(
        "div",
        markup.table(header, rows),
        markup.note(t.sentences(notes)),
        class_="bv-capped bv-mistakes",
    )
