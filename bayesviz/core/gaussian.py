"""One multivariate Gaussian: its density, its marginals, and samples from it (DHS 2.5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesviz.core.arrays import Floats, Ints

LOG_2PI = float(np.log(2 * np.pi))


def principal_correlations(covariance: Floats) -> tuple[Floats, Floats, Floats]:
    """Factor Σ = D V Λ Vᵀ D, and return the standard deviations D (d,), Λ (d,) ascending, and V (d, d).

    Dividing out D first leaves the correlation matrix, so the accuracy does not depend on the units.
    """
    deviations = np.sqrt(np.einsum("...ii->...i", covariance))
    correlations = covariance / (deviations[..., :, None] * deviations[..., None, :])
    eigenvalues, eigenvectors = np.linalg.eigh(correlations)
    return deviations, eigenvalues, eigenvectors


@dataclass(frozen=True, eq=False)
class Gaussian:
    mean: Floats  # (d,)
    covariance: Floats  # (d, d)

    @property
    def variances(self) -> Floats:
        return np.diag(self.covariance)

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        return principal_correlations(self.covariance)

    @cached_property
    def whitener(self) -> Floats:
        """W = Λ^(-1/2) Vᵀ D⁻¹, shape (d, d). It turns this Gaussian into the standard one: W Σ Wᵀ = I."""
        deviations, eigenvalues, eigenvectors = self._factors
        whitener: Floats = eigenvectors.T / np.sqrt(eigenvalues)[:, None] / deviations
        return whitener

    @cached_property
    def colourer(self) -> Floats:
        """D V Λ^(1/2), shape (d, d). It undoes the whitener: the unit sphere becomes a contour."""
        deviations, eigenvalues, eigenvectors = self._factors
        colourer: Floats = deviations[:, None] * eigenvectors * np.sqrt(eigenvalues)
        return colourer

    @cached_property
    def log_determinant(self) -> float:
        """log |Σ| = 2 sum(log D) + sum(log Λ)."""
        deviations, eigenvalues, _ = self._factors
        return float(2 * np.log(deviations).sum() + np.log(eigenvalues).sum())

    @property
    def log_peak(self) -> float:
        """The log density at the mean: -(d log 2π + log |Σ|) / 2."""
        return -0.5 * (len(self.mean) * LOG_2PI + self.log_determinant)

    def squared_distance(self, X: Floats) -> Floats:
        """The squared Mahalanobis distance (x - μ)ᵀ Σ⁻¹ (x - μ) = |W (x - μ)|². (n, d) -> (n,)."""
        white = np.inner(X - self.mean, self.whitener)
        squared: Floats = (white**2).sum(axis=-1)
        return squared

    def log_density(self, X: Floats) -> Floats:
        """log p(x) = log peak - distance² / 2. (n, d) -> (n,)."""
        return self.log_peak - 0.5 * self.squared_distance(X)

    def marginal(self, keep: Sequence[int] | Ints) -> "Gaussian":
        """Integrate the other features out, which just drops their rows and columns."""
        index = np.asarray(keep, dtype=np.intp)
        if np.array_equal(index, np.arange(len(self.mean))):
            return self
        return Gaussian(self.mean[index], self.covariance[np.ix_(index, index)])

    def sample(self, count: int, generator: np.random.Generator) -> Floats:
        """(count, d) random points: μ + L z, where L Lᵀ = Σ and z is standard normal."""
        # Cholesky's factor is unique, so a seed gives the same points on every machine.
        L, z = np.linalg.cholesky(self.covariance), generator.standard_normal((count, len(self.mean)))
        points: Floats = self.mean + np.inner(z, L)
        return points
