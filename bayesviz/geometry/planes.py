"""Gaussians of many features, honestly reduced to the one, two or three that a picture can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.fast.many_rows import log_densities
from bayesviz.core.gaussian import Gaussian
from bayesviz.geometry.fisher import FisherPlane
from bayesviz.progress import run


@dataclass(frozen=True, eq=False)
class Plane:
    kind: str  # "whole" (nothing is hidden), "marginal", "slice" or "fisher"
    axes: tuple[str, ...]
    points: Floats  # (n, axes): the rows' places
    gaussians: Sequence[Gaussian]  # each class, on the axes
    log_weights: Floats  # (K,) in a slice, log p(hidden values | class); otherwise 0
    fixed: dict[str, float] = field(default_factory=dict)  # in a slice, the hidden values
    fisher: FisherPlane | None = None

    def log_likelihood(self, places: Floats) -> Floats:
        """(m, axes) -> (m, K): what decides the regions."""
        return run(log_densities(self.gaussians, places)) + self.log_weights


def extent(plane: Plane, axis: int, radius: float = 2.45) -> tuple[float, float]:
    """A range that holds every row and, except in a slice, every class's contour."""
    ends = [plane.points[:, axis].min(), plane.points[:, axis].max()]
    # A slice's contours wander with the hidden values, and the frame should hold still meanwhile.
    for gaussian in () if plane.kind == "slice" else plane.gaussians:
        reach = radius * np.sqrt(gaussian.covariance[axis, axis])
        ends += [gaussian.mean[axis] - reach, gaussian.mean[axis] + reach]
    margin = (0.1 if plane.kind == "slice" else 0.05) * (max(ends) - min(ends))
    return float(min(ends) - margin), float(max(ends) + margin)


def useful_decimals(values: Floats) -> int:
    """Enough decimal places to tell apart a few hundred positions across these values."""
    return 2 - int(np.floor(np.log10(np.ptp(values))))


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
