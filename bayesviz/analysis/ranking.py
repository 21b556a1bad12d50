"""Which features matter: the numbers of the Feature subsets page and of `bayesviz rank`.

There are three jobs. One ranks the subsets. One repeats that search inside folds, to give the winner an
honest score. One tries adding or dropping a single feature.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.rows import USUAL_FOLDS, Rows, Scheme
from bayesviz.caching import long_job
from bayesviz.core import InputError, Ranking
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.core.search.problem import SearchProblem
from bayesviz.core.search.ranking import design_effect_of
from bayesviz.core.search.subsets import SearchPlan, search
from bayesviz.evaluation.guessing import Guessing
from bayesviz.evaluation.score import Score, group_effect, interval_of, wilson_interval
from bayesviz.lazy import lazy
from bayesviz.progress import Job, Steps, run, scale_progress
from bayesviz.settings import Names
from bayesviz.text import Message

# Work below these limits is done without asking.
QUICK_SEARCH = 30_000_000  # of one search, as core/search/subsets.py counts it
QUICK_ADD_OR_DROP = 1e9  # multiplications, roughly


@dataclass(frozen=True)
class RankedSubset:
    place: int  # from 1
    features: Names
    correct: int
    interval: tuple[float, float]
    training_correct: int
    rejected: int
    cost: float
    as_good_as_best: bool | None  # None with groups


@dataclass(frozen=True, eq=False)
class NamedRanking:
    """A Ranking that uses the table's own names for the features."""

    ranking: Ranking
    table: Rows  # the rows that have a value for every candidate
    rule: Rule

    @property
    def candidates(self) -> Names:
        return self.table.features

    @property
    def by_cost(self) -> bool:
        return self.rule.has_costs

    @property
    def rejects(self) -> bool:
        return self.rule.rejects

    def __len__(self) -> int:
        return len(self.ranking.subsets)

    @property
    def rows(self) -> int:
        return self.ranking.rows

    @lazy
    def sizes(self) -> Ints:
        return np.array([len(subset) for subset in self.ranking.subsets])

    @property
    def tied(self) -> int:
        """How many subsets have the top row's score, that row included."""
        scores = self.ranking.cost if self.by_cost else self.ranking.correct
        return int((scores == scores[0]).sum())

    def entry(self, position: int) -> RankedSubset:
        ranking, alike = self.ranking, self.ranking.as_good_as_best
        return RankedSubset(
            place=position + 1,
            features=self._names(ranking.subsets[position]),
            correct=int(ranking.correct[position]),
            interval=wilson_interval(
                ranking.correct[position], self.rows, design_effect_of(ranking, position)
            ),
            training_correct=int(ranking.training_correct[position]),
            rejected=int(ranking.rejected[position]),
            cost=float(ranking.cost[position]),
            as_good_as_best=None if alike is None else bool(alike[position]),
        )

    def top(self, count: int | None = None, size: int | None = None) -> Iterator[RankedSubset]:
        """The first entries, or the first of those with `size` features."""
        positions = np.arange(len(self)) if size is None else np.flatnonzero(self.sizes == size)
        return map(self.entry, positions[:count].tolist())

    def best_by_size(self) -> list[tuple[RankedSubset, RankedSubset]]:
        """For each number of features: the subset with most rows correct when held out, and in training."""
        scores = (self.ranking.correct, self.ranking.training_correct)
        groups = (np.flatnonzero(self.sizes == size) for size in np.unique(self.sizes))
        best = ([int(group[score[group].argmax()]) for score in scores] for group in groups)
        return [(self.entry(held_out), self.entry(training)) for held_out, training in best]

    def find(self, features: Names) -> RankedSubset | None:
        try:
            subset = tuple(sorted(map(self.candidates.index, features)))
            return self.entry(self.ranking.subsets.index(subset))
        except ValueError:
            return None

    def left_out(self) -> Iterator[tuple[Names, Message]]:
        """Each subset that could not be scored, smallest first, with the reason."""
        for subset, error in self.ranking.left_out:
            yield self._names(subset), self.table.with_names(error).message

    def _names(self, subset: Iterable[int]) -> Names:
        return tuple(self.candidates[column] for column in subset)


