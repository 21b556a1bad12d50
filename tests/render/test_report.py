"""The discriminant report, against published values, statsmodels, SciPy and scikit-learn."""

import html
import io
import json
import re
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from statsmodels.multivariate.cancorr import CanCorr
from statsmodels.multivariate.manova import MANOVA
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multivariate import test_cov_oneway as box_test

import bayesviz
from bayesviz.analysis.report import Report
from bayesviz.cli import main
from bayesviz.geometry.fisher import fisher_plane
from bayesviz.render.report import ReportTables
from bayesviz.text import LANGUAGES, Translator
from tests.analyses import analysis_at, dataset_of
from tests.clinic import OPTIONS, Plain, clinic, clinic_at
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out, plain_posterior

box_test.__test__ = False
SHAPES = [((14, 40, 23, 9), 5), ((30, 11), 3), ((12, 25, 18), 1), ((8, 9, 20, 11, 14), 2), ((7, 19), 1)]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line, code=0):
        assert main(shlex.split(line)) == code
        out, err = capsys.readouterr()
        return json.loads(out, parse_constant=pytest.fail) if "--json" in line else out or err

    return command


def seeded(counts, d):
    generator, y = np.random.default_rng(d), np.repeat(np.arange(len(counts)), counts)
    X = generator.normal(size=(len(y), d)) @ generator.normal(size=(d, d)) * (1 + y[:, None] / 4)
    return (X + generator.normal(size=(len(counts), d))[y]) * 10.0 ** np.arange(d) + 3, y


def frame_of(X, y):
    return pd.DataFrame(X).add_prefix("x").assign(kind=y)


def test_iris_has_the_published_values(run):
    found = run("report --json --ddof 1")
    published = {
        "eigenvalues": [32.19193, 0.28539],
        "correlations": [0.98482, 0.47120],
        "wilks": [0.023439, 0.777973],
        "df": [8, 3],
        "raw": [[-0.82938, -1.53447, 2.20121, 2.81046], [0.02410, 2.16452, -0.93192, 2.83919]],
        "constants": [-2.10511, -6.66147],
        "standardised": [[-0.42695, -0.52124, 0.94726, 0.57516], [0.01241, 0.73526, -0.40104, 0.58104]],
        "structure": [[0.22260, -0.11901, 0.70607, 0.63318], [0.31081, 0.86368, 0.16770, 0.73724]],
        "centroids": [[-7.60760, 0.21513], [1.82505, -0.72790], [5.78255, 0.51277]],
    }
    for key, values in published.items():
        np.testing.assert_allclose(found["canonical"][key], values, atol=6e-6, err_msg=key)
    assert found["canonical"]["chi_square"] == pytest.approx([546.115, 36.530], abs=6e-4)
    assert found["univariate"]["F"] == pytest.approx([119.2645, 49.1600, 1180.1612, 960.0071], abs=6e-5)
    assert list(found["box_m"].values())[:3] == pytest.approx([146.663, 140.943, 20], abs=6e-4)
    box, distances = found["box_m"], np.array(found["distances"])[np.triu_indices(3, 1)]
    assert distances == pytest.approx([89.86419, 179.38471, 17.20107], abs=6e-6)
    assert box["log_determinants"] == pytest.approx([-13.06736, -10.87433, -8.92706, -9.95854], abs=6e-6)
    assert [box["F"], *box["df_F"]] == pytest.approx([7.04526, 20, 77566.751], rel=1e-6)
    assert [found["wilks_test"]["F"], *found["wilks_test"]["df"]] == pytest.approx([199.14534, 8, 288])
    functions = found["classification_functions"]
    setosa = [*functions["coefficients"][0], functions["constants"][0]]
    assert setosa == pytest.approx([23.54417, 23.58787, -16.43064, -17.39841, -86.30847], abs=6e-6)
    assert (found["held_out"]["correct"], found["notes"]) == (146, [])


