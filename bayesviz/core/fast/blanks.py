"""Each row's marginal Gaussian, from the one factorisation of the whole.

Let W be the whitener, so that WᵀW is the precision matrix Σ⁻¹, and let A be its columns for a row's m blank
cells. Then AᵀA is the block of Σ⁻¹ for those cells, and the marginal on the other features has

    log |Σ_measured| = log |Σ| + log |AᵀA|
    distance²        = the least |W (x - μ)|² over all ways to fill the blanks = min |z - A t|² over t

where z = W (x - μ) with the blanks at their means. With [A z] = Q R, the first m entries of R's diagonal
multiply to √|AᵀA|, and the last is the distance. Forming AᵀA itself would lose twice the digits.
"""

from collections.abc import Sequence

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.gaussian import LOG_2PI, Gaussian

# Where Σ is nearly singular, W's first rows are far the largest. Their rounding stays out of the others if
# no entry of R is much larger than its row's diagonal one.
MOST_GROWTH = 100


def is_faster(rows: Ints, blank: Ints, d: int) -> Bools:
    """For sets of so many rows that lack the same cells: whether this beats factorising their marginal."""
    cheaper: Bools = rows * (2 + d * blank * (blank + 30) / 3000) < 60 + (d - blank) ** 2 / 10  # microseconds
    return cheaper & (blank > 0) & (blank < d)


def inflations(gaussian: Gaussian) -> Floats:
    """(d,) Σ⁻¹_jj Σ_jj, which is large for a feature that the others nearly determine."""
    inflation: Floats = np.einsum("ij,ij->j", gaussian.whitener, gaussian.whitener) * gaussian.variances
    return inflation


@np.errstate(all="ignore")
def terms(gaussians: Sequence[Gaussian], inflation: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """For b rows with equally many blanks, the log peaks and squared distances (K, b) of their marginals.

    A distance is NaN or infinite where the marginal must be factorised after all.
    """
    row, column = np.nonzero(np.isnan(rows))
    b, m = len(rows), len(column) // len(rows)
    blank, each = column.reshape(b, m), np.arange(b)[:, None]
    log_peaks, squared = np.empty((2, len(gaussians), b))
    stacked = np.empty((b, m + 1, rows.shape[1]))
    for k, gaussian in enumerate(gaussians):
        residuals = rows - gaussian.mean
        residuals[row, column] = 0
        # numpy's QR does not pivot, so the columns go in the order that pivoting would mostly choose.
        order = blank[each, np.argsort(-inflation[k, blank], axis=1)]
        stacked[:, :m], stacked[:, m] = gaussian.whitener.T[order], residuals @ gaussian.whitener.T
        R = np.abs(np.linalg.qr(stacked.swapaxes(1, 2), mode="r"))
        unitless = R[:, :m, :m] * np.sqrt(gaussian.variances[order])[:, None]
        trusted = (unitless <= MOST_GROWTH * np.einsum("bii->bi", unitless)[:, :, None]).all(axis=(1, 2))
        squared[k] = np.where(trusted, R[:, m, m] ** 2, np.nan)
        log_peaks[k] = (
            gaussian.log_peak + m * LOG_2PI / 2 - np.log(np.einsum("bii->bi", R)[:, :m]).sum(axis=1)
        )
    return log_peaks, squared
