"""The marginal Gaussian for each row that has blanks, without a new factorisation for each row.

Let W be the whitener, so that WᵀW = Σ⁻¹. Let A be W's columns for a row's m blank cells. Then AᵀA is the
block of Σ⁻¹ for those cells, and the marginal on the other features has

    log |Σ_measured| = log |Σ| + log |AᵀA|
    distance²        = the least |W (x - μ)|² over all ways to fill the blanks = min |z - A t|² over t

where z = W (x - μ) with the blanks at their means. With [A z] = Q R, the first m entries of R's diagonal
multiply to √|AᵀA|, and the last is the distance. Forming AᵀA itself would lose twice as many digits.
"""

from collections.abc import Sequence

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.gaussian import LOG_2PI, Gaussian

# If Σ is nearly singular, W's first rows are much larger than the others. Their rounding error does no harm
# as long as no entry of R is more than this many times the diagonal entry of its row.
MOST_GROWTH = 100


def is_faster(rows: Ints, blank: Ints, d: int) -> Bools:
    """Whether `terms` is faster than factorising a marginal, for `rows` rows with the same `blank` cells."""
    cheaper: Bools = rows * (2 + d * blank * (blank + 30) / 3000) < 60 + (d - blank) ** 2 / 10  # microseconds
    return cheaper & (blank > 0) & (blank < d)


def inflations(gaussian: Gaussian) -> Floats:
    """(d,) the variance inflation factors Σ⁻¹_jj Σ_jj. They are large for nearly dependent features."""
    inflation: Floats = np.einsum("ij,ij->j", gaussian.whitener, gaussian.whitener) * gaussian.variances
    return inflation


@np.errstate(all="ignore")
def terms(gaussians: Sequence[Gaussian], inflation: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """The log peaks and squared distances (K, b) of the marginals, for b rows with equally many blanks.

    A distance is NaN or infinite where this method is not accurate. The caller then factorises the marginal.
    """
    row, column = np.nonzero(np.isnan(rows))
    b, m = len(rows), len(column) // len(rows)
    blank, each = column.reshape(b, m), np.arange(b)[:, None]
    log_peaks, squared = np.empty((2, len(gaussians), b))
    stacked = np.empty((b, m + 1, rows.shape[1]))
    for k, gaussian in enumerate(gaussians):
        residuals = rows - gaussian.mean
        residuals[row, column] = 0
        # numpy's QR does not pivot, so sort the columns roughly as pivoting would.
        order = blank[each, np.argsort(-inflation[k, blank], axis=1)]
        stacked[:, :m], stacked[:, m] = gaussian.whitener.T[order], residuals @ gaussian.whitener.T
        R = np.abs(np.linalg.qr(stacked.swapaxes(1, 2), mode="r"))
        unitless = R[:, :m, :m] * np.sqrt(gaussian.variances[order])[:, None]
        trusted = (unitless <= MOST_GROWTH * np.einsum("bii->bi", unitless)[:, :, None]).all(axis=(1, 2))
        diagonal = np.einsum("bii->bi", R)
        squared[k] = np.where(trusted, diagonal[:, m] ** 2, np.nan)
        log_peaks[k] = gaussian.log_peak + m * LOG_2PI / 2 - np.log(diagonal[:, :m]).sum(axis=1)
    return log_peaks, squared
