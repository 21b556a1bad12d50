"""Densities and decisions for many rows at once.

numpy is fastest along a long axis, and on arrays that stay in the processor's cache. So rows are taken in
blocks, and results lie in memory class by class, an order that the textbook's formulas then keep.
"""

from collections.abc import Callable, Sequence

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import REJECTED, Rule
from bayesviz.core.fast.distances import blocks, terms
from bayesviz.core.fast.subsets.progress import Steps, to_the_end
from bayesviz.core.gaussian import Gaussian

FEW_FEATURES = 30


def applies(rows: Floats) -> bool:
    """One row is soon done plainly, unless its blanks call for large factorisations."""
    return len(rows) > 1 or rows.shape[1] > FEW_FEATURES


def log_densities(gaussians: Sequence[Gaussian], rows: Floats) -> Floats:
    """As `model.log_densities`."""
    return to_the_end(log_densities_in_steps(gaussians, rows))


def log_densities_in_steps(
    gaussians: Sequence[Gaussian], rows: Floats, nearest: Floats | None = None
) -> Steps[Floats]:
    """`nearest` (n,) is filled with each row's least squared distance, which is found on the way."""
    result, done = np.empty((len(gaussians), len(rows))), 0
    for where, log_peaks, squared in terms(gaussians, rows):
        if nearest is not None:
            nearest[where] = squared.min(axis=0)
        squared *= -0.5
        squared += log_peaks
        result[:, where] = squared
        done += squared.shape[1]
        yield done / len(rows)
    return result.T


def apply(formula: Callable[[Floats], Floats], values: Floats) -> Floats:
    """`formula(values)`, for one that treats each row alone and keeps its shape. It overwrites `values`."""
    for block in blocks(*values.shape):
        values[block] = formula(values[block])
    return values


def decide(rule: Rule, log_likelihood: Floats) -> Ints:
    """As `rule.decide`, whose argmax along the short axis is ten times slower than this count."""
    best = rule.is_best(log_likelihood)
    behind = ~best[..., 0]
    passed = behind.astype(np.min_scalar_type(best.shape[-1]))
    for k in range(1, best.shape[-1] - 1):
        behind &= ~best[..., k]
        passed += behind
    decisions = passed.astype(np.intp)
    if rule.reject:
        decisions[rule.is_rejected(log_likelihood)] = REJECTED
    return decisions
