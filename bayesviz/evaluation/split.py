"""Set rows aside for testing, or resample them. Rows of one group always stay together."""

import numpy as np

from bayesviz.core.arrays import Bools, Ints


def stratified_split(codes: Ints, test_share: float, seed: int, groups: Ints | None = None) -> Bools:
    """(n,) True for the test rows: the same share of every class's rows or groups, drawn at random.

    Every class keeps a row to train on, and gives one to test on if it has two.
    """
    generator, (units, strata) = np.random.default_rng(seed), units_of(codes, groups)
    is_test = np.zeros(len(strata), dtype=bool)
    for k in np.unique(strata):
        members = np.flatnonzero(strata == k)
        count = min(max(round(test_share * len(members)), 1), len(members) - 1)
        is_test[generator.permutation(members)[:count]] = True
    return is_test[units]


def stratified_folds(codes: Ints, count: int, seed: int, groups: Ints | None = None) -> Ints:
    """(n,) each row's fold. Each class's rows or groups are shuffled, and given to the folds in turn."""
    units, strata = units_of(codes, groups)
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    folds = np.empty(len(strata), dtype=np.intp)
    folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % count
    return folds[units]


def resample(codes: Ints, generator: np.random.Generator, groups: Ints | None = None) -> Ints:
    """The positions of rows drawn with replacement: from each class, as many rows or groups as it has."""
    units, strata = units_of(codes, groups)
    members = (np.flatnonzero(strata == k) for k in np.unique(strata))
    drawn = np.concatenate([generator.choice(among, len(among)) for among in members])
    return np.repeat(np.arange(len(codes)), np.bincount(drawn, minlength=len(strata))[units])


def units_of(codes: Ints, groups: Ints | None) -> tuple[Ints, Ints]:
    """Each row's unit (n,), and each unit's stratum. A unit is a group, or without groups a single row.

    A unit's stratum is its class. A group with several classes belongs to the class that has the fewest
    groups. Both are numbered without gaps.
    """
    if groups is None:
        return np.arange(len(codes)), codes
    units = np.unique(groups, return_inverse=True)[1]
    holds = np.zeros((units.max() + 1, codes.max() + 1), dtype=bool)
    holds[units, codes] = True
    rarest = np.where(holds, holds.sum(axis=0), np.inf).argmin(axis=1)
    return units, np.unique(rarest, return_inverse=True)[1]