@pytest.mark.parametrize(("counts", "d"), SHAPES)
def test_seeded_tables_agree_with_statsmodels_and_scipy(counts, d):
    (X, y), K = seeded(counts, d), len(counts)
    tables, groups, dummies = (
        bayesviz.report(frame_of(X, y), "kind"),
        [X[y == k] for k in range(K)],
        np.eye(K)[y],
    )
    axes, n, anova = tables["canonical"], len(y), stats.f_oneway(*groups)
    np.testing.assert_allclose(tables["deviations"].T, [rows.std(axis=0, ddof=1) for rows in groups])
    np.testing.assert_allclose(tables["univariate"][["F", "p"]].T, anova)
    correlations = CanCorr(X, dummies[:, 1:]).cancorr if d > 1 else np.sqrt([OLS(X, dummies).fit().rsquared])
    np.testing.assert_allclose(axes["correlation"], correlations)
    wilks = np.cumprod((1 - correlations**2)[::-1])[::-1]
    np.testing.assert_allclose(axes["wilks"], wilks)
    np.testing.assert_allclose(axes["p"], stats.chi2.sf(-(n - 1 - (d + K) / 2) * np.log(wilks), axes["df"]))
    if d > 1:  # MANOVA refuses one response, for which the F above is the test
        manova = MANOVA(X, dummies).mv_test([("kind", np.diff(np.eye(K), axis=0))]).results["kind"]["stat"]
        test, rao = manova["Value"], manova.loc["Wilks' lambda", ["F Value", "Num DF", "Den DF", "Pr > F"]]
        np.testing.assert_allclose(tables["wilks_test"].iloc[0], rao.astype(float))
        assert axes["wilks"].iloc[0] == pytest.approx(test["Wilks' lambda"])
        assert axes["eigenvalue"].sum() == pytest.approx(test["Hotelling-Lawley trace"])
    box = box_test([np.atleast_2d(np.cov(rows.T)) for rows in groups], counts)
    expected = [box.statistic_base, box.statistic_chi2, box.df_chi2, box.pvalue_chi2]
    np.testing.assert_allclose(tables["box_m"].iloc[0], expected)
    if d > 1:  # statsmodels has the wrong sign in Box's second form, which is the one for a single feature
        np.testing.assert_allclose(tables["box_f"].iloc[0], [box.statistic_f, *box.df_f, box.pvalue_f])
    else:
        assert tables["box_f"].p.item() == pytest.approx(stats.bartlett(*groups).pvalue.item(), rel=0.05)
        np.testing.assert_allclose(tables["wilks_test"][["F", "p"]].T, anova)
    own = [np.atleast_2d(np.cov(rows.T)) for rows in groups]
    pooled = np.average(own, axis=0, weights=np.array(counts) - 1)
    np.testing.assert_allclose(tables["log_determinants"].iloc[:, 0], np.linalg.slogdet([*own, pooled])[1])
    means = [rows.mean(axis=0) for rows in groups]
    np.testing.assert_allclose(
        tables["distances"], cdist(means, means, "mahalanobis", VI=np.linalg.inv(pooled)) ** 2
    )
    assert tables["confusion"].shape == tables["training_confusion"].shape == (K, K)

    scores = X @ tables["raw"].iloc[:-1].to_numpy() + tables["raw"].iloc[-1].to_numpy()
    np.testing.assert_allclose(tables["rows"].filter(like="canonical"), scores, atol=1e-9)
    np.testing.assert_allclose(
        tables["centroids"], centroids := pd.DataFrame(scores).groupby(y).mean(), atol=1e-9
    )
    within, residuals = (
        scores - centroids.to_numpy()[y],
        X - np.array([rows.mean(axis=0) for rows in groups])[y],
    )
    np.testing.assert_allclose(within.T @ within / (n - K), np.eye(len(axes)), atol=1e-9)
    np.testing.assert_allclose(tables["structure"], np.corrcoef(residuals.T, within.T)[:d, d:], atol=1e-9)
    np.testing.assert_allclose(
        tables["standardised"], tables["raw"].iloc[:-1] * residuals.std(axis=0, ddof=K)[:, None]
    )
    theirs = LinearDiscriminantAnalysis().fit(X, y).transform(X)
    np.testing.assert_allclose(np.abs(np.corrcoef(scores.T, theirs.T)).diagonal(len(axes)), 1)


