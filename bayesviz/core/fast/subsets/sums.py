"""Sums over the features of many subsets, each grown from its parent's by one term."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.gaussian import LOG_2PI


class Whitener(NamedTuple):
    """For each class and subset of s features, the W that whitens that block of the class's matrix."""

    matrices: Floats  # (K, d, d)
    rows: Floats  # (K, b, s, d)
    log_peaks: Floats  # (K, b)

    @staticmethod
    def of(matrices: Floats) -> "Whitener":
        K, d, _ = matrices.shape
        return Whitener(matrices, np.empty((K, 1, 0, d)), np.zeros((K, 1)))

    def grown(self, parents: Ints, features: Ints) -> "Whitener":
        """One step of Gram and Schmidt: give each parent's W a row for feature j.

        With l = W Σ_j, the feature's variance given the earlier ones is v = Σ_jj - |l|², and the row is
        (e_j - lᵀ W) / √v. The determinant is multiplied by v.
        """
        earlier = self.rows.take(parents, axis=1)
        link = earlier @ self.matrices[:, features, :, None]
        variance = self.matrices[:, features, features] - np.einsum("kbij,kbij->kb", link, link)
        row = -link.swapaxes(2, 3) @ earlier
        row[:, np.arange(len(features)), 0, features] = 1
        row /= np.sqrt(variance)[..., None, None]
        log_peaks = self.log_peaks.take(parents, axis=1) - 0.5 * (LOG_2PI + np.log(variance))
        return Whitener(self.matrices, np.concatenate([earlier, row], axis=2), log_peaks)

    @property
    def newest(self) -> Floats:
        """(K, b, d): the row that was added last. Times a vector, it gives the newest whitened coordinate."""
        return self.rows[:, :, -1]


def plus(terms: Floats, sums: Floats, parents: Ints) -> Floats:
    """Each term added, in place, to its parent's sum."""
    terms += sums.take(parents, axis=1)
    return terms


def squared(values: Floats) -> Floats:
    return np.square(values, out=values)


def log_density(log_peaks: Floats, rr: Floats) -> Floats:
    density = -0.5 * rr
    density += log_peaks[..., None]
    return density


class Additive(NamedTuple):
    """Sums whose terms do not depend on the other features in the subset."""

    terms: Sequence[Floats]  # each (K, d, n)
    sums: Sequence[Floats]
    finish: Callable[..., Any]  # from the sums to the log-likelihoods

    @staticmethod
    def of(terms: Sequence[Floats], finish: Callable[..., Any]) -> "Additive":
        return Additive(terms, [np.zeros_like(term[:, :1]) for term in terms], finish)

    def grown(self, parents: Ints, features: Ints) -> "Additive":
        pairs = zip(self.terms, self.sums, strict=True)
        sums = [plus(term.take(features, axis=1), total, parents) for term, total in pairs]
        return self._replace(sums=sums)

    def log_likelihoods(self) -> Any:
        return self.finish(*self.sums)
