import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesviz import core
from bayesviz.datasets.bundled import bundled
from tests.oracles import IRIS_X as X
from tests.oracles import IRIS_Y as y
from tests.oracles import NINE_MODELS, plain_leave_one_out, random_table

# Correct of 150, training and held out, by plain refitting with SciPy.
BY_SUBSET = {
    (0,): (109, 109), (1,): (83, 83), (2,): (143, 143), (3,): (144, 143),
    (0, 1): (120, 116), (0, 2): (144, 144), (0, 3): (145, 143),
    (1, 2): (143, 142), (1, 3): (143, 142), (2, 3): (147, 145),
    (0, 1, 2): (142, 142), (0, 1, 3): (144, 142), (0, 2, 3): (147, 146), (1, 2, 3): (146, 145),
    (0, 1, 2, 3): (147, 146),
}  # fmt: skip
BY_MODEL = [
    (147, 146), (147, 147), (147, 147),
    (144, 143), (144, 143), (144, 144),
    (138, 137), (139, 138), (139, 138),
]  # fmt: skip


def counts(rows, labels, *model):
    held_out = core.leave_one_out(rows, labels, *model) + np.log(np.bincount(labels))
    training = core.fit(rows, labels, *model).predict(rows)
    return (training == labels).sum(), (held_out.argmax(axis=1) == labels).sum()


@pytest.mark.parametrize(("subset", "expected"), BY_SUBSET.items())
def test_every_iris_subset(subset, expected):
    assert counts(X[:, subset], y) == expected


@pytest.mark.parametrize(("model", "expected"), list(zip(NINE_MODELS, BY_MODEL, strict=True)))
def test_every_model_on_iris(model, expected):
    assert counts(X, y, *model) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("iris", (147, 146)), ("wine", (177, 177)), ("breast_cancer", (555, 544)), ("penguins", (338, 338))],
)
def test_the_bundled_tables(name, expected):
    table = bundled(name)
    complete = ~np.isnan(table.values).any(axis=1)
    assert counts(table.values[complete], table.codes[complete]) == expected


def test_bundled_iris_has_fishers_values():
    assert (bundled("iris").values == X).all()


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_equals_plain_refitting(seed, model, ddof):
    for rows, labels in (random_table(seed), (X[::5], y[::5])):
        expected = plain_leave_one_out(rows, labels, *model, ddof)
        assert_allclose(core.leave_one_out(rows, labels, *model, ddof), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("model", NINE_MODELS)
def test_a_gross_outlier_is_still_exact(model):
    rows = X[::2].copy()
    rows[3, 1] = 1e4
    assert_allclose(
        core.leave_one_out(rows, y[::2], *model), plain_leave_one_out(rows, y[::2], *model), rtol=1e-6
    )


def test_a_class_that_is_only_just_large_enough():
    assert core.fit(X[:105], y[:105]).counts.tolist() == [50, 50, 5]
    with pytest.raises(ValueError, match=r"row 101.*Without it.*has 4 rows.*needs 5"):
        core.leave_one_out(X[:105], y[:105])
    with pytest.raises(ValueError, match="only one row"):
        core.leave_one_out(X[:101], y[:101], pooling=1)


@pytest.mark.parametrize("shape", ["full", "diagonal", "spherical"])
def test_a_row_that_is_a_columns_only_variation(shape):
    with pytest.raises(ValueError, match=r"row 8.*Without it.*X\[:, 4\]"):
        core.leave_one_out(np.column_stack([X, np.arange(150) == 7]), y, shape, pooling=1)


@pytest.mark.parametrize("model", NINE_MODELS)
def test_an_outlier_at_the_edge_of_floating_point(model):
    rows = np.where(np.arange(30) == 13, 1e100, X[::5, 0])[:, None]
    expected = plain_leave_one_out(rows, y[::5], *model)
    assert_allclose(core.leave_one_out(rows, y[::5], *model), expected, rtol=1e-9)


@pytest.mark.parametrize("model", NINE_MODELS)
def test_a_row_whose_distance_overflows_is_named(model):
    rows = np.where(np.arange(150) == 60, 1e100, X[:, 3] * 1e-100)
    with pytest.raises(core.InputError, match="Row 61 is too far") as raised:
        core.leave_one_out(rows, y, *model)
    assert raised.value.code == "holdout"
