"""Which features matter: the numbers of the Feature subsets page and of `bayesviz rank`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.caching import long_job
from bayesviz.core import InputError, Ranking
from bayesviz.core.arrays import Ints
from bayesviz.core.decision import Rule
from bayesviz.core.search.ranking import design_effect_of
from bayesviz.core.search.subsets import search
from bayesviz.core.search.tally import Problem
from bayesviz.evaluation.intervals import wilson_interval
from bayesviz.lazy import lazy
from bayesviz.progress import Job, Steps
from bayesviz.settings import Names
from bayesviz.text import Message


@dataclass(frozen=True)
class Entry:
    place: int  # from 1
    features: Names
    correct: int
    interval: tuple[float, float]
    training_correct: int
    rejected: int
    cost: float
    as_good_as_best: bool | None  # None with groups


@dataclass(frozen=True, eq=False)
class Ranked:
    """A ranking in the table's own names."""

    ranking: Ranking
    table: Rows  # those that have every candidate
    rule: Rule

    @property
    def candidates(self) -> Names:
        return self.table.features

    @property
    def by_cost(self) -> bool:
        return self.rule.costs is not None

    @property
    def rejects(self) -> bool:
        return bool(self.rule.reject)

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

    def entry(self, position: int) -> Entry:
        ranking, alike = self.ranking, self.ranking.as_good_as_best
        return Entry(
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

    def top(self, count: int | None = None, size: int | None = None) -> Iterator[Entry]:
        """The first entries, or the first of those with `size` features."""
        positions = np.arange(len(self)) if size is None else np.flatnonzero(self.sizes == size)
        return map(self.entry, positions[:count].tolist())

    def best_by_size(self) -> list[tuple[Entry, Entry]]:
        """For each number of features: the subset with most rows correct when held out, and in training."""
        scores = (self.ranking.correct, self.ranking.training_correct)
        groups = (np.flatnonzero(self.sizes == size) for size in np.unique(self.sizes))
        best = ([int(group[score[group].argmax()]) for score in scores] for group in groups)
        return [(self.entry(held_out), self.entry(training)) for held_out, training in best]

    def find(self, features: Names) -> Entry | None:
        try:
            subset = tuple(sorted(map(self.candidates.index, features)))
            return self.entry(self.ranking.subsets.index(subset))
        except ValueError:
            return None

    def left_out(self) -> Iterator[tuple[Names, Message]]:
        """Each subset that could not be scored, smallest first, with the reason."""
        for subset, error in self.ranking.left_out:
            yield self._names(subset), self.table.named(error).message

    def _names(self, subset: Iterable[int]) -> Names:
        return tuple(self.candidates[column] for column in subset)


def in_table_order(analysis: Analysis, features: Iterable[str]) -> Names:
    wanted = set(features)
    return tuple(name for name in analysis.dataset.names if name in wanted)


def ranking_job(analysis: Analysis, features: Iterable[str]) -> Job[Ranked]:
    """Rank the subsets of these features. They need not be a set that can be fitted as a whole."""
    return _plan(analysis.but(features=in_table_order(analysis, features)))


@long_job
def _plan(analysis: Analysis) -> Callable[[], Steps[Ranked]]:
    return partial(_rank, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts))


def problem_of(rows: Rows, rule: Rule) -> Problem:
    return Problem(rows.values, rows.codes, rows.design, rule, rows.scheme.folds, rows.scheme.groups)


def _rank(rows: Rows, rule: Rule) -> Steps[Ranked]:
    try:
        return Ranked((yield from search(problem_of(rows, rule))), rows, rule)
    except InputError as error:
        raise InputError("no_subset", cause=rows.named(error)) from None
