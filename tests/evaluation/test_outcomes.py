"""The share of each decision in each class, against closed forms and a fine grid."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian
from bayesviz.evaluation.outcomes import outcomes, risk_of, roc_area, thresholds
from tests.oracles import plain_decide

PAIR = [Gaussian(np.array([mean]), np.array([[36.0]])) for mean in (10.0, 0.0)]


@pytest.mark.parametrize(("costs", "threshold"), [(None, 0.009340), ([[0, 1], [5, 0]], 5.803317)])
def test_the_worked_case_on_a_line(costs, threshold):
    rule = checked_rule(np.array([4, 1]), costs=costs)
    assert thresholds(PAIR, rule) == pytest.approx([threshold], abs=1e-6)
    missed, false = norm.cdf(threshold, 10, 6), norm.sf(threshold, 0, 6)
    np.testing.assert_allclose(
        outcomes(PAIR, rule), [[1 - missed, missed, 0], [false, 1 - false, 0]], atol=1e-7
    )
    assert risk_of(outcomes(PAIR, rule), rule) == pytest.approx(
        0.8 * missed + false if costs else 0.138232, abs=1e-6
    )


def test_the_worked_case_with_a_cost_for_not_deciding():
    pair, rule = (
        [Gaussian(np.array([mean]), np.eye(1)) for mean in (-1.0, 1.0)],
        Rule(np.ones(2) / 2, reject_cost=0.25),
    )
    assert thresholds(pair, rule) == pytest.approx([-0.549306, 0.549306], abs=1e-6)
    shares = outcomes(pair, rule)
    assert [*shares[0, 1:], risk_of(shares, rule)] == pytest.approx([0.060654, 0.265451, 0.127017], abs=1e-6)


@pytest.mark.parametrize("distance", [0, 0.01, 2, 5, 100])
def test_the_roc_area_of_equal_spreads_has_a_closed_form(distance):
    for d, tolerance in ((1, 3e-7), (2, 3e-5)):
        pair = [Gaussian(np.full(d, mean / d**0.5), np.eye(d)) for mean in (0, distance)]
        assert roc_area(pair) == pytest.approx(norm.cdf(distance / 2**0.5), abs=tolerance)


def test_the_roc_area_of_unequal_spreads():
    narrow_and_wide = [Gaussian(np.zeros(1), np.array([[variance]])) for variance in (1.0, 9.0)]
    assert roc_area(narrow_and_wide) == pytest.approx(2 / np.pi * np.arctan(3), abs=3e-7)
    crossed = [
        Gaussian(np.array([sign / 10, 0]), np.array([[1, 0.9 * sign], [0.9 * sign, 1]])) for sign in (-1, 1)
    ]
    assert roc_area(crossed) == pytest.approx(0.9505, abs=5e-5)


def test_a_thin_band_of_rejection_is_found():
    reach = 3.6 * np.log(0.5001 / 0.4999)
    assert thresholds(PAIR, Rule(np.array([0.5, 0.5]), None, 0.5001)) == pytest.approx(
        [5 - reach, 5 + reach], abs=1e-7
    )


def random_problem(seed):
    generator, d, K = np.random.default_rng(seed), 1 + seed % 2, 2 + seed % 3
    factors = np.eye(d) + 0.3 * generator.normal(size=(K, d, d))
    gaussians = [Gaussian(1.5 * generator.normal(size=d), A @ A.T + 0.1 * np.eye(d)) for A in factors]
    costs = generator.integers(1, 6, size=(K, K)) * (1 - np.eye(K)) if seed % 4 > 1 else None
    return gaussians, checked_rule(generator.random(K) + 0.2, None, costs, 0.7 if seed % 5 < 2 else None)


@pytest.mark.parametrize("seed", range(12))
def test_any_rule_against_a_fine_grid(seed):
    gaussians, rule = random_problem(seed)
    d, K = len(gaussians[0].mean), len(gaussians)
    axis = np.linspace(-11, 11, 400_001 if d == 1 else 701)
    grid = np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)
    true = np.column_stack([multivariate_normal(g.mean, g.covariance).logpdf(grid) for g in gaussians])
    decisions = plain_decide(true, rule.priors, rule.costs, rule.reject) % (K + 1)
    expected = [np.bincount(decisions, np.exp(column), K + 1) * (axis[1] - axis[0]) ** d for column in true.T]
    np.testing.assert_allclose(outcomes(gaussians, rule), expected, atol=1e-4 if d == 1 else 1e-3)
