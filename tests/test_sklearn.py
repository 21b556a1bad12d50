"""`bayesviz.sklearn.GaussianBayes`, against scikit-learn's own checks and classifiers."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import bayesviz
from bayesviz.paths import ROOT
from bayesviz.sklearn import GaussianBayes

IRIS = pd.read_csv(ROOT / "data/iris.csv")
X, y = IRIS.iloc[:, :4], IRIS.species
MUST_FAIL = {"check_estimators_nan_inf": "A row to be classified may have blanks, which are integrated out."}


@parametrize_with_checks(
    [GaussianBayes(), GaussianBayes(pooling=1.0), GaussianBayes(covariance="diagonal")],
    expected_failed_checks=lambda _: MUST_FAIL,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (GaussianBayes(pooling=1), LinearDiscriminantAnalysis(solver="lsqr")),
        (GaussianBayes("diagonal", priors="equal"), GaussianNB(var_smoothing=0)),
        (GaussianBayes("diagonal", priors=[1, 1, 8]), GaussianNB(priors=[0.1, 0.1, 0.8], var_smoothing=0)),
    ],
)
def test_behind_pca_it_gives_its_peers_posteriors(ours, peer):
    ours, peer = (make_pipeline(PCA(3), each).fit(X, y) for each in (ours, peer))
    np.testing.assert_allclose(ours.predict_log_proba(X), peer.predict_log_proba(X), atol=1e-8)
    assert (ours.predict(X) == peer.predict(X)).all()


def test_cross_validation_and_a_search_give_the_published_scores():
    assert cross_val_score(GaussianBayes(), X, y, cv=LeaveOneOut()).sum() == 146
    search = GridSearchCV(GaussianBayes(), {"pooling": [0, 1]}, cv=LeaveOneOut()).fit(X.to_numpy(), y)
    assert (search.best_params_, round(150 * search.best_score_)) == ({"pooling": 1}, 147)


def test_costs_move_decisions_and_blanks_are_integrated_out():
    fitted = bayesviz.sklearn.GaussianBayes(costs=[[0, 1, 1], [1, 0, 1000], [1, 1, 0]]).fit(X, y)
    assert not ((y == "versicolor") & (fitted.predict(X) == "virginica")).any()
    np.testing.assert_allclose(fitted.covariances_[0], np.cov(X[:50].T, ddof=0))
    without = GaussianBayes().fit(X.iloc[:, 1:], y).predict_proba(X.iloc[:, 1:])
    np.testing.assert_allclose(fitted.predict_proba(X.assign(sepal_length=np.nan)), without, atol=1e-12)
    with pytest.raises(ValueError, match="infinity"):
        fitted.predict(X.assign(sepal_length=np.inf))
    with pytest.raises(ValueError, match="NaN"):
        GaussianBayes().fit(X.replace(5.1, np.nan), y)


def test_a_refusal_names_the_column_and_comes_when_fitting():
    with pytest.raises(bayesviz.InputError, match="same value of flat"):
        GaussianBayes().fit(X.assign(flat=1.0), y)
    with pytest.raises(bayesviz.InputError, match="3 priors"):
        GaussianBayes(priors=[1, 1]).fit(X, y)


def test_without_scikit_learn_only_the_estimator_is_missing():
    code = "import sys, bayesviz as b; sys.modules['sklearn'] = None; print(len(b.report())); b.sklearn"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert int(ran.stdout) > 10
    assert 'Install "bayesviz[sklearn]"' in ran.stderr


@pytest.mark.parametrize("was_fitted", [False, True])
def test_after_a_failed_fit_it_is_not_fitted(was_fitted):
    estimator = GaussianBayes().fit(X, y) if was_fitted else GaussianBayes()
    with pytest.raises(ValueError, match="same value"):
        estimator.fit(X.assign(petal_width=1.0), y)
    with pytest.raises(NotFittedError):
        estimator.predict(X)
