import numpy as np
import pytest

from bayesviz import core
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y, NINE_MODELS

y = np.array(["setosa", "versicolor", "virginica"])[IRIS_Y]


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize("pooling", [0, 1])
def test_a_dependent_column_names_the_features_a_fix_and_no_class_if_pooled(offset, pooling):
    rows = np.column_stack([X, X[:, 0] + X[:, 1]]) + offset
    with pytest.raises(ValueError, match=r"X\[:, 0\], X\[:, 1\], X\[:, 4\] .*naive Bayes") as refusal:
        core.fit(rows, y, pooling=pooling)
    assert ("setosa" in str(refusal.value)) == (pooling == 0)
    assert core.fit(rows, y, "diagonal").means.shape == (3, 5)


@pytest.mark.parametrize("model", NINE_MODELS)
@pytest.mark.parametrize("column", [[0.1] * 150, [0.0] * 150, [0.1 + 0.2, 0.3] * 75])
def test_a_constant_column_is_named(model, column):
    with pytest.raises(ValueError, match=r"same value of X\[:, 4\]"):
        core.fit(np.column_stack([X, column]), y, *model)


def test_a_column_that_is_constant_in_one_class_is_fixed_by_pooling():
    rows = X.copy()
    rows[:50, 3] = 0.1
    with pytest.raises(ValueError, match=r"setosa.*X\[:, 3\].*pool"):
        core.fit(rows, y)
    assert (core.fit(rows, y, pooling=1).predict(rows)[:50] == "setosa").all()


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize(("kept", "said"), [(1, "has 1 row, .* needs 5"), (4, "has 4 rows, .* needs 5")])
def test_a_small_class_says_what_it_has_and_needs(kept, said, ddof):
    rows, labels = X[: 100 + kept], y[: 100 + kept]
    with pytest.raises(ValueError, match=f"virginica.*{said}"):
        core.fit(rows, labels, ddof=ddof)
    for pooling in (0.5, 1):
        assert core.fit(rows, labels, pooling=pooling, ddof=ddof).predict(rows)[100] == "virginica"


@pytest.mark.parametrize(
    "priors", [[0, 0, 0], [-1, 1, 1], [np.nan, 1, 1], [np.inf, 1, 1], [1, 1], "abc", [[1, 1, 1]], 1]
)
def test_unusable_priors(priors):
    with pytest.raises(core.InputError, match="priors"):
        core.fit(X, y).posterior(X, priors)


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: core.fit(X, y[:-1]), "label_count"),
        (lambda: core.fit(X[:50], y[:50]), "one_class"),
        (lambda: core.fit([], []), "table_shape"),
        (lambda: core.fit([[1, 2], [3]], [0, 1]), "not_numbers"),
        (lambda: core.fit([["a"], ["b"]], [0, 1]), "not_numbers"),
        (lambda: core.fit(X + 1j, y), "not_numbers"),
        (lambda: core.fit(np.where(X == 7.9, np.nan, X), y), "cell_missing"),
        (lambda: core.fit(np.where(X == 7.9, np.inf, X), y), "cell_infinite"),
        (lambda: core.fit(X, [None, *y[1:]]), "label_missing"),
        (lambda: core.fit(X, [np.nan, *y[1:]]), "label_missing"),
        (lambda: core.fit(X, [np.nan, *IRIS_Y[1:]]), "label_missing"),
        (lambda: core.fit(X, np.array([1, *y[1:]], dtype=object)), "label_kinds"),
        (lambda: core.fit(X * 1e200, y), "out_of_range"),
        (lambda: core.fit(X * 1e-200, y), "out_of_range"),
        (lambda: core.fit(np.column_stack([X, IRIS_Y]), y, pooling=1), "constant_in_classes"),
        (lambda: core.fit(X[::25], y[::25], pooling=1), "too_few_rows_pooled"),
        (lambda: core.fit(X, y, covariance="tied"), "covariance"),
        (lambda: core.fit(X, y, pooling=1.5), "pooling"),
        (lambda: core.fit(X, y, pooling=np.nan), "pooling"),
        (lambda: core.fit(X, y, ddof=2), "ddof"),
        (lambda: core.fit(X, y).predict(X[:, :3]), "feature_count"),
        (lambda: core.fit(X, y).predict([[1e200, 1, 1, 1]]), "too_far"),
        (lambda: core.fit(X, y).predict(X, costs=np.ones((2, 2))), "costs"),
        (lambda: core.fit(X, y).predict(X, costs=np.full((3, 3), np.nan)), "costs"),
        (lambda: core.rank_subsets(X, y, costs=1e308 * (1 - np.eye(3))), "costs"),
        (lambda: core.fit(X * np.where(IRIS_Y == 0, 1e-160, 1e-138)[:, None], y), "constant_in_class"),
    ],
)
def test_other_bad_input(call, code):
    with pytest.raises(core.InputError) as raised:
        call()
    assert raised.value.code == code
    assert str(raised.value).endswith(".")


@pytest.mark.parametrize("other_cell", [1, np.nan])
def test_a_far_row_is_named_by_its_place_in_the_whole_table(other_cell):
    rows = np.ones((20_000, 4))
    rows[19_000, :2] = 1e200, other_cell
    with pytest.raises(core.InputError, match=r"Row 19,?001 is too far"):
        core.fit(X, y).posterior(rows)
