"""How far a score can be trusted."""

import math
from statistics import NormalDist

from bayesviz.core.arrays import Bools, Ints
from bayesviz.core.search.significance import design_effect

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(correct: int, rows: int, effect: float = 1.0) -> tuple[float, float]:
    """The 95% interval for the true accuracy, as shares. With c correct of n, it is

    (c + z²/2 ± z √(c (n - c) / n + z²/4)) / (n + z²)

    where rows that come in groups count for less: c and n are divided by the design effect.
    """
    c, n = int(correct) / effect, int(rows) / effect
    if rows == 0:
        return 0.0, 1.0
    centre, reach = c + Z_95**2 / 2, Z_95 * math.sqrt(c * (n - c) / n + Z_95**2 / 4)
    low, high = (centre - reach) / (n + Z_95**2), (centre + reach) / (n + Z_95**2)
    return 0.0 if correct == 0 else low, 1.0 if correct == rows else high


def interval_of(right: Bools, groups: Ints | None) -> tuple[float, float]:
    """From whether each row is right, and each row's group."""
    effect = 1.0 if groups is None else float(design_effect(right, groups))
    return wilson_interval(int(right.sum()), len(right), effect)
