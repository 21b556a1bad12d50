"""Gaussians that are given, against worked cases and SciPy."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from bayesviz import core

EYE = np.eye(2)


def test_the_worked_case_in_the_plane():
    model = core.from_parameters([[0, 0], [3, 1]], [[[2, 1], [1, 4]], [[1, -0.5], [-0.5, 1]]])
    np.testing.assert_allclose(np.exp(model.log_likelihood([1, 1])), [[0.045205, 0.012769]], atol=1e-6)
    assert model.posterior([1, 1])[0, 0] == pytest.approx(0.779741, abs=1e-6)


def test_the_worked_case_on_a_line():
    model = core.from_parameters([[10], [0]], [[[36]], [[36]]])
    assert model.posterior([4], [0.8, 0.2])[0, 0] == pytest.approx(0.751852, abs=1e-6)
    assert model.predict([5.8033, 5.8034], [0.8, 0.2], [[0, 1], [5, 0]]).tolist() == [1, 0]


@pytest.mark.parametrize("d", [1, 3, 12])
def test_classes_are_sorted_with_their_parameters(d):
    generator = np.random.default_rng(d)
    means, factors, points = (
        generator.normal(size=(3, d)),
        generator.normal(size=(3, d, 2 * d)),
        generator.normal(size=(5, d)),
    )
    covariances = factors @ factors.swapaxes(1, 2)
    model = core.from_parameters(means, covariances, ["rye", "barley", "oats"])
    expected = np.column_stack([multivariate_normal(means[k], covariances[k]).pdf(points) for k in (1, 2, 0)])
    assert model.classes.tolist() == ["barley", "oats", "rye"]
    np.testing.assert_allclose(model.posterior(points), expected / expected.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("second", "classes", "words"),
    [
        ([[1, 2], [2, 1]], "ba", "class “a” is not positive definite"),
        ([[1, 1], [1, 1]], "ab", "class “b” is not positive definite"),
        ([[0, 0], [0, 1]], "ab", "class “b” is not positive definite"),
        ([[1e-200, 1e200], [1e200, 1e-200]], "ab", "class “b” is not positive definite"),
        ([[1, 0.5], [0, 1]], "ab", "class “b” is not symmetric"),
        ([[1, np.nan], [np.nan, 1]], "ab", "class “b” holds a number that is missing"),
        (EYE, "aa", "2 different class names"),
        (EYE, "abc", "2 different class names"),
    ],
)
def test_what_is_no_gaussian_is_refused_by_class(second, classes, words):
    with pytest.raises(core.InputError, match=words):
        core.from_parameters([[0, 0], [1, 1]], [EYE, second], list(classes))


@pytest.mark.parametrize(
    ("means", "covariances"), [([[0, 0]], [EYE]), ([[0, 0], [1, 1]], EYE), ([0, 1], [EYE, EYE]), (1, 1)]
)
def test_shapes_that_do_not_agree_are_refused(means, covariances):
    with pytest.raises(core.InputError, match=r"\(K, d, d\)"):
        core.from_parameters(means, covariances)
