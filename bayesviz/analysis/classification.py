"""Classify the rows of a second table, or score them if their classes are known."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.columns import with_logarithms
from bayesviz.analysis.explanation import far_from_every_class
from bayesviz.analysis.rows import partly_measured, rows_note
from bayesviz.analysis.scores import Evaluation
from bayesviz.caching import cached, private_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.classifier import Classifier
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.model import log_likelihoods
from bayesviz.datasets.labels import read_levels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.names import find_name
from bayesviz.datasets.new_rows import NewRows, Schema, match_labels, match_rows
from bayesviz.datasets.table import Table
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps
from bayesviz.settings import FIT, Names
from bayesviz.text import Message


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """The results for new rows that do not depend on the rule."""

    logs: Floats  # (n, K)
    far: Bools  # (n,)
    notes: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Pipeline:
    """A classifier, with the steps that prepare another table's columns for it. It can be saved to a file."""

    schema: Schema
    classes: Names  # those that are not left out
    kinds: dict[str, str]  # each feature's kind, in the features' order
    levels: dict[str, Names]  # of the categories and the indicators
    classifier: Classifier
    _jobs: WeakValueDictionary[Table, Job[Likelihoods]] = field(default_factory=WeakValueDictionary)

    @property
    def features(self) -> Names:
        return tuple(self.kinds)

    def likelihoods_job(self, table: Table) -> Job[Likelihoods]:
        """The job lives only while the caller keeps it, since the rows are a visitor's own."""
        return self._jobs.setdefault(table, Job(partial(self._likelihoods, table)))

    def match_table(self, table: Table, labelled: bool = False) -> Steps[NewRows]:
        # The table caches each column's numbers. Reading one per step keeps a wide table's steps short.
        for name in self.kinds:
            if name in table.cells and name not in self.levels:
                table.numbers(name)
                yield 0
        return match_rows(table, self.schema, self.features, labelled, self.levels)

    def as_fitted(self, given: Floats, numbers: Ints) -> tuple[Floats, list[Message]]:
        """Take logarithms, and turn levels not seen in training into NaN. The notes name those rows."""
        values, notes, tables = given.copy(), [], self.classifier.tables
        for name in self.levels:
            column = values[:, at := self.features.index(name)]
            unseen = ~np.isnan(column) & ~np.isin(column, tables[at].levels if at in tables else (0, 1))
            column[unseen] = np.nan
            notes += rows_note("unseen_level", numbers[unseen], column=name)
        return with_logarithms(values, self.kinds, numbers), notes

    def _likelihoods(self, table: Table) -> Steps[Likelihoods]:
        new = yield from self.match_table(table)
        values, unseen = self.as_fitted(new.values, np.arange(table.rows) + 1)
        nearest = np.empty(table.rows)
        log_likelihood = yield from log_likelihoods(self.classifier, values, nearest)
        measured = np.delete(~np.isnan(values), list(self.classifier.tables), axis=1)
        far = far_from_every_class(nearest, measured.sum(axis=1))
        notes = (
            *new.notes,
            *unseen,
            *rows_note("partly_measured", np.flatnonzero(partly_measured(new.values)) + 1),
            *rows_note("unmeasured", np.flatnonzero(np.isnan(values).all(axis=1)) + 1),
            *rows_note("far", np.flatnonzero(far) + 1),
        )
        return Likelihoods(log_likelihood, far, notes)


@cached(FIT)
def pipeline_of(analysis: Analysis) -> Pipeline:
    features, columns = analysis.features, analysis.columns
    return Pipeline(
        Schema.of(analysis.dataset, features),
        analysis.classes,
        {name: columns.kind(name) for name in features},
        {name: levels for name in features if (levels := columns.levels(name))},
        analysis.fit.classifier,
    )


@dataclass(frozen=True, eq=False)
class Classified:
    table: Table
    classes: Names
    decisions: Ints  # (n,) class numbers, or REJECTED
    log_likelihood: Floats  # (n, K)
    rule: Rule
    far: Bools  # (n,)
    notes: tuple[Message, ...]

    def posteriors(self, part: slice = slice(None)) -> Floats:
        return self.rule.posterior(self.log_likelihood[part])


def classify(pipeline: Pipeline, rule: Rule, table: Table) -> Classified:
    found = pipeline.likelihoods_job(table).result()
    decisions = decide(rule, found.logs)
    notes = (*found.notes, *rows_note("rejected", np.flatnonzero(decisions == REJECTED) + 1))
    return Classified(table, pipeline.classes, decisions, found.logs, rule, found.far, notes)


