"""What the winner of the subset search can be expected to score: the whole search, repeated inside folds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.ranking import Ranked, in_table_order, problem_of
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scheme import USUAL_FOLDS
from bayesviz.caching import long_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.core.search.subsets import SearchPlan, search
from bayesviz.evaluation.intervals import interval_of
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, run, scale_progress
from bayesviz.settings import Names

LIGHT_WORK = 30_000_000  # of one search, as core/search/subsets.py counts it


@dataclass(frozen=True, eq=False)
class AfterSelection:
    score: Score
    interval: tuple[float, float]
    winners: list[Names]  # of each fold


def is_light(ranked: Ranked) -> bool:
    return SearchPlan.of(problem_of(ranked.table, ranked.rule)).work <= LIGHT_WORK


def selection_job(analysis: Analysis, features: Iterable[str]) -> Job[AfterSelection]:
    return _plan(analysis.but(features=in_table_order(analysis, features)))


@long_job
def _plan(analysis: Analysis) -> Callable[[], Steps[AfterSelection]]:
    return partial(
        after_selection, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts)
    )


def after_selection(rows: Rows, rule: Rule) -> Steps[AfterSelection]:
    # Fewer rows could afford a wider search, which would then not be the one that is being judged.
    plan, outer = SearchPlan.of(problem_of(rows, rule)), replace(rows.scheme, dealt=USUAL_FOLDS)
    log_likelihood, winners = np.empty((len(rows.codes), len(rows.classes))), []
    for fold, title in enumerate(outer.fold_titles):
        out = outer.folds.numbers == fold
        try:
            steps = scale_progress(fold / outer.count, (fold + 1) / outer.count, _fold(rows, out, rule, plan))
            winner, log_likelihood[out] = yield from steps
        except InputError as cause:
            raise InputError("no_selection", group=title, cause=cause) from None
        winners.append(winner)
    score = Score.of(log_likelihood, rows.codes, rule)
    return AfterSelection(score, interval_of(score.decisions == rows.codes, outer.groups), winners)


def _fold(rows: Rows, out: Bools, rule: Rule, plan: SearchPlan) -> Steps[tuple[Names, Floats]]:
    """The winner among the other rows, and the log-likelihoods that it gives those that are out."""
    inner = replace(
        rows,
        numbers=rows.numbers[~out],
        values=rows.values[~out],
        codes=rows.codes[~out],
        scheme=rows.scheme.on(~out),
    )
    if absent := set(range(len(rows.classes))) - set(inner.codes.tolist()):
        raise InputError("class_absent", label=rows.classes[min(absent)])
    try:
        columns = list((yield from search(problem_of(inner, rule), plan)).subsets[0])
    except InputError as error:
        raise inner.named(error) from None
    winner, classifier = (
        tuple(rows.features[j] for j in columns),
        fit_classifier(rows.design.for_columns(columns), inner.values[:, columns], inner.codes),
    )
    try:
        return winner, run(log_likelihoods(classifier, rows.values[out][:, columns]))
    except InputError as error:
        raise error.named(rows=rows.numbers[out].tolist()) from None
