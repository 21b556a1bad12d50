"""Tests of whether one class's rows could come from a Gaussian."""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.checks.fit import has_no_width
from bayesviz.core.covariance import Scatter
from bayesviz.core.gaussian import Gaussian
from bayesviz.evaluation.discriminant import chi_square_tail, is_singular

ROWS_AT_ONCE = 1000
MOST_WORK = 2e10  # multiplications for one class's skewness, which take about a second


def shapiro_wilk(scatter: Scatter) -> tuple[Floats, Floats]:
    """W and p, each (K, d). They are NaN where a class has no spread, or under three rows."""
    from scipy.stats import shapiro  # imported here, because SciPy is slow to load

    statistics, p = np.full((2, *scatter.means.shape), np.nan)
    for k, rows in enumerate(scatter.centred):
        variances = scatter.diagonals[k] / len(rows)
        if len(rows) >= 3 and (varies := ~has_no_width(scatter.means[k], variances)).any():
            with warnings.catch_warnings(action="ignore"):  # that p is approximate beyond 5,000 rows
                statistics[k, varies], p[k, varies] = shapiro(
                    rows[:, varies] / np.sqrt(variances[varies]), axis=0
                )
    return statistics, p


@dataclass(frozen=True)
class Mardia:
    """Mardia (1970), on the rows z made white by their own covariance, which divides by n."""

    skewness: float  # n b₁ / 6, for b₁ = the mean of (z_i · z_j)³ over all pairs
    skewness_p: float
    kurtosis: float  # (b₂ - d (d + 2)) / √(8 d (d + 2) / n), for b₂ = the mean of |z|⁴
    kurtosis_p: float

    @staticmethod
    def of(scatter: Scatter, k: int) -> "Mardia":
        """All is NaN if the class's covariance is singular."""
        if is_singular(scatter, k):
            return Mardia(*[math.nan] * 4)
        rows = scatter.centred[k]
        n, d = rows.shape
        white = rows @ Gaussian(scatter.means[k], rows.T @ rows / n).whitener.T
        skewness = _cubed_products(white) / n / 6
        kurtosis = float(
            (((white**2).sum(axis=1) ** 2).mean() - d * (d + 2)) / math.sqrt(8 * d * (d + 2) / n)
        )
        skewness_p = float(chi_square_tail(np.array(skewness), np.array(d * (d + 1) * (d + 2) // 6)))
        return Mardia(skewness, skewness_p, kurtosis, math.erfc(abs(kurtosis) / math.sqrt(2)))


def _cubed_products(white: Floats) -> float:
    """Σ_ij (z_i · z_j)³. For many rows it is less work to sum the squared third moments, which is equal."""
    n, d = white.shape
    if n * d * min(n, d * d) > MOST_WORK:
        return math.nan
    if n > d * d:
        return sum(float((((white.T * column) @ white) ** 2).sum()) for column in white.T)
    products = (white[start : start + ROWS_AT_ONCE] @ white.T for start in range(0, n, ROWS_AT_ONCE))
    return sum(float((each * each * each).sum()) for each in products)
