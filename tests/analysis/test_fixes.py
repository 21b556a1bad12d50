"""Every suggested fix must work."""

import numpy as np
import pytest

from bayesviz.analysis.fixes import suggested_fixes
from bayesviz.session.state import Launch
from tests.analyses import Session, analysis_at, dataset_of
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_held_out

FEW = np.r_[0:4, 50:54, 100:104]
WIDE = np.random.default_rng(0).normal(size=(12, 40))
TABLES = [
    (np.c_[IRIS_X, np.full(150, 0.1)], IRIS_Y, {"drop"}),
    (np.c_[IRIS_X, IRIS_Y * np.arange(150) ** 2], IRIS_Y, {"drop", "pool", "shrink"}),
    (IRIS_X[:103], IRIS_Y[:103], {"pool", "naive", "shrink"}),
    (WIDE, IRIS_Y[FEW], {"naive", "shrink"}),
    (WIDE[:9], IRIS_Y[FEW][:9], {"shrink omit"}),
]


def fixed(analysis, fix):
    """As a click on the page applies it."""
    session = Session(Launch(analysis.with_settings(data="served").settings, analysis.dataset))
    session.change(fix.change)
    after = session.analysis
    assert not session.problems
    return after


@pytest.mark.parametrize(("X", "y", "offered"), TABLES)
def test_each_kind_of_fix_is_offered(X, y, offered):
    fixes = suggested_fixes(analysis_at(dataset=dataset_of(X, y)))
    assert {" ".join(step.key.removeprefix("fix.") for step in fix.steps) for fix in fixes} == offered


def awkward_table(rng):
    counts = [8, 9, *rng.choice([1, 2, 3, 12], rng.integers(3))]
    y = np.repeat(np.arange(len(counts)), counts)
    X = rng.normal(size=(len(y), rng.choice([3, 12, 40]))) + y[:, None]
    for column in rng.choice(X.shape[1] - 1, 2) + 1:
        kinds = [X[:, column], 2 * X[:, 0], X[:, column] * (y > 0), np.arange(len(y)) == 3]
        X[:, column] = kinds[rng.integers(4)]
    return X, y


@pytest.mark.parametrize("seed", range(40))
def test_every_refusal_has_fixes_and_each_gives_its_score_best_first(seed):
    X, y = awkward_table(np.random.default_rng(seed))
    analysis = analysis_at(f"pooling={seed % 2}", dataset_of(X, y))
    fixes = suggested_fixes(analysis)
    assert bool(fixes) == bool(analysis.fit_error)
    merits = []
    for fix in fixes:
        after = fixed(analysis, fix)
        rows = after.fit.rows
        assert after.counts.min() > 1
        refits = plain_held_out(rows.X, rows.codes, None, *vars(after.settings.recipe).values())
        right = (plain_decide(refits, np.bincount(rows.codes)) == rows.codes).sum()
        assert fix.held_out == (right, len(rows.X))
        merits.append((len(after.classes), right))
    assert merits == sorted(merits, reverse=True)


def test_leaving_a_class_out_keeps_the_priors_and_costs_of_the_others():
    analysis = analysis_at("priors=1,2,3&costs=0,4,5,6,0,7,8,9,0", dataset_of(IRIS_X[:101], IRIS_Y[:101]))
    (fix,) = suggested_fixes(analysis)
    after = fixed(analysis, fix).settings
    assert (after.omit, after.priors, after.costs) == (("k2",), (1, 2), (0, 4, 6, 0))


@pytest.mark.parametrize("rule", ["priors=1,1,500", "costs=0,1,1,1,0,1,90,90,0", "reject=0.999"])
def test_a_fix_promises_the_score_under_the_users_own_rule(rule):
    table = dataset_of(np.c_[IRIS_X, np.full(150, 0.1)], IRIS_Y)
    (fix,) = suggested_fixes(analysis_at(rule, table))
    assert fix.held_out == (analysis_at(rule).held_out.correct, 150)
    assert fix.held_out != (146, 150)
