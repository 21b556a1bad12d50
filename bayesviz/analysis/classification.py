"""Classify rows that were not fitted, or score them if their classes are known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.explanation import far_from_every_class
from bayesviz.analysis.rows import partly_measured, rows_note
from bayesviz.analysis.scores import Evaluation
from bayesviz.caching import cached, cached_job, private_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.classifier import Classifier
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.model import log_likelihoods
from bayesviz.datasets.counts import read_counts
from bayesviz.datasets.labels import find_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS, Levels, repeated
from bayesviz.datasets.new_rows import NewRows, Schema, match_column, match_labels, match_rows
from bayesviz.datasets.roles import table_of
from bayesviz.datasets.table import Table
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, scale_progress
from bayesviz.settings import FIT, Names
from bayesviz.text import Message


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """The results for new rows that do not depend on the rule."""

    numbers: Ints  # (n,) the rows, as the user counts them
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
        return match_rows(table, self.schema, self.features, self.levels, labelled)

    def as_fitted(self, given: Floats, numbers: Ints) -> tuple[Floats, list[Message]]:
        """Take logarithms. A cell that cannot be used becomes NaN, and a note names its row."""
        values, notes, tables = given.copy(), [], self.classifier.tables
        for at, (name, kind) in enumerate(self.kinds.items()):
            column = values[:, at]
            if name in self.levels:
                unseen = ~np.isnan(column) & ~np.isin(column, tables[at].levels if at in tables else (0, 1))
                notes += rows_note("unseen_level", numbers[unseen], column=name)
                column[unseen] = np.nan
            elif kind == "logged":
                notes += rows_note("no_logarithm", numbers[column <= 0], column=name)
                column[:] = np.log(np.where(column > 0, column, np.nan))
        return values, notes

    def _likelihoods(self, table: Table) -> Steps[Likelihoods]:
        new = yield from self.match_table(table)
        return (yield from self.likelihoods(new, np.arange(table.rows) + 1))

    def likelihoods(self, new: NewRows, numbers: Ints) -> Steps[Likelihoods]:
        values, unusable = self.as_fitted(new.values, numbers)
        nearest = np.empty(len(values))
        try:
            log_likelihood = yield from log_likelihoods(self.classifier, values, nearest)
        except InputError as error:
            raise error.with_names(rows=numbers.tolist()) from None
        measured = np.delete(~np.isnan(values), list(self.classifier.tables), axis=1)
        far = far_from_every_class(nearest, measured.sum(axis=1))
        notes = (
            *new.notes,
            *unusable,
            *rows_note("partly_measured", numbers[partly_measured(new.values)]),
            *rows_note("unmeasured", numbers[np.isnan(values).all(axis=1)]),
            *rows_note("far", numbers[far]),
        )
        return Likelihoods(numbers, log_likelihood, far, notes)


@cached(FIT)
def pipeline_of(analysis: Analysis) -> Pipeline:
    features, columns = analysis.features, analysis.columns
    return Pipeline(
        Schema.of(analysis.dataset, features, columns.group),
        analysis.classes,
        {name: columns.kind(name) for name in features},
        {name: levels for name in features if (levels := columns.levels(name))},
        analysis.fit.classifier,
    )


@dataclass(frozen=True, eq=False)
class Classified:
    table: Table
    numbers: Ints  # (n,) its rows, as the user counts them
    classes: Names
    decisions: Ints  # (n,) class numbers, or REJECTED
    log_likelihood: Floats  # (n, K)
    rule: Rule
    far: Bools  # (n,)
    notes: tuple[Message, ...]

    def posteriors(self, part: slice = slice(None)) -> Floats:
        return self.rule.posterior(self.log_likelihood[part])


def classify(pipeline: Pipeline, rule: Rule, table: Table) -> Classified:
    return _decided(table, pipeline.classes, pipeline.likelihoods_job(table).result(), rule)


def classify_own_rows(analysis: Analysis) -> Classified:
    """Decide the rows of the fitted table whose class is not known."""
    if not analysis.unclassified.any():
        raise InputError("nothing_to_classify", label=analysis.dataset.label)
    table = table_of(analysis.dataset).take(analysis.unclassified)
    return _decided(table, analysis.classes, own_rows_job(analysis).result(), analysis.rule)


@cached_job(FIT)
def own_rows_job(analysis: Analysis) -> Callable[[], Steps[Likelihoods]]:
    """The job behind `classify_own_rows`."""
    new = NewRows(analysis.columns.given_values(analysis.features)[analysis.unclassified], ())
    return partial(pipeline_of(analysis).likelihoods, new, np.flatnonzero(analysis.unclassified) + 1)


def _decided(table: Table, classes: Names, found: Likelihoods, rule: Rule) -> Classified:
    decisions = decide(rule, found.logs)
    notes = (*found.notes, *rows_note("rejected", found.numbers[decisions == REJECTED]))
    return Classified(table, found.numbers, classes, decisions, found.logs, rule, found.far, notes)


@private_job(FIT)
def testing_job(analysis: Analysis, table: Table | None) -> Callable[[], Steps[Evaluation]]:
    """Score a test table or, if there is none, the fitted table's own test rows."""
    return partial(_test, analysis, table)


