"""Training and held-out log-likelihoods of many subsets, each worked out from its parent's.

The formulas are those of holdout.py: without its row, a class's covariance is B - w u uᵀ. All that they
need of a subset are sums over its features, so adding a feature adds one term to each sum. For a full
covariance the term comes from the part of the feature that the earlier ones do not predict.

Arrays are (K classes, b subsets, n rows) unless they say otherwise. A held-out value is not finite where
the downdate is not to be trusted.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.core.holdout import LEAST_REMAINDER
from bayesviz.core.subset_fit import SharedFit

Sums = tuple[Floats, ...]  # each with the subsets along axis 1


class Densities(Protocol):
    root: Sums  # of the empty subset

    def grow(self, sums: Sums, parents: Ints, features: Ints) -> Sums:
        """The sums of b subsets, each one of those in `sums` with one more feature."""

    def log_likelihoods(self, sums: Sums) -> tuple[Floats, Floats]:
        """Training and held out."""


def densities_for(fit: SharedFit, rows: Floats, codes: Ints) -> Densities:
    """For some of the fitted rows (n, d), sorted by class."""
    folds = _Folds.of(fit, rows, codes)
    if fit.recipe.shape == "full":
        return _Pooled(folds, fit.recipe.pooling == 1) if fit.recipe.pooling else _Unpooled(folds)
    return _Diagonal(folds) if fit.recipe.shape == "diagonal" else _Spherical(folds)


@dataclass(frozen=True, eq=False)
class _Folds:
    """What taking out each row does to each class."""

    codes: Ints  # (n,)
    members: list[tuple[int, slice]]  # each class that has rows here, and where they are
    r: Floats  # (K, d, n): x - μ_k
    u: Floats  # (d, n): x - the mean of its own class
    a: Floats  # (n,): n_c / (n_c - 1)
    fitted: Floats  # (K, d, d): the covariances with every row in
    own: Floats  # (K, d, d): B for a row of that class
    own_w: Floats  # (n,)
    own_scale: Floats  # (K,): own / fitted, where nothing is pooled
    other: Floats  # (K, d, d): B for a row of another class
    other_w: Floats  # (n,)

    @staticmethod
    def of(fit: SharedFit, rows: Floats, codes: Ints) -> "_Folds":
        recipe, counts, matrices = fit.recipe, fit.scatter.counts, fit.scatter.matrices
        pooled_weight = recipe.pooled_weight(int(counts.sum()) - 1, len(counts))
        pooled = pooled_weight * matrices.sum(axis=0)
        own, other = (np.array([recipe.own_weight(count - out) for count in counts]) for out in (1, 0))
        a = (counts / (counts - 1))[codes]
        bounds = codes.searchsorted(np.arange(len(counts) + 1)).tolist()
        return _Folds(
            codes=codes,
            members=[(k, slice(bounds[k], bounds[k + 1])) for k in range(codes[0], codes[-1] + 1)],
            r=np.subtract(rows.T, fit.scatter.means[:, :, None], order="C"),
            u=np.ascontiguousarray((rows - fit.scatter.means[codes]).T),
            a=a,
            fitted=fit.covariances,
            own=own[:, None, None] * matrices + pooled,
            own_w=(own[codes] + pooled_weight) * a,
            own_scale=own / other if recipe.pooling < 1 else own,
            other=other[:, None, None] * matrices + pooled,
            other_w=pooled_weight * a,
        )

    def pick_own(self, values: Floats) -> Floats:
        """(K, b, n) -> (b, n): each row's value under its own class."""
        return np.concatenate([values[k, :, rows] for k, rows in self.members], axis=1)

    def put_own(self, values: Floats, own: Floats) -> Floats:
        """The reverse of `pick_own`, in place."""
        for k, rows in self.members:
            values[k, :, rows] = own[:, rows]
        return values

    def own_density(self, log_peaks: Floats, uu: Floats) -> Floats:
        """(K, b), (b, n) -> (b, n). For the row's own class r = a u, so the squared distance is a² uu / h."""
        h = _remainder(self.own_w * uu)
        density = self.a**2 * uu
        density /= h
        density += np.log(h, out=h)
        density *= -0.5
        density += log_peaks.T.take(self.codes, axis=1)
        return density


