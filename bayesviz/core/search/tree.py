"""Subsets as a tree: each is its parent plus one feature, so its sums are its parent's plus one term."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.gaussian import LOG_2PI
from bayesviz.progress import Steps

NOTHING = -1  # pads a short subset, and marks a node that is not itself scored
Paths = NDArray[np.signedinteger[Any]]  # (m, longest): each subset's columns in the order of adding them


@dataclass(frozen=True, eq=False)
class Layer:
    """The nodes of one size, each array (nodes,)."""

    parents: Ints  # positions in the layer before, rising
    features: Ints  # what each node adds to its parent
    subsets: Ints  # which of the given subsets each node is, or NOTHING


def layers_of(paths: Paths, chosen: Ints) -> list[Layer]:
    """The tree of the `chosen` rows of `paths`. Paths that begin alike share those nodes."""
    order = chosen[np.lexsort(paths[chosen].T[::-1])]
    columns = paths[order].T
    sizes = (columns != NOTHING).sum(axis=0)
    diverged = np.arange(len(order)) == 0  # whether a path already differs from the one before it
    nodes = np.zeros(len(order), dtype=np.intp)
    layers = []
    for size, features in enumerate(columns[: sizes.max(initial=0)], start=1):
        diverged[1:] |= features[1:] != features[:-1]
        new = np.flatnonzero(diverged & (sizes >= size))
        layers.append(Layer(nodes[new], features[new], np.where(sizes[new] == size, order[new], NOTHING)))
        nodes = np.cumsum(diverged & (sizes >= size)) - 1
    return layers


class Densities(Protocol):
    """The sums of a batch of nodes."""

    def extended(self, parents: Ints, features: Ints) -> Self:
        """The sums of new subsets. Each is one of these (`parents`) plus one feature."""

    def log_likelihoods(self) -> Sequence[Floats]:
        """Arrays whose second axis is that of the nodes."""


def walk(layers: list[Layer], root: Densities, batch: int, record: Callable[..., None]) -> Steps[None]:
    """Visit every node, `batch` at a time, and pass the subsets' log-likelihoods to `record`.

    Going depth first keeps only one batch per layer in memory. `record` must check for values that overflow.
    """

    def below(state: Densities, depth: int, first: int, stop: int) -> Iterator[int]:
        layer = layers[depth]
        low, high = layer.parents.searchsorted([first, stop]).tolist()
        for start in range(low, high, batch):
            nodes = slice(start, min(start + batch, high))
            subsets = layer.subsets[nodes]
            with np.errstate(all="ignore"):  # it must end before the yield, or it would affect the caller
                extended = state.extended(layer.parents[nodes] - first, layer.features[nodes])
                if (given := subsets != NOTHING).all():
                    record(subsets, *extended.log_likelihoods())
                elif given.any():
                    record(subsets[given], *(each[:, given] for each in extended.log_likelihoods()))
            yield len(subsets)
            if depth + 1 < len(layers):
                yield from below(extended, depth + 1, nodes.start, nodes.stop)

    total = sum(len(layer.parents) for layer in layers)
    for done in accumulate(below(root, 0, 0, 1)):
        yield done / total


class Whitener(NamedTuple):
    """For each class and subset of s features, the W that whitens that block of the class's matrix."""

    matrices: Floats  # (K, d, d)
    rows: Floats  # (K, b, s, d)
    log_peaks: Floats  # (K, b)

    @staticmethod
    def of(matrices: Floats) -> "Whitener":
        K, d, _ = matrices.shape
        return Whitener(matrices, np.empty((K, 1, 0, d)), np.zeros((K, 1)))

    def extended(self, parents: Ints, features: Ints) -> "Whitener":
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
        """(K, b, d): the row of W that was added last. It gives a vector's newest whitened coordinate."""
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

    def extended(self, parents: Ints, features: Ints) -> "Additive":
        pairs = zip(self.terms, self.sums, strict=True)
        sums = [plus(term.take(features, axis=1), total, parents) for term, total in pairs]
        return self._replace(sums=sums)

    def log_likelihoods(self) -> Any:
        return self.finish(*self.sums)
