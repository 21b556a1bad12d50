"""The Bayes error in one and two dimensions: the mass that lies under another class's higher curve.

On a line, two log densities are parabolas and cross at most twice. Between crossings one class wins,
and its mass there is a difference of normal probabilities. The plane is cut into such lines, which
leaves a continuous function of the first coordinate to integrate.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.gaussian import Gaussian

REACH = 9.0  # standard deviations, beyond which a Gaussian has no mass that a float could add to 1
PANEL_WIDTH = 3.0  # standard deviations
PANEL_TOLERANCE = 1e-9
MOST_HALVINGS = 30
MOST_CELLS = 1 << 18  # in one array


class Lines(NamedTuple):
    """K Gaussians along each of m lines, where each has the density w N(y; μ, σ²)."""

    log_weights: Floats  # (K, m)
    means: Floats  # (K, m)
    deviations: Floats  # (K, 1)

    @staticmethod
    def of(gaussians: Sequence[Gaussian], x: Floats | None = None) -> "Lines":
        """The one line of one dimension, or the plane cut at each x, by p(x, y) = p(x) p(y | x)."""
        means = np.array([gaussian.mean for gaussian in gaussians]).T[:, :, None]
        # Cholesky's factor holds the deviation of x, what y gains per such deviation, and that of y given x.
        factors = np.linalg.cholesky(np.array([gaussian.covariance for gaussian in gaussians]))[..., None]
        if x is None:
            return Lines(np.zeros_like(means[0]), means[0], factors[:, 0, 0])
        z = (x - means[0]) / factors[:, 0, 0]
        log_weights = -np.log(factors[:, 0, 0] * math.sqrt(2 * math.pi)) - z**2 / 2
        return Lines(log_weights, means[1] + factors[:, 1, 0] * z, factors[:, 1, 1])

    def span(self, reach: float) -> tuple[Floats, Floats]:
        """Each line's ends (m,), so many standard deviations beyond its outermost classes."""
        margins = reach * self.deviations
        return (self.means - margins).min(axis=0), (self.means + margins).max(axis=0)


def overlap_on_line(gaussians: Sequence[Gaussian], priors: Floats) -> float:
    return float(_lost_mass(Lines.of(gaussians), priors)[0])


