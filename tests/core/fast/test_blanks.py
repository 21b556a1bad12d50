"""Rows with blank cells get their marginals, whichever way those are reached."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from bayesviz import core
from bayesviz.core.fast import blanks
from tests.oracles import NINE_MODELS, plain_fit, random_table


def holed(rows, share, seed=0):
    return np.where(np.random.default_rng(seed).random(rows.shape) < share, np.nan, rows)


def by_scipy(means, covariances, rows):
    def one(row):
        has, pairs = ~np.isnan(row), zip(means, covariances, strict=True)
        return [
            multivariate_normal(m[has], c[has][:, has]).logpdf(row[has]) if has.any() else 0 for m, c in pairs
        ]

    return np.array([one(row) for row in rows])


@pytest.fixture
def factorised(monkeypatch):
    """The size of each matrix that is factorised."""
    sizes, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    return sizes


@pytest.mark.parametrize(("seed", "model"), list(enumerate(NINE_MODELS)))
def test_every_kind_of_row_in_one_table_agrees_with_scipy(seed, model):
    X, y = random_table(seed, d=12)
    rows = np.vstack([holed(X[:20], 0.15), holed(X[:5], 0.8), X[:3], np.full((1, 12), np.nan), X[:30]])
    rows[-30:, :7] = np.nan
    if seed % 2:
        rows[:, 9] = np.nan
    rows = np.random.default_rng(seed).permutation(rows)
    expected = by_scipy(*plain_fit(X, y, *model), rows)
    assert_allclose(core.fit(X, y, *model).log_likelihood(rows), expected, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("shape", ["full", "diagonal"])
@pytest.mark.parametrize("seed", range(4))
def test_units_only_shift_the_log_likelihood(seed, shape):
    X, y = random_table(seed, d=10)
    rows, units = holed(X, 0.2), 10.0 ** np.random.default_rng(seed).uniform(-130, 130, size=10)
    shift = ~np.isnan(rows) @ np.log(units)
    found = core.fit(X * units, y, shape).log_likelihood(rows * units) + shift[:, None]
    assert_allclose(found, core.fit(X, y, shape).log_likelihood(rows), rtol=1e-8)


@pytest.mark.parametrize("blank", [[3, 9], [0, 5, 10], [3, 4, 9], [0, 3, 4, 5, 11], [4, 5, 9, 10]])
@pytest.mark.parametrize("noise", [1e-1, 1e-3, 5e-5])
def test_near_dependencies_that_the_blanks_remove_cost_no_digits(noise, blank):
    generator, y = np.random.default_rng(0), np.arange(200) % 2
    X = generator.normal(size=(200, 12))
    X[:, 3] = X[:, 4] + X[:, 5] + noise * X[:, 3]
    X[:, 9] = X[:, 10] + X[:, 11] + 2 * noise * X[:, 9]
    rows = 3 * X[:4]
    rows[1:, blank] = np.nan
    model = core.fit(X, y)
    expected = by_scipy(model.means, model.covariances, rows[1:])
    assert_allclose(model.log_likelihood(rows)[1:], expected, rtol=5e-13)


@pytest.mark.parametrize("count", [1, 40])
def test_scattered_blanks_need_no_factorisation_even_where_the_features_nearly_sum_to_0(factorised, count):
    X, y = np.random.default_rng(0).normal(size=(400, 40)), np.arange(400) % 2
    X[:, 0] = 1e-3 * X[:, 0] - X[:, 1:].sum(axis=1)
    model, rows = core.fit(X, y), X[:count].copy()
    rows[np.arange(count), np.arange(count)] = rows[np.arange(count), np.arange(count) - 3] = np.nan
    model.posterior(X)
    model.posterior(rows)
    assert factorised == [40] * len(model.classes)


def test_rows_that_lack_the_same_cells_share_one_marginal(monkeypatch):
    monkeypatch.delattr(blanks, "terms")
    X, y = random_table(0, d=4)
    model, rows = core.fit(X, y), np.tile(X[:2], (200, 1))
    rows[::2, 1] = np.nan
    assert_allclose(model.log_likelihood(rows)[-2:], by_scipy(*plain_fit(X, y), rows[-2:]))


@pytest.mark.parametrize("value", [1e200, 1e308])
@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_a_row_with_blanks_that_is_too_far_is_refused_by_its_number(shape, value):
    X, y = random_table(0, d=6)
    rows = X[:3].copy()
    rows[1, :2] = np.nan, value
    with pytest.raises(core.InputError) as refusal:
        core.fit(X, y, shape).posterior(rows)
    assert (refusal.value.code, refusal.value.fields["row"]) == ("too_far", 2)
