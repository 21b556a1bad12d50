import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

from bayesviz import core
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import NINE_MODELS, plain_log_likelihood, plain_posterior, random_table


@pytest.mark.parametrize(("d", "row_one"), [(1, 0.097613), (2, 0.559536), (3, 1.337828), (4, 2.669192)])
def test_log_densities_agree_with_scipy(d, row_one):
    ours = core.fit(X[:, :d], y).log_likelihood(X[:, :d])
    assert_allclose(ours, plain_log_likelihood(X[:, :d], y, X[:, :d]), rtol=0, atol=1e-9)
    assert ours[0, 0] == pytest.approx(row_one, abs=1e-6)


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("model", NINE_MODELS)
def test_every_model_agrees_with_scipy_on_unequal_classes(model, ddof):
    rows, labels = random_table(1, d=3)
    ours = core.fit(rows, labels, *model, ddof).log_likelihood(rows)
    assert_allclose(ours, plain_log_likelihood(rows, labels, rows, *model, ddof), rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        (("full", 0), QuadraticDiscriminantAnalysis(tol=0)),
        (("full", 1), LinearDiscriminantAnalysis(solver="svd")),
        (("diagonal", 0), GaussianNB(var_smoothing=0)),
    ],
)
def test_posteriors_agree_with_scikit_learn(model, peer):
    assert_allclose(core.fit(X, y, *model).posterior(X), peer.fit(X, y).predict_proba(X), atol=1e-9)


def test_equal_spheres_is_nearest_mean():
    assert_array_equal(core.fit(X, y, "spherical", 1).predict(X), NearestCentroid().fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("ddof", "expected"), [(0, [0.328451, 0.147358, 0.602288]), (1, [0.335944, 0.154348, 0.604961])]
)
def test_posteriors_of_the_wrong_rows(ddof, expected):
    assert_allclose(core.fit(X, y, ddof=ddof).posterior(X[[70, 83, 133]])[:, 1], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("pooling", "ddof", "expected"),
    [(0, 0, 0.4267114745), (0, 1, 0.5688072460), (1, 0, 0.6641443759), (1, 1, 0.6117194114)],
)
def test_a_case_small_enough_to_work_by_hand(pooling, ddof, expected):
    model = core.fit([0, 2, 3, 5, 7, 9], list("AABBBB"), pooling=pooling, ddof=ddof)
    assert model.posterior([3], priors=[1, 1])[0, 0] == pytest.approx(expected, abs=1e-10)


def test_unmeasured_cells_are_marginalised_row_by_row():
    rows = [[6.0, 2.9, 4.9, np.nan], [np.nan] * 4, [6.0, 2.9, 4.9, 1.7], [6.0, 2.9, 4.9, None]]
    versicolor = core.fit(X, y).posterior(rows)[:, 1]
    assert_allclose(versicolor, [0.279381, 1 / 3, 0.353051, 0.279381], atol=1e-6)


def test_a_point_where_every_density_underflows():
    model, point = core.fit(X, y), [[6.3, 3.3, 6.0, 12.0]]
    assert_allclose(model.log_likelihood(point)[0], [-6823.202, -4502.089, -937.419], atol=1e-3)
    assert_array_equal(model.posterior(point), [[0, 0, 1]])


def test_more_rows_than_one_block():
    points = np.random.default_rng(0).uniform(1, 7, size=(20_000, 4))
    model, expected = core.fit(X, y), plain_log_likelihood(X, y, points)
    assert_allclose(model.log_likelihood(points), expected, rtol=1e-10)
    assert_allclose(model.posterior(points, [1, 2, 3]), plain_posterior(expected, [1, 2, 3]), atol=1e-9)


def test_costs_have_true_classes_as_rows():
    costs = np.array([[0, 1, 1], [1, 0, 10], [1, 1, 0]])
    model = core.fit(X, y)
    assert costs[y, model.predict(X)].sum() == 21
    assert costs[y, model.predict(X, costs=costs)].sum() == 3


def test_a_zero_prior_gives_exactly_zero():
    posterior = core.fit(X, y).posterior(X, priors=[0, 1, 1])
    assert (posterior[:, 0] == 0).all()
    assert_allclose(posterior.sum(axis=1), 1)


@pytest.mark.parametrize("unit", [1, 0.1, 0.07, 1e6])
@pytest.mark.parametrize("costs", [None, [[0, 1], [1, 0]]])
def test_a_tie_goes_to_the_first_class_in_any_units(unit, costs):
    model = core.fit(np.array([1, 2, 3, 7, 8, 9]) * unit, list("bbbaaa"))
    assert model.predict([5 * unit], costs=costs).tolist() == ["a"]


@pytest.mark.parametrize("names", [["b", "a", "c"], [7, 1, 2], [10.5, 2.0, 9.0], ["あ", "い", "う"]])
def test_any_labels(names):
    labels = pd.Series(np.array(names)[y])
    model = core.fit(pd.DataFrame(X), labels)
    assert model.classes.tolist() == sorted(names)
    assert (model.predict(X) == labels).sum() == 147


def test_a_model_is_frozen_and_errors_survive_pickling():
    with pytest.raises(ValueError, match="read-only"):
        core.fit(X, y).means[0, 0] = 0
    error = core.InputError("priors", classes=3)
    assert str(pickle.loads(pickle.dumps(error))).startswith("Give 3 priors")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("model", NINE_MODELS)
def test_what_must_not_matter(seed, model):
    rng = np.random.default_rng(seed)
    rows, labels = random_table(seed)
    d, K = rows.shape[1], labels.max() + 1
    priors = rng.dirichlet(np.ones(K))
    expected = core.fit(rows, labels, *model).posterior(rows, priors)
    assert_allclose(expected.sum(axis=1), 1)

    units = 10.0 ** rng.uniform(-9, 9, size=1 if model[0] == "spherical" else d)
    for moved in (rows * units, rows + rng.uniform(-1e6, 1e6, size=d)):
        assert_allclose(core.fit(moved, labels, *model).posterior(moved, priors), expected, atol=1e-6)

    order = rng.permutation(len(rows))
    assert_allclose(core.fit(rows[order], labels[order], *model).posterior(rows, priors), expected, atol=1e-9)

    renamed = rng.permutation(K)
    posterior = core.fit(rows, renamed[labels], *model).posterior(rows, priors[np.argsort(renamed)])
    assert_allclose(posterior[:, renamed], expected, atol=1e-9)

    scaled = priors * 10.0 ** rng.uniform(-200, 200)
    assert_allclose(core.fit(rows, labels, *model).posterior(rows, scaled), expected, atol=1e-9)


@pytest.mark.parametrize("moved", [X / 100, X * [1e6, 1, 1, 1], X + 1e8])
@pytest.mark.parametrize(("shape", "correct"), [("full", 147), ("diagonal", 144)])
def test_iris_in_other_units(moved, shape, correct):
    assert (core.fit(moved, y, shape).predict(moved) == y).sum() == correct
    assert (core.leave_one_out(moved, y, shape).argmax(axis=1) == y).sum() == correct - 1
