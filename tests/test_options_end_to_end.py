"""Groups, folds, shrinkage, categories, logarithms and test rows, through every way out of the product."""

import base64
import io
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn import metrics

from bayesviz import progress
from bayesviz.cli import main
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import recording
from bayesviz.render.reproduce import TABLE_FILE, rows_csv, script
from bayesviz.session.state import Launch
from tests.analyses import Session
from tests.clinic import OPTIONS, Plain, clinic, clinic_at, with_usual_features
from tests.oracles import plain_decide, plain_log_loss, plain_posterior

# The 14 days of Mitchell's Machine Learning, table 3.2, by initial letters.
TENNIS = "shhw- shhs- ohhw+ rmhw+ rcnw+ rcns- ocns+ smhw- scnw+ rmnw+ smns+ omhs+ ohnw+ rmhs-"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command on clinic.csv, with the settings of an address as flags."""
    monkeypatch.chdir(tmp_path)
    clinic().to_csv("clinic.csv", index=False)

    def run(line, query=None, code=0):
        pairs = [] if query is None else parse_qsl(f"{with_usual_features(query)}&label=outcome")
        assert (
            main([*line.split(), *(f"--{name.replace('_', '-')}={value}" for name, value in pairs)]) == code
        )
        out, err = capsys.readouterr()
        return (json.loads(out, parse_constant=pytest.fail) if "--json" in line and not code else out), err

    return run


@pytest.mark.parametrize("query", OPTIONS)
def test_evaluate(query, run):
    plain, (found, _) = Plain(query), run("evaluate clinic.csv --json", query)
    assert (
        tuple(found.get(key, {"correct": 0})["correct"] for key in ("training", "held_out", "test"))
        == plain.scores()
    )
    assert found["held_out"]["scheme"] == (
        "groups" if plain.is_grouped else "folds" if "folds" in query else "leave_one_out"
    )
    assert found["held_out"]["folds"] == (found["rows"] if plain.folds is None else len(set(plain.folds)))
    assert found["commonest_class"] == np.bincount(plain.y[~plain.test]).max()
    assert np.shape(found["means"]) == (3, len(found["measured"]))
    named = "lda" if "pooling" in query else "naive_bayes" if "diagonal" in query else "qda"
    assert found["models"][named]["correct"] == plain.scores()[1]
    plain.folds = None
    assert found["leave_one_out"]["correct"] == plain.scores()[1]
    assert f"{found['held_out']['correct']}/{found['rows']}" in run("evaluate clinic.csv --lang ja", query)[0]


@pytest.mark.parametrize("query", OPTIONS)
def test_the_posteriors_scores_are_those_of_scikit_learn(query, run):
    plain, (found, _) = Plain(query), run("evaluate clinic.csv --json", f"{query}&reject=0.6")
    judged = {"held_out": (plain.held_out(), plain.y[~plain.test])}
    if plain.test.any():
        judged["test"] = plain.log_likelihood()[plain.test], plain.y[plain.test]
    for kind, (logs, truth) in judged.items():
        posterior = plain_posterior(logs, np.bincount(plain.y[~plain.test]))  # whatever the priors are
        assert found[kind]["log_loss"] == pytest.approx(
            plain_log_loss(logs, truth, np.bincount(plain.y[~plain.test]))
        )
        assert found[kind]["brier"] == pytest.approx(metrics.brier_score_loss(truth, posterior))
        sure = posterior.max(axis=1) >= 0.99
        wrong, expected = posterior.argmax(axis=1) != truth, 1 - posterior.max(axis=1)
        assert [*found[kind]["sure"].values()] == pytest.approx(
            [sure.sum(), wrong @ (1 * sure), expected @ sure]
        )
        posterior = plain_posterior(logs, plain.priors)
        areas = [metrics.roc_auc_score(truth == k, posterior[:, k]) for k in range(3)]
        assert found[kind]["roc_area"] == pytest.approx(areas, abs=0.01 if "smoothing" in query else 1e-9)
    named = "lda" if "pooling" in query else "naive_bayes" if "diagonal" in query else "qda"
    assert found["models"][named]["log_loss"] == pytest.approx(found["held_out"]["log_loss"])


@pytest.mark.parametrize("query", OPTIONS)
def test_rank(query, run):
    plain, (found, _) = Plain(query), run("rank clinic.csv --json", query)
    assert len(found["subsets"]) + len(found["left_out"]) == 2 ** len(plain.features) - 1
    for subset in found["subsets"][:: max(len(found["subsets"]) // 4, 1)]:
        assert (subset["training_correct"], subset["correct"]) == plain.scores(subset["features"])[:2]
        assert (subset["as_good_as_best"] is None) == plain.is_grouped


@pytest.mark.parametrize("query", OPTIONS)
def test_classify(query, run):
    plain, new = Plain(query), clinic().iloc[:, ::-1]
    new.assign(ward=new.ward.str.upper()).to_csv("new.csv", index=False)
    found = pd.read_csv(io.StringIO(run("classify clinic.csv new.csv", query)[0])).filter(like="P(")
    np.testing.assert_allclose(found, plain_posterior(plain.log_likelihood(), plain.priors), atol=1e-9)


@pytest.mark.parametrize("query", OPTIONS)
def test_the_script(query, capsys, tmp_path, monkeypatch):
    analysis, plain = clinic_at(query), Plain(query)
    monkeypatch.chdir(tmp_path)
    (tmp_path / TABLE_FILE).write_text(rows_csv(analysis), "utf-8", newline="")
    exec(script(analysis), {})
    printed = [int(count) for count in re.findall(r"(\d+) of", capsys.readouterr().out)]
    assert printed == list(plain.scores()[: 2 + plain.test.any()])


@pytest.mark.parametrize("query", OPTIONS)
def test_the_board_and_the_export(query):
    analysis, plain = clinic_at(f"{query}&row=96"), Plain(query)
    session = Session(Launch(analysis.with_settings(data="served").settings, analysis.dataset))
    scores = session.answer()["scores"]
    assert (scores["training"]["correct"], scores["heldOut"]["correct"]) == plain.scores()[:2]
    if query in OPTIONS[-4:-1]:
        contents = progress.run(recording(CourseExport(session.state, cell=Cell("table", ()))))
        for fit in (contents["table"]["en"]["fits"][at]["fit"] for at in (0, 2)):
            held_out = np.frombuffer(base64.b64decode(fit["model"]["heldOut"]["bdata"])).reshape(-1, 3)
            features = [column["id"] for column in fit["columns"]]
            named = Plain(f"{query}&pooling=0")  # the first model is QDA
            np.testing.assert_allclose(held_out, named.held_out(features), rtol=1e-7)


@pytest.mark.parametrize(
    "query", [OPTIONS[1], "features=height,ward&shrinkage=0.2", "features=dose,pulse&folds=3"]
)
def test_the_nested_search_is_a_plain_search_in_each_fold(query, run):
    found = run("rank clinic.csv --json --nested", query)[0]
    scheme, right = replace(clinic_at(query).fit.rows.scheme, n_folds=10), 0
    for fold, winner in enumerate(found["after_selection"]["winners"]):
        plain = Plain(query)
        plain.test = out = scheme.folds.numbers == fold
        plain.folds = (
            None if plain.folds is None else clinic_at(query).fit.rows.scheme.for_rows(~out).folds.numbers
        )
        if fold < 2:
            subsets = [each["features"] for each in found["subsets"]]
            assert plain.scores(winner)[1] == max(plain.scores(subset)[1] for subset in subsets)
        right += (plain_decide(plain.log_likelihood(winner)[out], plain.priors) == plain.y[out]).sum()
    assert (found["after_selection"]["rows"], found["after_selection"]["correct"]) == (96, right)


def test_on_noise_the_winner_flatters_and_the_nested_score_does_not(run):
    best, after = [], []
    for seed in range(5):
        noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 10))).add_prefix("x")
        noise.assign(kind=["a", "b"] * 30).to_csv("noise.csv", index=False)
        found = run("rank noise.csv --json --nested --top 1")[0]
        best.append(found["subsets"][0]["correct"])
        after.append(found["after_selection"]["correct"])
    assert np.mean(best) > 39
    assert 24 < np.mean(after) < 36


def test_an_interval_with_groups_is_wilsons_on_the_effective_rows(run):
    plain = Plain("group=patient")
    right = plain_decide(plain.held_out(), plain.priors) == plain.y
    p, z = right.mean(), norm.isf(0.025)
    n = p * (1 - p) / (right.reshape(12, 8).mean(axis=1).var(ddof=1) / 12)
    assert n < 96
    ends = (p + z * z / (2 * n) + np.array([-z, z]) * np.sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (
        1 + z * z / n
    )
    assert run("evaluate clinic.csv --json", plain.query)[0]["held_out"]["interval"] == pytest.approx(ends)
    subsets = run("rank clinic.csv --json", plain.query)[0]["subsets"]
    assert next(each for each in subsets if len(each["features"]) == 3)["interval"] == pytest.approx(ends)


def test_no_note_calls_a_column_unused_that_has_a_role(run):
    notes = run("evaluate clinic.csv", "category=ward&group=patient")[1]
    assert ("smoker" in notes, "ward" in notes, "patient" in notes) == (True, False, False)


def test_logged_iris(run):
    found = run("evaluate --json --log sepal_length,sepal_width,petal_length,petal_width")[0]
    assert (found["training"]["correct"], found["held_out"]["correct"]) == (147, 146)


@pytest.mark.parametrize(("flags", "p_no"), [("--smoothing 1e-6", 0.795417), ("", 0.720067)])
def test_a_table_of_categories_alone(flags, p_no, run):
    days = pd.DataFrame(map(list, TENNIS.split()), columns=["outlook", "heat", "humidity", "wind", "play"])
    days.assign(play=days.play.map({"+": "yes", "-": "no"})).rename_axis("day").to_csv("days.csv")
    pd.DataFrame([list("schs"), ["fog", "", "", ""]], columns=days.columns[:4]).to_csv("new.csv", index=False)
    out, err = run(f"classify days.csv new.csv --label play {flags}")
    assert pd.read_csv(io.StringIO(out))["P(no)"].tolist() == pytest.approx([p_no, 5 / 14], abs=1e-6)
    assert "In row 2, “outlook” has a value that no training row has" in err


def test_past_the_bound_shrinkage_holds_out_ten_folds_and_says_so(run):
    for d, scheme in ((20, "leave_one_out"), (40, "folds")):
        table = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, d)).round(3)).add_prefix("x")
        table.assign(kind=np.arange(1000) % 10).to_csv("long.csv", index=False)
        found, err = run("evaluate long.csv --json --shrinkage 0.1 --label kind")
        assert found["held_out"]["scheme"] == scheme
        assert (found["leave_one_out"] is None) == ("10 folds" in err) == (scheme == "folds")


def test_a_class_in_one_group_is_named(run):
    table = clinic()
    table.assign(patient=table.patient.mask(table.outcome == "poor", "p99")).to_csv("clinic.csv", index=False)
    for query in ("group=patient", "group=patient&folds=3", "drop=year"):
        found, err = run("evaluate clinic.csv --json", query)
        assert found["held_out"] is None
        assert "class “poor” lies in one group, patient “p99”" in err
        assert "class “poor” lies in one group" in run("rank clinic.csv", query, code=2)[1]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("log=height", f"Row {(clinic().height <= 0).idxmax() + 1} has -"),
        ("log=ward", "no column of numbers named “ward”"),
        ("log=grade&category=grade", "“grade” was given two roles"),
        ("group=ward&category=ward", "“ward” was given two roles"),
        ("group=outcome", "is the class column"),
        ("group=nurse", "no column named “nurse”"),
        ("indicator=ward", "exactly two values"),
        ("category=height", "a category may have 50"),
        ("test_where=year", "A condition is needed"),
        ("test_where=year=1999", "Choose from 2004, 2005"),
        ("test_where=year=2005&test=clinic.csv", "not both"),
        ("shrinkage=2", "from 0 to 1"),
        ("smoothing=0", "0.000001"),
        ("folds=1", "from 2 to"),
    ],
)
def test_what_cannot_be_used_is_refused(query, words, run):
    assert words in run("evaluate clinic.csv", query, code=2)[1]
