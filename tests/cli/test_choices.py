"""What the user chose stays, or the user is told."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesviz
from bayesviz.analysis.ranking import ranking_job
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.source import Source
from bayesviz.render.ranking import opening
from tests.analyses import Session, session_at
from tests.clinic import MEASUREMENTS, clinic

HIGH = "high = 'yes' if `Glucose (mg/dL)` > 110 else 'no'"


def uploaded(table, session=None):
    session = session or Session()
    session.load_file(Source("table.csv", table.to_csv(index=False).encode()))
    return session


def test_a_class_in_use_outlasts_a_new_formula_and_a_reload(run):
    session, source = Session(), Source("visits.csv", Path("visits.csv").read_bytes())
    session.load_file(source)
    session.use_source(source.with_choices(None, Formulas(HIGH)))
    assert session.analysis.dataset.label == "high"
    session.prepare(compute=f"{HIGH}; obese = BMI >= 30")
    reloaded = Session()
    reloaded.open(session.parameters())
    reloaded.load_file(source)
    assert [each.analysis.dataset.label for each in (session, reloaded)] == ["high", "high"]


def test_a_guessed_class_outlasts_a_corrected_file_with_a_likelier_column():
    session = uploaded(clinic())
    assert uploaded(clinic().assign(label=[*"ab"] * 48), session).analysis.dataset.label == "outcome"


@pytest.mark.parametrize("name", ["ward", "year"])
def test_a_ticked_column_stays_in_the_search_and_under_all(name):
    session = uploaded(clinic())
    session.change({"features": [*MEASUREMENTS, name]})
    analysis = session.analysis
    ranked = ranking_job(analysis, analysis.candidates).result()
    session.change(opening(analysis, ranked.candidates, ("height",)))
    assert session.analysis.features == ("height",)
    assert session.analysis.candidates == analysis.candidates
    session.change({"features": session.analysis.candidates, "picked": None})
    assert name in session.analysis.features


def test_leaving_a_class_out_keeps_the_priors_and_costs_of_the_others():
    session = session_at("priors=1,2,8&costs=0,1,2,3,0,4,5,6,0")
    session.change({"omit": ["setosa"]})
    assert (session.settings.priors, session.settings.costs) == ((2, 8), (0, 4, 6, 0))
    back = session.with_change({"omit": []})
    assert (back.settings.priors, back.settings.costs) == ((1, 2, 8), (0, 1, 2, 3, 0, 4, 5, 6, 0))
    assert not session.notices + back.notices
    session.change({"priors": [4, 6]})
    session.change({"omit": []})
    assert (session.settings.priors, session.settings.costs) == ((5, 4, 6), (0, 1, 1, 1, 0, 4, 1, 6, 0))
    assert ["setosa" in session.t.say(each) for each in session.notices] == [True, True]


@pytest.mark.parametrize("seed", range(5))
def test_classes_that_stay_keep_their_priors_whichever_others_come_and_go(seed):
    chance, session = random.Random(seed), uploaded(clinic().assign(outcome=[*"abcdef"] * 16))
    session.change({"priors": [chance.randint(1, 9) for _ in range(6)]})
    for _ in range(8):
        before = dict(zip(session.analysis.classes, session.settings.priors, strict=True))
        session.change({"omit": chance.sample("abcdef", chance.randint(0, 4))})
        after = dict(zip(session.analysis.classes, session.settings.priors, strict=True))
        assert all(after[name] == before[name] for name in before.keys() & after.keys())
        assert not session.problems


def test_a_condition_that_removes_a_class_keeps_the_priors_of_the_others():
    session = uploaded(clinic())
    session.change({"priors": [1, 2, 8]})
    session.prepare(keep_where="outcome != 'good'")
    assert (session.settings.priors, session.notices) == ((1, 8), ())


@pytest.mark.parametrize(
    ("flags", "features"),
    [
        ("--drop height --drop dose --drop grade", ["pulse"]),
        ("--features height --features dose", ["height", "dose"]),
        ("--features height,dose --features dose", ["dose"]),  # as a suggested fix would add it
    ],
)
def test_a_repeated_list_loses_nothing(run, flags, features):
    assert json.loads(run(f"evaluate clinic.csv {flags} --json").out)["features"] == features


@pytest.mark.parametrize(
    "command", ["evaluate", "rank", "report", "fit -o model.json", "export -o page.html"]
)
def test_a_class_called_unknown_is_raised(run, command):
    table = clinic().replace("poor", "Unknown")
    table.to_csv("t.csv", index=False)
    assert "--omit Unknown" in run(f"{command} t.csv").err
    assert "fitted as a class" not in run(f"{command} t.csv --omit unknown").err
    assert any("“Unknown” is fitted as a class" in note for note in bayesviz.report(table).notes)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_empty_text_in_a_frame_is_no_class(dtype):
    table = clinic()
    table.loc[:4, "outcome"] = ["", "", " ", "", ""]
    found = bayesviz.report(table.astype({"outcome": dtype}), "outcome")
    assert found["classes"]["rows"].to_dict() == table.outcome[5:].value_counts().to_dict()
    assert np.isin(found.predictions["decision"][:5], pd.unique(table.outcome[5:])).all()