def _remainder(lost: Floats) -> Floats:
    """h = 1 - lost, in place: the share of a variance that is left without the row."""
    h: Floats = np.subtract(1, lost, out=lost)
    h[h < LEAST_REMAINDER] = np.nan
    return h


def _no_features(matrices: Floats) -> Sums:
    """The whiteners (K, b, s, d) and log peaks (K, b) of the empty subset."""
    K, d, _ = matrices.shape
    return np.empty((K, 1, 0, d)), np.zeros((K, 1))


def _with_feature(matrices: Floats, factors: Sums, parents: Ints, features: Ints) -> Sums:
    """One step of Gram and Schmidt: give each parent's whitener W a row for feature j.

    With l = W Σ_j, the feature's variance given the earlier ones is v = Σ_jj - |l|², and the row is
    (e_j - lᵀ W) / √v. The determinant is multiplied by v.
    """
    whiteners, log_peaks = (array.take(parents, axis=1) for array in factors)
    link = whiteners @ matrices[:, features, :, None]
    variance = matrices[:, features, features] - np.einsum("kbij,kbij->kb", link, link)
    row = -link.swapaxes(2, 3) @ whiteners
    row[:, np.arange(len(features)), 0, features] = 1
    row /= np.sqrt(variance)[..., None, None]
    return np.concatenate([whiteners, row], axis=2), log_peaks - 0.5 * (LOG_2PI + np.log(variance))


def _newest(factors: Sums) -> Floats:
    """(K, b, d): the row that was added last. Times a vector, it gives the newest whitened coordinate."""
    return factors[0][:, :, -1]


def _plus_parents(terms: Floats, sums: Floats, parents: Ints) -> Floats:
    terms += sums.take(parents, axis=1)
    return terms


class _Unpooled:
    """Full covariances with no pooling: the other classes do not change, and the row's own B is a multiple
    of the fitted covariance, so one squared distance rr serves for everything."""

    def __init__(self, folds: _Folds) -> None:
        self.folds = folds
        self.root: Sums = (*_no_features(folds.fitted), np.zeros((len(folds.fitted), 1, len(folds.codes))))

    def grow(self, sums: Sums, parents: Ints, features: Ints) -> Sums:
        factors = _with_feature(self.folds.fitted, sums[:2], parents, features)
        z = _newest(factors) @ self.folds.r
        return *factors, _plus_parents(np.square(z, out=z), sums[2], parents)

    def log_likelihoods(self, sums: Sums) -> tuple[Floats, Floats]:
        folds, (whiteners, log_peaks, rr) = self.folds, sums
        training = -0.5 * rr
        training += log_peaks[..., None]
        own_peaks = log_peaks - 0.5 * whiteners.shape[2] * np.log(folds.own_scale)[:, None]
        own = folds.own_density(own_peaks, folds.pick_own(rr) / folds.own_scale[folds.codes])
        return training, folds.put_own(training.copy(), own)


