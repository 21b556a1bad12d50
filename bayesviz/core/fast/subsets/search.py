"""Rank subsets of the features by their exact held-out score.

The result is that of calling `leave_one_out` on each subset in turn. This file chooses the subsets and
orders them. one_by_one.py scores them in just that way. by_downdate.py and by_folds.py score thousands at
once, on a sheet.py.
"""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Ints
from bayesviz.core.checks.holdout import Folds
from bayesviz.core.checks.inputs import training_table
from bayesviz.core.checks.labels import in_class_order, naming_features
from bayesviz.core.covariance import Recipe
from bayesviz.core.decision import Rule
from bayesviz.core.design import Design
from bayesviz.core.fast import downdate, shortcuts
from bayesviz.core.fast.subsets import by_downdate, by_folds, one_by_one
from bayesviz.core.fast.subsets.budget import FOLD_ROWS, beam_shape, is_exhaustive
from bayesviz.core.fast.subsets.progress import Steps, to_the_end, within
from bayesviz.core.fast.subsets.ranking import Ranking, Subset, best_first, ranked
from bayesviz.core.fast.subsets.sheet import Sheet
from bayesviz.core.fast.subsets.tally import Problem, Tally
from bayesviz.core.fast.subsets.tree import NOTHING, Paths, layers_of

# A beam tries this many new columns at a time, so that a wide or long table is never copied or squared.
GROUP_COLUMNS, GROUP_CELLS = 64, 1_000_000

Scored = tuple[list[Subset], Tally]  # by size, then in column order


def rank_subsets(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "full",
    pooling: float = 0.0,
    ddof: int = 0,
    priors: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    reject: float | None = None,
    shrinkage: float = 0.0,
    groups: ArrayLike | None = None,
) -> Ranking:
    """Rank subsets of the features by leave-one-out, with the same priors in every fold (ESL 3.3, 7.10).

    Where there are too many subsets to score them all, a beam search adds one feature at a time. A subset
    that cannot be fitted or held out goes to `left_out`. If every one does, the first one's error is raised.

    Args:
        X: (n, d) measurements.
        y: (n,) each row's class.
        covariance: As for `fit`.
        pooling: As for `fit`.
        ddof: As for `fit`.
        priors: As for `Model.predict`.
        costs: As for `Model.predict`. With costs, the least total cost ranks first.
        reject: A row whose largest posterior is below this is neither right nor wrong.
        shrinkage: As for `fit`.
        groups: As for `leave_one_out`.

    >>> X = [[5, 0], [1, 1], [3, 2], [2, 7], [6, 8], [4, 9]]
    >>> rank_subsets(X, list("AAABBB"), pooling=1).subsets
    ((1,), (0, 1), (0,))
    """
    return _rank(X, y, Recipe(covariance, pooling, ddof, shrinkage), priors, costs, reject, groups)


@naming_features
def _rank(X: ArrayLike, *arguments: Any) -> Ranking:
    return to_the_end(search(problem_of(X, *arguments)))


def problem_of(
    X: ArrayLike,
    y: ArrayLike,
    recipe: Recipe,
    priors: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    reject: float | None = None,
    groups: ArrayLike | None = None,
) -> Problem:
    rows, classes, codes = training_table(X, y)
    priors, costs = in_class_order(classes, priors=priors, costs=costs)
    rule, folds = Rule.of(np.bincount(codes), priors, costs, reject), Folds.of(groups, len(rows))
    return Problem(rows, codes, Design(classes, recipe), rule, folds, None if folds.single else folds.numbers)


class Plan(NamedTuple):
    """Which subsets a search scores."""

    width: int | None  # of the beam; None for every subset
    depth: int
    work: int  # as budget.py counts it

    @staticmethod
    def of(problem: Problem) -> Plan:
        (n, d), K = problem.X.shape, len(problem.design.classes)
        rows = n if _downdates(problem) else n + FOLD_ROWS * problem.folds.count
        if is_exhaustive(rows, d, K):
            return Plan(None, d, (2**d - 1) * rows * K)
        width, depth = beam_shape(rows, d, K)
        return Plan(width, depth, width * depth * d * rows * K)


def search(problem: Problem, plan: Plan | None = None) -> Steps[Ranking]:
    """`rank_subsets` in short steps: yields the share done, from 0 to 1. Drop it to stop the work."""
    yield 0.0
    width, depth, _ = plan or Plan.of(problem)
    steps = _every_subset(problem) if width is None else _beam(problem, width, depth)
    subsets, tally = yield from within(0.0, 0.98, steps)
    ranking = yield from within(0.98, 1.0, ranked(problem, subsets, tally, width))
    yield 1.0
    return ranking


def _downdates(problem: Problem) -> bool:
    return problem.folds.single and downdate.applies(problem.design.recipe)


def score_subsets(problem: Problem, paths: Paths) -> Steps[Tally]:
    """Memory grows with the square of the number of columns in use, so callers keep that small."""
    if not shortcuts.knows(problem.design.recipe):
        return (yield from one_by_one.score_subsets(problem, paths))
    sheet = Sheet(problem, paths)
    yield 0.0
    if len(sheet.columns):
        fit, method = sheet.fit_to(slice(None)), by_downdate if _downdates(problem) else by_folds
        yield from within(0.0, 0.05, sheet.screen(fit))
        if layers := layers_of(sheet.parts, sheet.usable):
            yield from within(0.05, 0.98, method.fill(sheet, fit, layers))
    return (yield from within(0.98, 1.0, sheet.finish()))


def _every_subset(problem: Problem) -> Steps[Scored]:
    d = problem.X.shape[1]
    subsets: list[Subset] = []
    paths = np.full((2**d - 1, d), NOTHING, dtype=np.int8)
    for size in range(1, d + 1):
        layer = list(itertools.combinations(range(d), size))
        paths[len(subsets) : len(subsets) + len(layer), :size] = layer
        subsets += layer
        yield 0.0
    tally = yield from score_subsets(problem, paths)
    return subsets, tally


def _beam(problem: Problem, width: int, depth: int) -> Steps[Scored]:
    """Score every single feature, then every way to add one to the `width` best, and so on."""
    subsets: list[Subset] = []
    tallies = []
    beam: list[Subset] = [()]
    for size in range(depth):
        # A path lists a subset's features in the order in which they were added.
        path_to: dict[Subset, Subset] = {}
        for parent, feature in itertools.product(beam, range(problem.X.shape[1])):
            if feature not in parent:
                path_to.setdefault(tuple(sorted((*parent, feature))), (*parent, feature))
        layer = sorted(path_to)
        paths = np.array([path_to[subset] for subset in layer])
        tally = yield from within(size / depth, (size + 1) / depth, _score_in_groups(problem, paths))
        subsets += layer
        tallies.append(tally)
        beam = [path_to[layer[position]] for position in best_first(tally, problem.rule)[:width]]
        if not beam:
            break
    return subsets, Tally.joined(tallies)


def _score_in_groups(problem: Problem, paths: Ints) -> Steps[Tally]:
    group_of = paths[:, -1] // np.clip(GROUP_CELLS // len(problem.X), 1, GROUP_COLUMNS)
    groups = [np.flatnonzero(group_of == group) for group in np.unique(group_of)]
    tallies = []
    for done, group in enumerate(groups):
        steps = score_subsets(problem, paths[group])
        tallies.append((yield from within(done / len(groups), (done + 1) / len(groups), steps)))
    return Tally.joined(tallies).at(np.argsort(np.concatenate(groups)))
