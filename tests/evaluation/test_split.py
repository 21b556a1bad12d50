"""Folds, splits and learning samples keep groups whole and classes in proportion."""

import numpy as np
import pytest

from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.decision import Rule
from bayesviz.evaluation.curves import learning_curve
from bayesviz.evaluation.split import stratified_folds, stratified_split


@pytest.mark.parametrize("seed", range(10))
def test_folds_share_out_every_class_evenly(seed):
    codes, count = np.random.default_rng(seed).integers(4, size=97), 2 + seed
    table = np.zeros((4, count))
    np.add.at(table, (codes, stratified_folds(codes, count, seed)), 1)
    assert max(np.ptp(table, axis=1).max(), np.ptp(table.sum(axis=0))) <= 1
    assert (stratified_folds(codes, count, seed) != stratified_folds(codes, count, seed + 1)).any()


@pytest.mark.parametrize("seed", range(10))
def test_a_group_is_never_parted_and_a_rare_class_is_spread(seed):
    generator = np.random.default_rng(seed)
    groups, codes = 3 * generator.integers(14, size=300), generator.integers(2, size=300)
    codes[np.isin(groups, (3, 21)) & (codes == 1)] = 2
    for parts in (stratified_folds(codes, 4, seed, groups), stratified_split(codes, 0.3, seed, groups)):
        assert all(len(set(parts[groups == group])) == 1 for group in set(groups))
        assert len(set(parts[codes == 2])) == 2


def test_a_learning_curve_over_groups_gains_nothing_from_copies_of_a_row():
    generator, groups = np.random.default_rng(0), np.arange(400) // 10
    X, codes = generator.normal(size=(40, 12))[groups] + 0.01 * generator.normal(size=(400, 12)), groups % 2
    design, rule = Design(np.arange(2), Recipe(shrinkage=0.01)), Rule(np.array([0.5, 0.5]))
    by_rows, by_groups = (learning_curve(X, codes, design, rule, 0, each) for each in (None, groups))
    assert by_rows.mean_accuracy[-1] > 0.95
    assert by_groups.mean_accuracy[-1] < 0.65
    assert not (by_groups.sizes % 10).any()


def test_a_split_takes_the_same_share_of_every_class():
    codes = np.random.default_rng(0).permutation(np.repeat(np.arange(4), [100, 40, 2, 1]))
    is_test = stratified_split(codes, 0.3, seed=1)
    assert np.bincount(codes[is_test], minlength=4).tolist() == [30, 12, 1, 0]
    assert np.bincount(codes[~stratified_split(codes, 0.999, seed=1)]).tolist() == [1, 1, 1, 1]
    assert (is_test == stratified_split(codes, 0.3, seed=1)).all()
    assert (is_test != stratified_split(codes, 0.3, seed=2)).any()
