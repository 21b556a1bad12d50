"""The boundary between two Gaussian classes as an equation."""

import math
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian

# Smaller coefficients are rounding error, and are set to 0. They would turn a line into a curve.
NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Boundary:
    """g(x) = xᵀ A x + bᵀ x + c: the log odds of the first class against the second. The boundary is g = 0."""

    quadratic: Floats  # A (d, d)
    linear: Floats  # b (d,)
    constant: float  # c
    near: Floats  # (d,) a place among the classes

    @property
    def digits(self) -> int:
        """How many digits the coefficients need. Far from 0, the terms are large and nearly cancel."""
        size = max(abs(self.constant), float(np.abs(self.linear * self.near).max()), 1)
        return min(4 + max(0, math.floor(math.log10(size)) - 1), 15)


def boundary(first: Gaussian, second: Gaussian, log_prior_odds: float) -> Boundary:
    """With precisions P = Σ⁻¹ = WᵀW: A = (P₂ - P₁) / 2, b = P₁ μ₁ - P₂ μ₂, and c = g(0).

    b and c come from g's slope and height at μ₁, so that no huge terms cancel when 0 is far away.
    """
    p1, p2 = first.whitener.T @ first.whitener, second.whitener.T @ second.whitener
    scale, mean = np.sqrt(np.diag(p1) + np.diag(p2)), first.mean
    quadratic = (p2 - p1) / 2
    quadratic[np.abs(quadratic) < NEGLIGIBLE * np.outer(scale, scale)] = 0
    slope = p2 @ (mean - second.mean)
    height = log_prior_odds + first.log_peak - second.log_density(mean[None])[0]
    linear = slope - 2 * quadratic @ mean
    linear[np.abs(linear) < NEGLIGIBLE * scale] = 0
    constant = float(height - slope @ mean + mean @ quadratic @ mean)
    return Boundary(quadratic, linear, 0.0 if abs(constant) < NEGLIGIBLE else constant, mean)


def conic_name(first: Gaussian, second: Gaussian, log_prior_odds: float) -> str:
    """The kind of curve between two 2-D classes: "line", "parallel_lines", "crossing_lines", "parabola",
    "hyperbola", "ellipse", "circle", or "nowhere" if one class wins everywhere.

    Stretching and turning the plane keep the kind. So take axes u on which the first class is the standard
    Gaussian and the second is uncorrelated, with squared distance Σ (s u + t)². There

        2 g = Σ (s u + t)² - Σ u² + 2 log (P₁ peak₁ / P₂ peak₂)
    """
    if not math.isfinite(log_prior_odds):
        return "nowhere"
    turn, s, _ = np.linalg.svd(second.whitener @ first.inverse_whitener)
    t = turn.T @ second.whitener @ (first.mean - second.mean)
    curved = np.abs(s - 1) > NEGLIGIBLE
    if (np.abs(t[~curved]) > NEGLIGIBLE).any():
        return "parabola" if curved.any() else "line"
    # Completing the squares leaves Σ (s² - 1) v² + rest = 0.
    s, t = s[curved], t[curved]
    rest = 2 * (log_prior_odds + first.log_peak - second.log_peak) - (t / (s - 1)) @ (t / (s + 1))
    if (s > 1).any() and (s < 1).any():
        return "hyperbola" if abs(rest) > NEGLIGIBLE else "crossing_lines"
    if not curved.any() or rest * np.sign(s[0] - 1) > -NEGLIGIBLE:
        return "nowhere"
    if not curved.all():
        return "parallel_lines"
    (a, b), (_, c) = boundary(first, second, 0).quadratic
    return "circle" if b == 0 and abs(a - c) < NEGLIGIBLE * abs(a) else "ellipse"


def loss_weights(rule: Rule) -> Floats | None:
    """(K,) factors on the priors that have the same effect as the costs, or None if there are none.

    They exist if all errors on a class cost the same, and more than being right. The factor is the
    difference.
    """
    if rule.costs is None:
        return np.ones(len(rule.priors))
    extra = (rule.costs - np.diag(rule.costs)[:, None])[~np.eye(len(rule.costs), dtype=bool)].reshape(
        len(rule.costs), -1
    )
    return extra[:, 0] if (extra == extra[:, :1]).all() and (extra > 0).all() else None
