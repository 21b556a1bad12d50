"""How much less the rows of a few groups tell than as many independent rows would (Kish, Survey Sampling)."""

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints


def design_effect(right: Bools, groups: Ints) -> Floats:
    """(..., n), (n,) -> (...), at least 1. With G groups, c_g right of m_g in each, and accuracy p, it is

    G / (G - 1) × Σ (c_g - p m_g)² / (n p (1 - p))
    """
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    counts = np.add.reduceat(right[..., order], starts, axis=-1, dtype=np.intp)
    p, G = counts.sum(axis=-1) / len(groups), len(sizes)
    if G == 1:  # nothing shows how groups differ, so it counts as one row
        return np.full(np.shape(p), float(len(groups)))
    between = G / (G - 1) * ((counts - p[..., None] * sizes) ** 2).sum(axis=-1)
    independent = len(groups) * p * (1 - p)
    effect: Floats = np.maximum(between / np.where(independent > 0, independent, 1), 1)
    return effect