def test_equal_priors_are_a_weight_of_one_for_every_class(run):
    words = "report penguins --features bill_depth_mm,body_mass_g --pooling 1 --ddof 1 --json"
    assert run(f"{words} --priors equal") == run(f"{words} --priors 1,1,1") != run(words)
    assert bayesviz.report("penguins", omit=["Gentoo"], priors="equal")["classes"].prior.tolist() == [
        0.5,
        0.5,
    ]


def test_each_class_has_its_share_right_beside_the_confusion_matrix(run):
    assert ["versicolor", "0", "47", "3", "94.0%"] in [line.split() for line in run("report").splitlines()]


def test_a_feature_that_is_nearly_determined_is_named(run):
    X, y = seeded((20, 20), 3)
    X /= X.std(axis=0)
    table = frame_of(X, y)
    table.insert(1, "mean", X.mean(axis=1).round(2))
    table.to_csv("mean.csv", index=False)
    within = OLS(table["mean"], np.c_[X, np.eye(2)[y]]).fit().ssr / OLS(table["mean"], np.eye(2)[y]).fit().ssr
    notes = " ".join(run("report mean.csv --label kind --pooling 1 --json")["notes"])
    assert f"“mean” is nearly determined by the other features: its tolerance is {within:.2g}" in notes
    assert "nearly determined" not in run("report mean.csv --label kind --pooling 1 --drop mean")


def test_the_means_are_those_of_the_rows_on_one_axis_too(run):
    found = run("report --pooling 1 --dimensions 1 --json")
    np.testing.assert_allclose(found["means"], IRIS_X.reshape(3, 50, 4).mean(axis=1))
    assert "confined to the first canonical axis" in found["methods"]


def test_the_scores_are_the_plotted_ones_times_the_stated_factor():
    analysis = analysis_at("data=wine")
    plane, X = fisher_plane(analysis.fit.scatter), analysis.fit.rows.X
    np.testing.assert_allclose(
        Report(analysis).canonical.scores(X), (X - plane.origin) @ plane.axes * np.sqrt(175 / 178)
    )


def printed_functions(analysis):
    (sheet,) = (
        each
        for each in ReportTables(Report(analysis), Translator())
        if each.key == "classification_functions"
    )
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return {
        name: np.array(
            [float(cell.replace(" × 10", "e").replace("∞", "inf").translate(plain)) for cell in cells]
        )
        for name, *cells in sheet.grid()[1:]
    }


@pytest.mark.parametrize("offset", [0, 1e4])
@pytest.mark.parametrize(("counts", "d"), SHAPES)
def test_the_printed_functions_give_ldas_decisions(counts, d, offset):
    (X, y), priors = seeded(counts, d), np.arange(len(counts)) + 1.0
    *coefficients, constants = printed_functions(
        analysis_at(f"priors={','.join(map(str, priors))}", dataset_of(X + offset, y))
    ).values()
    lda = LinearDiscriminantAnalysis().fit(X, y)
    expected = (lda.predict_log_proba(X) - np.log(counts) + np.log(priors)).argmax(axis=1)
    assert (((X + offset) @ coefficients + constants).argmax(axis=1) == expected).all()


