"""The report's tests of assumptions, its covariances and linear rule, its test rows, and the rows' ids."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from statsmodels.multivariate.manova import MANOVA
from statsmodels.regression.linear_model import OLS

import bayesviz
from bayesviz.chart.board import board_answer
from bayesviz.datasets.source import Source
from bayesviz.render.curves import quantile_figure
from bayesviz.text import Translator
from tests.analyses import analysis_at, session_at
from tests.oracles import IRIS_X, IRIS_Y, plain_wilks
from tests.private import unpacked

PETALS = "iris --omit setosa --features petal_length,petal_width --pooling 1 --ddof 1 --priors equal"


def report(run, words):
    return json.loads(run(f"report {words} --json").out, parse_constant=pytest.fail)


def specimens():
    table = pd.DataFrame(IRIS_X).add_prefix("x").assign(kind=np.array(["a", "b", "c"])[IRIS_Y])
    table.insert(0, "specimen", [f"Herb-{7 * at % 150:03}" for at in range(150)])
    return table


def test_iris_has_the_known_values(run):
    found = report(run, "iris")
    assert found["to_remove"]["F"] == pytest.approx([4.721, 21.936, 35.590, 24.904], abs=5e-4)
    assert found["to_remove"]["df"] == [2, 144]
    normality = {name: np.array(values) for name, values in found["normality"].items()}
    assert normality["shapiro_w"][:, 3] == pytest.approx([0.799764, 0.947626, 0.959771], abs=1e-6)
    assert normality["shapiro_p"][:, 3] == pytest.approx([8.659e-07, 0.027278, 0.086954], rel=1e-4)
    mardia = np.array([normality[name] for name in ("skewness", "skewness_p", "kurtosis", "kurtosis_p")]).T
    assert mardia[0] == pytest.approx([25.66434, 0.177186, 1.294992, 0.195323], rel=3e-6)
    assert mardia[1] == pytest.approx([25.18501, 0.194444, -0.571866, 0.567413], rel=3e-6)
    assert (found["linear_rule"], found["test"]) == (None, None)
    caption = quantile_figure(analysis_at(), 0, Translator("en")).caption.text
    assert "skewness p = 0.177, kurtosis p = 0.195" in caption

    petals = report(run, PETALS)
    pooled = np.array(petals["pooled_covariance"])[np.triu_indices(2)]
    assert pooled == pytest.approx([0.262702, 0.060963, 0.057269], abs=5e-7)
    assert petals["linear_rule"]["a"] == pytest.approx([-2.764568, -9.280052], abs=5e-7)
    assert petals["linear_rule"]["m"] == pytest.approx(-29.116339, abs=5e-7)
    assert re.search(
        r"Decide versicolor if a′x ≥ m.*threshold m +−29.1163", run(f"report {PETALS}").out, re.S
    )


@pytest.mark.parametrize(("counts", "d"), [((14, 40, 23), 5), ((30, 11), 3), ((12, 25, 18, 9), 1)])
@pytest.mark.parametrize("closeness", [1, 1e-3])
def test_seeded_tables_agree_with_determinants_statsmodels_and_scipy(run, counts, d, closeness):
    generator, y = np.random.default_rng(d), np.repeat(np.arange(K := len(counts)), counts)
    X = generator.gamma(3, size=(len(y), d)) + generator.normal(size=(K, d))[y]
    X[:, -1] = X[:, 0] + closeness * X[:, -1]
    X = X * 10.0 ** np.arange(d) + 3
    pd.DataFrame(X).add_prefix("x").assign(kind=y).to_csv("table.csv", index=False)
    found, df = report(run, "table.csv --label kind"), len(y) - K - d + 1

    for j in range(d):
        others = np.column_stack([np.ones(len(y)), np.delete(X, j, axis=1)])
        with_classes = OLS(X[:, j], np.column_stack([others, np.eye(K)[y][:, 1:]])).fit()
        F, p, _ = with_classes.compare_f_test(OLS(X[:, j], others).fit())
        assert [found["to_remove"][key][j] for key in "Fp"] == pytest.approx([F, p], rel=1e-5)
        ratio = plain_wilks(X, y) / plain_wilks(np.delete(X, j, axis=1), y)
        assert pytest.approx((1 - ratio) / ratio * df / (K - 1), rel=1e-5) == F
    if d > 1:
        tests = MANOVA(X, np.eye(K)[y]).mv_test([("classes", np.diff(np.eye(K), axis=0))])
        assert found["canonical"]["wilks"][0] == pytest.approx(tests["classes"]["stat"].iloc[0, 0], rel=1e-5)

    own, normality = [np.atleast_2d(np.cov(X[y == k].T)) for k in range(K)], found["normality"]
    np.testing.assert_allclose(found["covariances"], own, rtol=1e-9)
    np.testing.assert_allclose(
        found["pooled_covariance"], np.average(own, 0, np.array(counts) - 1), rtol=1e-9
    )
    for k, n in enumerate(counts):
        rows = X[y == k] - X[y == k].mean(axis=0)
        expected = np.transpose([stats.shapiro(column) for column in rows.T])
        np.testing.assert_allclose(
            [normality["shapiro_w"][k], normality["shapiro_p"][k]], expected, rtol=1e-6
        )
        products = rows @ np.linalg.solve(rows.T @ rows / n, rows.T)
        skewness = n * (products**3).mean() / 6
        kurtosis = ((np.diag(products) ** 2).mean() - d * (d + 2)) / np.sqrt(8 * d * (d + 2) / n)
        tails = stats.chi2.sf(skewness, d * (d + 1) * (d + 2) / 6), 2 * stats.norm.sf(abs(kurtosis))
        mardia = [normality[name][k] for name in ("skewness", "kurtosis", "skewness_p", "kurtosis_p")]
        assert mardia == pytest.approx([skewness, kurtosis, *tails], rel=1e-5)


def test_what_cannot_be_tested_is_null(run):
    table = specimens().iloc[48:].assign(x0=lambda rows: rows.x0.mask(rows.kind == "b", 5.0))
    table.to_csv("table.csv", index=False)
    normality = report(run, "table.csv --pooling 1")["normality"]
    assert np.isnan(np.array(normality["shapiro_p"], float)).sum(axis=1).tolist() == [4, 1, 0]
    assert [each is None for each in normality["skewness"]] == [True, True, False]


@pytest.mark.parametrize(
    "flags", ["", "--ddof 1 --priors 1,4", "--costs 0,1,9,0 --shrinkage 0.2", "--costs 1,3,7,2"]
)
def test_the_linear_rule_makes_the_classifiers_decisions(run, flags):
    rule = report(run, f"iris --omit setosa --pooling 1 {flags} --rows rows.csv")["linear_rule"]
    is_first = pd.read_csv("rows.csv").decision[50:] == "versicolor"
    assert (IRIS_X[50:] @ rule["a"] >= rule["m"]).tolist() == is_first.tolist()
    if not flags:
        lda = LinearDiscriminantAnalysis(solver="lsqr").fit(IRIS_X[50:], IRIS_Y[50:])
        assert [*rule["a"], rule["m"]] == pytest.approx([*-lda.coef_[0], lda.intercept_[0]])


@pytest.mark.parametrize(
    "words",
    [
        "iris --omit setosa",
        f"{PETALS} --priors 0,1",
        "clinic.csv --label outcome --omit poor --pooling 1 --category ward",
    ],
)
def test_other_rules_are_not_given_as_linear(run, words):
    assert report(run, words)["linear_rule"] is None


def test_large_covariance_matrices_are_in_the_files_and_not_on_the_page(run):
    assert "too large for a page" in (text := " ".join(run("report wine").out.split()))
    assert "Pooled covariance," not in text
    tables = bayesviz.report("wine")
    np.testing.assert_allclose(tables["covariance_2"], report(run, "wine")["covariances"][1])
    assert tables["pooled_covariance"].loc["hue", "hue"] > 0


@pytest.mark.parametrize("is_separate", [False, True])
def test_test_rows_have_their_confusion_decisions_and_posteriors(run, is_separate):
    table, is_test = specimens(), np.arange(150) % 10 == 3
    if is_separate:
        table[~is_test].to_csv("table.csv", index=False)
        table[is_test].rename(columns=str.upper).to_csv("test.csv", index=False, sep=";")
    else:
        table.assign(part=is_test.astype(int)).to_csv("table.csv", index=False)
    flags = "--test test.csv" if is_separate else "--test-where 'part == 1'"
    found = report(run, f"table.csv {flags} --rows rows.csv -o report.html")
    qda = QuadraticDiscriminantAnalysis().fit(IRIS_X[~is_test], table.kind[~is_test])
    decisions, truth = qda.predict(IRIS_X[is_test]), table.kind[is_test]
    assert found["test"]["confusion"] == pd.crosstab(truth, decisions).to_numpy().tolist()
    assert found["test"]["correct"] == (decisions == truth).sum() < 15

    rows = pd.read_csv("rows.csv")
    tested = rows[rows.test]
    assert len(rows) == 150
    assert tested.specimen.tolist() == table.specimen[is_test].tolist()
    assert (tested["class"].tolist(), tested.decision.tolist()) == (truth.tolist(), decisions.tolist())
    np.testing.assert_allclose(tested.filter(like="P("), qda.predict_proba(IRIS_X[is_test]), atol=1e-9)
    assert tested.canonical_1.notna().all()
    page = unpacked(Path("report.html").read_text("utf-8"))[0]
    assert "Test confusion matrix" in page
    assert ("<span>--test</span> <span>test.csv</span>" in page) == is_separate
    assert "Herb-" not in page


def test_the_report_says_that_test_rows_lack_a_feature(run):
    specimens()[::2].to_csv("table.csv", index=False)
    specimens()[1::2].drop(columns="x2").to_csv("test.csv", index=False)
    assert (
        "test.csv: The new rows have no column for x2" in report(run, "table.csv --test test.csv")["methods"]
    )


def test_a_page_is_not_saved_as_a_pdf(run):
    assert "print that page" in run("report -o report.pdf", code=2).err
    assert not Path("report.pdf").exists()


def test_the_test_table_is_never_overwritten(run):
    specimens().to_csv("table.csv", index=False)
    specimens().to_csv("test.csv", index=False)
    run("report table.csv --test test.csv --rows test.csv", code=2)
    assert pd.read_csv("test.csv").specimen[1] == "Herb-007"


def test_ids_stay_as_they_were_written_and_stay_text(run):
    table = specimens().assign(sample_id=[f"{at * 37:05}" for at in range(150)])
    table.loc[0, "specimen"] = "=1+1"
    table.assign(row=range(1, 151)).to_csv("table.csv", index=False)
    assert "holds your ids (" in run("report table.csv --rows rows.csv").err
    rows = pd.read_csv("rows.csv", dtype=str)
    assert rows.sample_id.tolist() == table.sample_id.tolist()
    assert (rows.specimen[0], rows.row_2[149]) == ("'=1+1", "150")


def test_a_row_is_named_by_its_id_unless_the_table_is_locked(run):
    specimens().to_csv("table.csv", index=False)
    assert "specimen Herb-131 (row 84)" in run("evaluate table.csv --full").out
    session = session_at()
    session.load_file(Source("table.csv", Path("table.csv").read_bytes()))
    session.change({"row": "84"})
    assert board_answer(session.analysis, session.t)["row"]["id"] == "specimen Herb-131 (row 84)"
    session.change({"lock": "table"})
    assert board_answer(session.analysis, session.t)["row"]["id"] is None


def test_evaluate_says_how_to_get_a_large_confusion_matrix(run):
    specimens().assign(kind=[f"k{at % 6}" for at in range(150)]).to_csv("table.csv", index=False)
    assert "Add --full to print it" in " ".join(run("evaluate table.csv").out.split())
    assert "a row for each true class" in run("evaluate table.csv --full").out
