import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, multivariate_normal

from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.planes import conditional, contour_radius, tail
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


@pytest.mark.parametrize("d", [2, 3])
def test_the_colourer_draws_the_contour_that_holds_the_mass(d):
    rng, peer = np.random.default_rng(d), multivariate_normal(MEAN[:d], COVARIANCE[:d, :d])
    directions = rng.normal(size=(20, d))
    sphere = contour_radius(0.95, d) * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    heights = peer.logpdf(
        MEAN[:d] + sphere @ Gaussian(MEAN, COVARIANCE).marginal(range(d)).inverse_whitener.T
    )
    assert_allclose(heights, heights[0])
    assert (peer.logpdf(peer.rvs(100_000, rng)) > heights[0]).mean() == pytest.approx(0.95, abs=0.003)


def test_two_standard_deviations_hold_less_than_95_percent_in_the_plane():
    assert round(contour_radius(0.95, 2), 5) == 2.44775
    assert round(1 - tail(2**2, 2), 3) == 0.865


def test_conditional_times_marginal_is_the_joint_density():
    whole, point = Gaussian(MEAN, COVARIANCE), IRIS_X[83]
    given = conditional(whole, [3, 0], [1, 2], point[[1, 2]]).log_density(point[None, [3, 0]])
    marginal = whole.marginal([1, 2]).log_density(point[None, [1, 2]])
    assert_allclose(given + marginal, multivariate_normal(MEAN, COVARIANCE).logpdf(point))


def test_samples_have_the_covariance():
    points = Gaussian(MEAN, COVARIANCE).sample(100_000, np.random.default_rng(0))
    assert_allclose(np.cov(points.T), COVARIANCE, atol=0.004)