class _Pooled:
    """Full covariances with pooling: a row leaves every class's covariance, so there are three matrices
    to whiten by (fitted, own, other), and the other classes need the products uu, ur and rr.

    The sums are a whitener and log peaks for each of the three, and then zz, own uu, uu, rr and ur.
    """

    def __init__(self, folds: _Folds, shared: bool) -> None:
        self.folds = folds
        # Where all classes share a matrix, one stands for them all, and numpy broadcasts it.
        self.matrices = [m[:1] if shared else m for m in (folds.fitted, folds.own, folds.other)]
        zeros = np.zeros((1, 1, len(folds.codes)))
        self.root: Sums = (*_no_features(self.matrices[0]) * 3, *[zeros] * 5)

    def grow(self, sums: Sums, parents: Ints, features: Ints) -> Sums:
        folds = self.folds
        fitted, own, other = (
            _with_feature(matrices, sums[2 * i : 2 * i + 2], parents, features)
            for i, matrices in enumerate(self.matrices)
        )
        own_rows = np.broadcast_to(_newest(own), (len(folds.r), *_newest(own).shape[1:]))
        own_u = np.concatenate([own_rows[k] @ folds.u[:, rows] for k, rows in folds.members], axis=1)[None]
        z, u, r = _newest(fitted) @ folds.r, _newest(other) @ folds.u, _newest(other) @ folds.r
        ur = u * r
        terms = (*(np.square(vector, out=vector) for vector in (z, own_u, u, r)), ur)
        grown = (_plus_parents(term, total, parents) for term, total in zip(terms, sums[6:], strict=True))
        return *fitted, *own, *other, *grown

    def log_likelihoods(self, sums: Sums) -> tuple[Floats, Floats]:
        folds, (fitted_peaks, own_peaks, other_peaks) = self.folds, sums[1:6:2]
        zz, own_uu, uu, rr, ur = sums[6:]
        training = -0.5 * zz
        training += fitted_peaks[..., None]
        h = _remainder(folds.other_w * uu)
        held_out = ur**2
        held_out *= folds.other_w / h
        held_out += rr
        held_out += np.log(h) - 2 * other_peaks[..., None]
        held_out *= -0.5
        own = folds.own_density(np.broadcast_to(own_peaks, zz.shape[:2]), own_uu[0])
        return training, folds.put_own(held_out, own)


def _single_features(folds: _Folds) -> Sums:
    """Each feature's (K, d, n) fitted variance and r², then its B, w u² and r² without the row."""
    fitted, own, other = (np.einsum("kii->ki", m)[..., None] for m in (folds.fitted, folds.own, folds.other))
    is_own = folds.codes == np.arange(len(fitted))[:, None, None]
    return (
        fitted,
        folds.r**2,
        np.where(is_own, own, other),
        np.where(is_own, folds.own_w, folds.other_w) * folds.u**2,
        (np.where(is_own, folds.a, 1) * folds.r) ** 2,
    )


def _spheres(size: Floats | int, sums: Sums) -> tuple[Floats, Floats]:
    """log N(r; 0, v I) in `size` dimensions, where v is the mean of the variances."""
    fitted, rr, before, lost, held_out_rr = sums

    def density(total_variance: Floats, squared: Floats) -> Floats:
        variance = total_variance / size
        result: Floats = -0.5 * (size * (LOG_2PI + np.log(variance)) + squared / variance)
        return result

    return density(fitted, rr), density(before * _remainder(lost / before), held_out_rr)


class _Additive:
    """Sums whose terms (K, d, n) do not depend on the other features in the subset."""

    def __init__(self, terms: Sums) -> None:
        self.terms = terms
        self.root: Sums = tuple(np.zeros_like(term[:, :1]) for term in terms)

    def grow(self, sums: Sums, parents: Ints, features: Ints) -> Sums:
        pairs = zip(self.terms, sums, strict=True)
        return tuple(_plus_parents(term.take(features, axis=1), total, parents) for term, total in pairs)


class _Diagonal(_Additive):
    """The features are independent, so their log-likelihoods add."""

    def __init__(self, folds: _Folds) -> None:
        super().__init__(_spheres(1, _single_features(folds)))

    def log_likelihoods(self, sums: Sums) -> tuple[Floats, Floats]:
        return sums[0], sums[1]


class _Spherical(_Additive):
    """Variances and squared distances add. The first sum counts the features."""

    def __init__(self, folds: _Folds) -> None:
        super().__init__((np.ones((1, len(folds.u), 1)), *_single_features(folds)))

    def log_likelihoods(self, sums: Sums) -> tuple[Floats, Floats]:
        return _spheres(sums[0], sums[1:])
