"""Each fast path gives what the plain one does, and steps aside for a recipe that it does not know."""

import itertools
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

from bayesviz.core import rank_subsets
from bayesviz.core.checks.folds import Folds
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast import downdate, many_rows
from bayesviz.core.fast.gaussians import fast_fit
from bayesviz.core.holdout import cross_validate
from bayesviz.core.model import hold_out
from bayesviz.core.search.problem import SearchProblem
from bayesviz.core.search.subsets import search
from bayesviz.progress import run
from tests.analyses import without_fast_paths
from tests.oracles import NINE_MODELS, plain_decide, plain_fit, random_table


@pytest.mark.parametrize("blanks", [0, 0.3])
@pytest.mark.parametrize("seed", range(8))
def test_blocks_give_the_densities_of_one_row_at_a_time(monkeypatch, seed, blanks):
    monkeypatch.setattr(many_rows, "BLOCK_CELLS", 0)
    monkeypatch.setattr(many_rows, "FEWEST_ROWS", 7)
    X, y = random_table(seed)
    classifier = Design(np.unique(y), Recipe()).fit(X, y)
    X[np.random.default_rng(seed).random(X.shape) < blanks] = np.nan
    np.testing.assert_allclose(
        run(many_rows.log_densities(classifier.gaussians, X)), classifier.log_likelihood(X), atol=1e-9
    )


@pytest.mark.parametrize("seed", range(8))
def test_counting_gives_the_rules_decisions_ties_included(seed):
    generator = np.random.default_rng(seed)
    K = int(generator.integers(2, 7))
    log_likelihood = generator.integers(-3, 0, size=(200, K)).astype(float)
    for costs, reject in itertools.product([None, generator.integers(0, 3, size=(K, K))], [None, 0.5]):
        rule = checked_rule(np.ones(K, dtype=int), None, costs, reject)
        np.testing.assert_array_equal(many_rows.decide(rule, log_likelihood), rule.decide(log_likelihood))


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_the_downdate_gives_the_refits(seed, model):
    (X, y), recipe = random_table(seed), Recipe(*model, ddof=seed % 2)
    assert downdate.applies(recipe)
    refits = cross_validate(Design(np.unique(y), recipe).fit, X, y, np.arange(len(X)))
    np.testing.assert_allclose(run(downdate.held_out(X, y, recipe)), refits, rtol=1e-7)


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_subsets_scored_together_rank_as_those_scored_one_by_one(monkeypatch, seed, model):
    X, y = random_table(seed, d=3)
    X = np.column_stack([X, X[:, 0] + X[:, 1]]) if seed % 2 else X  # some subsets cannot be fitted
    K = y.max() + 1
    rule = {"costs": np.random.default_rng(seed).random((K, K)), "reject": 0.6} if seed % 3 else {}
    fast = rank_subsets(X, y, *model, **rule)
    without_fast_paths(monkeypatch)
    plain = rank_subsets(X, y, *model, **rule)
    assert fast.subsets == plain.subsets
    for name in ("correct", "cost", "rejected", "training_correct", "as_good_as_best"):
        np.testing.assert_allclose(getattr(fast, name), getattr(plain, name), err_msg=name)
    assert [(subset, str(why)) for subset, why in fast.left_out] == [
        (subset, str(why)) for subset, why in plain.left_out
    ]


@dataclass(frozen=True)
class Ridged(Recipe):
    """An option of the fit that no fast path has heard of."""

    ridge: float = 2.0

    def covariances(self, scatter):
        return super().covariances(scatter) + self.ridge * np.eye(scatter.means.shape[1])


def ridged_leave_one_out(X, y):
    def without(i):
        means, covariances = plain_fit(np.delete(X, i, axis=0), np.delete(y, i))
        ridged = (covariance + 2 * np.eye(X.shape[1]) for covariance in covariances)
        return [multivariate_normal(*pair).logpdf(X[i]) for pair in zip(means, ridged, strict=True)]

    return np.array([without(i) for i in range(len(X))])


def test_a_new_option_works_at_once_in_leave_one_out_and_in_the_search():
    X, y = random_table(1, d=2)
    design, folds = Design(np.unique(y), Ridged()), Folds.of(None, len(y))
    np.testing.assert_allclose(run(hold_out(design, X, y, folds)), ridged_leave_one_out(X, y))

    ranking = run(search(SearchProblem(X, y, design, checked_rule(np.bincount(y)), folds)))
    priors = np.bincount(y) / len(y)
    assert dict(zip(ranking.subsets, ranking.correct, strict=True)) == {
        subset: (plain_decide(ridged_leave_one_out(X[:, subset], y), priors) == y).sum()
        for subset in [(0,), (1,), (0, 1)]
    }


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
@pytest.mark.parametrize("shrinkage", [0, 0.3])
def test_the_fast_fit_gives_the_plain_gaussians(seed, model, shrinkage):
    X, y = random_table(seed)
    options = (*model, seed % 2, shrinkage)
    fast, (means, covariances) = (
        fast_fit(Design(np.unique(y), Recipe(*options)), X, y),
        plain_fit(X, y, *options),
    )
    np.testing.assert_allclose(fast.means, means)
    np.testing.assert_allclose([each.covariance for each in fast.gaussians], covariances, atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_posteriors_in_place_are_scipys_also_for_far_rows_and_a_prior_of_zero(monkeypatch, seed):
    monkeypatch.setattr(many_rows, "BLOCK_CELLS", 0)
    generator = np.random.default_rng(seed)
    log_likelihood = -(10.0 ** generator.uniform(-1, 4, size=(500, 4)))
    priors = generator.permutation([0, 0.2, 0.3, 0.5])
    with np.errstate(divide="ignore"):
        expected = softmax(log_likelihood + np.log(priors), axis=1)
    found = many_rows.posterior(checked_rule(np.ones(4, dtype=int), priors), log_likelihood)
    np.testing.assert_allclose(found, expected, rtol=1e-11, atol=1e-300)
