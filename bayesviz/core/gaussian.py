"""One multivariate Gaussian: its density, its marginals, and samples from it (DHS 2.5.2).

Classifying needs only `log_density` and `marginal`. Contours and samples are for the pictures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesviz.core.arrays import Floats, Ints

LOG_2PI = float(np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Gaussian:
    mean: Floats  # (d,)
    covariance: Floats  # (d, d)

    @property
    def variances(self) -> Floats:
        return np.diag(self.covariance)

    def log_density(self, X: Floats) -> Floats:
        """log p(x) = -(d log 2π + log |Σ| + (x - μ)ᵀ Σ⁻¹ (x - μ)) / 2, for each row x. (n, d) -> (n,)."""
        return -0.5 * (len(self.mean) * LOG_2PI + self.log_determinant + self.squared_distance(X))

    def squared_distance(self, X: Floats) -> Floats:
        """The squared Mahalanobis distance (x - μ)ᵀ Σ⁻¹ (x - μ) = |W (x - μ)|². (n, d) -> (n,)."""
        whitened = np.inner(X - self.mean, self.whitener)  # W (x - μ) for each row
        squared: Floats = (whitened**2).sum(axis=-1)
        return squared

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
    def inverse_whitener(self) -> Floats:
        """W⁻¹ = D V Λ^(1/2), shape (d, d). It turns the unit sphere into a contour of this Gaussian."""
        deviations, eigenvalues, eigenvectors = self._factors
        inverse: Floats = deviations[:, None] * eigenvectors * np.sqrt(eigenvalues)
        return inverse

    @cached_property
    def log_determinant(self) -> float:
        """log |Σ| = 2 sum(log D) + sum(log Λ)."""
        deviations, eigenvalues, _ = self._factors
        return float(2 * np.log(deviations).sum() + np.log(eigenvalues).sum())

    @property
    def log_peak(self) -> float:
        """The log density at the mean: -(d log 2π + log |Σ|) / 2."""
        return -0.5 * (len(self.mean) * LOG_2PI + self.log_determinant)

    def marginal(self, keep: Sequence[int] | Ints) -> "Gaussian":
        """The Gaussian of some features alone. Integrating the others out drops their rows and columns."""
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


def principal_correlations(covariance: Floats) -> tuple[Floats, Floats, Floats]:
    """Factorise Σ = D V Λ Vᵀ D, from which the inverse and the determinant follow. Returns D, Λ and V.

    D and Λ are diagonal matrices, and are given by their diagonals (d,). V is (d, d).
    D holds the standard deviations. Λ and V are the eigenvalues, smallest first, and the eigenvectors of the
    correlation matrix. Correlations have no units, so the accuracy does not depend on the features' units.
    """
    deviations = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    correlations = covariance / (deviations[..., :, None] * deviations[..., None, :])
    eigenvalues, eigenvectors = np.linalg.eigh(correlations)
    return deviations, eigenvalues, eigenvectors
