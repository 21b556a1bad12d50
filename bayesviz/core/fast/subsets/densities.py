"""Training and held-out log-likelihoods of many subsets, each worked out from its parent's.

The formulas are those of downdate.py: without its row, a class's covariance is B - w u uᵀ. All that they
need of a subset are sums over its features, so adding a feature adds one term to each sum. For a full
covariance the term comes from the part of the feature that the earlier ones do not predict.

Arrays are (K classes, b subsets, n rows) unless they say otherwise. A name such as `ur` is the product of
the whitened vectors u and r. A held-out value is not finite where the downdate is not to be trusted.
"""

from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast.subsets.downdates import Downdates, remainder
from bayesviz.core.fast.subsets.sums import Additive, Whitener, log_density, plus, squared
from bayesviz.core.fast.subsets.tree import Densities
from bayesviz.core.gaussian import LOG_2PI


def of_no_features(without: Downdates, recipe: Recipe) -> Densities:
    if recipe.covariance == "diagonal":  # the features' log-likelihoods add
        return Additive.of(_Spreads.of_each_feature(without).log_likelihoods(), lambda *sums: sums)
    if recipe.covariance == "spherical":  # their variances and squared distances add
        return Additive.of(_Spreads.of_each_feature(without), lambda *sums: _Spreads(*sums).log_likelihoods())
    zeros = np.zeros((1, 1, len(without.codes)))
    if not recipe.pooling:
        return _Unpooled(without, Whitener.of(without.fitted), zeros)
    # Where all classes share a matrix, one stands for them all, and numpy broadcasts it.
    distinct = 1 if recipe.pooling == 1 else None
    fitted, own, other = (
        Whitener.of(each[:distinct]) for each in (without.fitted, without.own, without.other)
    )
    return _Pooled(without, fitted, own, other, fitted_rr=zeros, own_uu=zeros, uu=zeros, rr=zeros, ur=zeros)


class _Unpooled(NamedTuple):
    """Full covariances with no pooling: the other classes do not change, and the row's own B is a multiple
    of the fitted covariance, so one squared distance serves for everything."""

    without: Downdates
    fitted: Whitener
    rr: Floats

    def grown(self, parents: Ints, features: Ints) -> "_Unpooled":
        fitted = self.fitted.grown(parents, features)
        return _Unpooled(
            self.without, fitted, plus(squared(fitted.newest @ self.without.r), self.rr, parents)
        )

    def log_likelihoods(self) -> tuple[Floats, Floats]:
        without, size = self.without, self.fitted.rows.shape[2]
        training = log_density(self.fitted.log_peaks, self.rr)
        own_peaks = self.fitted.log_peaks - 0.5 * size * np.log(without.own_scale)[:, None]
        own = without.own_density(own_peaks, without.pick_own(self.rr) / without.own_scale[without.codes])
        return training, without.put_own(training.copy(), own)


class _Pooled(NamedTuple):
    """Full covariances with pooling: a row leaves every class's covariance, so there are three matrices."""

    without: Downdates
    fitted: Whitener
    own: Whitener  # by B for a row of the class
    other: Whitener  # by B for a row of another class
    fitted_rr: Floats
    own_uu: Floats  # (1, b, n)
    uu: Floats  # these three are whitened by `other`
    rr: Floats
    ur: Floats

    def grown(self, parents: Ints, features: Ints) -> "_Pooled":
        without = self.without
        fitted, own, other = (each.grown(parents, features) for each in (self.fitted, self.own, self.other))
        own_rows = np.broadcast_to(own.newest, (len(without.r), *own.newest.shape[1:]))
        own_u = np.concatenate([own_rows[k] @ without.u[:, rows] for k, rows in without.members], axis=1)
        u, r = other.newest @ without.u, other.newest @ without.r
        return _Pooled(
            without,
            fitted,
            own,
            other,
            fitted_rr=plus(squared(fitted.newest @ without.r), self.fitted_rr, parents),
            own_uu=plus(squared(own_u[None]), self.own_uu, parents),
            ur=plus(u * r, self.ur, parents),  # before u and r are squared in place
            uu=plus(squared(u), self.uu, parents),
            rr=plus(squared(r), self.rr, parents),
        )

    def log_likelihoods(self) -> tuple[Floats, Floats]:
        without = self.without
        h = remainder(without.other_w * self.uu)
        held_out = self.ur**2
        held_out *= without.other_w / h
        held_out += self.rr
        held_out += np.log(h) - 2 * self.other.log_peaks[..., None]
        held_out *= -0.5
        own = without.own_density(np.broadcast_to(self.own.log_peaks, self.rr.shape[:2]), self.own_uu[0])
        return log_density(self.fitted.log_peaks, self.fitted_rr), without.put_own(held_out, own)


class _Spreads(NamedTuple):
    """What the density of a sphere needs, of single features (K, d, n) or summed over those of subsets."""

    size: Floats  # the number of features
    variance: Floats
    rr: Floats
    before: Floats  # B
    lost: Floats  # w u²
    held_out_rr: Floats

    @staticmethod
    def of_each_feature(without: Downdates) -> "_Spreads":
        matrices = (without.fitted, without.own, without.other)
        fitted, own, other = (np.einsum("kii->ki", each)[..., None] for each in matrices)
        is_own = without.codes == np.arange(len(fitted))[:, None, None]
        return _Spreads(
            size=np.ones((1, len(without.u), 1)),
            variance=fitted,
            rr=without.r**2,
            before=np.where(is_own, own, other),
            lost=np.where(is_own, without.own_w, without.other_w) * without.u**2,
            held_out_rr=(np.where(is_own, without.a, 1) * without.r) ** 2,
        )

    def log_likelihoods(self) -> tuple[Floats, Floats]:
        left = self.before * remainder(self.lost / self.before)
        return self._sphere(self.variance, self.rr), self._sphere(left, self.held_out_rr)

    def _sphere(self, total_variance: Floats, rr: Floats) -> Floats:
        """log N(r; 0, v I), where v is the mean of the variances."""
        variance = total_variance / self.size
        density: Floats = -0.5 * (self.size * (LOG_2PI + np.log(variance)) + rr / variance)
        return density
