"""Stepwise selection, against published values, plain determinants and scikit-learn."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.analysis.rows import Scheme
from bayesviz.analysis.stepwise import stepwise_nested_job
from tests.analyses import analysis_at, dataset_of
from tests.oracles import plain_wilks


def selected(run, words):
    return json.loads(run(f"rank {words} --stepwise --json").out)


def save(X, y, **more):
    pd.DataFrame(X).add_prefix("x").assign(**more, kind=y).to_csv("table.csv", index=False)
    return "table.csv --label kind"


def plain_steps(X, y, enter=0.05, remove=0.1):
    """Each step as (column, action, F, p, lambda), from determinants alone."""
    n, K, chosen, steps = len(y), len(set(y)), [], []
    centred = X - np.array([X[y == k].mean(axis=0) for k in range(K)])[y]

    def test(j, others):
        ratio, df = plain_wilks(X[:, [*others, j]], y) / plain_wilks(X[:, others], y), n - K - len(others)
        F = (1 - ratio) / ratio * df / (K - 1)
        return F, stats.f.sf(F, K - 1, df), j

    def tolerance(j):
        left = centred[:, j] - centred[:, chosen] @ np.linalg.lstsq(centred[:, chosen], centred[:, j])[0]
        return left @ left / (centred[:, j] @ centred[:, j])

    while True:
        leaving = min((test(j, [i for i in chosen if i != j]) for j in chosen), default=(0, 0, None))
        others = (j for j in range(X.shape[1]) if j not in chosen and tolerance(j) >= 0.001)
        entering = max((test(j, chosen) for j in others), default=(0, 1, None))
        if leaving[1] > remove:
            (F, p, j), action = leaving, "remove"
            chosen.remove(j)
        elif entering[1] < enter:
            (F, p, j), action = entering, "enter"
            chosen.append(j)
        else:
            return steps, sorted(chosen)
        steps.append((j, action, F, p, plain_wilks(X[:, chosen], y)))


def with_a_proxy(seed, K):
    """x0 is a noisy sum of the next three, so it enters first and then adds nothing. x4 nearly repeats x3."""
    generator, y = np.random.default_rng(seed), np.arange(90 * K) % K
    X = generator.normal(size=(len(y), 8))
    X[:, 1:4] += y[:, None] * [1.5, 1.5, 1.5]
    X[:, 0] = X[:, 1] + X[:, 2] + X[:, 3] + X[:, 0]
    X[:, 4] = X[:, 3] + 0.01 * (X[:, 4] + y)
    return X * 10.0 ** np.arange(-3, 5) + 50, y


def test_the_bundled_tables_have_the_known_steps(run):
    iris = selected(run, "iris")["steps"]
    assert [step["feature"] for step in iris] == [
        "petal_length",
        "sepal_width",
        "petal_width",
        "sepal_length",
    ]
    assert [step["F"] for step in iris] == pytest.approx([1180.161, 43.035, 34.569, 4.721], abs=5e-4)
    assert [step["wilks"] for step in iris] == pytest.approx(
        [0.058628, 0.036884, 0.024976, 0.023439], abs=5e-7
    )
    assert (iris[3]["df"], round(iris[3]["p"], 5)) == ([2, 144], 0.01033)

    wine = selected(run, "wine")["steps"]
    names = "flavanoids color_intensity proline alcohol malic_acid od280_od315 alcalinity_of_ash ash hue"
    assert [step["feature"] for step in wine] == names.split()
    assert (round(wine[-1]["F"], 3), round(wine[-1]["wilks"], 6)) == (5.394, 0.021014)

    cancer = selected(run, "breast_cancer")
    steps = cancer["steps"]
    twice = [
        (at, step["action"]) for at, step in enumerate(steps, 1) if step["feature"] == "compactness_error"
    ]
    assert twice == [(7, "enter"), (14, "remove")]
    assert (len(steps), round(steps[13]["F"], 3), round(steps[-1]["wilks"], 6)) == (15, 0.26, 0.229689)
    assert cancer["selected"] == [name for name in cancer["features"] if name in cancer["selected"]]
    assert len(cancer["selected"]) == 13


@pytest.mark.parametrize("thresholds", [(0.05, 0.1), (0.3, 0.3)])
def test_seeded_tables_agree_with_plain_determinants(run, thresholds):
    removals = 0
    for seed in range(6):
        X, y = with_a_proxy(seed, 2 + seed % 3)
        found = selected(run, "{} --enter {} --remove {}".format(save(X, y), *thresholds))
        steps, chosen = plain_steps(X, y, *thresholds)
        assert [(each["feature"], each["action"]) for each in found["steps"]] == [
            (f"x{j}", action) for j, action, *_ in steps
        ]
        numbers = [[each[key] for key in ("F", "p", "wilks")] for each in found["steps"]]
        np.testing.assert_allclose(numbers, [step[2:] for step in steps], rtol=1e-6)
        assert found["selected"] == [f"x{j}" for j in chosen]
        assert not {"x3", "x4"} <= set(found["selected"])
        removals += sum(step[1] == "remove" for step in steps)
    assert removals


@pytest.mark.parametrize("by_group", [False, True])
def test_the_estimate_is_that_of_selecting_and_fitting_in_each_fold(run, by_group):
    X, y = with_a_proxy(1, 3)
    plot = np.arange(len(y)) // 9
    flags = "--group plot" if by_group else "--drop plot"
    found = selected(run, f"{save(X, y, plot=plot)} {flags} --pooling 1 --priors equal")["after_selection"]
    folds, correct = Scheme(y, groups=plot if by_group else None, n_folds=10).folds.numbers, 0
    for fold, winner in enumerate(found["winners"]):
        out = folds == fold
        assert not by_group or not set(plot[out]) & set(plot[~out])
        chosen = plain_steps(X[~out], y[~out])[1]
        assert winner == [f"x{j}" for j in chosen]
        lda = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(X[~out][:, chosen], y[~out])
        correct += (lda.predict(X[out][:, chosen]) == y[out]).sum()
    assert (found["correct"], found["rows"], len(found["winners"])) == (correct, len(y), 10)


def test_on_noise_the_estimate_averages_chance():
    shares = []
    for seed in range(30):
        X, y = np.random.default_rng(seed).normal(size=(40, 100)), np.arange(40) % 2
        analysis = analysis_at("pooling=1", dataset_of(X, y))
        score = stepwise_nested_job(analysis, analysis.features).result().score
        assert score.rows == 40
        shares.append(score.correct / 40)
    assert np.mean(shares) == pytest.approx(0.5, abs=0.06)  # three standard errors


def test_on_noise_it_leads_with_the_estimate_and_stops_before_the_model_cannot_be_fitted(run):
    table = save(np.random.default_rng(0).normal(size=(40, 100)), np.arange(40) % 2)
    lenient = f"{table} --enter 0.2 --remove 0.2"
    assert len(selected(run, lenient)["selected"]) <= 19  # QDA needs more rows in a class than features
    assert "could not be fitted with the next feature" in run(f"rank {lenient} --stepwise").out
    text = run(f"rank {table} --stepwise --pooling 1").out
    assert text.index("On new rows, expect") < text.index("not clearly better") < text.index("SPSS")


def test_if_nothing_enters_the_priors_decide(run):
    table = save(np.random.default_rng(0).normal(size=(40, 3)), (np.arange(40) < 10).astype(int))
    found = selected(run, f"{table} --enter 0.00001")
    assert (found["steps"], found["selected"], found["after_selection"]["correct"]) == ([], [], 30)
    assert selected(run, f"{table} --enter 0.00001 --priors 1,9")["after_selection"]["correct"] == 10
    assert "the priors decide" in run(f"rank {table} --stepwise --enter 0.00001").out


def test_the_suggested_flags_carry_the_estimate_into_the_report(run):
    found = selected(run, "wine --enter 0.01")["after_selection"]
    flags = run("rank wine --stepwise --enter 0.01").out.rpartition("use: ")[2]
    methods = json.loads(run(f"report wine --json {flags}").out)["methods"]
    assert re.search(
        r"178 rows that have every.*1 +enter +flavanoids +233.926", run(f"report wine {flags}").out, re.S
    )
    assert "p-values are not valid" in " ".join(json.loads(run(f"report wine --json {flags}").out)["notes"])
    every = run("rank iris --stepwise").out.rpartition("use: ")[2]
    assert "p-values" not in " ".join(json.loads(run(f"report iris --json {every}").out)["notes"])
    assert "stepwise selection on Wilks’ Λ, with p < 0.01 to enter" in methods
    assert f"{found['correct']}/178" in methods


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--stepwise --enter 0.2", "Raise the p-value to remove (--remove)"),
        ("--enter 0.01", "Add --stepwise"),
        ("--stepwise --remove 2", "remove must be a p-value"),
        ("clinic.csv --stepwise --features ward --category ward", "all categories"),
    ],
)
def test_a_selection_that_cannot_be_made_says_why(run, flags, words):
    assert words in run(f"rank {flags}", code=2).err
