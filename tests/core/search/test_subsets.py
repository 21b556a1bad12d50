import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.datasets import load_breast_cancer, load_wine

from bayesviz import core
from bayesviz.core.checks.folds import Folds
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.search import by_downdate, scorer
from bayesviz.core.search import subsets as search
from bayesviz.core.search.problem import SearchProblem
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import (
    NINE_MODELS,
    plain_decide,
    plain_fit,
    plain_leave_one_out,
    random_table,
)

WINE_X, WINE_Y = load_wine(return_X_y=True)


def every_subset(d):
    return [subset for size in range(1, d + 1) for subset in itertools.combinations(range(d), size)]


class Refits:
    """The table fitted plainly, whole and without each row. A subset's model is a block of those fits."""

    def __init__(self, rows, labels, shape="full", pooling=0.0, ddof=0):
        self.rows, self.labels, self.shape = rows, labels, shape
        kept = [np.arange(len(rows)) != i for i in range(len(rows))]
        folds = [plain_fit(rows[keep], labels[keep], "full", pooling, ddof) for keep in kept]
        self.folds = [np.array(part) for part in zip(*folds, strict=True)]
        self.whole = [np.array([part]) for part in plain_fit(rows, labels, "full", pooling, ddof)]

    def log_likelihood(self, fits, subset):
        means, covariances = fits
        covariances, identity = covariances[..., subset, :][..., subset], np.eye(len(subset))
        if self.shape == "diagonal":
            covariances = covariances * identity
        if self.shape == "spherical":
            covariances = np.einsum("nkii,ab->nkab", covariances, identity) / len(subset)
        r = (self.rows[:, None] - means)[..., subset]
        squared = np.einsum("nki,nkij,nkj->nk", r, np.linalg.inv(covariances), r)
        return -(squared + np.linalg.slogdet(2 * np.pi * covariances).logabsdet) / 2

    def decide(self, fits, subset, priors=None, costs=None, reject=None):
        priors = np.bincount(self.labels) if priors is None else priors
        return plain_decide(self.log_likelihood(fits, subset), priors, costs, reject)

    def right(self, subset):
        return self.decide(self.folds, subset) == self.labels

    def scores(self, subset, priors=None, costs=None, reject=None):
        """Held-out correct, cost and rejected, and training correct."""
        held_out, training = (
            self.decide(fits, subset, priors, costs, reject) for fits in (self.folds, self.whole)
        )
        labels, decided = self.labels, held_out >= 0
        losses = held_out != labels if costs is None else np.array(costs)[labels, held_out]
        return (held_out == labels).sum(), losses[decided].sum(), (~decided).sum(), (training == labels).sum()


def scores(ranking, subset):
    at = ranking.subsets.index(subset)
    return ranking.correct[at], ranking.cost[at], ranking.rejected[at], ranking.training_correct[at]


def assert_same(first, second):
    assert first.subsets == second.subsets
    for name in ("correct", "cost", "rejected", "training_correct", "as_good_as_best"):
        assert getattr(first, name).tolist() == getattr(second, name).tolist()


def assert_equals_refitting(ranking, refits, some, *rule):
    assert [scores(ranking, subset) for subset in some] == [refits.scores(subset, *rule) for subset in some]


@pytest.fixture
def always_a_beam(monkeypatch):
    monkeypatch.setattr(search, "is_exhaustive", lambda *shape: False)
    monkeypatch.setattr(search, "GROUP_COLUMNS", 2)


@pytest.mark.parametrize("shape", ["full", "diagonal", "spherical"])
def test_a_block_of_the_refits_is_scipys_refit_of_that_subset(shape):
    rows, labels = random_table(0, d=3)
    refits, expected = (
        Refits(rows, labels, shape, 0.5, 1),
        plain_leave_one_out(rows[:, ::2], labels, shape, 0.5, 1),
    )
    assert_allclose(refits.log_likelihood(refits.folds, (0, 2)), expected)


def test_iris_in_order():
    ranking = core.rank_subsets(X, y)
    assert list(zip(ranking.subsets, ranking.training_correct, ranking.correct, strict=True)) == [
        ((0, 2, 3), 147, 146), ((0, 1, 2, 3), 147, 146), ((2, 3), 147, 145), ((1, 2, 3), 146, 145),
        ((0, 2), 144, 144), ((2,), 143, 143), ((3,), 144, 143), ((0, 3), 145, 143),
        ((1, 2), 143, 142), ((1, 3), 143, 142), ((0, 1, 2), 142, 142), ((0, 1, 3), 144, 142),
        ((0, 1), 120, 116), ((0,), 109, 109), ((1,), 83, 83),
    ]  # fmt: skip
    assert (ranking.cost == 150 - ranking.correct).all()
    assert (ranking.rows, ranking.exhaustive, ranking.beam_width, ranking.largest) == (150, True, None, 4)
    assert not ranking.left_out
    assert type(ranking.subsets[0][0]) is int


