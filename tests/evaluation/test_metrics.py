import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logit
from scipy.stats import binomtest
from sklearn import metrics as sklearn_metrics

from bayesviz.core import InputError
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.search.significance import mcnemar_p
from bayesviz.evaluation.roc import log_odds, roc_curve
from bayesviz.evaluation.score import Score, wilson_interval
from bayesviz.evaluation.split import stratified_split
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import plain_decide, plain_log_likelihood, plain_posterior

SEPALS = plain_log_likelihood(X[:, :2], y, X[:, :2])


def rule_of(priors):
    return checked_rule(np.bincount(y), priors)


def test_the_wilson_interval_of_iris():
    assert np.round(wilson_interval(146, 150), 3).tolist() == [0.933, 0.990]


@pytest.mark.parametrize(("correct", "rows"), [(0, 1), (0, 20), (7, 20), (178, 178), (499_000, 500_000)])
def test_wilson_agrees_with_scipy(correct, rows):
    low, high = wilson_interval(correct, rows)
    assert_allclose((low, high), binomtest(correct, rows).proportion_ci(method="wilson"), atol=1e-12)
    assert 0 <= low <= correct / rows <= high <= 1


def test_no_rows_say_nothing():
    assert wilson_interval(0, 0) == (0, 1)
    assert mcnemar_p(0, 0) == 1


@pytest.mark.parametrize(
    "pair", [(0, 1), (0, 5), (6, 0), (3, 3), (4, 6), (2, 12), (0, 5000), (99_000, 100_000)]
)
def test_mcnemar_agrees_with_scipy(pair):
    assert mcnemar_p(*pair) == pytest.approx(binomtest(pair[0], sum(pair)).pvalue, rel=1e-8, abs=1e-300)


def test_a_split_takes_the_same_share_of_every_class():
    codes = np.random.default_rng(0).permutation(np.repeat(np.arange(4), [100, 40, 2, 1]))
    is_test = stratified_split(codes, 0.3, seed=1)
    assert np.bincount(codes[is_test], minlength=4).tolist() == [30, 12, 1, 0]
    assert np.bincount(codes[~stratified_split(codes, 0.999, seed=1)]).tolist() == [1, 1, 1, 1]
    assert (is_test == stratified_split(codes, 0.3, seed=1)).all()
    assert (is_test != stratified_split(codes, 0.3, seed=2)).any()


@pytest.mark.parametrize("share", [0, 1, -0.5, np.nan])
def test_an_unusable_test_share(share):
    with pytest.raises(InputError, match="above 0 and below 1"):
        stratified_split(y, share, seed=0)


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


def test_precision_recall_and_weighted_accuracy():
    priors = [0.1, 0.1, 0.8]
    score, decisions = Score.of(SEPALS, y, rule_of(priors)), plain_decide(SEPALS, priors)
    assert_allclose(score.precision, sklearn_metrics.precision_score(y, decisions, average=None))
    assert_allclose(score.recall, sklearn_metrics.recall_score(y, decisions, average=None))
    assert (score.correct, round(score.weighted_accuracy, 3)) == (101, 0.902)
