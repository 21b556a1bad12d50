"""Holding out groups of a large table by subtraction gives what plain refits give."""

import numpy as np
import pytest

from bayesviz import core
from bayesviz.core.fast import without_folds
from tests.analyses import without_fast_paths
from tests.oracles import plain_held_out


def table(seed):
    generator, y = np.random.default_rng(seed), np.arange(3000) % 4
    X = generator.normal(size=(len(y), 8)) @ (np.eye(8) + generator.normal(size=(8, 8)) / 5)
    return X + generator.normal(size=(4, 8))[y] + 1000, y, generator.integers(7, size=len(y))


@pytest.mark.parametrize(
    "model",
    [
        ("full", 0, 0, 0, None),
        ("full", 0.4, 1, 0.2, None),
        ("full", 1, 1, 0, 2),
        ("diagonal", 0, 1, 0, None),
        ("spherical", 1, 0, 0, None),
    ],
)
@pytest.mark.parametrize("outlier", [0, 1e5])
def test_it_agrees_with_plain_refits(monkeypatch, model, outlier):
    X, y, groups = table(1)
    X[0, 3] += outlier
    used, original = [], without_folds._log_likelihoods
    monkeypatch.setattr(without_folds, "_log_likelihoods", lambda *given: used.append(1) or original(*given))
    found = core.leave_one_out(X, y, *model[:4], groups=groups, dimensions=model[4])
    np.testing.assert_allclose(found, plain_held_out(X, y, groups, *model), rtol=1e-6)
    assert len(used) == (6 if outlier else 7)  # the outlier's own group is refitted


@pytest.mark.parametrize("fault", ["constant", "dependent"])
def test_a_fold_that_cannot_be_fitted_is_refused_as_without_it(monkeypatch, fault):
    X, y, groups = table(2)
    X[groups != 3, 1] = 5 if fault == "constant" else 2 * X[groups != 3, 0]
    messages = []
    for _ in range(2):
        with pytest.raises(core.InputError) as caught:
            core.leave_one_out(X, y, groups=groups)
        messages.append(str(caught.value))
        without_fast_paths(monkeypatch)
    assert messages[0] == messages[1]
