"""Shrinkage, groups and categories, alone and together, against plain refits with SciPy."""

import itertools

import numpy as np
import pytest
from sklearn.datasets import load_digits

from bayesviz import core
from bayesviz.core.checks.folds import Folds
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.model import hold_out
from bayesviz.core.search import by_folds, scorer, subsets
from bayesviz.core.search.problem import SearchProblem
from bayesviz.progress import run
from tests.analyses import without_fast_paths
from tests.oracles import (
    IRIS_X,
    IRIS_Y,
    NINE_MODELS,
    plain_decide,
    plain_fit,
    plain_held_out,
    plain_mixed,
    random_table,
)


def right(log_likelihood, y):
    return int((plain_decide(log_likelihood, np.bincount(y)) == y).sum())


@pytest.mark.parametrize(
    ("shrinkage", "correct", "row_84"), [(0.1, 147, 0.212969), (0.5, 145, 0.408074), (1, 144, None)]
)
def test_shrunk_iris(shrinkage, correct, row_84):
    model = core.fit(IRIS_X, IRIS_Y, shrinkage=shrinkage)
    assert (model.predict(IRIS_X) == IRIS_Y).sum() == correct
    assert right(core.leave_one_out(IRIS_X, IRIS_Y, shrinkage=shrinkage), IRIS_Y) == correct
    assert row_84 is None or model.posterior(IRIS_X[83])[0, 1] == pytest.approx(row_84, abs=1e-6)


@pytest.mark.parametrize(("pooling", "correct"), [(0, 1765), (1, 1715)])
def test_digits_whose_rare_pixels_are_constant_in_some_folds(pooling, correct):
    X, y = load_digits(return_X_y=True)
    found = core.leave_one_out(X[:, X.std(axis=0) > 0], y, "full", pooling, 0, 0.1, np.arange(len(y)) % 10)
    assert right(found, y) == correct


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
@pytest.mark.parametrize("shrinkage", [0, 1e-9, 0.3, 1])
@pytest.mark.parametrize("grouped", [False, True])
def test_holding_out_equals_refitting(seed, model, shrinkage, grouped):
    X, y = random_table(seed, d=3)
    groups = np.array(list("abcdefg"))[np.arange(len(y)) % 7] if grouped else None
    recipe = (*model, seed % 2, shrinkage)
    np.testing.assert_allclose(core.fit(X, y, *recipe).covariances, plain_fit(X, y, *recipe)[1], atol=1e-12)
    found = core.leave_one_out(X, y, *recipe, groups=groups)
    np.testing.assert_allclose(found, plain_held_out(X, y, groups, *recipe), rtol=1e-7)


def awkward(seed, d):
    """A class of two rows, a dependent feature, and one that varies in a single row."""
    generator, y = np.random.default_rng(seed), np.array([0, 1, 2, 0, 1, 2, *[0, 1] * 4])
    X = generator.normal(size=(len(y), d)) + y[:, None]
    X[:, 1], X[:, 2] = 2 * X[:, 0], 5 + (np.arange(len(y)) == 4)
    return X, y


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
@pytest.mark.parametrize("d", [4, 30])
@pytest.mark.parametrize("groups", [None, np.arange(14) % 4], ids=["rows", "groups"])
def test_shrinkage_holds_out_what_was_refused(seed, model, d, groups):
    (X, y), recipe = awkward(seed, d), (*model, seed % 2, 0.2)
    found = core.leave_one_out(X, y, *recipe, groups=groups)
    np.testing.assert_allclose(found, plain_held_out(X, y, groups, *recipe), rtol=1e-7)


@pytest.mark.parametrize("d", [4, 30])
def test_shrinkage_decides_alike_in_any_units(d):
    X, y = awkward(0, d)
    found = [
        core.leave_one_out(each, y, shrinkage=0.1) for each in (X, (X + 1000) * np.geomspace(1e-60, 1e60, d))
    ]
    np.testing.assert_allclose(*(each - each[:, :1] for each in found), rtol=1e-6, atol=1e-6)


def test_a_class_of_one_row_is_fitted_but_not_held_out():
    X, y = IRIS_X[:101], IRIS_Y[:101]
    np.testing.assert_allclose(
        core.fit(X, y, ddof=1, shrinkage=0.4).covariances, plain_fit(X, y, "full", 0, 1, 0.4)[1]
    )
    with pytest.raises(core.InputError, match="“2” has only one row"):
        core.leave_one_out(X, y, shrinkage=0.4)


