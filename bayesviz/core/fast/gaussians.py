"""Fit Gaussians that need no factorisation of their own: diagonal ones, and those that share a matrix."""

from collections.abc import Sequence

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.categories import LevelTable
from bayesviz.core.classifier import Classifier, Design
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.gaussian import Gaussian
from bayesviz.lazy import lazy


class Diagonal(Gaussian):
    """A Gaussian that stores only its variances. It builds the d × d matrix when that is asked for."""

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


class _SharedCovariance(Gaussian):
    _original: Gaussian

    def __init__(self, mean: Floats, original: Gaussian) -> None:
        vars(self).update(mean=mean, covariance=original.covariance, _original=original)

    @property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        return self._original._factors

    @property
    def whitener(self) -> Floats:
        return self._original.whitener


def with_mean(gaussian: Gaussian, mean: Floats) -> Gaussian:
    """A Gaussian with the same covariance and another mean. The factorisation is shared."""
    if isinstance(gaussian, Diagonal):
        return Diagonal(mean, gaussian.variances)
    return _SharedCovariance(mean, gaussian)


def gaussian_with(mean: Floats, covariance: Floats) -> Gaussian:
    """`covariance` is a matrix (d, d), or only the diagonal (d,) of a diagonal matrix."""
    return Diagonal(mean, covariance) if covariance.ndim == 1 else Gaussian(mean, covariance)


def gaussians_with(means: Floats, covariances: Floats) -> tuple[Gaussian, ...]:
    first = gaussian_with(means[0], covariances[0])
    return tuple(
        with_mean(first, mean)
        if np.array_equal(covariance, covariances[0])
        else gaussian_with(mean, covariance)
        for mean, covariance in zip(means, covariances, strict=True)
    )


def simplified(gaussian: Gaussian) -> Gaussian:
    """A Diagonal, if the covariance matrix has only zeros outside its diagonal."""
    if isinstance(gaussian, Diagonal) or np.count_nonzero(gaussian.covariance) > len(gaussian.mean):
        return gaussian
    return Diagonal(gaussian.mean, gaussian.variances)


def knows(recipe: Recipe) -> bool:
    """Whether the fast paths support every option in use. They are skipped for an option added later."""
    return recipe == Recipe(recipe.covariance, recipe.pooling, recipe.ddof, recipe.shrinkage)


# Multiplied out, `Recipe.covariances` is a weighted sum of scatter matrices. With S = S_1 + ... + S_K,
#
#     Σ_k = own_weight × S_k + pooled_weight × S + diagonal_weight × diag(S)


def own_weight(recipe: Recipe, count: int) -> float:
    return (1 - recipe.shrinkage) * (1 - recipe.pooling) / max(count - recipe.ddof, 1)


def pooled_weight(recipe: Recipe, total: int, n_classes: int) -> float:
    return (1 - recipe.shrinkage) * recipe.pooling / max(total - n_classes * recipe.ddof, 1)


def diagonal_weight(recipe: Recipe, total: int, n_classes: int) -> float:
    return recipe.shrinkage / max(total - n_classes * recipe.ddof, 1)


def fast_fit(design: Design, X: Floats, codes: Ints) -> Classifier:
    """As `design.fit`. Diagonal shapes need no matrices, and equal covariances are factorised once."""
    K, recipe = len(design.classes), design.recipe
    scatter = Scatter.of(design.measurements(X), codes, K)
    if recipe.covariance == "full" and scatter.means.size:
        covariances = recipe.covariances(scatter)
    else:
        own = np.array([[own_weight(recipe, count)] for count in scatter.counts])
        shared = pooled_weight(recipe, len(X), K) + diagonal_weight(recipe, len(X), K)
        covariances = own * scatter.diagonals + shared * scatter.diagonals.sum(axis=0)
        if recipe.covariance == "spherical" and covariances.size:
            covariances[:] = covariances.mean(axis=1, keepdims=True)
    tables = {j: LevelTable.of(X[:, j], codes, K, design.smoothing) for j in design.categories}
    return Classifier(scatter.counts, gaussians_with(scatter.means, covariances), tables)