def in_table_order(analysis: Analysis, features: Iterable[str]) -> Names:
    wanted = set(features)
    return tuple(name for name in analysis.dataset.names if name in wanted)


def ranking_job(analysis: Analysis, features: Iterable[str]) -> Job[NamedRanking]:
    """Rank the subsets of these features. They need not be a set that can be fitted as a whole."""
    return _ranking_job(among(analysis, features))


def among(analysis: Analysis, features: Iterable[str]) -> Analysis:
    """The same for any ticks, so that opening a subset does not start the search again."""
    return analysis.with_settings(features=in_table_order(analysis, features), drop=analysis.settings.unused)


@long_job
def _ranking_job(analysis: Analysis) -> Callable[[], Steps[NamedRanking]]:
    return partial(_rank, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts))


def problem_of(rows: Rows, rule: Rule) -> SearchProblem:
    design = replace(rows.design, recipe=rows.design.recipe.for_table(len(rows.classes), rows.X.shape[1]))
    return SearchProblem(rows.values, rows.codes, design, rule, rows.scheme.folds, rows.scheme.groups)


def _rank(rows: Rows, rule: Rule) -> Steps[NamedRanking]:
    try:
        return NamedRanking((yield from search(problem_of(rows, rule))), rows, rule)
    except InputError as error:
        raise InputError("no_subset", cause=rows.with_names(error)) from None


@dataclass(frozen=True, eq=False)
class NestedScore:
    score: Score
    interval: tuple[float, float]
    winners: list[Names]  # of each fold
    guessing: Guessing


def search_is_quick(rows: Rows, rule: Rule) -> bool:
    return SearchPlan.of(problem_of(rows, rule)).work <= QUICK_SEARCH


def nested_is_quick(ranked: NamedRanking) -> bool:
    return search_is_quick(ranked.table, ranked.rule)


def nested_job(analysis: Analysis, features: Iterable[str]) -> Job[NestedScore]:
    return _nested_job(among(analysis, features))


@long_job
def _nested_job(analysis: Analysis) -> Callable[[], Steps[NestedScore]]:
    return partial(
        nested_score, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts)
    )


def nested_score(rows: Rows, rule: Rule) -> Steps[NestedScore]:
    # Fix the plan first. On fewer rows the budget would allow a wider search than the one being judged.
    return score_selection(rows, rule, partial(_best, rule=rule, plan=SearchPlan.of(problem_of(rows, rule))))


def score_selection(rows: Rows, rule: Rule, choose: Callable[[Rows], Steps[Names]]) -> Steps[NestedScore]:
    """Each fold is decided with the features that `choose` picks from the other folds' rows."""
    outer, winners = _outer_folds(rows), []
    for fold in range(outer.count):
        with _blaming_fold(outer, fold):
            steps = choose(_without(rows, outer.folds.numbers == fold))
            winners.append((yield from scale_progress(fold / outer.count, (fold + 1) / outer.count, steps)))
    score = Score.of(winners_held_out(rows, winners), rows.codes, rule)
    right = score.decisions == rows.codes
    guessing = Guessing.of(score, group_effect(right, outer.groups))
    return NestedScore(score, interval_of(right, outer.groups), winners, guessing)


def _outer_folds(rows: Rows) -> Scheme:
    return replace(rows.scheme, n_folds=USUAL_FOLDS)


@contextmanager
def _blaming_fold(outer: Scheme, fold: int) -> Iterator[None]:
    try:
        yield
    except InputError as cause:
        raise InputError("no_selection", group=outer.fold_titles[fold], cause=cause) from None


def _without(rows: Rows, out: Bools) -> Rows:
    inner = replace(
        rows,
        numbers=rows.numbers[~out],
        values=rows.values[~out],
        codes=rows.codes[~out],
        scheme=rows.scheme.for_rows(~out),
    )
    if absent := set(range(len(rows.classes))) - set(inner.codes.tolist()):
        raise InputError("class_absent", label=rows.classes[min(absent)])
    return inner


