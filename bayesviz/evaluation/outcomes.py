"""How often any rule makes each decision for each class, in one and two dimensions.

As in overlap.py the plane is cut into lines, and a class's mass between two changes of decision is a
difference of normal probabilities. chart/js/maths/outcomes.js repeats this, and a test holds the two equal.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.fast.many_rows import decide
from bayesviz.core.gaussian import Gaussian
from bayesviz.evaluation.overlap import REACH, Lines, crossings_of, integrate, normal_cdf, panel_edges

FARTHEST_THRESHOLD = 1000.0  # standard deviations
GRID = np.linspace(-6, 6, 13)  # standard deviations from each mean, at which three or more classes are probed
HALVINGS, LINES_AT_ONCE = 26, 2000


class _Changes(NamedTuple):
    """Each array but the last has an entry for every place where the decision changes."""

    line: Ints
    place: Floats
    before: Ints
    after: Ints
    last: Ints  # (m,) the decision at the top of each line


def outcomes(
    truth: Sequence[Gaussian], rule: Rule, believed: Sequence[Gaussian] | None = None, tolerance: float = 1e-7
) -> Floats:
    """(K, K + 1): P(decide j | class i), and then P(reject | class i).

    The rule decides by the `believed` Gaussians, such as those fitted to a sample, or else by the true ones.
    `tolerance` is the estimated error at which a stretch of the integral is left alone.
    """
    origin = truth[0].mean  # so that a large offset costs no digits
    real, deciding = (
        [Gaussian(g.mean - origin, g.covariance) for g in each] for each in (truth, believed or truth)
    )

    def on_lines(x: Floats | None) -> Floats:
        return _masses(Lines.of(real, x), Lines.of(deciding, x), rule)

    def density(x: Floats) -> Floats:
        return np.concatenate(
            [on_lines(x[at : at + LINES_AT_ONCE]) for at in range(0, len(x), LINES_AT_ONCE)], axis=2
        )

    with np.errstate(over="ignore"):
        if len(origin) == 1:
            return on_lines(None)[..., 0].clip(0, 1)
        pairs = [*itertools.combinations_with_replacement(real, 2), *itertools.combinations(deciding, 2)]
        return integrate(density, panel_edges(pairs), tolerance)[0].clip(0, 1)


def thresholds(gaussians: Sequence[Gaussian], rule: Rule) -> list[float]:
    """In one dimension: where the decision changes, rising."""
    lines = Lines.of(gaussians)
    return sorted(_changes(lines, rule, *lines.span(FARTHEST_THRESHOLD), 2 * HALVINGS).place.tolist())


def risk_of(shares: Floats, rule: Rule) -> float:
    """The expected cost of those outcomes. Without costs it is the error. A rejection costs nothing."""
    return float(rule.priors @ (shares[:, :-1] * rule.cost_matrix).sum(axis=1))


def error_rates(shares: Floats) -> Floats:
    """(K,) P(a wrong decision | class)."""
    rates: Floats = (shares[:, :-1] * (1 - np.eye(len(shares)))).sum(axis=1)
    return rates


def _masses(real: Lines, deciding: Lines, rule: Rule) -> Floats:
    """(K, K + 1, m). REJECTED is -1, and so picks the last column."""
    (K, m), weights = real.means.shape, np.exp(real.log_weights)
    changes, masses = _changes(deciding, rule, *real.span(REACH), HALVINGS), np.zeros((K, K + 1, m))
    masses[:, changes.last, np.arange(m)] = weights
    for k in range(K):  # at a change, the old decision gains the mass below it, and the new one loses that
        z = (changes.place - real.means[k, changes.line]) / real.deviations[k, 0]
        below = weights[k, changes.line] * normal_cdf(z)
        np.add.at(masses[k], (changes.before, changes.line), below)
        np.add.at(masses[k], (changes.after, changes.line), -below)
    return masses


def _changes(lines: Lines, rule: Rule, low: Floats, high: Floats, halvings: int) -> _Changes:
    log_heights, (K, m) = lines.log_weights - np.log(lines.deviations), lines.means.shape

    def decided(y: Floats, line: Ints) -> Ints:
        z = (y - lines.means[:, line]) / lines.deviations
        return decide(rule, (log_heights[:, line] - z**2 / 2).T)

    plain = rule.costs is None and not rule.reject
    probes = [crossings_of(log_heights + rule.log_priors[:, None], lines.means, lines.deviations)]
    if not plain and K > 2:
        probes.append((lines.means[:, None] + GRID[:, None] * lines.deviations[:, None]).reshape(-1, m))
    edges = np.sort(np.vstack([low, *(np.fmin(np.fmax(each, low), high) for each in probes), high]), axis=0)
    middles = (edges[:-1] + edges[1:]) / 2
    places = middles if plain else np.sort(np.vstack([edges, _turns(lines, low, high)]), axis=0)
    decisions = decided(places.ravel(), np.tile(np.arange(m), len(places))).reshape(places.shape)
    at, line = np.nonzero(decisions[:-1] != decisions[1:])
    before, after = decisions[at, line], decisions[at + 1, line]
    if plain:  # the highest posterior changes at the crossings themselves
        return _Changes(line, edges[at + 1, line], before, after, decisions[-1])

    found, left, right = [], places[at, line], places[at + 1, line]
    for turn in range(2 * K):  # another decision may lie between the two
        inner, outer = left, right
        for _ in range(halvings if len(line) else 0):
            middle = (inner + outer) / 2
            same = decided(middle, line) == before
            inner, outer = np.where(same, middle, inner), np.where(same, outer, middle)
        met = after if turn == 2 * K - 1 else decided(outer, line)
        found.append((line, (inner + outer) / 2, before, met))
        line, left, right, before, after = (each[met != after] for each in (line, outer, right, met, after))
    line, place, before, after = map(np.concatenate, zip(*found, strict=True))
    return _Changes(line, place, before, after, decisions[-1])


def _turns(lines: Lines, low: Floats, high: Floats) -> Floats:
    """For each pair of classes, where their odds turn. On either side, those only rise or only fall."""
    i, j = np.triu_indices(len(lines.means), 1)
    precisions = lines.deviations**-2
    with np.errstate(divide="ignore", invalid="ignore"):
        turns = (precisions[i] * lines.means[i] - precisions[j] * lines.means[j]) / (
            precisions[i] - precisions[j]
        )
    clipped: Floats = np.fmin(np.fmax(turns, low), high)
    return clipped
