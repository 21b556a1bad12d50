"""How often a rule makes each decision for each class, in one and two dimensions.

On a line, two log densities are parabolas, so they cross at most twice. Between two changes of decision,
a class's mass is a difference of normal probabilities. The plane is cut into such lines, and their results
are integrated. chart/js/maths/outcomes.js repeats this, and a test checks that the two agree.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.gaussian import Gaussian

REACH = 9.0  # standard deviations. The mass beyond this is too small to matter in a float
PANEL_WIDTH = 3.0  # standard deviations
PANEL_TOLERANCE = 1e-9
MOST_HALVINGS = 30
FARTHEST_THRESHOLD = 1000.0  # standard deviations
GRID = np.linspace(-6, 6, 13)  # where three or more classes are tested, in standard deviations from each mean
BISECTIONS = 26
SMALLEST_TRIANGLE = {1: 1e-8, 2: 1e-5}  # under an ROC curve, by the number of dimensions
MOST_CELLS = 1 << 18  # in one array


class Lines(NamedTuple):
    """K Gaussians along each of m lines, where each has the density w N(y; μ, σ²)."""

    log_weights: Floats  # (K, m)
    means: Floats  # (K, m)
    deviations: Floats  # (K, 1)

    @staticmethod
    def of(gaussians: Sequence[Gaussian], x: Floats | None = None) -> "Lines":
        """In one dimension, the single line. In two, the line at each x, using p(x, y) = p(x) p(y | x)."""
        means = np.array([gaussian.mean for gaussian in gaussians]).T[:, :, None]
        # Cholesky's factor holds x's standard deviation, y's slope in units of that, and the standard
        # deviation of y given x.
        factors = np.linalg.cholesky(np.array([gaussian.covariance for gaussian in gaussians]))[..., None]
        if x is None:
            return Lines(np.zeros_like(means[0]), means[0], factors[:, 0, 0])
        z = (x - means[0]) / factors[:, 0, 0]
        log_weights = -np.log(factors[:, 0, 0] * math.sqrt(2 * math.pi)) - z**2 / 2
        return Lines(log_weights, means[1] + factors[:, 1, 0] * z, factors[:, 1, 1])

    def span(self, reach: float) -> tuple[Floats, Floats]:
        """The two ends (m,) of each line, `reach` standard deviations beyond the outermost classes."""
        margins = reach * self.deviations
        return (self.means - margins).min(axis=0), (self.means + margins).max(axis=0)


class _Changes(NamedTuple):
    """The places where the decision changes. Every array except `last` has one entry for each."""

    line: Ints
    place: Floats
    before: Ints
    after: Ints
    last: Ints  # (m,) the decision at the top of each line


def outcomes(gaussians: Sequence[Gaussian], rule: Rule) -> Floats:
    """(K, K + 1): P(decide j | class i), and then P(reject | class i)."""
    origin = gaussians[0].mean  # so that large values lose no digits
    centred = [Gaussian(each.mean - origin, each.covariance) for each in gaussians]
    density = partial(_masses_at, centred, rule)
    with np.errstate(over="ignore"):
        if len(origin) == 1:
            return density(None)[..., 0].clip(0, 1)
        edges = panel_edges(itertools.combinations_with_replacement(centred, 2))
        return integrate(density, edges, 1e-7)[0].clip(0, 1)


def integrated_error(gaussians: Sequence[Gaussian], weights: Floats) -> tuple[float, float]:
    """The error of choosing the largest weight × density, and an estimate of how far off that number is.

    The classes' errors are added before integrating. Their sum has no jumps, so it needs fewer lines.
    """
    wrong = weights[:, None] * (1 - np.eye(len(weights), len(weights) + 1))

    def density(x: Floats | None) -> Floats:
        return np.tensordot(wrong, _masses_at(gaussians, Rule(weights), x), axes=2).clip(0)

    if len(gaussians[0].mean) == 1:
        return float(density(None)[0]), 0.0
    total, uncertainty = integrate(density, panel_edges(itertools.combinations(gaussians, 2)))
    return float(total), uncertainty


def thresholds(gaussians: Sequence[Gaussian], rule: Rule) -> list[float]:
    """In one dimension: the points where the decision changes, in increasing order."""
    lines = Lines.of(gaussians)
    return sorted(_changes(lines, rule, *lines.span(FARTHEST_THRESHOLD), 2 * BISECTIONS).place.tolist())


def risk_of(shares: Floats, rule: Rule) -> float:
    """The expected cost of those outcomes. Without costs it is the error."""
    return float(rule.priors @ (shares * rule.outcome_costs).sum(axis=1))


def roc_area(pair: Sequence[Gaussian]) -> float:
    """The area under the ROC curve of the likelihood-ratio test between two Gaussians.

    The curve's slope is the threshold on the likelihood ratio. So a chord's slope gives the farthest point of
    its arc, and the triangle that they make. A small arc is like a parabola's, with 4/3 of that area.
    """

    def above_chord(start: Floats, end: Floats) -> float:
        dx, dy = end - start
        if dx <= 0 or dy <= 0:
            return 0.0
        middle = outcomes(pair, Rule(np.array([dy, dx]) / (dx + dy)))[:, 1]
        triangle = float(np.array([-dy, dx]) @ (middle - start)) / 2
        if triangle <= SMALLEST_TRIANGLE[len(pair[0].mean)]:
            return 4 / 3 * triangle
        return triangle + above_chord(start, middle) + above_chord(middle, end)

    return min(0.5 + above_chord(np.zeros(2), np.ones(2)), 1.0)


def error_rates(shares: Floats) -> Floats:
    """(K,) P(a wrong decision | class)."""
    rates: Floats = (shares[:, :-1] * (1 - np.eye(len(shares)))).sum(axis=1)
    return rates


def _masses_at(gaussians: Sequence[Gaussian], rule: Rule, x: Floats | None) -> Floats:
    """(K, K + 1, m): each class's mass by decision, on the line at each x. In one dimension, x is None."""
    if x is None:
        return _masses(Lines.of(gaussians), rule)
    parts = np.array_split(x, min(len(x), 1 + len(x) * len(gaussians) ** 3 // MOST_CELLS))
    return np.concatenate([_masses(Lines.of(gaussians, at), rule) for at in parts], axis=2)


def _masses(lines: Lines, rule: Rule) -> Floats:
    """(K, K + 1, m). REJECTED is -1, and so picks the last column."""
    (K, m), weights = lines.means.shape, np.exp(lines.log_weights)
    changes, masses = _changes(lines, rule, *lines.span(REACH), BISECTIONS), np.zeros((K, K + 1, m))
    masses[:, changes.last, np.arange(m)] = weights
    for k in range(K):  # at a change, add the mass below it to the old decision, and take it from the new
        z = (changes.place - lines.means[k, changes.line]) / lines.deviations[k, 0]
        below = weights[k, changes.line] * normal_cdf(z)
        np.add.at(masses[k], (changes.before, changes.line), below)
        np.add.at(masses[k], (changes.after, changes.line), -below)
    return masses


def _changes(lines: Lines, rule: Rule, low: Floats, high: Floats, bisections: int) -> _Changes:
    log_heights, (K, m) = lines.log_weights - np.log(lines.deviations), lines.means.shape

    def decided(y: Floats, line: Ints) -> Ints:
        z = (y - lines.means[:, line]) / lines.deviations
        return decide(rule, (log_heights[:, line] - z**2 / 2).T)

    plain = rule.is_plain
    probes = [crossings_of(log_heights + rule.log_priors[:, None], lines.means, lines.deviations)]
    if not plain and K > 2:
        probes.append((lines.means[:, None] + GRID[:, None] * lines.deviations[:, None]).reshape(-1, m))
    edges = np.sort(np.vstack([low, *(np.fmin(np.fmax(each, low), high) for each in probes), high]), axis=0)
    middles = (edges[:-1] + edges[1:]) / 2
    places = middles if plain else np.sort(np.vstack([edges, _turns(lines, low, high)]), axis=0)
    decisions = decided(places.ravel(), np.tile(np.arange(m), len(places))).reshape(places.shape)
    at, line = np.nonzero(decisions[:-1] != decisions[1:])
    before, after = decisions[at, line], decisions[at + 1, line]
    if plain:  # without costs or rejection, the decision changes exactly at the crossings
        return _Changes(line, edges[at + 1, line], before, after, decisions[-1])

    found, left, right = [], places[at, line], places[at + 1, line]
    for turn in range(2 * K):  # another decision may lie between the two
        inner, outer = left, right
        for _ in range(bisections if len(line) else 0):
            middle = (inner + outer) / 2
            same = decided(middle, line) == before
            inner, outer = np.where(same, middle, inner), np.where(same, outer, middle)
        met = after if turn == 2 * K - 1 else decided(outer, line)
        found.append((line, (inner + outer) / 2, before, met))
        line, left, right, before, after = (each[met != after] for each in (line, outer, right, met, after))
    line, place, before, after = map(np.concatenate, zip(*found, strict=True))
    return _Changes(line, place, before, after, decisions[-1])


def _turns(lines: Lines, low: Floats, high: Floats) -> Floats:
    """For each pair of classes, the turning point of their odds. On each side of it they are monotonic."""
    i, j = np.triu_indices(len(lines.means), 1)
    precisions = lines.deviations**-2
    weighted_means = precisions * lines.means
    with np.errstate(divide="ignore", invalid="ignore"):
        turns = (weighted_means[i] - weighted_means[j]) / (precisions[i] - precisions[j])
    clipped: Floats = np.fmin(np.fmax(turns, low), high)
    return clipped


def crossings_of(log_heights: Floats, means: Floats, deviations: Floats) -> Floats:
    """(K (K - 1), m) points, which include every crossing of two curves. Some may be infinite or NaN.

    At y = μ_i + σ_i t, curves i and j are equal where a t² + 2 b t + c = 0.
    """
    # Measure from the narrower curve. The crossing is then accurate however wide the other one is.
    i, j = deviations[:, 0].argsort()[np.array(np.triu_indices(len(means), 1))]
    ratio, shift = deviations[i] / deviations[j], (means[i] - means[j]) / deviations[j]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        a, b, c = ratio**2 - 1, ratio * shift, shift**2 + 2 * (log_heights[i] - log_heights[j])
        # Curves that never cross give their closest point. So the decision is never tested at a point where
        # two curves only touch.
        q = -(b + np.copysign(np.sqrt(np.maximum(b**2 - a * c, 0)), b))
        return np.vstack([means[i] + deviations[i] * t for t in (q / a, c / q)])


def normal_cdf(z: Floats) -> Floats:
    return np.fromiter(map(math.erfc, (-z / math.sqrt(2)).tolist()), np.float64, len(z)) / 2


def panel_edges(pairs: Iterable[tuple[Gaussian, Gaussian]]) -> Floats:
    """Where to cut the x axis for integrating. The cuts are close together where two classes meet narrowly.

    The lower of two densities is at most √(p q), a Gaussian bump with covariance 2 Σ₁ (Σ₁ + Σ₂)⁻¹ Σ₂. Each
    bump is crossed in steps of its own size, so no narrow overlap is missed.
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

    Each interval between the edges is halved until a finer and a coarser rule agree on it.
    """
    middles, radii = (edges[:-1] + edges[1:]) / 2, np.diff(edges) / 2
    most_panels = 100 * len(middles)
    total, error = np.zeros(()), tolerance
    for halvings_left in reversed(range(MOST_HALVINGS)):
        values = function((middles[:, None] + radii[:, None] * NODES).ravel())
        values = values.reshape(*values.shape[:-1], len(radii), -1)
        areas = radii * (values @ WEIGHTS)
        coarse_areas = radii * (values[..., ::2] @ COARSE_WEIGHTS)
        errors = np.abs(areas - coarse_areas).reshape(-1, len(radii)).max(axis=0)
        rough = (errors > tolerance) & (halvings_left > 0 and len(radii) < most_panels)
        total, error = total + areas[..., ~rough].sum(axis=-1), error + errors[~rough].sum()
        if not rough.any():
            break
        middles, radii = middles[rough], radii[rough] / 2
        middles, radii = np.append(middles - radii, middles + radii), np.append(radii, radii)
    return total, float(error)
