"""Leave-one-out of many subsets, for LDA on its first Fisher axes. by_downdate.py visits the subsets.

The K means lie in a space of J = K - 1 dimensions. Choose J vectors e_j such that the scatter between the
classes is Σ e_j e_jᵀ, and write each mean, less the centre, as Σ R_kj e_j. Once the scatter W within the
classes is whitened, Fisher's axes follow from the eigenvectors of the small matrix of products e_i · e_j.
Removing a row takes a u uᵀ from W, as in fast/downdate.py, which adds one term to each product.

The log-likelihoods here lack a term that is the same for every class, so the decisions are the same.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast.downdate import LEAST_REMAINDER
from bayesviz.core.fast.gaussians import pooled_weight
from bayesviz.core.search.shared_fit import SharedFit
from bayesviz.core.search.tree import Whitener

MOST_CLASSES = 10  # with more, one fit for each subset is quicker


def applies(recipe: Recipe, n_classes: int) -> bool:
    is_lda = replace(recipe, dimensions=None) == Recipe(pooling=1, ddof=recipe.ddof)
    return is_lda and bool(recipe.dimensions) and n_classes <= MOST_CLASSES


class Means(NamedTuple):
    """The means of each row's fit, and their sums over b subsets. If all rows share a fit, n is 1."""

    e: Floats  # (J, d, n)
    R: Floats  # (K, J, n)
    own_R: Floats  # (J, n) of the row's own class
    divisor: float  # W / divisor is the covariance
    ee: Floats  # (J, J, b, n)
    eu: Floats  # (J, b, n)

    def extended(self, newest: Floats, u: Floats, parents: Ints) -> "Means":
        """`newest` (b, d) gives a vector's newest whitened coordinate, and `u` (b, n) is that of u."""
        e = newest @ self.e
        ee, eu = e[:, None] * e, e * u
        ee += self.ee.take(parents, axis=2)
        eu += self.eu.take(parents, axis=1)
        return self._replace(ee=ee, eu=eu)

    def log_likelihoods(self, ee: Floats, er: Floats, dimensions: int) -> Floats:
        """(K, b, n), from the products of the e with each other, and with r = x - its class's mean."""
        total = np.zeros((len(self.R), *er.shape[1:]))
        for variance, axis in zip(*_leading(ee, dimensions), strict=True):
            # Up to a factor of √variance, these are the places of the means on the axis.
            means = np.einsum("kjn,jbn->kbn", self.R, axis)
            row = variance * np.einsum("jn,jbn->bn", self.own_R, axis) + np.einsum("jbn,jbn->bn", axis, er)
            total += means * (row - 0.5 * variance * means)
        total *= self.divisor
        return total


def _leading(matrices: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues (count, b, n) of symmetric (J, J, b, n), and their vectors (count, J, b, n)."""
    if len(matrices) == 2:  # three classes are common, and this is twenty times quicker
        (p, q), (_, s) = matrices
        half = (p - s) / 2
        root = np.sqrt(half * half + q * q)
        larger = np.abs(half) + root + np.finfo(float).tiny
        ratio = q / larger
        cosine = 1 / np.sqrt(1 + ratio * ratio)
        vector = np.array([cosine, ratio * cosine])
        return ((p + s) / 2 + root)[None], np.where(half < 0, vector[::-1], vector)[None]
    values, vectors = np.linalg.eigh(np.nan_to_num(matrices.transpose(2, 3, 0, 1)))
    return values.transpose(2, 0, 1)[-count:], vectors.transpose(3, 2, 0, 1)[-count:]


def _contrasts(counts: Ints) -> tuple[Floats, Floats]:
    """(J, K) the weights that make the e from the means, and R (K, J)."""
    roots = np.sqrt(counts / counts.sum())
    across = np.linalg.svd(roots[None])[2][1:]  # at right angles to `roots`, so the centre drops out
    return across * roots, across.T / roots[:, None]


class OnFisherAxes(NamedTuple):
    dimensions: int
    u: Floats  # (d, n)
    a: Floats  # (n,)
    whitener: Whitener  # of W
    uu: Floats  # (b, n)
    fitted: Means
    without: Means

    @staticmethod
    def of(fit: SharedFit, rows: Floats, codes: Ints) -> "OnFisherAxes":
        """For some of the fitted rows (n, d)."""
        counts, K, n = fit.scatter.counts, len(fit.classes), len(rows)
        means, u = fit.scatter.means - fit.scatter.means[0], (rows - fit.scatter.means[codes]).T.copy()

        def of_fit(e: Floats, R: Floats, total: int) -> Means:
            own_R = np.broadcast_to(R, (K, K - 1, n))[codes, :, np.arange(n)].T
            zeros = np.zeros((K - 1, K - 1, 1, e.shape[2])), np.zeros((K - 1, 1, n))
            return Means(e.copy(), R.copy(), own_R.copy(), 1 / pooled_weight(fit.recipe, total, K), *zeros)

        weights, R = _contrasts(counts)
        fitted = of_fit((weights @ means)[..., None], R[..., None], counts.sum())
        weights, R = map(np.array, zip(*map(_contrasts, counts - np.eye(K, dtype=int)), strict=True))
        # Without the row, its class's mean moves by -u / (n_c - 1).
        moves = weights[codes, :, codes].T[:, None] * u / (counts[codes] - 1)
        e = (weights @ means)[codes].transpose(1, 2, 0) - moves
        without = of_fit(e, R[codes].transpose(1, 2, 0), counts.sum() - 1)
        whitener, a = Whitener.of(fit.scatter.matrices.sum(axis=0)[None]), (counts / (counts - 1))[codes]
        return OnFisherAxes(fit.recipe.dimensions or 0, u, a, whitener, np.zeros((1, n)), fitted, without)

    def extended(self, parents: Ints, features: Ints) -> "OnFisherAxes":
        whitener = self.whitener.extended(parents, features)
        u = whitener.newest[0] @ self.u
        fitted, without = (
            each.extended(whitener.newest[0], u, parents) for each in (self.fitted, self.without)
        )
        return self._replace(whitener=whitener, uu=u * u + self.uu[parents], fitted=fitted, without=without)

    def log_likelihoods(self) -> tuple[Floats, Floats]:
        fitted, without = self.fitted, self.without
        h = 1 - self.a * self.uu
        h[h < LEAST_REMAINDER] = np.nan
        er = without.eu * (self.a / h)  # there r = a u
        ee = without.ee + er[:, None] * without.eu
        training = fitted.log_likelihoods(fitted.ee, fitted.eu, self.dimensions)
        return training, without.log_likelihoods(ee, er, self.dimensions)
