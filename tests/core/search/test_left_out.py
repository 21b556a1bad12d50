import itertools

import numpy as np
import pytest

from bayesviz import core
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y, NINE_MODELS

y = np.array(["setosa", "versicolor", "virginica"])[IRIS_Y]
ROW = np.arange(150)
AWKWARD_COLUMNS = {
    "constant": np.full(150, 0.1),
    "constant but for rounding": np.array([0.1 + 0.2, 0.3] * 75),
    "out of range": X[:, 3] * 1e200,
    "the label": IRIS_Y,
    "constant in one class": np.where(IRIS_Y == 1, 2.0, X[:, 3]),
    "a sum": X[:, 0] + X[:, 1],
    "a sum in one class": np.where(IRIS_Y == 2, X[:, 0] + X[:, 1], X[:, 3]),
    "a sum but for one row": X[:, 0] + X[:, 1] + (ROW % 50 == 20),
    "one row differs": ROW == 77,
    "one row differs in a class": np.where(IRIS_Y == 0, ROW == 9, X[:, 3]),
    "a gross outlier": np.where(ROW == 60, 1e100, X[:, 3]),
    "an outlier whose distance overflows": np.where(ROW == 60, 1e100, X[:, 3] * 1e-100),
    "a class too narrow to square": np.where(IRIS_Y == 1, 1e-22, 1) * X[:, 3] * 1e-138,
}


def assert_agrees_with_leave_one_out(rows, labels, *model):
    ranking = core.rank_subsets(rows, labels, *model)
    correct, refused = {}, {}
    classes, counts = np.unique(labels, return_counts=True)
    for size in range(1, rows.shape[1] + 1):
        for subset in itertools.combinations(range(rows.shape[1]), size):
            try:
                joint = core.leave_one_out(rows[:, subset], labels, *model) + np.log(counts)
            except core.InputError as error:
                refused[subset] = str(error.with_names(features=subset))
            else:
                first_of_best = (joint >= joint.max(axis=1, keepdims=True) - 1e-9).argmax(axis=1)
                correct[subset] = (classes[first_of_best] == labels).sum()
    assert [(subset, str(error)) for subset, error in ranking.left_out] == list(refused.items())
    assert dict(zip(ranking.subsets, ranking.correct, strict=True)) == correct


@pytest.mark.parametrize("model", NINE_MODELS)
@pytest.mark.parametrize("name", AWKWARD_COLUMNS)
def test_an_awkward_column_is_refused_in_leave_one_outs_words(name, model):
    rows = np.column_stack([X[:, 0], AWKWARD_COLUMNS[name], X[:, 1]])
    # Reversed, so that the order of the rows is not that of the classes.
    assert_agrees_with_leave_one_out(rows[::-1], y[::-1], *model)


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_tiny_classes_with_several_faults_at_once(seed, model):
    rng = np.random.default_rng(seed)
    labels = rng.permutation([0] * 4 + [1] * 3)
    rows = np.column_stack([rng.normal(size=(7, 4)), rng.integers(2, size=(7, 2))])
    assert_agrees_with_leave_one_out(rows, labels, *model, seed % 2)


def test_errors_name_the_columns_of_the_whole_table():
    ranking = core.rank_subsets(np.column_stack([X, X[:, 1] + X[:, 3]]), y)
    assert [subset for subset, _ in ranking.left_out] == [
        (1, 3, 4),
        (0, 1, 3, 4),
        (1, 2, 3, 4),
        (0, 1, 2, 3, 4),
    ]
    assert ranking.left_out[0][1].with_names(features="abcde").fields["features"] == ["b", "d", "e"]


def test_thousands_left_out_share_a_few_errors():
    rows = np.random.default_rng(0).normal(size=(12, 15))
    ranking = core.rank_subsets(rows, np.arange(12) % 2)
    assert (len(ranking.subsets), ranking.largest) == (15 + 105 + 455 + 1365, 4)
    assert len(ranking.left_out) == 2**15 - 1 - len(ranking.subsets)
    assert len({error for _, error in ranking.left_out}) < 100


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: core.rank_subsets(X[:101], y[:101], pooling=1), "holdout_single"),
        (lambda: core.rank_subsets(X[:101], y[:101]), "too_few_rows"),
        (lambda: core.rank_subsets(np.ones((150, 40)), y), "constant"),
        (lambda: core.rank_subsets(X[:50], y[:50]), "one_class"),
        (lambda: core.rank_subsets(np.where(X == 7.9, np.nan, X), y), "cell_missing"),
        (lambda: core.rank_subsets(X, y, covariance="tied"), "covariance"),
        (lambda: core.rank_subsets(X, y, priors=[1, 1]), "priors"),
        (lambda: core.rank_subsets(X, y, costs=np.ones((2, 2))), "costs"),
        (lambda: core.rank_subsets(X, y, reject=2), "reject"),
    ],
)
def test_input_that_leaves_nothing_to_rank(call, code):
    with pytest.raises(core.InputError) as raised:
        call()
    assert raised.value.code == code