@pytest.mark.parametrize("shape", ["full", "diagonal", "spherical"])
def test_a_feature_that_is_constant_within_every_class_is_refused_by_name(shape):
    with pytest.raises(core.InputError, match=r"Within each class.*X\[:, 4\]"):
        core.fit(np.c_[IRIS_X, IRIS_Y], IRIS_Y, shape, shrinkage=0.5)


@pytest.mark.parametrize("call", [core.leave_one_out, core.rank_subsets])
@pytest.mark.parametrize(
    ("groups", "words"),
    [
        (np.where(IRIS_Y == 1, "lab", np.arange(150) % 3), "class “1” lies in one group, lab"),
        (np.where(np.arange(150) % 50 < 49, "big", "small"), "big cannot be held out"),
        ([1, 2], "one label for each of the 150 rows"),
        ([1.0, np.nan] * 75, "none missing"),
    ],
)
def test_groups_that_cannot_leave_are_named(call, groups, words):
    with pytest.raises(core.InputError, match=words):
        call(IRIS_X, IRIS_Y, groups=groups)


def mixed_problem(seed, model, shrinkage, grouped, categories):
    """Three measurements, and levels in columns 0 and 3, of which one is a single row's."""
    generator = np.random.default_rng(seed)
    X, y = awkward(seed, 4) if shrinkage else random_table(seed, d=3)
    if categories:
        levels = (y[:, None] + generator.integers(3, size=(len(y), 2))) // 2
        levels[5, 1] = 9
        X = np.column_stack([levels[:, 0], X[:, :2], levels[:, 1], X[:, 2]])
    K = y.max() + 1
    rule = checked_rule(
        generator.random(K) + 0.5, None, *([generator.random((K, K)), 0.5] if seed % 3 == 1 else [])
    )
    folds = Folds.of(np.arange(len(y)) % (4 if shrinkage else 7) if grouped else None, len(y))
    return SearchProblem(
        X, y, Design(np.arange(K), Recipe(*model, seed % 2, shrinkage), categories, 0.7), rule, folds
    )


OPTIONS = list(itertools.product([0, 0.3], [False, True], [(), (0, 3)]))[1:]


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_search_scores_each_subset_as_the_plain_path_does(seed, model, options, monkeypatch):
    if seed % 2:  # in many blocks, stacks and batches
        for module, name in itertools.product([scorer, by_folds], ["BLOCK_CELLS", "BATCH_CELLS"]):
            monkeypatch.setattr(module, name, 40)
    problem = mixed_problem(seed, model, *options)
    fast = run(subsets.search(problem))
    without_fast_paths(monkeypatch)
    plain = run(subsets.search(problem))
    assert fast.subsets == plain.subsets
    for name in ("correct", "cost", "rejected", "training_correct", "as_good_as_best"):
        np.testing.assert_allclose(getattr(fast, name), getattr(plain, name), err_msg=name)
    assert [(subset, str(why)) for subset, why in fast.left_out] == [
        (s, str(why)) for s, why in plain.left_out
    ]


@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)), ids=str)
def test_a_design_equals_refitting(seed, options):
    problem = mixed_problem(seed, NINE_MODELS[seed], *options)
    X, y, design = problem.X, problem.codes, problem.design
    model, more = vars(design.recipe).values(), {"categories": design.categories, "smoothing": 0.7}
    np.testing.assert_allclose(design.fit(X, y).log_likelihood(X), plain_mixed(X, y, X, *model, **more))
    expected = plain_held_out(X, y, problem.folds.numbers, *model, **more)
    np.testing.assert_allclose(run(hold_out(design, X, y, problem.folds)), expected, rtol=1e-7)


@pytest.mark.parametrize("shrinkage", [0, 0.2])
def test_a_beam_over_groups_counts_as_refits_do(shrinkage, monkeypatch):
    monkeypatch.setattr(subsets, "is_exhaustive", lambda *shape: False)
    monkeypatch.setattr(subsets, "GROUP_COLUMNS", 2)
    groups = np.arange(150) % 5
    ranking = core.rank_subsets(IRIS_X, IRIS_Y, shrinkage=shrinkage, groups=groups)
    assert (ranking.exhaustive, ranking.as_good_as_best) == (False, None)
    refits = (
        plain_held_out(IRIS_X[:, each], IRIS_Y, groups, "full", 0, 0, shrinkage) for each in ranking.subsets
    )
    assert ranking.correct.tolist() == [right(each, IRIS_Y) for each in refits]