def test_they_do_so_with_logarithms_categories_shrinkage_and_a_prior_of_0():
    query = "log=dose&category=ward&indicator=smoker&shrinkage=0.3&priors=1,0,2&drop=grade,year&ddof=1"
    terms, table = printed_functions(clinic_at(query)), clinic()
    measured = {
        "height": table.height,
        "ln dose": np.log(table.dose),
        "pulse": table.pulse,
        "smoker (0 = no, 1 = yes)": table.smoker == "yes",
    }
    sums = sum(np.outer(values, terms[name]) for name, values in measured.items()) + terms["constant"]
    sums += [terms[f"ward = {ward}"] for ward in table.ward]
    assert (
        sums.argmax(axis=1) == plain_decide(Plain(f"{query}&pooling=1").log_likelihood(), [1, 0, 2])
    ).all()


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("group=patient", "repeated measures, but"),
        ("drop=year", "repeated measures, but"),
        ("drop=year&category=patient", "If rows of the same patient"),
        ("features=height,dose&picked=height,dose", "a search picked the features on these same rows"),
        ("shrinkage=0.1", "use no shrinkage"),
        ("features=height,dose", "as the subset search does"),
        ("category=ward", "leave out the categories (ward)"),
        ("indicator=smoker", "not Gaussian"),
        ("features=ward", "no means"),
    ],
)
def test_it_says_where_the_tests_do_not_hold(query, words):
    assert words in " ".join(map(Translator().say, Report(clinic_at(query)).caveats))


def test_it_says_why_a_table_cannot_be_worked_out(run):
    frame_of(*seeded((3, 20), 4)).to_csv("small.csv", index=False)
    found = run("report small.csv --label kind --pooling 1 --json")
    assert (found["box_m"], len(found["canonical"]["p"])) == (None, 1)
    assert "class “0” needs 5 rows" in found["notes"][0]
    frame_of(*seeded((3, 3), 8)).to_csv("wide.csv", index=False)
    found = run("report wide.csv --label kind --covariance diagonal --priors 1,0 --json")
    assert (found["canonical"], found["classification_functions"]) == (None, None)
    assert "8 features need 10 rows" in found["notes"][0]
    frame_of(np.column_stack([IRIS_X, IRIS_X[:, :2].sum(axis=1)]), IRIS_Y).to_csv("sum.csv", index=False)
    said = " ".join(run("report sum.csv --label kind --shrinkage 0.1").split())
    assert said.count("is determined by") == 2
    assert "one of these: x0, x1, x4." in said


def test_the_printed_raw_coefficients_give_the_scores_far_from_zero():
    X = IRIS_X + np.array([0, 20_000, 0, 0])
    report = Report(analysis_at("", dataset_of(X, IRIS_Y)))
    _, *rows = next(sheet for sheet in ReportTables(report, Translator("en")) if sheet.key == "raw").grid()
    *coefficients, constant = (float(row[1].replace("−", "-").replace(",", "")) for row in rows)
    published = IRIS_X @ [-0.82938, -1.53447, 2.20121, 2.81046] - 2.10511
    np.testing.assert_allclose(X @ coefficients + constant, published, atol=3e-3)


def test_the_methods_give_what_was_undecided_what_it_cost_and_the_test_score(run):
    frame_of(IRIS_X, IRIS_Y).assign(part=["fit", "fit", "test"] * 50).to_csv("mine.csv", index=False)
    found = run("report mine.csv --label kind --test-where part=test --json")
    tested = np.arange(150) % 3 == 2
    plain = QuadraticDiscriminantAnalysis().fit(IRIS_X[~tested], IRIS_Y[~tested])
    assert f"test rows: {(plain.predict(IRIS_X[tested]) == IRIS_Y[tested]).sum()}/50" in found["methods"]
    assert run("report --json")["training"]["confusion"] == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert "total cost was 8." in run("report --costs 0,2,2,2,0,2,2,2,0 --json")["methods"]
    posteriors = plain_posterior(plain_leave_one_out(IRIS_X, IRIS_Y), [1, 1, 1])
    sure = posteriors.max(axis=1) >= 0.9
    said = f"{(~sure).sum()} were undecided and {(sure & (posteriors.argmax(axis=1) != IRIS_Y)).sum()} wrong"
    assert said in run("report --reject 0.9 --json")["methods"]


