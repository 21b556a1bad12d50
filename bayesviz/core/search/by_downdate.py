"""Leave-one-out for thousands of subsets at once, with the formulas of fast/downdate.py.

Without one row, a class's covariance is B - w u uᵀ. The formulas need only sums over a subset's features,
so adding a feature adds one term to each sum. For a full covariance, that term comes from the part of the
feature that the earlier features do not predict. Where a row has too much influence for this to be
accurate, its held-out value is not finite, and the row is refitted.

Arrays are (K classes, b subsets, n rows) unless they say otherwise. A name such as `ur` is the dot product
of the whitened vectors u and r.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.fast.downdate import LEAST_REMAINDER, only_varying_rows
from bayesviz.core.fast.gaussians import own_weight, pooled_weight
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.core.search.on_fisher_axes import OnFisherAxes
from bayesviz.core.search.scorer import BATCH_CELLS, Scorer
from bayesviz.core.search.shared_fit import SharedFit
from bayesviz.core.search.tree import Additive, Densities, Layer, Whitener, log_density, plus, squared, walk
from bayesviz.errors import InputError
from bayesviz.progress import Steps, scale_progress

ToRefit = dict[int, list[Ints]]  # for each row, the parts (see scorer.py) that must be refitted without it


def fill(scorer: Scorer, fit: SharedFit, layers: list[Layer]) -> Steps[None]:
    to_refit: ToRefit = defaultdict(list)
    yield from scale_progress(0.0, 0.95, _downdate(scorer, fit, layers, to_refit))
    if fit.recipe.covariance == "spherical":
        for column, row in only_varying_rows(scorer.rows).items():
            to_refit[row].append(np.flatnonzero((scorer.parts == column).any(axis=1)))
    yield from scale_progress(0.95, 1.0, _refit(scorer, to_refit))


def _downdate(scorer: Scorer, fit: SharedFit, layers: list[Layer], to_refit: ToRefit) -> Steps[None]:
    def record(start: int, chosen: Ints, training: Floats, held_out: Floats) -> None:
        trusted = np.logical_and.reduce(np.isfinite(held_out))
        for row in np.flatnonzero(~trusted.all(axis=0)).tolist():
            to_refit[start + row].append(chosen[~trusted[:, row]])
        scorer.add_training(chosen, start, training)
        scorer.add_held_out(chosen, start, held_out, trusted)

    (n, d), step = scorer.rows.shape, scorer.block_rows
    batch = max(BATCH_CELLS // (scorer.K * max(min(n, step), len(layers) * d // 2)), 1)
    for start in range(0, n, step):
        block = slice(start, start + step)
        # A refused column may have no variance, and a row whose distance overflows is refitted.
        with np.errstate(all="ignore"):
            root = _root(fit, scorer.rows[block], scorer.codes[block])
        steps = walk(layers, root, batch, partial(record, start))
        yield from scale_progress(start / n, min(start + step, n) / n, steps)


def _refit(scorer: Scorer, to_refit: ToRefit) -> Steps[None]:
    # In the table's order, so that an error names the first row that cannot be held out.
    for done, row in enumerate(sorted(to_refit, key=lambda row: scorer.problem.order[row])):
        waiting = np.intersect1d(np.concatenate(to_refit[row]), scorer.usable)
        if len(waiting):
            fit = scorer.fit_to(np.arange(len(scorer.rows)) != row)
            for chosen, subsets in scorer.by_size(waiting):
                _hold_out(scorer, row, fit, chosen, subsets)
                yield done / len(to_refit)


def _hold_out(scorer: Scorer, row: int, fit: SharedFit, chosen: Ints, subsets: Ints) -> None:
    fold, causes = int(scorer.problem.order[row]), fit.errors(subsets)
    scorer.add_fold_errors(fold, chosen, causes)
    chosen, subsets = np.delete(chosen, list(causes)), np.delete(subsets, list(causes), axis=0)
    with np.errstate(all="ignore"):
        log_likelihood = fit.log_likelihood(subsets, scorer.rows[row])
        near = np.logical_and.reduce(np.isfinite(log_likelihood), axis=1)
        scorer.add_held_out(chosen, row, log_likelihood.T[:, :, None], near[:, None])
    too_far = dict.fromkeys(np.flatnonzero(~near).tolist(), InputError("too_far", row=1))
    scorer.add_fold_errors(fold, chosen, too_far)


@dataclass(frozen=True, eq=False)
class Downdates:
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
    def of(fit: SharedFit, rows: Floats, codes: Ints) -> "Downdates":
        """For some of the fitted rows (n, d), sorted by class."""
        recipe, counts, matrices = fit.recipe, fit.scatter.counts, fit.scatter.matrices
        shared_weight = pooled_weight(recipe, int(counts.sum()) - 1, len(counts))
        pooled = shared_weight * matrices.sum(axis=0)
        own, other = (np.array([own_weight(recipe, count - out) for count in counts]) for out in (1, 0))
        a = (counts / (counts - 1))[codes]
        bounds = codes.searchsorted(np.arange(len(counts) + 1)).tolist()
        return Downdates(
            codes=codes,
            members=[(k, slice(bounds[k], bounds[k + 1])) for k in range(codes[0], codes[-1] + 1)],
            r=np.subtract(rows.T, fit.scatter.means[:, :, None], order="C"),
            u=np.ascontiguousarray((rows - fit.scatter.means[codes]).T),
            a=a,
            fitted=fit.covariances,
            own=own[:, None, None] * matrices + pooled,
            own_w=(own[codes] + shared_weight) * a,
            own_scale=own / other if recipe.pooling < 1 else own,
            other=other[:, None, None] * matrices + pooled,
            other_w=shared_weight * a,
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
        h = remainder(self.own_w * uu)
        density = self.a**2 * uu
        density /= h
        density += np.log(h, out=h)
        density *= -0.5
        density += log_peaks.T.take(self.codes, axis=1)
        return density


def remainder(lost: Floats) -> Floats:
    """h = 1 - lost, in place: the share of a variance that is left without the row."""
    h: Floats = np.subtract(1, lost, out=lost)
    h[h < LEAST_REMAINDER] = np.nan
    return h


def _root(fit: SharedFit, rows: Floats, codes: Ints) -> Densities:
    if (recipe := fit.recipe).dimensions:
        return OnFisherAxes.of(fit, rows, codes)
    without = Downdates.of(fit, rows, codes)
    if recipe.covariance == "diagonal":  # the features' log-likelihoods add
        return Additive.of(_SphereTerms.of_each_feature(without).log_likelihoods(), lambda *sums: sums)
    if recipe.covariance == "spherical":  # their variances and squared distances add
        terms = _SphereTerms.of_each_feature(without)
        return Additive.of(terms, lambda *sums: _SphereTerms(*sums).log_likelihoods())
    zeros = np.zeros((1, 1, len(without.codes)))
    if not recipe.pooling:
        return _Unpooled(without, Whitener.of(without.fitted), zeros)
    # If all classes share a matrix, keep only one copy and let numpy broadcast it.
    distinct = 1 if recipe.pooling == 1 else None
    matrices = without.fitted, without.own, without.other
    fitted, own, other = (Whitener.of(each[:distinct]) for each in matrices)
    return _Pooled(without, fitted, own, other, fitted_rr=zeros, own_uu=zeros, uu=zeros, rr=zeros, ur=zeros)


class _Unpooled(NamedTuple):
    """Full covariances without pooling.

    The other classes do not change, and the row's own B is a multiple of the fitted covariance. So one
    squared distance is enough.
    """

    without: Downdates
    fitted: Whitener
    rr: Floats

    def extended(self, parents: Ints, features: Ints) -> "_Unpooled":
        fitted = self.fitted.extended(parents, features)
        rr = plus(squared(fitted.newest @ self.without.r), self.rr, parents)
        return _Unpooled(self.without, fitted, rr)

    def log_likelihoods(self) -> tuple[Floats, Floats]:
        without, size = self.without, self.fitted.rows.shape[2]
        training = log_density(self.fitted.log_peaks, self.rr)
        own_peaks = self.fitted.log_peaks - 0.5 * size * np.log(without.own_scale)[:, None]
        own = without.own_density(own_peaks, without.pick_own(self.rr) / without.own_scale[without.codes])
        return training, without.put_own(training.copy(), own)


class _Pooled(NamedTuple):
    """Full covariances with pooling. Removing a row changes every class, so three matrices are needed."""

    without: Downdates
    fitted: Whitener
    own: Whitener  # whitens by B for a row of the class
    other: Whitener  # whitens by B for a row of another class
    fitted_rr: Floats
    own_uu: Floats  # (1, b, n)
    uu: Floats  # these three are whitened by `other`
    rr: Floats
    ur: Floats

    def extended(self, parents: Ints, features: Ints) -> "_Pooled":
        without, whiteners = self.without, (self.fitted, self.own, self.other)
        fitted, own, other = (each.extended(parents, features) for each in whiteners)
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


class _SphereTerms(NamedTuple):
    """The terms of a spherical density: for single features (K, d, n), or summed over each subset."""

    size: Floats  # the number of features
    variance: Floats
    rr: Floats
    before: Floats  # B
    lost: Floats  # w u²
    held_out_rr: Floats

    @staticmethod
    def of_each_feature(without: Downdates) -> "_SphereTerms":
        matrices = (without.fitted, without.own, without.other)
        fitted, own, other = (np.einsum("kii->ki", each)[..., None] for each in matrices)
        is_own = without.codes == np.arange(len(fitted))[:, None, None]
        return _SphereTerms(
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
