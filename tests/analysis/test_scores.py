"""The Evaluate page's numbers, against scikit-learn and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn import metrics
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.analysis import curves as diagnostics
from bayesviz.analysis import scores
from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.comparison import compare_models
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.evaluation.bayes_error import Estimate
from bayesviz.render.scores import bayes_error_lines, confusion_grid, with_margin
from bayesviz.settings import Settings
from bayesviz.text import Translator
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out, plain_posterior

SEPALS = Analysis(bundled("iris"), Settings(features=("sepal_length", "sepal_width"), priors=(1, 3, 6)))
PRIORS = np.array([0.1, 0.3, 0.6])


@pytest.fixture(scope="module")
def held_out():
    return plain_leave_one_out(IRIS_X[:, :2], IRIS_Y)


def test_recall_precision_and_roc_agree_with_scikit_learn(held_out):
    evaluation, decided = scores.held_out_or_training(SEPALS), plain_decide(held_out, PRIORS)
    assert evaluation.score.recall == pytest.approx(metrics.recall_score(IRIS_Y, decided, average=None))
    assert evaluation.score.precision == pytest.approx(metrics.precision_score(IRIS_Y, decided, average=None))
    posterior = plain_posterior(held_out, PRIORS)
    areas = [metrics.roc_auc_score(np.equal(IRIS_Y, k), posterior[:, k]) for k in range(3)]
    assert scores.roc_areas(evaluation) == pytest.approx(
        areas, abs=1e-3
    )  # equal rows tie only up to rounding
    point = (np.mean(decided[IRIS_Y != 2] == 2), np.mean(decided[IRIS_Y == 2] == 2))
    assert diagnostics.operating_point(evaluation, 2) == pytest.approx(point)


def test_the_split_is_stratified_and_never_sees_its_test_rows():
    evaluation = scores.evaluate_split(SEPALS)
    test = np.isin(np.arange(1, 151), evaluation.numbers)
    assert np.bincount(IRIS_Y[test]).tolist() == [15, 15, 15]
    peer = QuadraticDiscriminantAnalysis(priors=PRIORS, tol=0).fit(IRIS_X[~test, :2], IRIS_Y[~test])
    assert evaluation.posteriors(np.arange(45)) == pytest.approx(peer.predict_proba(IRIS_X[test, :2]))


def test_rejected_rows_complete_the_confusion_matrix():
    analysis = Analysis(bundled("iris"), Settings(reject=0.95))
    _, *rows, _ = confusion_grid(analysis.held_out, analysis.classes, Translator())
    assert [sum(map(int, row[1:5])) for row in rows] == [50, 50, 50]
    assert sum(int(row[4]) for row in rows) == 14


def test_one_model_that_cannot_be_fitted_does_not_stop_the_others():
    X = np.random.default_rng(0).normal(size=(12, 7))
    names = tuple("abcdefg")
    analysis = Analysis(Dataset("t", "y", ("p", "q"), np.arange(12) % 2, names, X, names), Settings())
    qda, *others = compare_models(analysis)
    assert (qda.training, qda.problem.fields["cause"].key) == (None, "error.too_few_rows")
    assert all(compared.unseen for compared in others)


def test_the_bayes_error_of_duda_hart_and_stork():
    X = np.array([(3, 4), (2, 6), (4, 6), (3, 8), (3, 0), (1, -2), (3, -4), (5, -2)], dtype=float)
    analysis = Analysis(
        Dataset("t", "y", ("p", "q"), np.repeat([0, 1], 4), ("a", "b"), X, ("a", "b")), Settings()
    )
    estimate, bound, *_ = bayes_error_lines(analysis, Translator())
    assert "0.2073%" in estimate
    assert "0.8191%" in bound


def test_a_margin_is_rounded_up_and_sets_the_digits():
    assert with_margin(Estimate(0.015698, 0.000212, "simulation")) == ("1.57%", "0.03%")
    assert with_margin(Estimate(1e-40, 0.0, "quadrature")) == ("0.000000%", "0.000001%")


def test_the_hardest_class_is_the_focus_whatever_the_priors():
    for priors in (None, (0, 9, 1)):
        assert diagnostics.focus_class(Analysis(bundled("iris"), Settings(priors=priors))) == 1
    assert diagnostics.focus_class(Analysis(bundled("iris"), Settings(focus="setosa"))) == 0


def test_the_error_beside_the_bayes_error_ignores_costs_and_rejection(held_out):
    analysis = replace(SEPALS, settings=replace(SEPALS.settings, reject=0.9))
    recall = metrics.recall_score(IRIS_Y, plain_decide(held_out, PRIORS), average=None)
    assert scores.comparable_error(analysis.fit, analysis.rule.priors) == pytest.approx(PRIORS @ (1 - recall))


def test_quantiles_are_those_of_chi_square():
    expected, found = diagnostics.quantiles(SEPALS, 1)
    assert expected == pytest.approx(chi2(2).ppf((np.arange(50) + 0.5) / 50))
    assert found.mean() == pytest.approx(2)  # exactly so under maximum likelihood


def test_a_simpler_model_wins_with_few_rows():
    curves = diagnostics.learning_job(Analysis(bundled("iris"), Settings())).result()
    ahead = diagnostics.best_models(curves)
    assert ahead[0][1] == "equal_spheres" != ahead[-1][1]
    assert np.isnan(curves["qda"].mean_accuracy[0])
