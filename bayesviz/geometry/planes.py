"""Gaussians of many features, reduced to the axes of a picture, and the sizes of their contours."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.gaussian import Gaussian


def useful_decimals(values: Floats) -> int:
    """Enough decimal places to tell apart a few hundred positions across these values."""
    return 2 - int(np.floor(np.log10(np.ptp(values) or 100)))


def conditional(gaussian: Gaussian, keep: Sequence[int], given: Sequence[int], values: Floats) -> Gaussian:
    """The Gaussian of the features a = `keep`, once b = `given` are known to equal `values`.

    mean = μa + Σab Σbb⁻¹ (values - μb), covariance = Σaa - Σab Σbb⁻¹ Σba
    """
    kept, known = gaussian.marginal(keep), gaussian.marginal(given)
    link = known.whitener @ gaussian.covariance[np.ix_(given, keep)]
    shift = link.T @ known.whitener @ (values - known.mean)
    return Gaussian(kept.mean + shift, kept.covariance - link.T @ link)


def projected(gaussian: Gaussian, axes: Floats, origin: Floats) -> Gaussian:
    """The Gaussian of Aᵀ (x - origin), for `axes` A of shape (d, m)."""
    return Gaussian((gaussian.mean - origin) @ axes, axes.T @ gaussian.covariance @ axes)


def tail(squared_distance: float, dimensions: int) -> float:
    """The mass of a Gaussian that lies outside the contour at this squared distance.

    With h = distance² / 2 it is the sum of e^(-h) h^a / Γ(a + 1) over a = d/2 - 1, d/2 - 2, ... ≥ 0,
    plus erfc(√h) when d is odd.
    """
    half = squared_distance / 2
    if half <= 0:
        return 1.0
    powers = (dimensions / 2 - step for step in range(1, dimensions // 2 + 1))
    total = sum(math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return total + (math.erfc(math.sqrt(half)) if dimensions % 2 else 0.0)


@lru_cache(maxsize=1024)
def contour_radius(mass: float, dimensions: int) -> float:
    """The Mahalanobis distance of the contour that holds `mass`. In two dimensions, √(-2 ln(1 - mass))."""
    low, high = 0.0, math.sqrt(dimensions) + 10
    for _ in range(52):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle**2, dimensions) > 1 - mass else (low, middle)
    return (low + high) / 2
