"""Gaussians that need no factorisation of their own: diagonal ones, and those that share a covariance.

A *spread* is a covariance matrix (d, d), or just the diagonal (d,) of one that has nothing else.
"""

from collections.abc import Sequence

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.gaussian import Gaussian
from bayesviz.lazy import lazy


class Diagonal(Gaussian):
    """It makes a d × d matrix only for a caller who asks for one."""

    _variances: Floats  # (d,)

    def __init__(self, mean: Floats, variances: Floats) -> None:
        vars(self).update(mean=mean, _variances=variances)

    @property
    def variances(self) -> Floats:
        return self._variances

    @property
    def covariance(self) -> Floats:
        return np.diag(self.variances)

    @lazy
    def deviations(self) -> Floats:
        return np.sqrt(self.variances)

    @property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        return self.deviations, np.ones(len(self.mean)), np.eye(len(self.mean))

    @property
    def log_determinant(self) -> float:
        return float(np.log(self.variances).sum())

    def squared_distance(self, X: Floats) -> Floats:
        squared: Floats = (((X - self.mean) / self.deviations) ** 2).sum(axis=-1)
        return squared

    def marginal(self, keep: Sequence[int] | Ints) -> Gaussian:
        index = np.asarray(keep, dtype=np.intp)
        return Diagonal(self.mean[index], self.variances[index])

    def sample(self, count: int, generator: np.random.Generator) -> Floats:
        return self.mean + generator.standard_normal((count, len(self.mean))) * self.deviations


class _Moved(Gaussian):
    _original: Gaussian

    def __init__(self, mean: Floats, original: Gaussian) -> None:
        vars(self).update(mean=mean, covariance=original.covariance, _original=original)

    @property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        return self._original._factors

    @property
    def whitener(self) -> Floats:
        return self._original.whitener


def moved(gaussian: Gaussian, mean: Floats) -> Gaussian:
    """The same covariance about another mean."""
    return Diagonal(mean, gaussian.variances) if isinstance(gaussian, Diagonal) else _Moved(mean, gaussian)


def gaussian_with(mean: Floats, spread: Floats) -> Gaussian:
    return Diagonal(mean, spread) if spread.ndim == 1 else Gaussian(mean, spread)


def gaussians_with(means: Floats, spreads: Floats) -> tuple[Gaussian, ...]:
    first = gaussian_with(means[0], spreads[0])
    return tuple(
        moved(first, mean) if np.array_equal(spread, spreads[0]) else gaussian_with(mean, spread)
        for mean, spread in zip(means, spreads, strict=True)
    )


def variances_in(spreads: Floats) -> Floats:
    """(K, d, d) or (K, d) -> (K, d)."""
    return spreads if spreads.ndim == 2 else np.einsum("kii->ki", spreads)
