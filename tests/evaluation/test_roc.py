import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logit
from sklearn import metrics as sklearn_metrics
from sklearn.metrics import roc_auc_score

from bayesviz.core import InputError
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.evaluation.roc import areas, log_odds, roc_curve
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import (
    plain_log_likelihood,
    plain_posterior,
)

SEPALS = plain_log_likelihood(X[:, :2], y, X[:, :2])


def rule_of(priors):
    return checked_rule(np.bincount(y), priors)


def test_log_odds_are_the_logit_of_the_posterior():
    expected = logit(plain_posterior(SEPALS, [0.1, 0.3, 0.6])[:, 1])
    assert_allclose(log_odds(SEPALS, rule_of([1, 3, 6]), 1), expected, atol=1e-9)


def test_log_odds_do_not_saturate():
    far = np.array([[0, -2000, -2000], [0, -3000, -3000], [-5000, 0, 0]], dtype=float)
    assert_allclose(log_odds(far, rule_of([2, 1, 1]), 0), [2000, 3000, -5000])


@pytest.mark.parametrize(("priors", "near_by"), [([1, 0, 3], [1, 4, 3]), ([0, 1, 0], [1, 2, 1])])
def test_log_odds_at_a_prior_of_zero_or_one_are_the_log_likelihood_ratio(priors, near_by):
    expected = logit(plain_posterior(SEPALS, near_by)[:, 1])
    assert_allclose(log_odds(SEPALS, rule_of(priors), 1), expected, atol=1e-9)


@pytest.mark.parametrize("decimals", [-2, 0, 9])
@pytest.mark.parametrize("k", range(3))
def test_roc_agrees_with_scikit_learn_with_and_without_ties(k, decimals):
    scores = log_odds(SEPALS, rule_of(None), k).round(decimals)
    roc = roc_curve(scores, y == k)
    false_positives, true_positives, _ = sklearn_metrics.roc_curve(y == k, scores, drop_intermediate=False)
    assert_allclose(roc.false_positive_rate, false_positives)
    assert_allclose(roc.true_positive_rate, true_positives)
    assert roc.area == pytest.approx(sklearn_metrics.roc_auc_score(y == k, scores))


def test_infinite_scores_tie_too():
    assert roc_curve(np.array([np.inf, np.inf, -np.inf]), np.array([True, False, False])).area == 0.75


@pytest.mark.parametrize("is_positive", [y < 0, y >= 0])
def test_roc_needs_both_kinds_of_row(is_positive):
    with pytest.raises(InputError, match="ROC"):
        roc_curve(X[:, 0], is_positive)


@pytest.mark.parametrize("priors", [[1, 1], [1, 2, 3, 4], [0, 1, 0, 2], [0, 0, 1]])
@pytest.mark.parametrize("scale", [1, 1000])
def test_all_roc_areas_at_once_agree_with_scikit_learn_on_ties_and_underflow(monkeypatch, priors, scale):
    monkeypatch.setattr("bayesviz.core.fast.many_rows.BLOCK_CELLS", 0)
    monkeypatch.setattr("bayesviz.core.fast.many_rows.FEWEST_ROWS", 7)
    generator, K = np.random.default_rng(0), len(priors)
    log_likelihood = scale * generator.normal(size=(30, K))[generator.integers(30, size=100)]
    truth, rule = np.arange(100) % K, checked_rule(np.ones(K, dtype=int), priors)
    expected = [roc_auc_score(truth == k, log_odds(log_likelihood, rule, k)) for k in range(K)]
    assert_allclose(areas(log_likelihood, rule, truth), expected)
