"""Sort the scored subsets into a Ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.checks.inputs import read_only
from bayesviz.core.decision import Rule
from bayesviz.core.search.problem import SearchProblem, SubsetScores, count_bits
from bayesviz.core.search.significance import design_effect, mcnemar_p
from bayesviz.errors import InputError
from bayesviz.progress import Steps

SIGNIFICANCE = 0.05
EQUAL_COSTS = 1e-12  # costs that differ by a smaller share are a tie, as 0.1 + 0.2 and 0.3 are
UNPACKED_CELLS = 1 << 20

Subset = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """m subsets, best first. The best has the most rows correct or, if there are costs, the least cost.

    A tie goes to fewer features, then to column order. The best of many scores is optimistic.
    """

    subsets: Sequence[Subset]  # column numbers from 0, in increasing order
    correct: Ints  # (m,) rows that are right when held out
    cost: Floats  # (m,) held-out total; without costs, the number of errors
    rejected: Ints  # (m,) held-out rows that are neither right nor wrong
    training_correct: Ints  # (m,)
    # (m,) True if McNemar's exact test at 5% finds no difference from the first. None with groups.
    as_good_as_best: Bools | None
    rows: int
    exhaustive: bool  # False if a beam search chose which subsets to score
    left_out: Sequence[tuple[Subset, InputError]]  # the errors name columns of the whole table
    beam_width: int | None  # how many subsets of each size were extended; None if exhaustive
    largest: int  # the most features in any ranked subset
    _design_effects: Floats | None = None  # (m,) where rows are grouped

    def __repr__(self) -> str:
        best = f"best {self.subsets[0]} with {self.correct[0]}/{self.rows}"
        return f"<Ranking of {len(self.subsets)} subsets, {best}, exhaustive={self.exhaustive}>"


def best_first(scores: SubsetScores, rule: Rule) -> Ints:
    """Positions of the usable subsets. The sort is stable, so ties keep the order they were listed in."""
    usable = scores.usable
    loss = _with_ties_equal(scores.cost[usable]) if rule.has_costs else -scores.correct[usable]
    return usable[np.argsort(loss, kind="stable")]


def _with_ties_equal(costs: Floats) -> Floats:
    distinct, positions = np.unique(costs, return_inverse=True)
    is_new = np.diff(distinct, prepend=-np.inf) > EQUAL_COSTS * np.abs(distinct)
    merged: Floats = distinct[is_new][np.cumsum(is_new) - 1][positions]
    return merged


def ranked(
    problem: SearchProblem, subsets: list[Subset], scores: SubsetScores, beam_width: int | None
) -> Steps[Ranking]:
    left_out = tuple(pair for pair in zip(subsets, scores.errors.tolist(), strict=True) if pair[1])
    if len(left_out) == len(subsets):
        raise left_out[0][1]
    yield 0.2
    order = best_first(scores, problem.rule)
    largest = len(subsets[order.max()])
    scores, n = scores.at(order), len(problem.X)
    correct = scores.correct
    cost = _with_ties_equal(scores.cost) if problem.rule.has_costs else n - correct - scores.rejected
    yield 0.4
    groups = problem.groups  # McNemar's test needs independent rows
    as_good_as_best = read_only(_as_good_as_first(scores, n)) if groups is None else None
    design_effects = None if groups is None else _design_effects(scores, groups[problem.order])
    yield 0.8
    return Ranking(
        subsets=tuple(subsets[position] for position in order.tolist()),
        correct=read_only(correct),
        cost=read_only(cost.astype(np.float64)),
        rejected=read_only(scores.rejected),
        training_correct=read_only(scores.training_correct),
        as_good_as_best=as_good_as_best,
        rows=n,
        exhaustive=beam_width is None,
        left_out=left_out,
        beam_width=beam_width,
        largest=largest,
        _design_effects=design_effects,
    )


def _as_good_as_first(scores: SubsetScores, n: int) -> Bools:
    only_first = count_bits(scores.right[0] & ~scores.right)
    only_other = count_bits(scores.right & ~scores.right[0])
    # Few distinct pairs of counts occur, so each is tested once.
    pairs, positions = np.unique(only_first * (n + 1) + only_other, return_inverse=True)
    alike: Bools = np.array([mcnemar_p(*divmod(pair, n + 1)) > SIGNIFICANCE for pair in pairs.tolist()])
    return alike[positions]


def _design_effects(scores: SubsetScores, groups: Ints) -> Floats:
    step = max(UNPACKED_CELLS // len(groups), 1)
    parts = (scores.right[start : start + step] for start in range(0, len(scores.right), step))
    rights = (np.unpackbits(bits, axis=1, count=len(groups)).view(bool) for bits in parts)
    return np.concatenate([design_effect(right, groups) for right in rights])


def design_effect_of(ranking: Ranking, position: int) -> float:
    """This is not a method, because every method of Ranking would be public."""
    return 1.0 if ranking._design_effects is None else float(ranking._design_effects[position])
