"""From rows to a mean and a covariance matrix for each class (DHS 3.2, ESL 4.3)."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.checks.inputs import is_share
from bayesviz.core.errors import InputError
from bayesviz.lazy import lazy

SHAPES = ("full", "diagonal", "spherical")


@dataclass(frozen=True)
class Scatter:
    """All that fitting needs to know about the rows."""

    counts: Ints  # (K,)
    means: Floats  # (K, d)
    centred: list[Floats]  # for each class (n_k, d): its rows x - μ_k

    @staticmethod
    def of(X: Floats, codes: Ints, n_classes: int) -> "Scatter":
        means, centred = [], []
        for k in range(n_classes):
            rows = X[codes == k]
            # Centre before multiplying, and on a row first: a constant column then gives exactly 0,
            # and a large offset costs no digits.
            shifted = rows - rows[0]
            centre = shifted.mean(axis=0)
            means.append(rows[0] + centre)
            centred.append(shifted - centre)
        return Scatter(np.bincount(codes, minlength=n_classes), np.array(means), centred)

    @lazy
    def matrices(self) -> Floats:
        """(K, d, d): S_k = Σ (x - μ_k)(x - μ_k)ᵀ over the rows of class k."""
        return np.array([rows.T @ rows for rows in self.centred])

    @lazy
    def diagonals(self) -> Floats:
        """(K, d): the diagonal of each S_k."""
        return np.array([(rows**2).sum(axis=0) for rows in self.centred])


@dataclass(frozen=True)
class Recipe:
    """All that says how to fit. Its fields are named as in `fit` and in the dashboard's settings.

    With the pooled covariance P = (S_1 + ... + S_K) / (n - K ddof), pooling p and shrinkage g,

        Σ_k = shape((1 - g) ((1 - p) S_k / (n_k - ddof) + p P) + g diag(P))
    """

    covariance: str = "full"  # the shape
    pooling: float = 0.0
    ddof: int = 0
    shrinkage: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.covariance, str) or self.covariance not in SHAPES:
            raise InputError("covariance", value=str(self.covariance))
        for name, share in (("pooling", self.pooling), ("shrinkage", self.shrinkage)):
            if not is_share(share):
                raise InputError(name, value=str(share))
        if not isinstance(self.ddof, Real) or self.ddof not in (0, 1):
            raise InputError("ddof", value=str(self.ddof))

    def as_model(self, name: str) -> "Recipe":
        """With the shape and the pooling of one of NAMED_MODELS."""
        return replace(self, covariance=NAMED_MODELS[name].covariance, pooling=NAMED_MODELS[name].pooling)

    def own_weight(self, count: int) -> float:
        """What multiplies S_k. A class of one row has no scatter, so it lives on the pooled part alone."""
        return (1 - self.shrinkage) * (1 - self.pooling) / max(count - self.ddof, 1)

    def pooled_weight(self, total: int, n_classes: int) -> float:
        """What multiplies the sum of all classes' scatter."""
        return (1 - self.shrinkage) * self.pooling / max(total - n_classes * self.ddof, 1)

    def diagonal_weight(self, total: int, n_classes: int) -> float:
        """What multiplies the diagonal of that sum."""
        return self.shrinkage / max(total - n_classes * self.ddof, 1)

    def shaped(self, matrix: Floats) -> Floats:
        """(d, d) -> (d, d): the matrix itself, its diagonal, or the mean of its diagonal times I."""
        if self.covariance == "full":
            return matrix
        variances = np.diag(matrix)
        return np.diag(
            variances if self.covariance == "diagonal" else np.full_like(variances, variances.mean())
        )

    def covariances(self, scatter: Scatter) -> Floats:
        """(K, d, d), whatever the shape."""
        counts, matrices, summed = scatter.counts, scatter.matrices, scatter.matrices.sum(axis=0)
        size = int(counts.sum()), len(counts)
        shared = self.pooled_weight(*size) * summed + self.diagonal_weight(*size) * np.diag(np.diag(summed))
        mixed = (self.own_weight(count) * own + shared for count, own in zip(counts, matrices, strict=True))
        return np.array([self.shaped(matrix) for matrix in mixed])

    def parameter_count(self, n_classes: int, d: int) -> int:
        """How many numbers the means and covariances hold."""
        per_matrix = {"full": d * (d + 1) // 2, "diagonal": d, "spherical": 1}[self.covariance]
        return n_classes * d + per_matrix * (1 if self.pooling == 1 else n_classes)


NAMED_MODELS = {
    "qda": Recipe("full", 0.0),
    "lda": Recipe("full", 1.0),
    "naive_bayes": Recipe("diagonal", 0.0),
    "equal_spheres": Recipe("spherical", 1.0),
}