def test_every_row_is_written_and_no_table_is_overwritten(run, tmp_path):
    table = frame_of(IRIS_X, np.array(["=a", "b", "c"])[IRIS_Y])
    pd.concat([table, table[:1].assign(x0=np.nan)]).to_csv("mine.csv", index=False)
    for _ in range(2):
        run("report mine.csv --rows out.csv --priors 1,1,1")
    rows = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(
        rows.filter(like="held_out_P")[:150],
        plain_posterior(plain_leave_one_out(IRIS_X, IRIS_Y), [1, 1, 1]),
        atol=1e-9,
    )
    wrong = [
        rows.row[:150][rows[column][:150] != rows["class"][:150]].tolist()
        for column in ("decision", "held_out_decision")
    ]
    assert wrong == [[71, 84, 134], [69, 71, 84, 134]]
    assert rows.iloc[150].dropna().to_dict() == {"row": 151, "class": "'=a"}
    assert "table itself" in run("report mine.csv --rows mine.csv", 2)
    assert "not overwritten" in run("report --rows mine.csv", 2)


@pytest.mark.parametrize(
    ("query", "language"), [(OPTIONS[-2], "en"), (OPTIONS[-3], "ja"), (OPTIONS[7], "en")]
)
def test_the_pages_command_repeats_it(run, tmp_path, query, language):
    clinic().to_csv("my table.csv", index=False, sep="|")
    flags = " ".join(
        f"--{pair.replace('_', '-', pair.startswith('test')).replace('=', ' ', 1)}"
        for pair in query.split("&")
    )
    run(
        f"report 'my table.csv' {flags} --costs 0,1,2,3,0,1,1,1,0 --reject 0.5"
        f" --separator pipe --lang {language} -o a.html"
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    run(html.unescape(re.search("<code>bayesviz (.*?)</code>", re.sub("</?span>", "", page))[1]))
    assert (tmp_path / "report.html").read_text("utf-8") == page


def test_the_methods_state_every_choice():
    choices = {
        "log": "dose",
        "category": "ward",
        "indicator": "smoker",
        "group": "patient",
        "test_where": "year=2005",
        "omit": "fair",
    }
    choices |= {
        "shrinkage": 0.125,
        "pooling": 0.375,
        "smoothing": 0.625,
        "reject": 0.875,
        "priors": [1, 3],
        "costs": [0, 17, 1, 0],
        "folds": 4,
        "seed": 99,
    }
    for language in LANGUAGES:
        paragraph = bayesviz.report(clinic(), "outcome", lang=language, **choices).methods
        stated = [
            "dose",
            "ward",
            "smoker",
            "patient",
            "2005",
            "fair",
            "0.125",
            "0.375",
            "0.625",
            "0.875",
            "0.75",
            "17",
            "99",
            "/47",
        ]
        assert [word for word in stated if word not in paragraph] == []


def test_names_stay_text_in_a_page_a_notebook_and_a_spreadsheet(run, tmp_path):
    table = frame_of(IRIS_X, np.array(["<img src=x>", "b", "c"])[IRIS_Y]).rename(columns={"x0": "=1+<b>"})
    table.to_csv("<i>.csv", index=False)
    run("report '<i>.csv' -o out.html")
    for page in [
        (tmp_path / "out.html").read_text("utf-8").split("<main")[1].split("<script")[0],
        bayesviz.report(table)._repr_html_(),
    ]:
        assert "&lt;img src=x&gt;" in page
        assert not re.search("<(img|b|i)[ >]", page)
    sheets = {each.key: each for each in ReportTables(Report(analysis_at()), Translator("ja"))}
    assert pd.read_csv(io.StringIO(sheets["means"].csv()), index_col="feature").loc[
        "sepal_length", "setosa"
    ] == pytest.approx(5.006)


def test_scipy_is_imported_only_for_a_report():
    code = "import sys, bayesviz; bayesviz.show(); import bayesviz.ui.shell; print('scipy' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "False\n"
    )
