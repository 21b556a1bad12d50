"""Which features matter: the numbers of the Feature subsets page and of `bayesviz rank`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesviz.analysis.jobs import Job, Steps, shared_job
from bayesviz.analysis.memo import lazy
from bayesviz.analysis.row_notes import rows_note
from bayesviz.analysis.study import Rows, Study
from bayesviz.core import InputError, Ranking
from bayesviz.core.arrays import Ints
from bayesviz.core.metrics import wilson_interval
from bayesviz.core.subsets import search
from bayesviz.datasets.dataset import NO_CLASS
from bayesviz.datasets.writing import csv_text
from bayesviz.settings import Names, Settings, as_text
from bayesviz.text import Message, Translator


@dataclass(frozen=True)
class Entry:
    place: int  # from 1
    features: Names
    correct: int
    interval: tuple[float, float]
    training_correct: int
    rejected: int
    cost: float
    as_good_as_best: bool


@dataclass(frozen=True, eq=False)
class Ranked:
    """A ranking in the table's own names."""

    ranking: Ranking
    candidates: Names
    classes: Names
    numbers: Ints  # the rows that have a class and every candidate
    skipped: Ints
    by_cost: bool
    rejects: bool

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
        ranking = self.ranking
        return Entry(
            place=position + 1,
            features=self._names(ranking.subsets[position]),
            correct=int(ranking.correct[position]),
            interval=wilson_interval(ranking.correct[position], self.rows),
            training_correct=int(ranking.training_correct[position]),
            rejected=int(ranking.rejected[position]),
            cost=float(ranking.cost[position]),
            as_good_as_best=bool(ranking.as_good_as_best[position]),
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
        numbers = self.numbers.tolist()
        for subset, error in self.ranking.left_out:
            yield self._names(subset), error.named(self.candidates, self.classes, numbers).message

    def _names(self, subset: Iterable[int]) -> Names:
        return tuple(self.candidates[column] for column in subset)


def in_table_order(study: Study, features: Iterable[str]) -> Names:
    wanted = set(features)
    return tuple(name for name in study.dataset.columns if name in wanted)


def ranking_job(study: Study, features: Iterable[str]) -> Job[Ranked]:
    """Rank the subsets of these features. They need not be a set that can be fitted as a whole."""
    candidates, settings = in_table_order(study, features), study.settings

    def prepare() -> Callable[[], Steps[Ranked]]:
        return partial(_rank, study.complete_rows(candidates), candidates, study.classes, settings)

    return shared_job(study, ("ranking", candidates), prepare)


def _rank(rows: Rows, candidates: Names, classes: Names, settings: Settings) -> Steps[Ranked]:
    costs = None if settings.costs is None else np.reshape(settings.costs, (len(classes), -1))
    try:
        ranking = yield from search(
            rows.X, rows.codes, settings.recipe, settings.priors, costs, settings.reject
        )
    except InputError as error:
        raise InputError("no_subset", cause=error.named(candidates, classes, rows.numbers.tolist())) from None
    return Ranked(
        ranking, candidates, classes, rows.numbers, rows.skipped, costs is not None, bool(settings.reject)
    )


def remarks(ranked: Ranked) -> list[Message]:
    """How the subsets were searched, and how little the winner's lead means."""
    ranking = ranked.ranking
    fields = {"count": len(ranked), "features": len(ranked.candidates), "rows": ranked.rows}
    if ranking.exhaustive:
        found = [Message("subsets.all_but_some" if ranking.left_out else "subsets.exhaustive", fields)]
    else:
        found = [Message("subsets.beam", {**fields, "width": ranking.beam_width, "largest": ranking.largest})]
    if ranked.by_cost:
        found.append(Message("subsets.by_cost"))
    if ranked.by_cost and ranked.rejects:
        found.append(Message("subsets.free_rejection"))
    if ranked.tied > 1:
        found.append(Message("subsets.tied", {"count": ranked.tied}))
    if len(ranked) > 1:
        alike = int(ranking.as_good_as_best.sum()) - 1
        found.append(Message("subsets.alike" if alike else "subsets.none_alike", {"count": alike}))
        found.append(Message("subsets.optimistic"))
    return found


def rows_remarks(study: Study, ranked: Ranked) -> list[Message]:
    """Which rows were skipped, and whether Explore could use some of them for a smaller subset."""
    skipped = ranked.skipped - 1
    measured = ~np.isnan(study.values(ranked.candidates)[skipped]).all(axis=1)
    differs = (measured & (study.table.codes[skipped] != NO_CLASS)).any()
    more = [Message("subsets.other_rows", {"rows": ranked.rows})] if differs else []
    return [*rows_note("skipped", ranked.skipped), *more]


def ranking_csv(ranked: Ranked, t: Translator) -> str:
    """Every subset, and then those left out. The headings are the same in every language."""
    scores = ("correct", "rows", "interval_low", "interval_high", "training_correct", "rejected", "cost")
    header = ["rank", "features", "size", *scores, "as_good_as_best", "left_out_because"]

    def rows() -> Iterator[list[str | int | float]]:
        for e in ranked.top():
            numbers = [e.correct, ranked.rows, *e.interval, e.training_correct, e.rejected, e.cost]
            yield [
                e.place,
                as_text(e.features),
                len(e.features),
                *numbers,
                str(e.as_good_as_best).lower(),
                "",
            ]
        for names, reason in ranked.left_out():
            yield ["", as_text(names), len(names), *[""] * (len(scores) + 1), t.say(reason)]

    return csv_text(header, rows())