@pytest.mark.parametrize("model", NINE_MODELS)
def test_every_iris_subset_equals_plain_refitting(model):
    assert_equals_refitting(core.rank_subsets(X, y, *model), Refits(X, y, *model), every_subset(4))


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize(("number", "model"), list(enumerate(NINE_MODELS)))
def test_random_tables_with_priors_costs_and_reject(number, model, ddof):
    rng = np.random.default_rng([number, ddof])
    rows, labels = random_table(2 * number + ddof, d=5)
    K, refits = labels.max() + 1, Refits(rows, labels, *model, ddof)
    priors, costs = rng.random(K) + 0.1, rng.integers(1, 9, (K, K)) * (1 - np.eye(K))
    for rule in [(priors, None, None), (priors * (np.arange(K) > 0), costs, None), (None, costs, 0.8)]:
        ranking = core.rank_subsets(rows, labels, *model, ddof, *rule)
        assert_equals_refitting(ranking, refits, ranking.subsets[::6], *rule)


def test_wine():
    ranking = core.rank_subsets(WINE_X, WINE_Y)
    assert sorted(ranking.subsets) == sorted(every_subset(13))
    assert (ranking.correct == 178).sum() == 57
    assert scores(ranking, tuple(range(13))) == (177, 1, 0, 177)
    keys = [(-correct, len(s), s) for correct, s in zip(ranking.correct, ranking.subsets, strict=True)]
    assert keys == sorted(keys)
    assert_equals_refitting(ranking, Refits(WINE_X, WINE_Y), ranking.subsets[::300])


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_every_model_on_wine_with_unequal_priors(seed, model):
    rows, priors = np.random.default_rng(seed).permutation(WINE_X, axis=1)[:, :9], [5, 1, 2]
    ranking = core.rank_subsets(rows, WINE_Y, *model, priors=priors)
    assert_equals_refitting(ranking, Refits(rows, WINE_Y, *model), ranking.subsets[::50], priors)


def test_costs_order_by_the_least_held_out_cost():
    ranking = core.rank_subsets(X, y, costs=[[0, 1, 1], [1, 0, 10], [1, 1, 0]])
    assert scores(ranking, (0, 1, 2, 3))[1] == 13
    keys = [(cost, len(s), s) for cost, s in zip(ranking.cost, ranking.subsets, strict=True)]
    assert keys == sorted(keys)


def test_rounding_in_fractional_costs_breaks_no_tie():
    rows, costs = WINE_X[:, :8], np.array([[0, 1, 3], [2, 0, 1], [3, 7, 0]])
    whole, tenths = (core.rank_subsets(rows, WINE_Y, costs=scaled) for scaled in (costs, costs / 10))
    assert whole.subsets == tenths.subsets


def test_rejected_rows_are_neither_right_nor_wrong():
    ranking = core.rank_subsets(X, y, reject=0.95)
    assert scores(ranking, (0, 1, 2, 3))[:3] == (136, 0, 14)
    assert (np.diff(ranking.correct) <= 0).all()


def test_a_tie_between_classes_goes_to_the_first():
    rows = np.array([0.1, 0.2, 0.4, 0.8] * 3)  # both classes get the same Gaussian, but for rounding
    for labels, first_class in [([0, 0, 1], 8), ([0, 1, 1], 4)]:
        ranking = core.rank_subsets(rows, np.repeat(labels, 4), priors=[1, 1])
        assert ranking.training_correct.tolist() == [first_class]


def test_as_good_as_best_is_the_exact_mcnemar_test():
    rows = WINE_X[:, :6]
    ranking, refits = core.rank_subsets(rows, WINE_Y), Refits(rows, WINE_Y)
    top = refits.right(ranking.subsets[0])
    for subset, flag in zip(ranking.subsets, ranking.as_good_as_best, strict=True):
        right = refits.right(subset)
        lost, differing = (top & ~right).sum(), (top != right).sum()
        assert flag == (differing == 0 or binomtest(lost, differing).pvalue > 0.05)
    assert 1 < ranking.as_good_as_best.sum() < 63


