"""Rank subsets of the features by their exact held-out score.

The result is the same as calling `leave_one_out` on each subset in turn. This file chooses the subsets.
by_downdate.py and by_folds.py find the log-likelihoods of thousands at once, scorer.py counts the rows that
are right, and ranking.py sorts the subsets.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Ints
from bayesviz.core.checks.folds import Folds
from bayesviz.core.checks.inputs import checked_recipe, checked_rule, feature_names, training_table
from bayesviz.core.classifier import Design
from bayesviz.core.fast import downdate
from bayesviz.core.fast.gaussians import knows
from bayesviz.core.model import fit_classifier, hold_out, log_likelihoods
from bayesviz.core.search import by_downdate, by_folds, on_fisher_axes
from bayesviz.core.search.problem import SearchProblem, SubsetScores
from bayesviz.core.search.ranking import Ranking, Subset, best_first, ranked
from bayesviz.core.search.scorer import Scorer
from bayesviz.core.search.tree import NOTHING, Paths, layers_of
from bayesviz.errors import InputError
from bayesviz.progress import Steps, run, scale_progress

# How much work a search may take. Work is counted as subsets × rows × classes.
FOLD_ROWS = 64  # fitting one fold costs as much as scoring this many rows
WORK_BUDGET = 400_000_000  # covers 16 features on 200 rows of 30 classes
MOST_EXHAUSTIVE_FEATURES = 18  # however few the rows, since every subset is listed in the result
ALWAYS_EXHAUSTIVE_FEATURES = 5  # however many the rows: a beam would save little on 31 subsets

BEAM_BUDGET = 30_000_000  # a beam keeps more than one subset only within this budget
MOST_BEAM_SUBSETS = 50_000
WIDEST_BEAM = 50
LARGEST_BEAM_SUBSET = 30

# A beam tries this many new columns at a time, to limit memory on a wide or long table.
GROUP_COLUMNS, GROUP_CELLS = 64, 4_000_000

Scored = tuple[list[Subset], SubsetScores]  # by size, then in column order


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
    reject_cost: float | None = None,
    dimensions: int | None = None,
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
        reject_cost: Instead of `reject`, the cost of an undecided row. The least total cost then ranks first.
        dimensions: As for `fit`. Each subset has its own axes.

    >>> X = [[5, 0], [1, 1], [3, 2], [2, 7], [6, 8], [4, 9]]
    >>> rank_subsets(X, list("AAABBB"), pooling=1).subsets
    ((1,), (0, 1), (0,))
    """
    recipe = checked_recipe(covariance, pooling, ddof, shrinkage, dimensions)
    try:
        rows, classes, codes = training_table(X, y)
        rule = checked_rule(np.bincount(codes), priors, costs, reject, reject_cost, classes)
        folds = Folds.of(groups, len(rows))
        numbers = None if groups is None else folds.numbers
        design = Design(classes, recipe.for_table(len(classes), rows.shape[1]))
        return run(search(SearchProblem(rows, codes, design, rule, folds, numbers)))
    except InputError as error:
        raise error.with_names(feature_names(X)) from None


class SearchPlan(NamedTuple):
    """Which subsets a search scores."""

    width: int | None  # how many subsets the beam keeps; None to score every subset
    depth: int
    work: int  # subsets × rows × classes

    @staticmethod
    def of(problem: SearchProblem) -> SearchPlan:
        (n, d), K = problem.X.shape, len(problem.design.classes)
        rows = n if _downdates(problem) else n + FOLD_ROWS * problem.folds.count
        if is_exhaustive(rows, d, K):
            return SearchPlan(None, d, (2**d - 1) * rows * K)
        width, depth = beam_shape(rows, d, K)
        return SearchPlan(width, depth, width * depth * d * rows * K)


def is_exhaustive(rows: int, features: int, classes: int) -> bool:
    """Whether all 2^d - 1 subsets of such a table are scored."""
    if features <= ALWAYS_EXHAUSTIVE_FEATURES:
        return True
    if features > MOST_EXHAUSTIVE_FEATURES:
        return False
    return ((1 << int(features)) - 1) * int(rows) * int(classes) <= WORK_BUDGET


