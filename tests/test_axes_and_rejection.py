"""LDA on a few Fisher axes, and rejection at a cost, against plain refits."""

import json

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz import core
from bayesviz.cli import main
from bayesviz.core.classifier import Design
from bayesviz.core.covariance import Recipe
from bayesviz.render.reproduce import TABLE_FILE, rows_csv, script
from tests.analyses import analysis_at, dataset_of
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_held_out, plain_leave_one_out, random_table


@pytest.fixture
def run(capsys):
    def command(line, code=0):
        assert main(line.split()) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return command


def many_classes(seed, K=5, d=4):
    generator = np.random.default_rng(seed)
    y = np.repeat(np.arange(K), generator.integers(4, 14, K))
    X = (generator.normal(size=(len(y), d)) + generator.normal(size=(K, d))[y]) @ generator.normal(
        size=(d, d)
    )
    return X * 10.0 ** np.arange(d) + 1000, y


@pytest.mark.parametrize(("table", "training", "held_out"), [("iris", 148, 147), ("wine", 169, 162)])
def test_the_known_scores_on_one_axis(run, table, training, held_out):
    found = run(f"evaluate {table} --pooling 1 --dimensions 1 --json")
    assert (found["training"]["correct"], found["held_out"]["correct"]) == (training, held_out)
    assert found["models"]["lda"]["correct"] == held_out != found["models"]["qda"]["correct"]


def test_the_known_posterior_on_one_axis():
    posterior = core.fit(IRIS_X, IRIS_Y, pooling=1, dimensions=1).posterior(IRIS_X[83])
    assert posterior[0, 1] == pytest.approx(0.057041, abs=6e-7)


@pytest.mark.parametrize("seed", range(12))
def test_it_is_lda_on_the_projected_rows(seed):
    (X, y), count = many_classes(seed), 1 + seed % 3
    projected = LinearDiscriminantAnalysis(n_components=count).fit_transform(X, y)
    expected = LinearDiscriminantAnalysis().fit(projected, y).predict_proba(projected)
    model = core.fit(X, y, pooling=1, dimensions=count)
    np.testing.assert_allclose(model.posterior(X), expected, atol=1e-7)
    textbook = Design(np.arange(5), Recipe(pooling=1, dimensions=count)).fit(X, y)
    np.testing.assert_allclose(textbook.means, model.means)


@pytest.mark.parametrize("seed", range(12))
def test_every_fold_finds_its_own_axes(seed):
    X, y = many_classes(seed)
    X = X / 10.0 ** np.arange(4)  # SciPy takes a matrix of such unequal units for a singular one
    X[0] += 1e4 * (seed == 0)  # the shortcut must leave this row to a refit
    model, groups = (
        ("full", 1, seed % 2, 0.3 * (seed % 3 == 1)),
        np.arange(len(y)) % 4 if seed % 4 == 3 else None,
    )
    found = core.leave_one_out(X, y, *model, groups=groups, dimensions=2)
    np.testing.assert_allclose(found, plain_held_out(X, y, groups, *model, 2), rtol=1e-5)


@pytest.mark.parametrize(("classes", "count"), [(3, 1), (4, 1), (4, 2), (6, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_a_search_on_a_few_axes_scores_each_subset_as_plain_refits_do(classes, count, seed):
    generator = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes), generator.integers(5, 12, classes))
    X = generator.normal(size=(len(y), 4)) + generator.normal(size=(classes, 4))[y]
    X[0, 1] += 1e4 * (seed == 0)  # the shortcut must leave this row to a refit
    priors, ddof = generator.uniform(1, 3, classes), seed % 2
    ranking = core.rank_subsets(
        X + 1e6 * (seed == 2), y, pooling=1, ddof=ddof, priors=priors, dimensions=count
    )
    assert len(ranking.subsets) == 15
    for subset, correct, training in zip(
        ranking.subsets, ranking.correct, ranking.training_correct, strict=True
    ):
        rows = X[:, subset]
        logs = plain_held_out(rows, y, None, "full", 1, ddof, 0, count)
        assert correct == ((logs + np.log(priors)).argmax(axis=1) == y).sum()
        assert (
            training
            == (core.fit(rows, y, pooling=1, ddof=ddof, dimensions=count).predict(rows, priors) == y).sum()
        )


@pytest.mark.parametrize("count", [2, 4, 99])
def test_as_many_axes_as_there_are_change_nothing(count):
    assert np.array_equal(
        core.fit(IRIS_X, IRIS_Y, pooling=1, dimensions=count).means, core.fit(IRIS_X, IRIS_Y).means
    )
    assert np.array_equal(
        core.leave_one_out(IRIS_X, IRIS_Y, pooling=1, dimensions=count),
        core.leave_one_out(IRIS_X, IRIS_Y, pooling=1),
    )


def test_a_singular_table_gets_its_usual_error():
    with pytest.raises(core.InputError, match="can be calculated from the others"):
        core.fit(np.c_[IRIS_X, IRIS_X.sum(axis=1)], IRIS_Y, pooling=1, dimensions=1)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--dimensions 1", "--pooling 1"),
        ("--dimensions 1 --pooling 1 --covariance diagonal", "full covariance"),
        ("--dimensions 0 --pooling 1", "1 or more"),
        ("--reject-cost=-1", "0 or more"),
        ("--reject-cost 0.1 --reject 0.9", "not both"),
    ],
)
def test_what_cannot_be_used_is_refused(run, flags, words):
    assert words in run(f"evaluate {flags}", code=2)


