import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal, norm

from bayesviz import core
from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.boundary import boundary, conic_name
from bayesviz.geometry.planes import projected
from bayesviz.render.numbers import equation
from tests.oracles import IRIS_X, IRIS_Y, NINE_MODELS, random_table

STANDARD = Gaussian(np.zeros(2), np.eye(2))
# Against the standard Gaussian: the other's mean and variances, the log prior odds, and the curve.
CONICS = [
    ([2, 1], [1, 1], 0, "line"),
    ([1, 0], [4, 1], 0, "parallel_lines"),
    ([0, 0], [4, 0.25], 0, "crossing_lines"),
    ([0, 0], [4, 0.25], 0.5, "hyperbola"),
    ([1, 3], [4, 0.5], 0, "hyperbola"),
    ([0, 2], [4, 1], 0, "parabola"),
    ([1, 1], [4, 9], 0, "ellipse"),
    ([1, 1], [4, 4], 0, "circle"),
    ([0, 0], [1, 1], 0, "nowhere"),
    ([0, 0], [1, 1], 1, "nowhere"),
    ([0, 0], [4, 9], -5, "nowhere"),
    ([0, 0], [4, 1], -5, "nowhere"),
    ([0, 0], [4, 4], -np.log(4), "nowhere"),  # they touch at one point
    ([2, 1], [1, 1], np.inf, "nowhere"),
    ([1, 3], [4, 0.5], -np.inf, "nowhere"),
]


def uncorrelated(mean, variances):
    return Gaussian(np.array(mean, dtype=float), np.diag(variances).astype(float))


def test_the_example_of_duda_hart_and_stork():
    rows = [(3, 4), (2, 6), (4, 6), (3, 8), (3, 0), (1, -2), (3, -4), (5, -2)]
    pair = core.fit(rows, [1] * 4 + [2] * 4)._classifier.gaussians
    g = boundary(*pair, 0)
    assert np.flatnonzero(g.quadratic).tolist() == [0]
    solved_for_x2 = -np.array([g.constant, g.linear[0], g.quadratic[0, 0]]) / g.linear[1]
    assert_allclose(solved_for_x2, [3.514, -1.125, 0.1875], rtol=1e-4)
    assert conic_name(*pair, 0) == "parabola"


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_the_equation_gives_the_log_odds(seed, model):
    rows, labels = random_table(seed)
    pair = core.fit(rows, labels, *model)._classifier.gaussians[:2]
    first, second = (multivariate_normal(each.mean, each.covariance).logpdf(rows) for each in pair)
    g = boundary(*pair, 0.7)
    values = np.einsum("ni,ij,nj->n", rows, g.quadratic, rows) + rows @ g.linear + g.constant
    assert_allclose(values, first - second + 0.7, atol=1e-8)


def test_equal_covariances_give_a_line_in_spite_of_rounding():
    petals = IRIS_X[:50, 2:]
    pair = core.fit(np.vstack([petals, petals[::-1] + 0.7]), IRIS_Y[:100])._classifier.gaussians
    assert not boundary(*pair, 0).quadratic.any()
    assert conic_name(*pair, 0) == "line"


def test_a_threshold_far_from_zero_keeps_its_digits():
    g = boundary(uncorrelated([1e9], [0.3]), uncorrelated([1e9 + 1], [0.3]), 0)
    assert -g.constant / g.linear[0] == pytest.approx(1e9 + 0.5, abs=1e-5)


@pytest.mark.parametrize(("mean", "variances", "odds", "name"), CONICS)
def test_every_conic_in_either_order_and_any_coordinates(mean, variances, odds, name):
    pair, rng = (STANDARD, uncorrelated(mean, variances)), np.random.default_rng(0)
    assert conic_name(*pair, odds) == conic_name(*pair[::-1], -odds) == name
    turn = np.linalg.qr(rng.normal(size=(2, 2))).Q
    stretch = rng.normal(size=(2, 2)) * [1e-6, 1e6]
    for axes, expected in [(turn, name), (stretch, "ellipse" if name == "circle" else name)]:
        assert conic_name(*(projected(each, axes, np.array([30, -7])) for each in pair), odds) == expected


def test_a_circle_needs_no_round_classes():
    # The precisions differ by the identity.
    assert conic_name(uncorrelated([0, 0], [1, 1 / 3]), uncorrelated([1, 0], [1 / 2, 1 / 4]), 0) == "circle"


def test_a_class_of_a_wholly_different_size():
    assert (
        conic_name(uncorrelated([0, 0], [1e200, 2e200]), uncorrelated([0, 0], [1e-200, 3e-200]), 0)
        == "ellipse"
    )


@pytest.mark.parametrize("offset", [0, 8, 100, 1e4])
def test_a_printed_equation_crosses_where_the_densities_do(offset):
    first, second = (
        Gaussian(np.array([offset + x]), np.array([[v]])) for x, v in ((0.21, 0.0147), (0.53, 0.0098))
    )
    written = equation(boundary(first, second, 0.2)).replace("− ", "-").replace("−", "-").replace("+ ", "")
    root = min(np.roots([float(word) for word in written.split()[:5:2]]))
    odds = 0.2 + norm.logpdf(root, offset + 0.21, 0.0147**0.5) - norm.logpdf(root, offset + 0.53, 0.0098**0.5)
    assert odds == pytest.approx(0, abs=0.02)
