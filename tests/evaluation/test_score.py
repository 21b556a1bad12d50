import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics as sklearn_metrics
from sklearn.metrics import confusion_matrix

from bayesviz import core
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.search.significance import mcnemar_p
from bayesviz.evaluation.score import Score, wilson_interval
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import plain_decide, plain_log_likelihood

TRAINING, HELD_OUT = core.fit(X, y).log_likelihood(X), core.leave_one_out(X, y)
COSTS = np.array([[0, 1, 1], [1, 0, 10], [1, 1, 0]])


def score_of(log_likelihood, **choices):
    return Score.of(log_likelihood, y, checked_rule(np.bincount(y), **choices))


def test_the_wrong_rows_of_iris():
    assert (score_of(TRAINING).wrong + 1).tolist() == [71, 84, 134]
    held_out = score_of(HELD_OUT)
    assert (held_out.wrong + 1).tolist() == [69, 71, 84, 134]
    assert held_out.confusion.tolist() == confusion_matrix(y, HELD_OUT.argmax(axis=1)).tolist()
    assert held_out.cost == 4


@pytest.mark.parametrize(
    ("log_likelihood", "most_probable", "least_risk"), [(TRAINING, 21, 3), (HELD_OUT, 31, 13)]
)
def test_deciding_by_least_risk_lowers_the_cost(log_likelihood, most_probable, least_risk):
    assert (score_of(log_likelihood).confusion * COSTS).sum() == most_probable
    assert score_of(log_likelihood, costs=COSTS).cost == least_risk


def test_rejecting_doubtful_rows_leaves_no_error():
    score = score_of(HELD_OUT, reject=0.95)
    assert (score.correct, score.rejected, len(score.wrong), score.cost) == (136, 14, 0, 0)


def test_a_raised_prior_lowers_the_count_and_raises_the_weighted_accuracy():
    sepals, priors = core.fit(X[:, :2], y).log_likelihood(X[:, :2]), [0.1, 0.1, 0.8]
    before, after = score_of(sepals), score_of(sepals, priors=priors)
    assert (before.correct, round(before.recall @ priors, 3)) == (120, 0.716)
    assert (after.correct, round(after.weighted_accuracy, 3)) == (101, 0.902)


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


def test_precision_recall_and_weighted_accuracy():
    priors = [0.1, 0.1, 0.8]
    sepals = plain_log_likelihood(X[:, :2], y, X[:, :2])
    score, decisions = score_of(sepals, priors=priors), plain_decide(sepals, priors)
    assert_allclose(score.precision, sklearn_metrics.precision_score(y, decisions, average=None))
    assert_allclose(score.recall, sklearn_metrics.recall_score(y, decisions, average=None))
    assert (score.correct, round(score.weighted_accuracy, 3)) == (101, 0.902)
