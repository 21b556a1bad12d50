"""Classify the rows of a second table, or score them where it gives their classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.row_notes import partly_measured, rows_note
from bayesviz.analysis.trained import Trained, trained_of
from bayesviz.analysis.trials import Trial
from bayesviz.caching import private_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.model import log_likelihoods
from bayesviz.datasets.dataset import NO_CLASS
from bayesviz.datasets.labels import read_levels
from bayesviz.datasets.names import find_name, unique_names
from bayesviz.datasets.new_rows import match_labels
from bayesviz.datasets.table import Table
from bayesviz.datasets.writing import csv_text
from bayesviz.evaluation.score import Score
from bayesviz.progress import Steps
from bayesviz.settings import FIT, Names
from bayesviz.text import Message

CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Classified:
    table: Table
    classes: Names
    decisions: Ints  # (n,) class numbers, or REJECTED
    log_likelihood: Floats  # (n, K)
    rule: Rule
    far: Bools  # (n,)
    notes: tuple[Message, ...]

    @property
    def header(self) -> Names:
        """The added names are public, so where one is taken it is the table's own column that is renamed."""
        added = ("decision", *(f"P({name})" for name in self.classes), "far_from_every_class")
        return (*unique_names([*added, *self.table.names])[len(added) :], *added)

    def posteriors(self, part: slice = slice(None)) -> Floats:
        return self.rule.posterior(self.log_likelihood[part])

    def rows(self, part: slice = slice(None)) -> Iterator[list[str | float]]:
        """A rejected row's decision is empty, since any word for it could also be a class."""
        cells = zip(*(self.table.text(name, part) for name in self.table.names), strict=True)
        answers = (self.decisions[part].tolist(), self.posteriors(part).tolist(), self.far[part].tolist())
        for given, decision, posteriors, far in zip(cells, *answers, strict=True):
            name = "" if decision == REJECTED else self.classes[decision]
            yield [*given, name, *posteriors, "true" if far else "false"]

    def csv(self) -> Steps[str]:
        parts, step = [csv_text(self.header, [])], CELLS_AT_ONCE // len(self.header)
        for start in range(0, self.table.rows, step):
            yield start / self.table.rows
            parts.append(csv_text(self.header, self.rows(slice(start, start + step))).removeprefix(parts[0]))
        return "".join(parts)


def classify(trained: Trained, rule: Rule, table: Table) -> Classified:
    found = trained.likelihoods_job(table).result()
    decisions = decide(rule, found.logs)
    notes = (*found.notes, *rows_note("rejected", np.flatnonzero(decisions == REJECTED) + 1))
    return Classified(table, trained.classes, decisions, found.logs, rule, found.far, notes)


def table_trial(analysis: Analysis, table: Table) -> Trial:
    """Score a separate test table."""
    return _under_the_rule(testing_job(analysis, table).result(), analysis)


def marked_trial(analysis: Analysis) -> Trial:
    """Score the table's own test rows."""
    return _under_the_rule(testing_job(analysis, None).result(), analysis)


def _under_the_rule(trial: Trial, analysis: Analysis) -> Trial:
    return replace(trial, score=Score.of(trial.log_likelihood, trial.score.truth, analysis.rule))


@private_job(FIT)
def testing_job(analysis: Analysis, table: Table | None) -> Callable[[], Steps[Trial]]:
    """The long work behind `table_trial`, or without a table behind `marked_trial`."""
    return partial(_marked_trial, analysis) if table is None else partial(_table_trial, analysis, table)


def _table_trial(analysis: Analysis, table: Table) -> Steps[Trial]:
    trained = trained_of(analysis)
    new = yield from trained.matched(table, labelled=True)
    column = analysis.settings.group and find_name(analysis.settings.group, table.names)
    groups = read_levels(table, column).codes if column else None
    given, everyone = match_labels(table, trained.outline), np.ones(table.rows, dtype=bool)
    trial = yield from _test_trial(
        analysis, Message("evaluate.about_test"), everyone, new.values, given, groups
    )
    return replace(trial, notes=(*new.notes, *trial.notes))


def _marked_trial(analysis: Analysis) -> Steps[Trial]:
    columns = analysis.columns
    assert columns.test_marker is not None
    about = Message("evaluate.about_marked", dict(zip(("column", "value"), columns.test_marker, strict=True)))
    values, groups = columns.values(analysis.features), columns.groups.codes if columns.groups else None
    trial = yield from _test_trial(analysis, about, columns.is_test, values, analysis.dataset.codes, groups)
    if groups is not None and np.isin(groups[trial.numbers - 1], groups[analysis.fit.rows.numbers - 1]).any():
        trial = replace(
            trial, notes=(*trial.notes, Message("note.groups_in_both", {"column": analysis.settings.group}))
        )
    return trial


def _test_trial(
    analysis: Analysis, about: Message, among: Bools, given: Floats, labels: Ints, groups: Ints | None
) -> Steps[Trial]:
    """A row needs its class and one measurement; the rest are marginalised."""
    truth = analysis.recoded(labels)
    omitted = among & (truth == NO_CLASS) & (labels != NO_CLASS)
    used = among & (truth != NO_CLASS) & ~np.isnan(given).all(axis=1)
    if not used.any():
        raise InputError("no_test_rows")
    numbers = np.flatnonzero(used) + 1
    values, unseen = trained_of(analysis).as_fitted(given[used], numbers)
    try:
        log_likelihood = yield from log_likelihoods(analysis.fit.classifier, values)
    except InputError as error:
        raise error.named(rows=numbers.tolist()) from None
    notes = (
        *unseen,
        *rows_note("partly_measured", numbers[partly_measured(given[used])]),
        *(_seen_note(values, analysis.fit.rows.values) if analysis.measured else []),
        *rows_note("omitted", np.flatnonzero(omitted) + 1),
        *rows_note("test_skipped", np.flatnonzero(among & ~used & ~omitted) + 1),
    )
    score, groups = (
        Score.of(log_likelihood, truth[used], analysis.rule),
        None if groups is None else groups[used],
    )
    return Trial("test", Message("trial.test"), about, numbers, log_likelihood, score, groups, notes)


def _seen_note(rows: Floats, training: Floats) -> list[Message]:
    """Rounded measurements repeat by chance, so only a table that is nearly all repeats is suspect."""
    known = set(map(bytes, np.ascontiguousarray(training)))
    count = sum(bytes(row) in known for row in np.ascontiguousarray(rows))
    return [Message("rows_note.seen", {"seen": count, "rows": len(rows)})] if count > 0.9 * len(rows) else []
