"""From rows to a mean and a covariance matrix for each class (DHS 3.2, ESL 4.3)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesviz.core.arrays import Floats, Ints

SHAPES = ("full", "diagonal", "spherical")


@dataclass(frozen=True, eq=False)
class Scatter:
    """Each class's mean, and how its rows lie around that mean."""

    counts: Ints  # (K,) n_k, the number of rows of class k
    means: Floats  # (K, d) μ_k
    centred: list[Floats]  # for each class, its rows minus its mean, as (n_k, d)

    @staticmethod
    def of(X: Floats, codes: Ints, n_classes: int) -> "Scatter":
        """X is (n, d). `codes` (n,) holds each row's class as a number from 0 to K - 1."""
        means, centred = [], []
        for k in range(n_classes):
            rows = X[codes == k]
            # This is rows - rows.mean(). Subtracting one row first avoids rounding errors in large values.
            shifted = rows - rows[0]
            centre = shifted.mean(axis=0)
            means.append(rows[0] + centre)
            centred.append(shifted - centre)
        return Scatter(np.bincount(codes, minlength=n_classes), np.array(means), centred)

    @cached_property
    def matrices(self) -> Floats:
        """(K, d, d): the scatter matrices S_k = Σ (x - μ_k)(x - μ_k)ᵀ, summed over the rows of class k."""
        return np.array([rows.T @ rows for rows in self.centred])

    @cached_property
    def diagonals(self) -> Floats:
        """(K, d): the diagonal of each S_k."""
        return np.array([(rows**2).sum(axis=0) for rows in self.centred])


@dataclass(frozen=True)
class Recipe:
    """The options of the fit. They have the same names in `core.fit` and in the dashboard's settings.

    Pooling makes the classes' covariances more alike. With none, this is quadratic discriminant analysis
    (QDA), and with full pooling it is linear discriminant analysis (LDA). Shrinkage also weakens the
    correlations, which helps when there are few rows.
    """

    covariance: str = "full"  # the matrices' shape: one of SHAPES
    pooling: float = 0.0  # 0 gives each class its own covariance (QDA), and 1 gives all the same (LDA)
    ddof: int = 0  # subtracted from the divisor: 0 divides by n, and 1 by n - 1
    shrinkage: float = 0.0  # from 0 to 1: how far each covariance moves towards the pooled variances alone
    dimensions: int | None = None  # for LDA: the means are confined to this many of Fisher's axes

    def covariances(self, scatter: Scatter) -> Floats:
        """(K, d, d): the covariance matrix Σ_k of each class."""
        n, K = scatter.counts.sum(), len(scatter.counts)
        # A class of one row has no scatter. max(..., 1) then gives 0 instead of 0 / 0.
        pooled = scatter.matrices.sum(axis=0) / max(n - K * self.ddof, 1)
        pooled_variances = np.diag(np.diag(pooled))
        result = np.empty(scatter.matrices.shape)
        for k in range(K):
            own = scatter.matrices[k] / max(scatter.counts[k] - self.ddof, 1)
            mixed = (1 - self.pooling) * own + self.pooling * pooled
            shrunk = (1 - self.shrinkage) * mixed + self.shrinkage * pooled_variances
            if self.covariance == "full":
                result[k] = shrunk
            elif self.covariance == "diagonal":  # no correlations: naive Bayes
                result[k] = np.diag(np.diag(shrunk))
            else:  # spherical: the same variance in every direction
                result[k] = np.diag(shrunk).mean() * np.eye(len(shrunk))
        return result

    def parameter_count(self, n_classes: int, d: int) -> int:
        """How many numbers are estimated for the means and covariances."""
        per_matrix = {"full": d * (d + 1) // 2, "diagonal": d, "spherical": 1}[self.covariance]
        r = self.for_table(n_classes, d).dimensions
        # Confined means are a centre, r directions, and the other classes' places along those.
        of_means = d + r * (d - r) + r * (n_classes - 1) if r else n_classes * d
        return of_means + per_matrix * (1 if self.pooling == 1 else n_classes)

    def for_table(self, n_classes: int, d: int) -> "Recipe":
        """Without `dimensions` if that changes nothing: K means lie in at most K - 1 dimensions anyway."""
        confines = self.dimensions is None or self.dimensions < min(n_classes - 1, d)
        return self if confines else replace(self, dimensions=None)

    def as_model(self, name: str) -> "Recipe":
        """A copy with the shape and the pooling of one of NAMED_MODELS."""
        model, dimensions = NAMED_MODELS[name], self.dimensions if name == "lda" else None
        return replace(self, covariance=model.covariance, pooling=model.pooling, dimensions=dimensions)


NAMED_MODELS = {
    "qda": Recipe("full", 0.0),
    "lda": Recipe("full", 1.0),
    "naive_bayes": Recipe("diagonal", 0.0),
    "equal_spheres": Recipe("spherical", 1.0),
}
