import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz import core
from bayesviz.core.covariance import Scatter
from bayesviz.geometry.fisher import fisher_plane, most_separating
from tests.oracles import IRIS_X, IRIS_Y, plain_fit, random_table

WINE = load_wine(return_X_y=True)
FOUR_CLASSES = next(table for seed in range(99) if (table := random_table(seed, d=5))[1].max() == 3)
SETOSA = IRIS_X[:50]
MEANS_ON_A_LINE = (np.vstack([SETOSA + step * np.array([1, 0, 2, 1]) for step in (0, 1, 3)]), IRIS_Y)


def scatter_of(rows, labels):
    return Scatter.of(rows, labels, labels.max() + 1)


def places(rows, labels):
    plane = fisher_plane(scatter_of(rows, labels))
    return (rows - plane.origin) @ plane.axes


def scale_progress(rows, labels):
    return plain_fit(rows, labels, "full", 1)[1][0]


def assert_parallel(first, second):
    assert abs(first @ second) == pytest.approx(np.linalg.norm(first) * np.linalg.norm(second), rel=1e-10)


@pytest.mark.parametrize("table", [(IRIS_X, IRIS_Y), WINE, FOUR_CLASSES])
def test_the_axes_agree_with_scikit_learn(table):
    plane, peer = fisher_plane(scatter_of(*table)), LinearDiscriminantAnalysis(solver="svd").fit(*table)
    signs = np.sign((plane.axes * peer.scalings_[:, :2]).sum(axis=0))
    assert_allclose(plane.axes, peer.scalings_[:, :2] * signs, rtol=1e-7)
    assert_allclose(plane.shares, peer.explained_variance_ratio_[:2])
    assert_allclose(places(*table), peer.transform(table[0])[:, :2] * signs, atol=1e-8)
    assert_allclose(plane.loadings, plane.axes * np.sqrt(np.diag(scale_progress(*table)))[:, None])
    assert_allclose(plane.loadings.max(axis=0), np.abs(plane.loadings).max(axis=0))


@pytest.mark.parametrize(
    "table", [(IRIS_X[50:], IRIS_Y[:100]), load_breast_cancer(return_X_y=True), MEANS_ON_A_LINE]
)
def test_means_on_a_line_get_the_leading_remainder_as_their_second_axis(table):
    rows, labels = table
    first, second = places(rows, labels).T
    assert_parallel(first, LinearDiscriminantAnalysis().fit(rows, labels).transform(rows)[:, 0])
    standard = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    remainder = standard - np.outer(first, first @ standard) / (first @ first)
    assert_parallel(second, PCA(1, svd_solver="full").fit_transform(remainder)[:, 0])
    assert_allclose(scale_progress(places(rows, labels), labels), np.eye(2), atol=1e-8)
    assert fisher_plane(scatter_of(rows, labels)).shares.tolist() == [1, 0]


def test_the_plane_keeps_all_that_lda_knows_of_three_classes():
    rows, labels = WINE
    flat = places(rows, labels)
    expected = core.fit(rows, labels, pooling=1).posterior(rows)
    assert_allclose(core.fit(flat, labels, pooling=1).posterior(flat), expected, atol=1e-9)


@pytest.mark.parametrize("n", [100, 150])
def test_units_and_offsets_move_no_point(n):
    rows, labels = IRIS_X[:n], IRIS_Y[:n]
    assert_allclose(places((rows + 1e6) * [1e-100, 1, 1e6, 1e100], labels), places(rows, labels), atol=1e-6)


def test_a_dependent_column_adds_nothing():
    rows = np.column_stack([IRIS_X, IRIS_X[:, 0] + IRIS_X[:, 1]])
    assert_allclose(np.abs(places(rows, IRIS_Y)), np.abs(places(IRIS_X, IRIS_Y)), atol=1e-8)


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(IRIS_X[:, :1], id="one feature"),
        pytest.param(IRIS_X[:, :1] * [1, 2, 3], id="one direction"),
        pytest.param(np.column_stack([IRIS_X, IRIS_Y]), id="no spread within classes"),
        pytest.param(np.vstack([SETOSA, SETOSA[::-1], np.roll(SETOSA, 7, axis=0)]), id="equal means"),
    ],
)
def test_no_plane(rows):
    assert fisher_plane(scatter_of(rows, IRIS_Y)) is None


@pytest.mark.parametrize("start", [[], [2], [7, 1]])
def test_each_next_feature_adds_the_most_separation(start):
    rows, labels = WINE
    pooled, total = scale_progress(rows, labels), np.cov(rows.T, ddof=0)

    def separation(features):
        block = np.ix_(features, features)
        return np.trace(np.linalg.solve(pooled[block], (total - pooled)[block]))

    expected = list(start)
    while len(expected) < 6:
        expected.append(max(set(range(13)) - set(expected), key=lambda j: separation([*expected, j])))
    assert most_separating(scatter_of(rows, labels), 6, start) == expected


def test_a_copy_of_a_chosen_feature_comes_last():
    rows = np.column_stack([IRIS_X, 2 * IRIS_X[:, 2]])
    assert most_separating(scatter_of(rows, IRIS_Y), 5, [2])[-1] == 4
