"""Stepwise selection on a table, and its estimate for new rows. The page and `bayesviz rank` share them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.ranking import NestedScore, SubsetScore, among, score_selection, score_subset
from bayesviz.analysis.rows import Rows
from bayesviz.caching import long_job
from bayesviz.core import InputError
from bayesviz.core.covariance import Scatter
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier
from bayesviz.evaluation.stepwise import Columns, Stepwise, stepwise
from bayesviz.progress import Job, Steps
from bayesviz.settings import Names

Thresholds = tuple[float, float]  # the p-values to enter and to remove


@dataclass(frozen=True, eq=False)
class Selection:
    table: Rows  # the rows that have a value for every candidate
    found: Stepwise  # its columns count the measured features
    score: SubsetScore  # held out, but on rows that the selection has seen

    @property
    def measured(self) -> Names:
        return _measured(self.table)

    def names(self, columns: Columns) -> Names:
        return _names(self.table, columns)


def stepwise_job(analysis: Analysis, features: Iterable[str]) -> Job[Selection]:
    return _stepwise_job(among(analysis, features), (analysis.settings.enter, analysis.settings.remove))


def stepwise_nested_job(analysis: Analysis, features: Iterable[str]) -> Job[NestedScore]:
    """The score of the user's model, when each fold makes its own selection."""
    return _nested_job(among(analysis, features), (analysis.settings.enter, analysis.settings.remove))


@long_job
def _stepwise_job(analysis: Analysis, thresholds: Thresholds) -> Callable[[], Steps[Selection]]:
    return partial(_selection, _rows(analysis), analysis.rule_for(analysis.counts), thresholds)


@long_job
def _nested_job(analysis: Analysis, thresholds: Thresholds) -> Callable[[], Steps[NestedScore]]:
    choose = partial(_chosen, thresholds=thresholds)
    return partial(score_selection, _rows(analysis), analysis.rule_for(analysis.counts), choose)


def _rows(analysis: Analysis) -> Rows:
    if analysis.only_categories:
        raise InputError("stepwise_categories")
    return analysis.complete_rows(analysis.features)


def _measured(rows: Rows) -> Names:
    return tuple(name for at, name in enumerate(rows.features) if at not in rows.design.categories)


def _names(rows: Rows, columns: Columns) -> Names:
    measured = _measured(rows)
    return tuple(measured[column] for column in columns)


def _select(rows: Rows, thresholds: Thresholds) -> Stepwise:
    places = np.array(list(map(rows.features.index, _measured(rows))))

    def can_fit(chosen: Columns) -> bool:
        columns = places[list(chosen)].tolist()
        try:
            fit_classifier(rows.design.for_columns(columns), rows.values[:, columns], rows.codes)
        except InputError:
            return False
        return True

    return stepwise(Scatter.of(rows.X, rows.codes, len(rows.classes)), *thresholds, can_fit)


def _selection(rows: Rows, rule: Rule, thresholds: Thresholds) -> Steps[Selection]:
    found = _select(rows, thresholds)
    score = yield from score_subset(rows, rule, _names(rows, found.chosen))
    return Selection(rows, found, score)


def _chosen(rows: Rows, thresholds: Thresholds) -> Steps[Names]:
    yield 0.0
    return _names(rows, _select(rows, thresholds).chosen)
