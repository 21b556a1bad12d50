"""ROC curves: how well one class can be told from all the others."""

import math
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.fast.many_rows import blocks
from bayesviz.errors import InputError

LEAST_SUM = 1e-290  # a smaller one may have lost terms to underflow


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


def areas(log_likelihood: Floats, rule: Rule, truth: Ints) -> list[float]:
    """Each class's area under `roc_curve` of its `log_odds`. NaN if it has no rows, or all of them."""
    found = []
    for k, odds in enumerate(_odds_of_each(log_likelihood, rule)):
        positive, negative = np.sort(odds[truth == k]), np.sort(odds[truth != k])
        twice_won = negative.searchsorted(positive, "left") + negative.searchsorted(positive, "right")
        pairs = len(positive) * len(negative)
        found.append(int(twice_won.sum()) / (2 * pairs) if pairs else math.nan)
    return found


def _odds_of_each(log_likelihood: Floats, rule: Rule) -> Floats:
    """(K, n): `log_odds` for every class, up to a constant. It needs K times fewer exponentials."""
    n, K = log_likelihood.shape
    if K == 2 or np.count_nonzero(rule.priors) == 1:
        return np.array([log_odds(log_likelihood, rule, k) for k in range(K)])
    odds = np.empty((K, n))
    for block in blocks(n, K):
        own = log_likelihood[block].T
        log_joint = own + rule.log_priors[:, None]
        top = log_joint.max(axis=0)
        joint, rest = np.exp(log_joint - top), np.zeros(own.shape)
        # Add the classes before and after each one. Subtracting it from the total would lose digits.
        rest[1:] = joint[:-1].cumsum(axis=0)
        rest[:-1] += joint[:0:-1].cumsum(axis=0)[::-1]
        odds[:, block] = own - top - np.log(np.maximum(rest, LEAST_SUM))
        k, row = np.nonzero(rest < LEAST_SUM)
        log_joint[k, row] = -np.inf
        odds[k, block.start + row] = own[k, row] - np.logaddexp.reduce(log_joint[:, row], axis=0)
    return odds


@dataclass(frozen=True, eq=False)
class Roc:
    false_positive_rate: Floats  # from 0 to 1, with a point for each distinct score
    true_positive_rate: Floats
    area: float  # the chance that a positive row scores higher than a negative one. A tie counts half


def roc_curve(scores: Floats, is_positive: Bools) -> Roc:
    """Move a threshold down through the scores (n,), and count the positive and negative rows above it."""
    if is_positive.all() or not is_positive.any():
        raise InputError("roc_one_sided")
    order = np.argsort(scores)[::-1]
    falling = scores[order]
    # Rows with equal scores cross the threshold together, which draws a slanted line.
    last_of_tie = np.append(falling[1:] != falling[:-1], True)
    hits = np.append(0, np.cumsum(is_positive[order])[last_of_tie])
    false_alarms = np.append(0, np.cumsum(~is_positive[order])[last_of_tie])
    area = np.trapezoid(hits, false_alarms) / (hits[-1] * false_alarms[-1])
    return Roc(false_alarms / false_alarms[-1], hits / hits[-1], float(area))
