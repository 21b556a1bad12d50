"""The results of every row, for a CSV file and for a DataFrame. The column names are public."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesviz.analysis.classification import classify_own_rows
from bayesviz.analysis.ids import id_columns, ids_of
from bayesviz.analysis.report import Report
from bayesviz.analysis.scores import Evaluation
from bayesviz.core.arrays import Ints
from bayesviz.core.decision import REJECTED
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.names import unique_names
from bayesviz.render.csv_files import csv_text


def row_results(report: Report) -> dict[str, list[Any]]:
    """A test table's rows follow the fitted table's. A row that was not decided has empty cells."""
    analysis, rows, canonical = report.analysis, report.analysis.fit.rows, report.canonical
    test = report.test if isinstance(report.test, Evaluation) else None
    own, added = len(analysis.codes), test.table.rows if test and test.table else 0
    decisions, held_out = np.full((2, own + added), REJECTED)
    posteriors = np.full((own + added, len(analysis.classes)), np.nan)
    X = np.full((own + added, len(analysis.measured)), np.nan)
    truth, fitted = np.full(own + added, NO_CLASS), rows.numbers - 1
    decisions[fitted], X[fitted] = analysis.training.decisions, rows.X
    if analysis.held_out and analysis.fit.held_out is not None:
        held_out[fitted] = analysis.held_out.decisions
        posteriors[fitted] = analysis.rule.posterior(analysis.fit.held_out)
    # The model has seen none of the other rows, so their decisions count as held out too.
    if analysis.unclassified.any():
        unknown = classify_own_rows(analysis)
        decisions[unknown.numbers - 1] = held_out[unknown.numbers - 1] = unknown.decisions
        posteriors[unknown.numbers - 1] = unknown.posteriors()
    if test and test.values is not None:
        tested = test.numbers - 1 + (own if added else 0)
        decisions[tested] = held_out[tested] = test.score.decisions
        posteriors[tested] = analysis.rule.posterior(test.log_likelihood)
        truth[tested], X[tested] = test.score.truth, rows.design.measurements(test.values)

    columns: dict[str, list[Any]] = {
        "row": [*range(1, own + 1), *range(1, added + 1)],
        "class": _named(analysis.dataset.codes, analysis.dataset.classes)
        + _named(truth[own:], analysis.classes),
        "decision": _named(decisions, analysis.classes),
    }
    if not np.isnan(posteriors).all():
        columns["held_out_decision"] = _named(held_out, analysis.classes)
        columns |= {
            f"held_out_P({name})": each.tolist()
            for name, each in zip(analysis.classes, posteriors.T, strict=True)
        }
    if canonical:
        columns |= {f"canonical_{i}": each.tolist() for i, each in enumerate(canonical.scores(X).T, 1)}
    return columns


def _named(codes: Ints, classes: Sequence[str]) -> list[str]:
    # NO_CLASS and REJECTED are -1, and so pick the last name.
    return list(np.array([*classes, ""], dtype=object)[codes])


def results_csv(report: Report) -> str:
    """It also marks any test rows, and ends with the ids. An id with the name of a result is renamed."""
    columns, ids = row_results(report), id_columns(report.analysis)
    test_table = report.test_table and report.test_table.table
    if isinstance(report.test, Evaluation):
        are_tests = [
            *report.analysis.dataset.is_test.tolist(),
            *[True] * (test_table.rows if test_table else 0),
        ]
        columns["test"] = ["true" if each else "false" for each in are_tests]
    tables = [table for table in (report.analysis.dataset.table, test_table) if table]
    cells = (
        [cell for table in tables for cell in ids_of(table, name, range(1, table.rows + 1))] for name in ids
    )
    return csv_text(unique_names([*columns, *ids]), zip(*columns.values(), *cells, strict=True))
