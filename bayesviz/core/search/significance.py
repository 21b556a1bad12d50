"""How far a score can be trusted: McNemar's test, and Kish's design effect for grouped rows."""

import math

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints


def mcnemar_p(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value for the hypothesis that two classifiers are equally good.

    Only the m rows that just one of them gets right are counted. Under the hypothesis each is like a fair
    coin, so p = 2 Σ C(m, i) / 2^m over i ≤ min(only_a, only_b), and at most 1.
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


def design_effect(right: Bools, groups: Ints) -> Floats:
    """The factor, at least 1, by which grouping raises the accuracy's variance. (..., n), (n,) -> (...).

    With G groups, c_g rows right out of m_g in group g, and accuracy p, it is

        G / (G - 1) × Σ (c_g - p m_g)² / (n p (1 - p))
    """
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    counts = np.add.reduceat(right[..., order], starts, axis=-1, dtype=np.intp)
    p, G = counts.sum(axis=-1) / len(groups), len(sizes)
    if G == 1:  # one group cannot show how groups differ, so it counts as one row
        return np.full(np.shape(p), float(len(groups)))
    between = G / (G - 1) * ((counts - p[..., None] * sizes) ** 2).sum(axis=-1)
    independent = len(groups) * p * (1 - p)
    effect: Floats = np.maximum(between / np.where(independent > 0, independent, 1), 1)
    return effect
