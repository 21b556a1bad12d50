"""Each row's marginal Gaussian, from the one factorisation of the whole.

Let W be the whitener, so that WᵀW is the precision matrix Σ⁻¹, and let A be its columns for a row's m blank
cells. Then AᵀA is the block of Σ⁻¹ for those cells, and the marginal on the other features has

    log |Σ_measured| = log |Σ| + log |AᵀA|
    distance²        = the least |W (x - μ)|² over all ways to fill the blanks = |z - A t|²

where z = W (x - μ) with the blanks at their means, and AᵀA t = Aᵀz. So a row costs a system of m × m.
"""

from collections.abc import Sequence

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.gaussian import LOG_2PI, Gaussian

# Where blank features nearly determine one another, AᵀA loses digits that the marginal itself would keep.
# A diagonal entry of its inverse, at unit scale, says by what factor.
MOST_INFLATION = 1e3


def pays(rows: Ints, blank: Ints, d: int) -> Bools:
    """For sets of so many rows that lack the same cells: whether this beats factorising their marginal."""
    cheaper: Bools = rows * (2 + blank * (d + 12 * blank) / 300) < 60 + (d - blank) ** 2 / 10  # microseconds
    return cheaper & (blank > 0) & (blank < d)


def terms(gaussians: Sequence[Gaussian], rows: Floats) -> tuple[Floats, Floats]:
    """For b rows with equally many blanks, the log peaks and squared distances (K, b) of their marginals.

    A distance is NaN or infinite where the marginal must be factorised after all.
    """
    row, column = np.nonzero(np.isnan(rows))
    blank = column.reshape(len(rows), -1)
    log_peaks, squared = np.empty((2, len(gaussians), len(rows)))
    for k, gaussian in enumerate(gaussians):
        residuals = rows - gaussian.mean
        residuals[row, column] = 0
        z, A = residuals @ gaussian.whitener.T, gaussian.whitener.T[blank]  # (b, d) and (b, m, d)
        block = A @ A.swapaxes(1, 2)
        lengths = np.sqrt(np.einsum("bii->bi", block))[:, :, None]
        block = block / lengths / lengths.swapaxes(1, 2)  # so that the units play no part
        inverse = np.linalg.inv(block)
        t = inverse @ (A @ z[:, :, None] / lengths) / lengths
        # Squared after subtracting, since |z|² - tᵀAᵀz would cancel where Σ is nearly singular.
        z -= (t.swapaxes(1, 2) @ A)[:, 0]
        trusted = np.abs(np.einsum("bii->bi", inverse)).max(axis=1) <= MOST_INFLATION
        squared[k] = np.where(trusted, np.einsum("bi,bi->b", z, z), np.nan)
        log_block = np.linalg.slogdet(block).logabsdet + 2 * np.log(lengths).sum(axis=(1, 2))
        log_peaks[k] = gaussian.log_peak + 0.5 * (blank.shape[1] * LOG_2PI - log_block)
    return log_peaks, squared