@pytest.mark.parametrize(
    "options",
    [
        {"dimensions": 1},
        {"pooling": 1, "dimensions": 1.5},
        {"reject_cost": np.nan},
        {"reject": 0.9, "reject_cost": 1},
    ],
)
def test_the_core_refuses_them_too(options):
    with pytest.raises(core.InputError):
        core.rank_subsets(IRIS_X, IRIS_Y, **options)


@pytest.mark.parametrize(
    ("flags", "undecided", "wrong", "cost"),
    [
        ("0.05", 14, 0, 0.7),
        ("0.1", 7, 1, 1.7),
        ("0.25", 3, 2, 2.75),
        ("0.2 --costs 0,1,1,1,0,10,1,1,0", 15, 0, 3),
    ],
)
def test_the_known_scores_with_a_reject_cost(run, flags, undecided, wrong, cost):
    found = run(f"evaluate --json --reject-cost {flags}")["held_out"]
    assert (found["rejected"], len(found["wrong_rows"]), found["cost"]) == (
        undecided,
        wrong,
        pytest.approx(cost),
    )
    whole = next(
        each for each in run(f"rank --json --reject-cost {flags}")["subsets"] if len(each["features"]) == 4
    )
    assert (whole["rejected"], whole["cost"]) == (undecided, pytest.approx(cost))


@pytest.mark.parametrize("seed", range(12))
def test_subsets_are_ranked_by_their_cost_with_that_of_rejection(seed):
    (X, y), generator = random_table(seed, d=3), np.random.default_rng(seed)
    K, reject_cost = y.max() + 1, generator.uniform(0.1, 0.6)
    costs = generator.uniform(0.5, 3, (K, K)) * (1 - np.eye(K)) if seed % 2 else None
    pooling, dimensions = (1, 1) if seed % 3 else (0, None)
    ranking = core.rank_subsets(
        X, y, pooling=pooling, costs=costs, reject_cost=reject_cost, dimensions=dimensions
    )
    totals = []
    for subset in ranking.subsets:
        logs = plain_leave_one_out(X[:, subset], y, "full", pooling, 0, 0, dimensions)
        decided = plain_decide(logs, np.bincount(y), costs, reject_cost=reject_cost)
        totals.append(
            np.where(decided < 0, reject_cost, decided != y if costs is None else costs[y, decided]).sum()
        )
    assert ranking.cost == pytest.approx(totals)
    assert ranking.cost == pytest.approx(sorted(totals))


def test_a_cost_equal_to_the_risk_decides():
    analysis = analysis_at(
        "reject_cost=0.5", dataset_of(np.array([[0.0], [1], [2]] * 2), np.repeat([0, 1], 3))
    )
    assert analysis.training.rejected == 0
    assert analysis.with_settings(reject_cost=0.0).training.rejected == 6


def test_the_script_leaves_the_same_rows_undecided(capsys, tmp_path, monkeypatch):
    analysis = analysis_at("reject_cost=0.2&costs=0,1,1,1,0,10,1,1,0")
    monkeypatch.chdir(tmp_path)
    (tmp_path / TABLE_FILE).write_text(rows_csv(analysis), "utf-8")
    exec(script(analysis), {})
    assert "leave-one-out 135 of 150" in capsys.readouterr().out
