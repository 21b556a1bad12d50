"""Which rows the Evaluate page judges the classifier on: the held-out ones, or the test rows."""

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scored_rows import HELD_OUT, TEST_ROWS, ScoredRows
from bayesviz.analysis.scores import Evaluation
from bayesviz.core import InputError
from bayesviz.datasets.table import Table
from bayesviz.render import markup
from bayesviz.text import Translator
from bayesviz.ui.state import current
from bayesviz.ui.status import finished
from bayesviz.ui.widgets import bound_picks, show

TEST_SLOT = "test"  # the test table's key among the session's files


def given_test_rows(analysis: Analysis) -> ScoredRows | None:
    """The table's own test rows, or else the visitor's test table."""
    if analysis.settings.test_where:
        return TEST_ROWS
    source = current().uploads.others.get(TEST_SLOT)
    return ScoredRows("test", source.table) if source and isinstance(source.table, Table) else None


def choose_rows(analysis: Analysis, t: Translator) -> ScoredRows:
    """The choice is drawn only if there are test rows."""
    if (test := given_test_rows(analysis)) is None:
        return HELD_OUT
    choices = {"held_out": HELD_OUT, "test": test}
    st.segmented_control(
        t("evaluate.scored_on"),
        format_func=lambda kind: t(f"evaluate.on_{kind}"),
        required=True,
        label_visibility="collapsed",
        **bound_picks("scored_on", list(choices), analysis.settings.scored_on),
    )
    return choices[analysis.settings.scored_on]


def evaluated(analysis: Analysis, rows: ScoredRows, t: Translator) -> Evaluation | None:
    """None while the work goes on, or if these rows cannot be scored. The page then says so."""
    if not finished(rows.job(analysis), "testing" if rows.kind == "test" else "fit", t):
        return None
    fit = analysis.fit  # if there is none, the shell says why and offers fixes
    try:
        evaluation = rows.evaluate(analysis)
    except InputError as cause:
        problem = InputError("in_file", name=rows.table.name, cause=cause) if rows.table else cause
        show(markup.warning(t.say(problem.message)))
        return None
    if evaluation.kind == "training":
        show(markup.warning(t("evaluate.training_only", problem=fit.holdout_problem)))
    return evaluation
