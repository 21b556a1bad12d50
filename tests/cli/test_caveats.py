"""No score flatters by default, and every place that gives a score gives its caveats."""

import csv
import html
import io
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import bayesviz
from bayesviz.analysis.ranking import ranking_job
from bayesviz.analysis.scores import evaluations
from bayesviz.datasets.source import Source
from bayesviz.evaluation.split import stratified_folds
from bayesviz.lessons.loading import load_course
from bayesviz.lessons.texts import StepTexts
from bayesviz.render.csv_files import scores_csv
from bayesviz.render.ranking import opening
from bayesviz.render.reproduce import script
from bayesviz.session.state import Launch
from bayesviz.text import Translator
from tests.analyses import Session
from tests.clinic import clinic, noise
from tests.private import unpacked


def result(run, line):
    return json.loads(run(f"evaluate {line} --json").out)


def by_groups(table, groups):
    """Correct rows by scikit-learn's refits, at the priors of the whole table."""
    qda = QuadraticDiscriminantAnalysis(
        priors=table["class"].value_counts(normalize=True).sort_index(), tol=0
    )
    decided = cross_val_predict(qda, table[[*"abcd"]], table["class"], groups=groups, cv=LeaveOneGroupOut())
    return (decided == table["class"]).sum()


def test_subjects_are_held_out_together_by_default(run):
    table, printed = pd.read_csv("patients.csv"), run("evaluate patients.csv --json")
    assert json.loads(printed.out)["held_out"]["correct"] == by_groups(table, table.patient) == 18
    assert "--drop patient" in printed.err
    assert result(run, "patients.csv --drop Patient")["held_out"]["correct"] == 59
    assert json.loads(run("rank patients.csv --json").out)["scheme"] == "groups"
    assert "18/72" in bayesviz.report(table).methods
    run("fit patients.csv -o model.json")
    assert "18/72, with the rows of each patient held out" in run("classify model.json patients.csv").err


@pytest.mark.parametrize(
    ("name", "spelling", "scheme"),
    [
        *((name, "P{}", "groups") for name in ("ID", "subject", "Patient name", "mouse_id", "患者")),
        *((name, "1{}", "groups") for name in ("id", "participant", "speaker_no")),
        *((name, "P{}", "leave_one_out") for name in ("site", "school", "batch_id", "region_id")),
    ],
)
def test_a_subject_or_an_id_is_the_group_and_a_site_is_only_suggested(run, name, spelling, scheme):
    table = pd.read_csv("patients.csv")
    table[name] = table.pop("patient").str[1:].map(spelling.format)
    table.to_csv("renamed.csv", index=False)
    found = result(run, "renamed.csv --label class")
    assert (found["features"], found["held_out"]["scheme"]) == ([*"abcd"], scheme)
    assert any(name in caveat for caveat in found["caveats"]["held_out"]) == (scheme != "groups")


def test_an_id_that_counts_again_at_each_visit_is_the_group(run):
    table = pd.read_csv("patients.csv")
    table["id"] = table.pop("patient").str[1:].astype(int) + 1
    table.iloc[np.argsort(table.groupby("id").cumcount(), kind="stable")].to_csv("visits.csv", index=False)
    assert result(run, "visits.csv")["held_out"]["correct"] == 18


def test_school_subjects_and_an_id_of_the_class_group_nothing(run):
    table = clinic().drop(columns="patient")
    subject = np.array(["Maths", "Art", "Music", "Law"])[table.index % 4]
    table.assign(subject=subject, outcome_id=pd.factorize(table.outcome)[0] + 7).to_csv("t.csv", index=False)
    assert result(run, "t.csv --label outcome")["held_out"]["scheme"] == "leave_one_out"


def test_a_default_group_never_changes_the_fit(run):
    table = pd.read_csv("patients.csv")
    table.loc[[3, 4, 40], "patient"] = None
    table.to_csv("blanks.csv", index=False)
    found, independent = result(run, "blanks.csv"), result(run, "blanks.csv --drop patient")
    assert (found["rows"], found["means"]) == (72, independent["means"])
    assert found["held_out"]["correct"] == by_groups(
        table, table.patient.fillna(table.index.to_series().map(str))
    )
    assert "patient" in result(run, "patients.csv --features a,Patient")["features"]


def test_where_grouping_cannot_work_there_is_a_reason_and_no_flattering_score(run):
    table = pd.read_csv("patients.csv")
    table.assign(patient=table.patient.mask(table["class"] == "well", "P99")).to_csv("one.csv", index=False)
    printed = run("evaluate one.csv --json")
    assert json.loads(printed.out)["held_out"] is None
    assert "lies in one group" in printed.err
    assert "--drop patient" in printed.err


def test_a_lesson_that_reveals_a_group_starts_without_it(run):
    Path("own.toml").write_text(
        'format = 1\ndata = "patients.csv"\n[[step]]\ntext = "{held_out}"\nreveal = "group=patient"\n'
        'answer = "{held_out}"\n[[step]]\ntext = "{held_out}"'
    )
    compared, plain = load_course(["own.toml"]).own[0].steps
    said = [(compared, "text"), (compared, "answer"), (plain, "text")]
    texts = [
        Markup(StepTexts(step, step.settings(0), Translator()).html(part)).striptags() for step, part in said
    ]
    assert texts == ["59/72", "18/72", "18/72"]


