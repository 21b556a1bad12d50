"""Diagonal and spherical models are those of the textbook, without its d × d matrices."""

import itertools
import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import GaussianNB

from bayesviz import core
from bayesviz.analysis.comparison import compare_models
from bayesviz.analysis.scores import bayes_error_bound, evaluations, fitted_bayes_error
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.fast.gaussians import Diagonal, with_mean
from bayesviz.core.gaussian import Gaussian
from tests.analyses import analysis_at, dataset_of
from tests.oracles import plain_fit, plain_held_out, random_table

RECIPES = list(itertools.product(["diagonal", "spherical"], [0.0, 0.4, 1.0], [0, 1], [0.0, 0.3]))


@pytest.mark.parametrize(("seed", "recipe"), list(enumerate(RECIPES)))
def test_the_covariances_are_whole_matrices_also_after_pickling(seed, recipe):
    X, y = random_table(seed)
    model = pickle.loads(pickle.dumps(core.fit(X, y, *recipe)))
    assert_allclose(model.covariances, plain_fit(X, y, *recipe)[1])
    assert_allclose(model.covariances, Recipe(*recipe).covariances(Scatter.of(X, y, y.max() + 1)))
    with pytest.raises(ValueError, match="read-only"):
        model.covariances[0, 0, 0] = 1


@pytest.mark.parametrize("shape", ["diagonal", "spherical"])
@pytest.mark.parametrize("pooling", [0, 0.5])
def test_shrunk_leave_one_out_drops_a_feature_that_only_the_held_out_row_varies(shape, pooling):
    X, y = random_table(2, d=3)
    X[:, 1] = y
    X[4, 1] += 0.5
    recipe = shape, pooling, 1, 0.2
    assert_allclose(core.leave_one_out(X, y, *recipe), plain_held_out(X, y, None, *recipe), rtol=1e-8)


@pytest.mark.parametrize("kind", ["diagonal", "moved"])
def test_the_cheap_gaussians_answer_as_the_plain_one(kind):
    generator = np.random.default_rng(0)
    mean, points, root = generator.normal(size=4), *generator.normal(size=(2, 4, 4))
    if kind == "diagonal":
        cheap, plain = Diagonal(mean, root[0] ** 2), Gaussian(mean, np.diag(root[0] ** 2))
    else:
        cheap, plain = with_mean(Gaussian(points[0], root @ root.T), mean), Gaussian(mean, root @ root.T)
    for question in (
        lambda g: g.covariance,
        lambda g: g.variances,
        lambda g: g.log_density(points),
        lambda g: g.whitener.T @ g.whitener,
        lambda g: g.inverse_whitener @ g.inverse_whitener.T,
        lambda g: g.marginal([3, 1]).covariance,
        lambda g: g.marginal([3, 1]).log_density(points[:, :2]),
        lambda g: g.sample(3, np.random.default_rng(1)),
    ):
        assert_allclose(question(cheap), question(plain), atol=1e-12)


def test_a_wide_table_is_evaluated_in_less_memory_than_one_matrix():
    d, y = 3000, np.arange(20) % 2
    X = np.random.default_rng(0).normal(size=(20, d))
    analysis = analysis_at("covariance=diagonal", dataset_of(X, y))
    tracemalloc.start()
    try:
        for question in (evaluations, compare_models, bayes_error_bound, fitted_bayes_error):
            question(analysis)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * d * d
    expected = GaussianNB(var_smoothing=0).fit(X, y).predict_joint_log_proba(X)
    assert_allclose(analysis.fit.training + np.log(0.5), expected)
