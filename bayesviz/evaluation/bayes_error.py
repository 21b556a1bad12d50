"""The least error that any classifier can reach, if the classes truly are these Gaussians.

Bayes error = 1 - ∫ max_k P(k) p(x | k) dx
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.decision import Rule
from bayesviz.core.fast.gaussians import Diagonal, with_mean
from bayesviz.core.fast.many_rows import log_densities
from bayesviz.core.gaussian import Gaussian
from bayesviz.evaluation.outcomes import integrated_error
from bayesviz.evaluation.score import Z_95
from bayesviz.progress import Steps, run

# Integrating takes about K³ steps per line, so more classes than this are simulated.
MOST_CLASSES_INTEGRATED = {1: 200, 2: 12}  # by the number of dimensions
MOST_INTEGRALS, MOST_CELLS = 12, 2_000_000  # each combination of levels needs one integral, or K cells
FEWEST_DRAWS, MOST_DRAWS = 2_000, 200_000
SIMULATION_WORK = 2e9  # multiplications, roughly
DRAWS_AT_ONCE, CELLS_AT_ONCE = 8192, 1 << 20


@dataclass(frozen=True)
class Estimate:
    value: float
    uncertainty: float  # value ± this: 95% for a simulation, the estimated error for quadrature, 0 if exact
    method: Literal["exact", "quadrature", "simulation"]


def bayes_error(
    gaussians: Sequence[Gaussian], priors: ArrayLike, tables: Sequence[Floats] = ()
) -> Steps[Estimate]:
    """The error of choosing the most probable class. The same input always gives the same answer.

    `tables` holds each category's P(level | class), as (K, L). The integral is then also a sum over levels.
    """
    weights = _normalised(priors, len(gaussians))
    occurring = np.flatnonzero(weights).tolist()
    classes, tables = _centred([gaussians[k] for k in occurring]), [table[occurring] for table in tables]
    weights, K, d = weights[occurring], len(classes), len(classes[0].mean)
    cells = math.prod(table.shape[1] for table in tables)
    if K == 1:
        return Estimate(0.0, 0.0, "exact")
    with np.errstate(over="ignore"):  # a distance that overflows gives a density of 0, which is right
        if d == 0 and K * cells <= MOST_CELLS:
            joint = _joint(weights, tables)
            return Estimate(float((joint.sum(axis=1) - joint.max(axis=1)).sum()), 0.0, "exact")
        if MOST_CLASSES_INTEGRATED.get(d, 0) >= K and cells <= MOST_INTEGRALS:
            parts = [integrated_error(classes, joint) for joint in _joint(weights, tables)]
            value, uncertainty = np.sum(parts, axis=0).tolist()
            return Estimate(value, uncertainty, "exact" if d == 1 else "quadrature")
    return (yield from _simulated(classes, weights, tables))


def _joint(priors: Floats, tables: Sequence[Floats]) -> Floats:
    """(cells, K): P(k) Π P(level | k), for every combination of levels."""
    joint = priors[None]
    for table in tables:
        joint = (joint[:, None] * table.T).reshape(-1, len(priors))
    return joint


def _centred(gaussians: Sequence[Gaussian]) -> list[Gaussian]:
    """Move each feature's zero to the mean of its narrowest class, where accuracy matters most."""
    tightest = np.argmin([gaussian.variances for gaussian in gaussians], axis=0)
    origin = np.array([gaussians[k].mean[feature] for feature, k in enumerate(tightest)])
    return [with_mean(gaussian, gaussian.mean - origin) for gaussian in gaussians]


def _simulated(gaussians: Sequence[Gaussian], priors: Floats, tables: Sequence[Floats]) -> Steps[Estimate]:
    """Average 1 - max_k P(k | x) over random x from each class. This is less noisy than counting errors."""
    d, rule, generator = len(gaussians[0].mean), Rule(priors), np.random.default_rng(0)
    draws = np.clip(SIMULATION_WORK / (len(priors) * (d + len(tables)) * (d + 50)), FEWEST_DRAWS, MOST_DRAWS)
    counts = np.maximum(np.ceil(draws * priors), 30).astype(np.intp)
    means, variances = np.empty((2, len(priors)))
    at_once = min(DRAWS_AT_ONCE, CELLS_AT_ONCE // max(d, 1))
    for k, count in enumerate(counts):
        risks = []
        for start in range(0, count, at_once):
            yield float((counts[:k].sum() + start) / counts.sum())
            points = gaussians[k].sample(min(at_once, count - start), generator)
            log_likelihood = run(log_densities(gaussians, points))
            for table in tables:
                log_likelihood += np.log(table.T)[generator.choice(table.shape[1], len(points), p=table[k])]
            risks.append(1 - rule.posterior(log_likelihood).max(axis=1))
        risk = np.concatenate(risks)
        means[k], variances[k] = risk.mean(), risk.var(ddof=1) / count
    # An overlap that no draw has hit adds nothing to the variance. By the rule of three, it may still hold
    # the mass of 3 draws.
    unseen = 3 * (priors / counts).max()
    uncertainty = Z_95 * math.sqrt(priors**2 @ variances) + unseen
    return Estimate(float(priors @ means), float(uncertainty), "simulation")


def bhattacharyya_bound(first: Gaussian, second: Gaussian, priors: ArrayLike) -> float:
    """An upper bound on the Bayes error of two classes: √(P₁ P₂) e^(-B), where, with Σ = (Σ₁ + Σ₂) / 2,

    B = (μ₂ - μ₁)ᵀ Σ⁻¹ (μ₂ - μ₁) / 8 + (log |Σ| - (log |Σ₁| + log |Σ₂|) / 2) / 2
    """
    between = (
        Diagonal(first.mean, (first.variances + second.variances) / 2)
        if isinstance(first, Diagonal) and isinstance(second, Diagonal)
        else Gaussian(first.mean, (first.covariance + second.covariance) / 2)
    )
    apart = between.squared_distance(second.mean[None])[0] / 8
    unlike = (between.log_determinant - (first.log_determinant + second.log_determinant) / 2) / 2
    return math.sqrt(_normalised(priors, 2).prod()) * math.exp(-apart - unlike)


def _normalised(priors: ArrayLike, n_classes: int) -> Floats:
    return checked_rule(np.ones(n_classes, dtype=np.intp), priors).priors
