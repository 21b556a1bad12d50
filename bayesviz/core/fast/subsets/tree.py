"""Subsets as a tree, in which each is its parent plus one feature, so that they can share work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.fast.subsets.progress import Steps

NOTHING = -1  # pads a short subset, and marks a node that is only on the way to others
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
    parted = np.arange(len(order)) == 0  # whether a path has left the one before it
    nodes = np.zeros(len(order), dtype=np.intp)
    layers = []
    for size, features in enumerate(columns[: sizes.max(initial=0)], start=1):
        parted[1:] |= features[1:] != features[:-1]
        new = np.flatnonzero(parted & (sizes >= size))
        layers.append(Layer(nodes[new], features[new], np.where(sizes[new] == size, order[new], NOTHING)))
        nodes = np.cumsum(parted & (sizes >= size)) - 1
    return layers


class Densities(Protocol):
    """The sums of a batch of nodes."""

    def grown(self, parents: Ints, features: Ints) -> Self:
        """Those of other subsets, each one of these with one more feature."""

    def log_likelihoods(self) -> Sequence[Floats]:
        """Arrays whose second axis is that of the nodes."""


def walk(layers: list[Layer], root: Densities, batch: int, record: Callable[..., None]) -> Steps[None]:
    """Visit every node, `batch` at a time, and record the given subsets with their log-likelihoods.

    Going depth first keeps only one batch per layer in memory. What overflows is the recorder's to judge.
    """

    def below(state: Densities, depth: int, first: int, stop: int) -> Iterator[int]:
        layer = layers[depth]
        low, high = layer.parents.searchsorted([first, stop]).tolist()
        for start in range(low, high, batch):
            nodes = slice(start, min(start + batch, high))
            subsets = layer.subsets[nodes]
            with np.errstate(all="ignore"):  # not held across a yield, where it would reach the caller
                grown = state.grown(layer.parents[nodes] - first, layer.features[nodes])
                if (given := subsets != NOTHING).all():
                    record(subsets, *grown.log_likelihoods())
                elif given.any():
                    record(subsets[given], *(each[:, given] for each in grown.log_likelihoods()))
            yield len(subsets)
            if depth + 1 < len(layers):
                yield from below(grown, depth + 1, nodes.start, nodes.stop)

    total = sum(len(layer.parents) for layer in layers)
    for done in accumulate(below(root, 0, 0, 1)):
        yield done / total