def evaluate_table(analysis: Analysis, table: Table) -> Evaluation:
    """Score a separate test table."""
    return _with_current_rule(testing_job(analysis, table).result(), analysis)


def evaluate_test_rows(analysis: Analysis) -> Evaluation:
    """Score the table's own test rows."""
    return _with_current_rule(testing_job(analysis, None).result(), analysis)


def _with_current_rule(evaluation: Evaluation, analysis: Analysis) -> Evaluation:
    return replace(
        evaluation, score=Score.of(evaluation.log_likelihood, evaluation.score.truth, analysis.rule)
    )


@private_job(FIT)
def testing_job(analysis: Analysis, table: Table | None) -> Callable[[], Steps[Evaluation]]:
    """The job behind `evaluate_table` or, if there is no table, behind `evaluate_test_rows`."""
    return (
        partial(_evaluate_test_rows, analysis) if table is None else partial(_evaluate_table, analysis, table)
    )


def _evaluate_table(analysis: Analysis, table: Table) -> Steps[Evaluation]:
    pipeline = pipeline_of(analysis)
    new = yield from pipeline.match_table(table, labelled=True)
    column = analysis.settings.group and find_name(analysis.settings.group, table.names)
    groups = read_levels(table, column).codes if column else None
    given, everyone = match_labels(table, pipeline.schema), np.ones(table.rows, dtype=bool)
    evaluation = yield from _evaluate_rows(
        analysis, Message("evaluate.about_test"), everyone, new.values, given, groups
    )
    return replace(evaluation, notes=(*new.notes, *evaluation.notes))


def _evaluate_test_rows(analysis: Analysis) -> Steps[Evaluation]:
    columns = analysis.columns
    assert columns.test_marker is not None
    about = Message("evaluate.about_marked", dict(zip(("column", "value"), columns.test_marker, strict=True)))
    values, groups = columns.values(analysis.features), columns.groups.codes if columns.groups else None
    evaluation = yield from _evaluate_rows(
        analysis, about, columns.is_test, values, analysis.dataset.codes, groups
    )
    if (
        groups is not None
        and np.isin(groups[evaluation.numbers - 1], groups[analysis.fit.rows.numbers - 1]).any()
    ):
        evaluation = replace(
            evaluation,
            notes=(*evaluation.notes, Message("note.groups_in_both", {"column": analysis.settings.group})),
        )
    return evaluation


def _evaluate_rows(
    analysis: Analysis, about: Message, among: Bools, given: Floats, labels: Ints, groups: Ints | None
) -> Steps[Evaluation]:
    """A row needs its class and at least one feature. Missing features are marginalised."""
    truth = analysis.recoded(labels)
    omitted = among & (truth == NO_CLASS) & (labels != NO_CLASS)
    used = among & (truth != NO_CLASS) & ~np.isnan(given).all(axis=1)
    if not used.any():
        raise InputError("no_test_rows")
    numbers = np.flatnonzero(used) + 1
    values, unseen = pipeline_of(analysis).as_fitted(given[used], numbers)
    try:
        log_likelihood = yield from log_likelihoods(analysis.fit.classifier, values)
    except InputError as error:
        raise error.with_names(rows=numbers.tolist()) from None
    notes = (
        *unseen,
        *rows_note("partly_measured", numbers[partly_measured(given[used])]),
        *(_seen_note(values, analysis.fit.rows.values) if analysis.measured else []),
        *rows_note("omitted", np.flatnonzero(omitted) + 1),
        *rows_note("test_skipped", np.flatnonzero(among & ~used & ~omitted) + 1),
    )
    score = Score.of(log_likelihood, truth[used], analysis.rule)
    groups = None if groups is None else groups[used]
    return Evaluation("test", Message("trial.test"), about, numbers, log_likelihood, score, groups, notes)


def _seen_note(rows: Floats, training: Floats) -> list[Message]:
    """Warn if the test rows are training rows. Some repeat by chance, so nearly all must."""
    known = set(map(bytes, np.ascontiguousarray(training)))
    count = sum(bytes(row) in known for row in np.ascontiguousarray(rows))
    return [Message("rows_note.seen", {"seen": count, "rows": len(rows)})] if count > 0.9 * len(rows) else []