def overlap_in_plane(gaussians: Sequence[Gaussian], priors: Floats) -> tuple[float, float]:
    """The error, and an estimate of how far off it is."""

    def error_density(x: Floats) -> Floats:
        parts = np.array_split(x, min(len(x), 1 + len(x) * len(priors) ** 3 // MOST_CELLS))
        return np.concatenate([_lost_mass(Lines.of(gaussians, some), priors) for some in parts])

    total, error = integrate(error_density, panel_edges(itertools.combinations(gaussians, 2)))
    return float(total), error


def _lost_mass(along: Lines, priors: Floats) -> Floats:
    """Σ_k w_k - ∫ max_k w_k N(y; μ_k, σ_k²) dy on each of the lines, as (m,)."""
    log_weights, means, deviations = (
        along.log_weights + np.log(priors)[:, None],
        along.means,
        along.deviations,
    )
    log_heights = log_weights - np.log(deviations)
    low, high = along.span(REACH)
    crossings = np.fmin(np.fmax(crossings_of(log_heights, means, deviations), low), high)
    edges = np.sort(np.vstack([low, crossings, high]), axis=0)
    middles = (edges[:-1] + edges[1:]) / 2
    z = (middles[..., None] - means.T) / deviations.T
    winners = (log_heights.T - z**2 / 2).argmax(axis=2)

    weights, lines = np.exp(log_weights), np.arange(len(low))
    won = weights[winners[-1], lines]
    # Where the lead changes, the old leader gains its mass below that point, and the new one loses its own.
    edge, line = np.nonzero(winners[:-1] != winners[1:])
    for sign, k in ((1, winners[edge, line]), (-1, winners[edge + 1, line])):
        below = normal_cdf((edges[edge + 1, line] - means[k, line]) / deviations[k, 0])
        won += sign * np.bincount(line, weights[k, line] * below, minlength=len(lines))
    lost: Floats = np.maximum(weights.sum(axis=0) - won, 0)
    return lost


def crossings_of(log_heights: Floats, means: Floats, deviations: Floats) -> Floats:
    """(K (K - 1), m) points that include all where two curves cross. Some may be infinite or NaN.

    At y = μ_i + σ_i t, curves i and j are equal where a t² + 2 b t + c = 0.
    """
    # Measured from the narrower of the two, a crossing keeps its digits however wide the other is.
    i, j = deviations[:, 0].argsort()[np.array(np.triu_indices(len(means), 1))]
    ratio, shift = deviations[i] / deviations[j], (means[i] - means[j]) / deviations[j]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        a, b, c = ratio**2 - 1, ratio * shift, shift**2 + 2 * (log_heights[i] - log_heights[j])
        # Curves that never cross give the point where they come closest, so no middle falls on a touch.
        q = -(b + np.copysign(np.sqrt(np.maximum(b**2 - a * c, 0)), b))
        return np.vstack([means[i] + deviations[i] * t for t in (q / a, c / q)])


def normal_cdf(z: Floats) -> Floats:
    return np.fromiter(map(math.erfc, (-z / math.sqrt(2)).tolist()), np.float64, len(z)) / 2


def panel_edges(pairs: Iterable[tuple[Gaussian, Gaussian]]) -> Floats:
    """Cuts along x that are close together wherever two classes meet in a narrow place.

    The lower of two densities is at most √(p q), a Gaussian bump with covariance 2 Σ₁ (Σ₁ + Σ₂)⁻¹ Σ₂.
    Stepping through every bump at its own scale, no tight class or crossing of thin ones is missed.
    """
    bumps = []
    for first, second in pairs:
        whitener = Gaussian(first.mean, first.covariance + second.covariance).whitener
        gain = (whitener @ first.covariance[0]) @ whitener
        centre = first.mean[0] + gain @ (second.mean - first.mean)
        bumps.append((centre, math.sqrt(2 * abs(gain @ second.covariance[0]))))
    centres, deviations = np.array(bumps).T
    starts, ends = centres - REACH * deviations, centres + REACH * deviations
    edges = [starts.min()]
    while (ahead := ends > edges[-1]).any():
        step = (np.maximum(starts, edges[-1]) + PANEL_WIDTH * deviations)[ahead].min()
        edges.append(max(step, np.nextafter(edges[-1], np.inf)))
    return np.array(edges)


def _clenshaw_curtis(intervals: int) -> tuple[Floats, Floats]:
    """Nodes on [-1, 1], and the weights that integrate every Chebyshev polynomial up to that degree."""
    angles = np.linspace(0, np.pi, intervals + 1)
    degrees = np.arange(intervals + 1)
    integrals = np.array([0 if degree % 2 else 2 / (1 - degree**2) for degree in degrees])
    return np.cos(angles), np.linalg.solve(np.cos(np.outer(degrees, angles)), integrals)


NODES, WEIGHTS = _clenshaw_curtis(16)
_, COARSE_WEIGHTS = _clenshaw_curtis(8)  # on every second node


def integrate(
    function: Callable[[Floats], Floats], edges: Floats, tolerance: float = PANEL_TOLERANCE
) -> tuple[Floats, float]:
    """The integral of a function (m,) -> (..., m), and its estimated error.

    A panel is halved while a finer and a coarser rule differ.
    """
    middles, radii = (edges[:-1] + edges[1:]) / 2, np.diff(edges) / 2
    most_panels = 100 * len(middles)
    total, error = np.zeros(()), tolerance
    for halvings_left in reversed(range(MOST_HALVINGS)):
        values = function((middles[:, None] + radii[:, None] * NODES).ravel())
        values = values.reshape(*values.shape[:-1], len(radii), -1)
        areas = radii * (values @ WEIGHTS)
        errors = (
            np.abs(areas - radii * (values[..., ::2] @ COARSE_WEIGHTS)).reshape(-1, len(radii)).max(axis=0)
        )
        rough = (errors > tolerance) & (halvings_left > 0 and len(radii) < most_panels)
        total, error = total + areas[..., ~rough].sum(axis=-1), error + errors[~rough].sum()
        if not rough.any():
            break
        middles, radii = middles[rough], radii[rough] / 2
        middles, radii = np.append(middles - radii, middles + radii), np.append(radii, radii)
    return total, float(error)