def _test(analysis: Analysis, table: Table | None) -> Steps[Evaluation]:
    yield from scale_progress(0, 0.5, analysis.fitting.steps())
    scoring = _evaluate_test_rows(analysis) if table is None else _evaluate_table(analysis, table)
    return (yield from scale_progress(0.5, 1, scoring))


def _evaluate_table(analysis: Analysis, table: Table) -> Steps[Evaluation]:
    pipeline = pipeline_of(analysis)
    new = yield from pipeline.match_table(table, labelled=True)
    groups, shared = None, False
    if (column := analysis.columns.group) and (matched := match_column(table, pipeline.schema, column)):
        groups, known = read_levels(matched, column), analysis.dataset.levels(column)
        shared = _are_fitted(analysis, known, find_labels(groups.names, known.names))
    given = match_labels(table, pipeline.schema)
    about, counts = Message("evaluate.about_test", {"name": table.name}), _counts_of(table, analysis)
    evaluation = yield from _evaluate_rows(analysis, about, counts, new.values, given, groups)
    notes = (*new.notes, *evaluation.notes)
    return replace(evaluation, notes=notes, caveats=_caveats(analysis, evaluation, shared), table=table)


def _counts_of(table: Table, analysis: Analysis) -> Ints:
    """From a test table's column of the fitted count's name, or else from its own weight."""
    column = analysis.dataset.count_column
    if column and (matched := match_column(table, pipeline_of(analysis).schema, column)):
        return read_counts(matched, column)
    is_unweighted = analysis.settings.with_weight(weight := table.with_role("count")).count == ""
    return read_counts(table, None if is_unweighted else weight)


def _evaluate_test_rows(analysis: Analysis) -> Steps[Evaluation]:
    columns, dataset = analysis.columns, analysis.dataset
    about = Message("evaluate.about_marked", {"condition": analysis.settings.test_where})
    values = columns.given_values(analysis.features)
    groups = dataset.levels(columns.group) if columns.group else None
    counts = np.bincount(dataset.samples(dataset.is_test), minlength=len(values))
    evaluation = yield from _evaluate_rows(analysis, about, counts, values, dataset.codes, groups)
    tested = evaluation.numbers - 1
    shared = groups is not None and _are_fitted(analysis, groups, groups.codes[tested].tolist())
    return replace(evaluation, caveats=_caveats(analysis, evaluation, shared))


def _are_fitted(analysis: Analysis, groups: Levels, codes: Iterable[int | None]) -> bool:
    """Whether any of these groups has a fitted row."""
    fitted = set(groups.codes[analysis.fit.rows.numbers - 1].tolist()) - {NO_CLASS}
    return not fitted.isdisjoint(codes)


def _caveats(analysis: Analysis, test: Evaluation, shares_groups: bool) -> tuple[Message, ...]:
    found = [Message("caveat.groups_in_both", {"column": analysis.columns.group})] if shares_groups else []
    if analysis.measured and test.values is not None:
        # Some rows repeat by chance, so nearly all must.
        known = set(map(bytes, np.ascontiguousarray(analysis.fit.rows.values)))
        count = sum(bytes(row) in known for row in np.ascontiguousarray(test.values))
        if count > 0.9 * len(test.values):
            found.append(Message("caveat.seen", {"seen": count, "rows": len(test.values)}))
    return tuple(found)


def _evaluate_rows(
    analysis: Analysis, about: Message, counts: Ints, given: Floats, labels: Ints, groups: Levels | None
) -> Steps[Evaluation]:
    """A row needs its class and at least one feature. Missing features are marginalised."""
    truth, among = analysis.recoded(labels), counts > 0
    omitted = among & (truth == NO_CLASS) & (labels != NO_CLASS)
    used = among & (truth != NO_CLASS) & ~np.isnan(given).all(axis=1)
    if not used.any():
        raise InputError("no_test_rows", names=analysis.classes)
    samples = repeated(used, counts)
    values, unusable = pipeline_of(analysis).as_fitted(given[samples], numbers := samples + 1)
    try:
        log_likelihood = yield from log_likelihoods(analysis.fit.classifier, values)
    except InputError as error:
        raise error.with_names(rows=numbers.tolist()) from None
    unknown_classes = [analysis.dataset.classes[k] for k in np.unique(labels[omitted])]
    notes = (
        *unusable,
        *rows_note("partly_measured", numbers[partly_measured(given[samples])]),
        *rows_note("omitted", np.flatnonzero(omitted) + 1, names=unknown_classes),
        *rows_note("test_skipped", np.flatnonzero(among & ~used & ~omitted) + 1),
    )
    score = Score.of(log_likelihood, truth[samples], analysis.rule)
    units = groups.with_blanks_apart()[0][samples] if groups else None
    words = Message("trial.test"), about, Message("evaluate.how_test")
    return Evaluation("test", *words, numbers, log_likelihood, score, units, notes, values)
