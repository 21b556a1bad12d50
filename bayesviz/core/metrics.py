"""How far a score can be trusted, and how well one class stands apart from the rest."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.errors import InputError

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(correct: int, rows: int) -> tuple[float, float]:
    """The 95% interval for the true accuracy, as shares. With c correct of n, it is

    (c + z²/2 ± z √(c (n - c) / n + z²/4)) / (n + z²)
    """
    correct, rows = int(correct), int(rows)
    if rows == 0:
        return 0.0, 1.0
    centre = correct + Z_95**2 / 2
    reach = Z_95 * math.sqrt(correct * (rows - correct) / rows + Z_95**2 / 4)
    low, high = (centre - reach) / (rows + Z_95**2), (centre + reach) / (rows + Z_95**2)
    return 0.0 if correct == 0 else low, 1.0 if correct == rows else high


def mcnemar_p(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value that two classifiers are equally good.

    Only the m rows that just one of them gets right count. Each would then be a fair coin's toss, so
    p = 2 Σ C(m, i) / 2^m over i ≤ min(only_a, only_b), and at most 1.
    """
    if abs(only_a - only_b) <= 1:
        return 1.0
    m, fewer = int(only_a + only_b), int(min(only_a, only_b))
    log_ways = math.lgamma(m + 1) - math.lgamma(fewer + 1) - math.lgamma(m - fewer + 1)
    term, total = math.exp(log_ways - m * math.log(2)), 0.0
    while total + term > total:  # the terms fall, and soon add nothing
        total += term
        term *= fewer / (m - fewer + 1)
        fewer -= 1
    return min(1.0, 2 * total)


def stratified_split(codes: Ints, test_share: float, seed: int) -> Bools:
    """(n,) True for the test rows: the same share of every class, drawn at random.

    Every class keeps a row to train on, and gives one to test on if it has two.
    """
    if not 0 < test_share < 1:
        raise InputError("test_share", value=str(test_share))
    generator = np.random.default_rng(seed)
    is_test = np.zeros(len(codes), dtype=bool)
    for k in np.unique(codes):
        members = np.flatnonzero(codes == k)
        count = min(max(round(test_share * len(members)), 1), len(members) - 1)
        is_test[generator.permutation(members)[:count]] = True
    return is_test


def shares_of_the_rest(priors: Floats, k: int) -> Floats:
    """(K,) P(j | not k), which is 0 at k. Where k has all the prior, the others count equally."""
    others = np.arange(len(priors)) != k
    weights = priors * others if priors[others].any() else others.astype(np.float64)
    shares: Floats = weights / weights.sum()
    return shares


def log_odds(log_likelihood: Floats, rule: Rule, k: int) -> Floats:
    """log P(k | x) / P(not k | x), which still orders rows whose posterior rounds to 0 or 1. (n, K) -> (n,).

        log p(x | k) - log Σ_j P(j | not k) p(x | j)  +  log P(k) / P(not k)

    At a prior of 0 or 1 the last term is infinite for all rows alike. It is then left out, so the rows
    keep the order that they have at any prior near by.
    """
    rest = Rule(shares_of_the_rest(rule.priors, k))
    odds: Floats = log_likelihood[:, k] - np.logaddexp.reduce(log_likelihood + rest.log_priors, axis=1)
    prior, prior_of_rest = rule.priors[k], np.delete(rule.priors, k).sum()
    if prior > 0 and prior_of_rest > 0:
        odds += math.log(prior) - math.log(prior_of_rest)
    return odds


@dataclass(frozen=True, eq=False)
class Roc:
    false_positive_rate: Floats  # from 0 to 1, with a point for each distinct score
    true_positive_rate: Floats
    area: float  # the chance that a positive row outscores a negative one, a tie counting half


def roc_curve(scores: Floats, is_positive: Bools) -> Roc:
    """Lower a threshold through the scores (n,), and count the rows of each kind that reach it."""
    positive = np.asarray(is_positive, dtype=bool)
    if positive.all() or not positive.any():
        raise InputError("roc_one_sided")
    order = np.argsort(scores)[::-1]
    falling = np.asarray(scores)[order]
    # Rows with equal scores cross the threshold together, which draws a slanted line.
    last_of_tie = np.append(falling[1:] != falling[:-1], True)
    hits = np.append(0, np.cumsum(positive[order])[last_of_tie])
    false_alarms = np.append(0, np.cumsum(~positive[order])[last_of_tie])
    area = np.trapezoid(hits, false_alarms) / (hits[-1] * false_alarms[-1])
    return Roc(false_alarms / false_alarms[-1], hits / hits[-1], float(area))