def _best(rows: Rows, rule: Rule, plan: SearchPlan) -> Steps[Names]:
    try:
        columns = (yield from search(problem_of(rows, rule), plan)).subsets[0]
    except InputError as error:
        raise rows.with_names(error) from None
    return tuple(rows.features[j] for j in columns)


def winners_held_out(rows: Rows, winners: Sequence[Names]) -> Floats:
    """(n, K) each fold's log-likelihoods, from its own winner fitted to the other folds."""
    outer, log_likelihood = _outer_folds(rows), np.zeros((len(rows.codes), len(rows.classes)))
    for fold, winner in enumerate(winners):
        if not winner:
            continue  # the priors decide
        out, columns = outer.folds.numbers == fold, list(map(rows.features.index, winner))
        values = rows.values[:, columns]
        with _blaming_fold(outer, fold):
            try:
                classifier = fit_classifier(rows.design.for_columns(columns), values[~out], rows.codes[~out])
                log_likelihood[out] = run(log_likelihoods(classifier, values[out]))
            except InputError as error:
                raise error.with_names(winner, rows.classes, rows.numbers[out].tolist()) from None
    return log_likelihood


@dataclass(frozen=True)
class SubsetScore:
    features: Names
    correct: int = 0  # when held out
    cost: float = 0.0
    problem: Message | None = None  # why there is no score


@dataclass(frozen=True)
class AddOrDrop:
    present: SubsetScore
    toggled: dict[str, SubsetScore]  # by the feature that is added or dropped, best first
    rows: int


def add_or_drop_is_quick(analysis: Analysis, candidates: Names) -> bool:
    """Whether scoring every choice takes only a moment."""
    d, K, n = len(analysis.features), len(analysis.classes), analysis.dataset.size
    scheme = analysis.complete_rows(candidates).scheme
    fits = scheme.count if scheme.n_folds or scheme.column or analysis.settings.shrinkage else 1
    return len(candidates) * K * (n + 10 * d * fits) * d * (d + 50) < QUICK_ADD_OR_DROP


def add_or_drop_job(analysis: Analysis, candidates: Names) -> Job[AddOrDrop]:
    """Scored on the same rows as the ranking of these candidates, which include the chosen features."""
    return _add_or_drop_job(analysis.with_settings(features=candidates), analysis.features)


@long_job
def _add_or_drop_job(analysis: Analysis, chosen: Names) -> Callable[[], Steps[AddOrDrop]]:
    candidates, rule = analysis.features, analysis.rule_for(analysis.counts)
    rows = analysis.complete_rows(candidates)
    score = partial(score_subset, rows, rule)
    return partial(_add_or_drop, score, candidates, chosen, rule, len(rows.codes))


def _add_or_drop(
    score: Callable[[Names], Steps[SubsetScore]], candidates: Names, chosen: Names, rule: Rule, rows: int
) -> Steps[AddOrDrop]:
    each_share, toggled = 1 / (len(candidates) + 1), {}
    present = yield from scale_progress(0, each_share, score(chosen))
    for done, name in enumerate(candidates, 1):
        yield done * each_share
        kept = set(chosen) ^ {name}
        steps = score(tuple(each for each in candidates if each in kept))
        toggled[name] = yield from scale_progress(done * each_share, min((done + 1) * each_share, 1), steps)

    def loss(name: str) -> tuple[bool, float]:
        choice = toggled[name]
        return choice.problem is not None, choice.cost if rule.has_costs else -choice.correct

    return AddOrDrop(present, {name: toggled[name] for name in sorted(toggled, key=loss)}, rows)


def score_subset(rows: Rows, rule: Rule, names: Names) -> Steps[SubsetScore]:
    if not names:
        return SubsetScore(names, problem=Message("subsets.nothing_left"))
    columns = [rows.features.index(name) for name in names]
    chosen = replace(
        rows, features=names, values=rows.values[:, columns], design=rows.design.for_columns(columns)
    )
    try:
        chosen.fit()
        score = Score.of((yield from chosen.held_out()), rows.codes, rule)
    except InputError as problem:
        return SubsetScore(names, problem=problem.message)
    return SubsetScore(names, score.correct, score.cost)
