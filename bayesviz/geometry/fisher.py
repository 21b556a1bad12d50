"""Fisher's directions, along which the classes are far apart compared with their own spread."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from bayesviz.core.arrays import Floats
from bayesviz.core.checks.fit import SINGULAR, has_no_width
from bayesviz.core.covariance import Scatter
from bayesviz.core.gaussian import principal_correlations


@dataclass(frozen=True, eq=False)
class FisherPlane:
    origin: Floats  # (d,) the mean of all rows
    axes: Floats  # (d, 2): a row's place in the plane is (x - origin) @ axes
    loadings: Floats  # (d, 2): the axes' weights on features scaled to unit spread within classes
    structure: Floats  # (d, 2): each feature's correlation with each axis, within classes
    shares: Floats  # (2,) each axis's share of the separation; 0 where the second is a principal component


@cached(WeakKeyDictionary(), key=lambda scatter: scatter)
def _within_and_offsets(scatter: Scatter) -> tuple[Floats, Floats, Floats]:
    """The pooled covariance W (d, d), the overall mean (d,), and M (K, d) with between-class B = MᵀM."""
    weights = scatter.counts / scatter.counts.sum()
    origin = weights @ scatter.means
    centred = np.concatenate(scatter.centred)
    within = centred.T @ centred / len(centred)
    return within, origin, np.sqrt(weights)[:, None] * (scatter.means - origin)


def canonical_axes(scatter: Scatter) -> tuple[Floats, Floats, int] | None:
    """The axes a (d, m) that in turn maximise aᵀ B a / aᵀ W a, those ratios (m,), and the rank of W.

    Once W is whitened, they are the principal directions of the class means. None if a feature has no spread.
    """
    within, origin, offsets = _within_and_offsets(scatter)
    if has_no_width(origin, np.diag(within)).any():
        return None
    deviations, eigenvalues, eigenvectors = principal_correlations(within)
    wide = eigenvalues > SINGULAR
    whitener = eigenvectors[:, wide] / np.sqrt(eigenvalues[wide]) / deviations[:, None]
    _, separations, directions = np.linalg.svd(offsets @ whitener, full_matrices=False)
    return _oriented(whitener @ directions.T, deviations), separations**2, int(wide.sum())


def _oriented(axes: Floats, deviations: Floats) -> Floats:
    """An axis's sign is arbitrary, so point each along its strongest feature."""
    loadings = axes * deviations[:, None]
    oriented: Floats = axes * np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(axes.shape[1])])
    return oriented


def fisher_plane(scatter: Scatter) -> FisherPlane | None:
    """The first two canonical axes, or None if there is no such plane.

    If the means lie on a line, as two means always do, there is only one canonical axis. The second axis is
    then the direction of most remaining variance.
    """
    if (found := canonical_axes(scatter)) is None:
        return None
    every, ratios, rank = found
    if rank < 2 or ratios[0] < SINGULAR:
        return None
    within, origin, offsets = _within_and_offsets(scatter)
    axes, shares, deviations = every[:, :2], ratios[:2] / ratios.sum(), np.sqrt(np.diag(within))[:, None]
    if len(offsets) == 2 or shares[1] < SINGULAR:
        second = _leading_remainder(within + offsets.T @ offsets, axes[:, 0])
        axes[:, 1], shares = second / np.sqrt(second @ within @ second), np.array([1.0, 0.0])
        axes = _oriented(axes, deviations[:, 0])
    return FisherPlane(origin, axes, axes * deviations, within @ axes / deviations, shares)


def _leading_remainder(total: Floats, first: Floats) -> Floats:
    """The leading principal component of the standardised features, after regressing out `first`."""
    slope = total @ first / (first @ total @ first)
    remainder = (np.eye(len(first)) - np.outer(first, slope)) / np.sqrt(np.diag(total))
    _, components = np.linalg.eigh(remainder.T @ total @ remainder)
    axis: Floats = remainder @ components[:, -1]
    return axis


def most_separating(scatter: Scatter, count: int, start: list[int]) -> list[int]:
    """Extend `start` to `count` features, each time by the one that adds most to trace(W⁻¹ B)."""
    within, _, offsets = _within_and_offsets(scatter)
    floor = SINGULAR * (np.diag(within) + (offsets**2).sum(axis=0))
    chosen: list[int] = []
    explained = np.zeros((0, len(within)))  # W less what the chosen features explain is W - EᵀE
    for step in range(count):
        spread = np.maximum(np.diag(within) - (explained**2).sum(axis=0), floor)
        gain = (offsets**2).sum(axis=0) / spread
        gain[chosen] = -1
        best = start[step] if step < len(start) else int(gain.argmax())
        chosen.append(best)
        remaining = within[best] - explained[:, best] @ explained
        offsets = offsets - np.outer(offsets[:, best], remaining / spread[best])
        explained = np.vstack([explained, remaining / np.sqrt(spread[best])])
    return chosen
