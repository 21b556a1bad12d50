import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import chi2
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import fit_classifier
from bayesviz.evaluation import curves
from bayesviz.evaluation.curves import learning_curve, prior_sweep, quantile_pairs
from bayesviz.progress import run
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import plain_decide, plain_log_likelihood, random_table

RULE = checked_rule(np.bincount(y))


def design(name, codes):
    return Design(np.unique(codes), NAMED_MODELS[name])


@pytest.fixture
def samples(monkeypatch):
    """The rows and labels of every fit that a learning curve makes."""
    seen = []

    def recording_fit(design, rows, labels):
        seen.append((rows, labels))
        return fit_classifier(design, rows, labels)

    monkeypatch.setattr(curves, "fit_classifier", recording_fit)
    return seen


def test_the_learning_curve_agrees_with_scikit_learn_on_the_same_draws(samples):
    rows, labels = random_table(0, d=2)
    counts = np.bincount(labels)
    priors = np.arange(1, len(counts) + 1) / sum(range(len(counts) + 1))
    curve = learning_curve(rows, labels, design("lda", labels), checked_rule(counts, priors))
    for step in (3, -1):
        accuracies = []
        for sample, sample_labels in (pair for pair in samples if len(pair[0]) == curve.sizes[step]):
            assert_allclose(np.bincount(sample_labels), counts * len(sample) / len(rows), atol=1)
            left_over = ~np.isin(rows[:, 0], sample[:, 0])
            peer = LinearDiscriminantAnalysis(priors=priors).fit(sample, sample_labels)
            accuracies.append(peer.score(rows[left_over], labels[left_over]))
        assert curve.mean_accuracy[step] == pytest.approx(np.mean(accuracies))
        assert curve.standard_error[step] == pytest.approx(
            np.std(accuracies, ddof=1) / len(accuracies) ** 0.5
        )


def test_models_get_the_same_draws_and_the_simpler_wins_on_few_rows(samples):
    qda, lda = (learning_curve(X, y, design(name, y), RULE) for name in ("qda", "lda"))
    fitted = [rows.tolist() for rows, _ in samples]
    assert fitted[: len(fitted) // 2] == fitted[len(fitted) // 2 :]
    assert (np.diff(qda.sizes) > 0).all()
    assert np.isnan(qda.mean_accuracy).tolist() == (qda.sizes < 15).tolist()
    assert lda.mean_accuracy[qda.sizes == 15] > qda.mean_accuracy[qda.sizes == 15] + 0.1


def test_the_seed_decides_the_draws():
    first, other = (learning_curve(X, y, design("equal_spheres", y), RULE, seed) for seed in (0, 1))
    assert (first.mean_accuracy != other.mean_accuracy).any()


def test_a_long_table_is_sampled(monkeypatch):
    monkeypatch.setattr(curves, "MOST_ROWS", 60)
    assert learning_curve(X, y, design("lda", y), RULE).sizes[-1] == 48


@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 1, 1], [0, 0, 0, 0, 0, 1]])
def test_a_tiny_table_gives_gaps_and_no_error(labels):
    codes = np.array(labels)
    curve = learning_curve(X[: len(codes)], codes, design("qda", codes), checked_rule(np.bincount(codes)))
    assert np.isnan(curve.mean_accuracy).all()


@pytest.mark.parametrize(
    ("priors", "rest", "costs", "reject"),
    [
        ([1, 5, 3], [0.25, 0, 0.75], None, None),
        ([0, 1, 0], [0.5, 0, 0.5], None, None),
        ([0, 1, 1], [0, 0, 1], [[0, 1, 1], [1, 0, 10], [1, 1, 0]], 0.7),
    ],
)
def test_the_prior_sweep_equals_deciding_at_each_prior(priors, rest, costs, reject):
    rows, labels = X[20:130, :2], y[20:130]
    log_likelihood = plain_log_likelihood(rows, labels, rows)
    sweep = run(
        prior_sweep(log_likelihood, labels, checked_rule(np.bincount(labels), priors, costs, reject), 1)
    )
    assert 0 < sweep.priors[0] < 0.01 < 0.99 < sweep.priors[-1] < 1
    for prior, error, weighted in zip(sweep.priors, sweep.error, sweep.weighted_error, strict=True):
        swept = (1 - prior) * np.array(rest) + [0, prior, 0]
        decisions = plain_decide(log_likelihood, swept, costs, reject)
        wrong = (decisions != labels) & (decisions >= 0)
        assert error == pytest.approx(wrong.mean())
        assert weighted == pytest.approx(sum(swept[k] * wrong[labels == k].mean() for k in range(3)))


def test_raising_a_prior_on_the_sepals():
    sweep = run(prior_sweep(plain_log_likelihood(X[:, :2], y, X[:, :2]), y, RULE, 2))
    at = np.abs(sweep.priors - 0.8).argmin()
    assert (round(150 * (1 - sweep.error[at])), round(1 - sweep.weighted_error[at], 3)) == (101, 0.902)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
def test_quantile_pairs_agree_with_scipy(d):
    rows = X[:50, :d]
    mean, covariance = rows.mean(axis=0), np.atleast_2d(np.cov(rows.T))
    quantiles, distances = quantile_pairs(Gaussian(mean, covariance), rows)
    expected = cdist(rows, [mean], "mahalanobis", VI=np.linalg.inv(covariance)).ravel() ** 2
    assert_allclose(distances, np.sort(expected))
    assert_allclose(quantiles, chi2.ppf((np.arange(50) + 0.5) / 50, d))


@pytest.mark.parametrize("n", [101, 5000])
def test_thinning_keeps_the_tails_and_each_points_own_quantile(n):
    rows = np.random.default_rng(0).normal(size=(n, 2))
    quantiles, distances = quantile_pairs(Gaussian(np.zeros(2), np.eye(2)), rows, most=100)
    ranks = np.searchsorted(np.sort((rows**2).sum(axis=1)), distances * (1 - 1e-12))
    assert len(set(ranks)) == 100
    assert {0, 1, 2, n - 3, n - 2, n - 1} <= set(ranks)
    assert_allclose(quantiles, chi2.ppf((ranks + 0.5) / n, 2))
