import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, multivariate_normal

from bayesviz.core.chi_square import contour_radius, tail
from bayesviz.core.gaussian import Gaussian
from tests.oracles import IRIS_X

MEAN, COVARIANCE = IRIS_X[50:100].mean(axis=0), np.cov(IRIS_X[50:100].T)


@pytest.mark.parametrize("d", [1, 2, 3, 4, 13, 30, 501])
def test_chi_square_agrees_with_scipy(d):
    for mass in (0.01, 0.5, 0.95, 0.999):
        assert contour_radius(mass, d) ** 2 == pytest.approx(chi2.ppf(mass, d), rel=1e-8)
    assert tail(3.0 * d + 20, d) == pytest.approx(chi2.sf(3.0 * d + 20, d), rel=1e-9)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("mass", [0.5, 0.95])
def test_contours_hold_their_mass(d, mass):
    points = np.random.default_rng(d).multivariate_normal(MEAN, COVARIANCE, size=100_000)[:, :d]
    distances = Gaussian(MEAN, COVARIANCE).marginal(range(d)).squared_distance(points)
    assert (distances < contour_radius(mass, d) ** 2).mean() == pytest.approx(mass, abs=0.005)


def test_conditional_times_marginal_is_the_joint_density():
    whole, point = Gaussian(MEAN, COVARIANCE), IRIS_X[83]
    conditional = whole.conditional([3, 0], [1, 2], point[[1, 2]]).log_density(point[None, [3, 0]])
    marginal = whole.marginal([1, 2]).log_density(point[None, [1, 2]])
    assert_allclose(conditional + marginal, multivariate_normal(MEAN, COVARIANCE).logpdf(point))


def test_samples_have_the_covariance():
    points = Gaussian(MEAN, COVARIANCE).sample(100_000, np.random.default_rng(0))
    assert_allclose(np.cov(points.T), COVARIANCE, atol=0.004)