def beam_shape(rows: int, features: int, classes: int) -> tuple[int, int]:
    """How many subsets a beam search keeps at each size, and the size at which it stops.

    The budget goes to depth before width. Every single feature is scored, whatever that costs.
    """
    affordable = min(WORK_BUDGET // (rows * classes), MOST_BEAM_SUBSETS)
    size, subsets = 1, features  # what a beam of width 1 scores up to that size
    while size < min(features, LARGEST_BEAM_SUBSET) and subsets + features - size <= affordable:
        size, subsets = size + 1, subsets + features - size
    width = min(BEAM_BUDGET // (rows * classes), MOST_BEAM_SUBSETS) // subsets
    return max(1, min(width, WIDEST_BEAM)), size


def search(problem: SearchProblem, plan: SearchPlan | None = None) -> Steps[Ranking]:
    """The work of `rank_subsets`, in short steps."""
    yield 0.0
    width, depth, _ = plan or SearchPlan.of(problem)
    steps = _every_subset(problem) if width is None else _beam(problem, width, depth)
    subsets, scores = yield from scale_progress(0.0, 0.98, steps)
    ranking = yield from scale_progress(0.98, 1.0, ranked(problem, subsets, scores, width))
    yield 1.0
    return ranking


def _downdates(problem: SearchProblem) -> bool:
    return problem.folds.single and downdate.applies(problem.design.recipe)


def score_subsets(problem: SearchProblem, paths: Paths) -> Steps[SubsetScores]:
    """Score the given subsets. Memory grows with the square of the columns in use, so keep those few."""
    recipe, K = problem.design.recipe, len(problem.design.classes)
    on_axes = problem.folds.single and on_fisher_axes.applies(recipe, K)
    if not (on_axes or knows(recipe)):
        return (yield from _score_one_by_one(problem, paths))
    scorer = Scorer(problem, paths)
    yield 0.0
    if len(scorer.columns):
        fit, method = scorer.fit_to(slice(None)), by_downdate if on_axes or _downdates(problem) else by_folds
        yield from scale_progress(0.0, 0.05, scorer.check_fits(fit))
        if layers := layers_of(scorer.parts, scorer.usable):
            yield from scale_progress(0.05, 0.98, method.fill(scorer, fit, layers))
    return (yield from scale_progress(0.98, 1.0, scorer.finish()))


def _every_subset(problem: SearchProblem) -> Steps[Scored]:
    d = problem.X.shape[1]
    subsets: list[Subset] = []
    paths = np.full((2**d - 1, d), NOTHING, dtype=np.int8)
    for size in range(1, d + 1):
        layer = list(itertools.combinations(range(d), size))
        paths[len(subsets) : len(subsets) + len(layer), :size] = layer
        subsets += layer
        yield 0.0
    return subsets, (yield from score_subsets(problem, paths))


def _beam(problem: SearchProblem, width: int, depth: int) -> Steps[Scored]:
    """Score every single feature, then every way to add one to the `width` best, and so on."""
    subsets: list[Subset] = []
    parts = []
    beam: list[Subset] = [()]
    for size in range(depth):
        # A path lists a subset's features in the order in which they were added.
        path_to: dict[Subset, Subset] = {}
        for parent, feature in itertools.product(beam, range(problem.X.shape[1])):
            if feature not in parent:
                path_to.setdefault(tuple(sorted((*parent, feature))), (*parent, feature))
        layer = sorted(path_to)
        paths = np.array([path_to[subset] for subset in layer])
        scores = yield from scale_progress(size / depth, (size + 1) / depth, _score_in_groups(problem, paths))
        subsets += layer
        parts.append(scores)
        beam = [path_to[layer[position]] for position in best_first(scores, problem.rule)[:width]]
        if not beam:
            break
    return subsets, SubsetScores.joined(parts)


def _score_in_groups(problem: SearchProblem, paths: Ints) -> Steps[SubsetScores]:
    group_of = paths[:, -1] // np.clip(GROUP_CELLS // len(problem.X), 1, GROUP_COLUMNS)
    groups = [np.flatnonzero(group_of == group) for group in np.unique(group_of)]
    parts = []
    for done, group in enumerate(groups):
        steps = score_subsets(problem, paths[group])
        parts.append((yield from scale_progress(done / len(groups), (done + 1) / len(groups), steps)))
    return SubsetScores.joined(parts).at(np.argsort(np.concatenate(groups)))


def _score_one_by_one(problem: SearchProblem, paths: Paths) -> Steps[SubsetScores]:
    """The plain way: fit each subset, and hold out its rows. This works for any recipe."""
    rule, truth, order = problem.rule, problem.codes, problem.order
    scores = SubsetScores.blank(len(paths), len(truth))
    for position, path in enumerate(paths):
        yield position / len(paths)
        columns = sorted(path[path != NOTHING].tolist())
        X, design = problem.X[:, columns], problem.design.for_columns(columns)
        try:
            classifier = fit_classifier(design, X, truth)
            decisions = rule.decide(run(hold_out(design, X, truth, problem.folds)))
        except InputError as error:
            scores.errors[position] = error.with_names(columns)
            continue
        training = rule.decide(run(log_likelihoods(classifier, X)))
        scores.training_correct[position] = (training == truth).sum()
        scores.add_held_out(np.array([position]), 0, rule, truth[order], decisions[None, order])
    return scores
