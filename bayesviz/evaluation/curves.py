"""Curves for judging a model: against the number of rows, against a prior, and against the Gaussian."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.classifier import Design
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.errors import InputError
from bayesviz.evaluation.roc import shares_of_the_rest
from bayesviz.evaluation.score import Score
from bayesviz.evaluation.split import units_of
from bayesviz.geometry.planes import contour_radius
from bayesviz.progress import Steps, run

MOST_SIZES, MOST_DRAWS = 10, 20
MOST_ROWS = 10_000  # in one draw, training and scoring together
LARGEST_TRAINING_SHARE = 0.8
LEARNING_WORK = 6e9  # multiplications, roughly
SWEEP_WORK = 4e7  # priors × rows × classes
NEAR_ZERO = 0.001


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: Ints  # numbers of training rows, in increasing order
    mean_accuracy: Floats  # NaN where the model cannot be fitted to at least half of the draws
    standard_error: Floats  # of that mean over the draws. It ignores that the table is a sample too


def learning_curve(
    X: Floats, codes: Ints, design: Design, rule: Rule, seed: int = 0, groups: Ints | None = None
) -> LearningCurve:
    """Fit to random stratified samples of the rows or groups of X (n, d), and score on those left over.

    The sizes and the draws do not depend on the recipe, so two models' curves can be compared.
    """
    generator = np.random.default_rng(seed)
    if groups is not None and len(X) > MOST_ROWS:  # drop rows and not groups, as groups may be few
        kept = generator.choice(len(X), MOST_ROWS, replace=False)
        X, codes, groups = X[kept], codes[kept], groups[kept]
    units, strata = units_of(codes, groups)
    counts = np.bincount(strata)
    drawn = np.ceil(counts * min(1, MOST_ROWS / len(X))).astype(np.intp)
    n_sizes, n_draws = _affordable(min(len(X), MOST_ROWS), X.shape[1], len(design.classes))
    quotas = _training_quotas(drawn, n_sizes)
    members = [np.flatnonzero(strata == k) for k in range(len(counts))]

    accuracies, sizes = np.full((2, len(quotas), n_draws), np.nan)
    for draw in range(n_draws):
        turn = np.full(len(strata), -1)  # when each row or group is drawn within its class
        for among, count in zip(members, drawn, strict=True):
            turn[generator.choice(among, count, replace=False)] = np.arange(count)
        picked = np.flatnonzero(turn[units] >= 0)
        rows, truth, unit = X[picked], codes[picked], units[picked]
        for step, quota in enumerate(quotas):
            training = turn[unit] < quota[strata[unit]]
            sizes[step, draw] = training.sum()
            with suppress(InputError):
                classifier = fit_classifier(design, rows[training], truth[training])
                log_likelihood = run(log_likelihoods(classifier, rows[~training]))
                score = Score.of(log_likelihood, truth[~training], rule)
                accuracies[step, draw] = score.correct / score.rows if score.rows else np.nan
    mean, standard_error = np.array([_mean_and_error(row) for row in accuracies]).T
    return LearningCurve(sizes.mean(axis=1).round().astype(np.intp), mean, standard_error)


def _affordable(n: int, d: int, K: int) -> tuple[int, int]:
    """How many sizes and draws fit the budget. Per class, a fit costs 10 d³ and a scored row d (d + 50)."""
    fits = LEARNING_WORK / (K * (10 * d**3 + n * d * (d + 50)))
    n_sizes = int(np.clip(fits / 2, 3, MOST_SIZES))
    return n_sizes, int(np.clip(fits / n_sizes, 2, MOST_DRAWS))


def _training_quotas(counts: Ints, n_sizes: int) -> Ints:
    """(sizes, K): how many rows or groups of each class to train on. They grow geometrically from two."""
    smallest = min(2 * len(counts) / counts.sum(), LARGEST_TRAINING_SHARE)
    shares = np.geomspace(smallest, LARGEST_TRAINING_SHARE, n_sizes)
    quotas = np.clip(np.rint(np.outer(shares, counts)), 1, np.maximum(counts - 1, 1))
    return np.unique(quotas.astype(np.intp), axis=0)


def _mean_and_error(accuracies: Floats) -> tuple[float, float]:
    known = accuracies[~np.isnan(accuracies)]
    if len(known) < max(2, len(accuracies) / 2):
        return np.nan, np.nan
    return float(known.mean()), float(known.std(ddof=1) / np.sqrt(len(known)))


@dataclass(frozen=True, eq=False)
class PriorSweep:
    priors: Floats  # of the chosen class, from near 0 to near 1
    all_priors: Floats  # (len(priors), K)
    error: Floats  # wrong rows / all rows
    weighted_error: Floats  # Σ_j P(j) × the share of class j that is wrong. NaN if a class has no rows


def prior_sweep(log_likelihood: Floats, truth: Ints, rule: Rule, k: int) -> Steps[PriorSweep]:
    """The error as class k's prior changes and the others keep their ratios. Rejection is not an error."""
    intervals = next((m for m in (100, 50) if m * log_likelihood.size <= SWEEP_WORK), 20)
    swept = np.clip(np.linspace(0, 1, intervals + 1), NEAR_ZERO, 1 - NEAR_ZERO)
    priors = np.outer(1 - swept, shares_of_the_rest(rule.priors, k))
    priors[:, k] = swept
    errors = np.empty((2, len(priors)))
    for done, row in enumerate(priors):
        yield done / len(priors)
        score = Score.of(log_likelihood, truth, replace(rule, priors=row))
        errors[:, done] = len(score.wrong) / score.rows, score.weighted_error
    return PriorSweep(swept, priors, *errors)


def quantile_pairs(gaussian: Gaussian, rows: Floats, most: int = 400) -> tuple[Floats, Floats]:
    """A Q-Q plot of rows (n, d): near the diagonal if they come from this Gaussian.

    Returns the chi-square quantiles at (i + 1/2) / n, and the i-th smallest squared Mahalanobis distances.
    """
    distances = np.sort(gaussian.squared_distance(rows))
    ranks = _thinned_ranks(len(rows), most)
    masses = ((ranks + 0.5) / len(rows)).tolist()
    return np.array([contour_radius(mass, len(gaussian.mean)) ** 2 for mass in masses]), distances[ranks]


def _thinned_ranks(n: int, most: int) -> Ints:
    """Up to `most` of the ranks 0 to n - 1. Middle ranks are skipped, since a bad fit shows in the tails."""
    if n <= most:
        return np.arange(n)
    s_curve = np.tanh(np.linspace(-1, 1, most) * np.log(n) / 2)
    skipped = np.rint((n - most) * (1 + s_curve / np.abs(s_curve).max(initial=0)) / 2)
    ranks: Ints = np.arange(most) + skipped.astype(np.intp)
    return ranks