def wherever_shown(run, line, **arguments):
    """Everything that the commands and Python give with a score in it."""
    run(f"report {line} -o report.html")
    yield "report page", unpacked(Path("report.html").read_text("utf-8"))[0]
    yield "evaluate", run(f"evaluate {line}").out
    yield "evaluate --json", json.dumps(result(run, line)["caveats"], ensure_ascii=False)
    yield "report", run(f"report {line}").out
    report = json.loads(run(f"report {line} --json").out)
    yield "report --json", " ".join(report["notes"])
    yield "methods", report["methods"]
    yield "Python", " ".join(bayesviz.report(line.split()[0], **arguments).notes)
    if "test_where" not in arguments:
        run(f"fit {line} -o model.json")
        yield "classify", run(f"classify model.json {line.split()[0]}").err
        run(f"export {line} -o page.html")
        yield "export", unpacked(Path("page.html").read_text("utf-8"))[0]
        yield "cell", html.unescape(repr(bayesviz.show(line.split()[0], **arguments)))


def places_without(words, places):
    return [place for place, text in places if words not in " ".join(text.split())]


@pytest.mark.parametrize(
    ("table", "arguments", "words"),
    [
        ("patients.csv", {"test_where": "row() % 3 == 0"}, "same patient as training rows"),
        ("sites.csv", {}, "Rows with the same site may be similar"),
        ("patients.csv", {"compute": "up = a > 0", "label": "up", "features": "a,b"}, "ties a to the class"),
    ],
)
def test_a_caveat_stands_wherever_its_score_does(run, table, arguments, words):
    pd.read_csv("patients.csv").rename(columns={"patient": "site"}).to_csv("sites.csv", index=False)
    flags = shlex.join(f"--{name.replace('_', '-')}={value}" for name, value in arguments.items())
    assert places_without(words, wherever_shown(run, f"{table} {flags}", **arguments)) == []


def searched(**changes):
    """A session in which the winner of the search on pure noise was opened."""
    session = Session()
    session.load_file(Source("noise.csv", noise().to_csv(index=False).encode()))
    session.change(changes)
    analysis = session.analysis
    ranked = ranking_job(analysis, analysis.candidates).result()
    session.change(opening(analysis, ranked.candidates, ranked.entry(0).features))
    return session


def caveat_of(session):
    analysis = session.analysis
    found, _ = evaluations(analysis)
    (row,) = csv.DictReader(io.StringIO(scores_csv(analysis, [found["held_out"]], session.t)))
    assert (session.answer()["selection"] or "") == row["caveats"]
    assert row["caveats"] in script(analysis).replace("\n# ", " ")
    return row["caveats"]


def test_picked_features_carry_the_estimate_after_selection(run):
    noise().to_csv("noise.csv", index=False)
    ranking = json.loads(run("rank noise.csv --nested --json").out)
    best, after = ranking["subsets"][0], ranking["after_selection"]
    assert best["correct"] > after["correct"] + 5
    estimate, picked = f"({after['correct']}/40)", ",".join(best["features"])
    assert f"{after['correct']}/40; 95% interval" in run("rank noise.csv").out
    assert places_without(estimate, wherever_shown(run, f"noise.csv --picked {picked}", picked=picked)) == []
    session = searched()
    assert estimate in caveat_of(session)
    reloaded = Session(Launch())
    reloaded.open(session.parameters())
    reloaded.load_file(session.uploads.source)
    assert caveat_of(reloaded) == caveat_of(session)


def test_the_estimate_keeps_its_search_and_follows_the_model_and_the_priors(run):
    (table := noise()).to_csv("noise.csv", index=False)
    winners = json.loads(run("rank noise.csv --nested --json --priors 2,1").out)["after_selection"]["winners"]
    session, y = searched(priors=[2, 1]), table["class"]
    session.change({"pooling": 1, "priors": [1, 4]})
    folds, right = stratified_folds(pd.factorize(y, sort=True)[0], 10, 0), 0
    for fold, winner in enumerate(winners):
        out = folds == fold
        lda = LinearDiscriminantAnalysis().fit(table.loc[~out, winner], y[~out])
        decided = (lda.predict_proba(table.loc[out, winner]) / lda.priors_ * [1, 4]).argmax(axis=1)
        right += (lda.classes_[decided] == y[out]).sum()
    assert f"({right}/40)" in caveat_of(session)


def test_the_estimate_holds_out_the_subjects_that_the_score_does(run):
    line = "patients.csv --picked a,b --searched drop=patient"
    nested = json.loads(run("rank patients.csv --nested --json").out)["after_selection"]
    assert f"({nested['correct']}/72)" in result(run, line)["caveats"]["held_out"][0]


def test_the_estimate_is_given_only_for_the_picked_features():
    session = searched()
    picked, before = session.analysis.features, caveat_of(session)
    session.change({"features": picked[1:]})
    assert caveat_of(session).startswith("Some of these features come from a search")
    session.change({"features": picked})
    assert caveat_of(session) == before
    for other in (None, [name for name in session.analysis.candidates if name not in picked]):
        assert caveat_of(changed := session.with_change({"features": other})) == ""
        assert not {"picked", "searched"} & changed.parameters().keys()


def test_test_rows_have_no_say_in_a_mean_that_chooses_the_rows(run):
    line = '--keep-where "x > mean(x) - 2" --test-where "year == 2021"'
    first, second = (result(run, f"keep_{each}.csv {line}") for each in "ab")
    training = pd.read_csv("keep_a.csv").query("year != 2021").query("x > x.mean() - 2")
    assert first["means"] == second["means"]
    assert np.ravel(first["means"]) == pytest.approx(training.groupby("class").x.mean())
    both = 'evaluate keep_a.csv --keep-where "x > mean(x) - 2" --test-where "x > median(x)"'
    assert "cannot both" in run(both, code=2).err


def test_an_id_is_no_feature_even_if_nothing_else_is(run):
    pd.DataFrame({"id": range(101, 141), "class": np.repeat([*"AB"], 20)}).to_csv("ids.csv", index=False)
    assert "No feature" in run("evaluate ids.csv", code=2).err
    assert result(run, "ids.csv --features id")["features"] == ["id"]