@pytest.mark.parametrize("model", NINE_MODELS)
def test_units_and_offsets_change_nothing(model):
    rows, labels = random_table(3, d=4)
    units = 1e-3 if model[0] == "spherical" else np.array([1e-100, 1, 1e6, 1e100])
    moved = (rows + 1e8) * units
    assert_same(core.rank_subsets(moved, labels, *model), core.rank_subsets(rows, labels, *model))


@pytest.mark.parametrize("model", NINE_MODELS)
def test_gross_outliers_are_refitted(model):
    rows, labels = random_table(1, d=3)
    rows[3, 1], rows[20, 2] = 1e4, -2e4
    costs = np.arange(1, labels.max() + 2) * (1 - np.eye(labels.max() + 1))
    ranking = core.rank_subsets(rows, labels, *model, costs=costs, reject=0.6)
    assert_equals_refitting(ranking, Refits(rows, labels, *model), every_subset(3), None, costs, 0.6)


@pytest.mark.parametrize("model", NINE_MODELS)
def test_a_long_table_is_scored_in_blocks_of_rows(model, monkeypatch):
    monkeypatch.setattr(scorer, "BLOCK_CELLS", 48)
    monkeypatch.setattr(by_downdate, "BATCH_CELLS", 100)
    rows, labels = random_table(5, d=4)
    rows[-1, 0] = 1e4
    ranking = core.rank_subsets(rows, labels, *model)
    assert_equals_refitting(ranking, Refits(rows, labels, *model), every_subset(4))


def test_the_budget():
    assert search.is_exhaustive(rows=200, features=16, classes=30)
    assert search.is_exhaustive(rows=500_000, features=5, classes=30)
    assert not search.is_exhaustive(rows=569, features=30, classes=2)
    assert not search.is_exhaustive(rows=10, features=1000, classes=2)
    for n, d, K in [(569, 30, 2), (200, 1000, 2), (500_000, 30, 3), (40, 19, 2)]:
        width, largest = search.beam_shape(n, d, K)
        assert width * sum(d - size for size in range(largest)) * n * K <= search.WORK_BUDGET


@pytest.mark.usefixtures("always_a_beam")
@pytest.mark.parametrize("model", [("full", 0.0), ("full", 0.5), ("diagonal", 1.0), ("spherical", 0.0)])
def test_the_beam_extends_the_best_of_each_size(model, monkeypatch):
    monkeypatch.setattr(search, "WIDEST_BEAM", 2)
    rows = WINE_X[::2, :6]
    refits = Refits(rows, WINE_Y[::2], *model)
    correct = {subset: refits.right(subset).sum() for subset in every_subset(6)}

    def best_first(some):
        return sorted(some, key=lambda subset: (-correct[subset], len(subset), subset))

    beam, reached = [()], []
    for _ in range(6):
        grown = {tuple(sorted((*subset, j))) for subset in beam for j in range(6) if j not in subset}
        beam, reached = best_first(grown)[:2], [*reached, *grown]
    ranking = core.rank_subsets(rows, WINE_Y[::2], *model)
    assert list(ranking.subsets) == best_first(reached)
    assert ranking.correct.tolist() == [correct[subset] for subset in ranking.subsets]
    assert (ranking.exhaustive, ranking.beam_width, ranking.largest) == (False, 2, 6)


@pytest.mark.usefixtures("always_a_beam")
def test_the_beam_stops_where_nothing_fits():
    rows = np.random.default_rng(0).normal(size=(10, 8))
    ranking = core.rank_subsets(rows, np.arange(10) % 2)
    assert ranking.largest == 3
    assert {len(subset) for subset, _ in ranking.left_out} == {4}


def test_breast_cancer_is_searched_by_a_beam(monkeypatch):
    monkeypatch.setattr(search, "WIDEST_BEAM", 3)
    ranking = core.rank_subsets(*load_breast_cancer(return_X_y=True))
    assert (ranking.exhaustive, ranking.largest) == (False, 30)
    assert scores(ranking, tuple(range(30))) == (544, 25, 0, 555)
    assert ranking.correct[0] > 544


@pytest.mark.parametrize("beam", [False, True])
def test_progress_rises_to_one_and_leaves_numpy_as_it_was(beam, monkeypatch):
    monkeypatch.setattr(search, "is_exhaustive", lambda *shape: not beam)
    before, shares = np.geterr(), []
    design, rule = Design(np.arange(3), Recipe()), checked_rule(np.bincount(WINE_Y))
    for share in search.search(
        SearchProblem(WINE_X[:, :10], WINE_Y, design, rule, Folds.of(None, len(WINE_Y)))
    ):
        assert np.geterr() == before
        shares.append(share)
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(shares)
    assert np.diff(shares).max() < 0.25
