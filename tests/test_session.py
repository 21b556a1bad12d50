"""Changes, scenes and scores, with no browser and no Streamlit."""

import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest

from bayesviz.caching import cached
from bayesviz.chart.fit import fit_record
from bayesviz.core import InputError
from bayesviz.core.covariance import Recipe
from bayesviz.session.changes import apply, started
from bayesviz.session.state import Launch
from bayesviz.settings import DEFAULTS, FIT, SERVED, SETTING_INFO
from tests.analyses import Session, analysis_at, dataset_of, session_at, session_on
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out, plain_log_likelihood


def test_a_session_and_an_export_need_no_streamlit():
    code = (
        "import sys; sys.modules['streamlit'] = None\n"
        "import bayesviz; from bayesviz.session.changes import started\n"
        "bayesviz.show(); print(started().answer()['scores']['heldOut'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "'correct': 146" in done.stdout


def test_scores_follow_each_change():
    session, X = Session(), IRIS_X[:, :2]
    session.change({"features": ["sepal_length", "sepal_width"], "pooling": 0.5})
    session.change({"priors": [1, 1, 8], "reject": 0.6})
    scores = session.answer()["scores"]
    for name, log_likelihood in [
        ("training", plain_log_likelihood(X, IRIS_Y, X, "full", 0.5)),
        ("heldOut", plain_leave_one_out(X, IRIS_Y, "full", 0.5)),
    ]:
        decisions = plain_decide(log_likelihood, [0.1, 0.1, 0.8], reject=0.6)
        assert scores[name]["correct"] == (decisions == IRIS_Y).sum()
        assert scores[name]["rejected"] == (decisions < 0).sum()


@pytest.mark.parametrize("change", [{"priors": [1, 2, 3]}, {"row": 84}, {"plane": "fisher"}, {"view": "3d"}])
def test_what_the_board_follows_by_itself_leaves_the_record_and_its_stamp(change):
    before = started()
    after, _ = apply(before, change)
    assert (after.stamp, fit_record(after.analysis, after.t)) == (
        before.stamp,
        fit_record(before.analysis, before.t),
    )


@pytest.mark.parametrize(
    "change", [{"pooling": 1}, {"show": ["resamples"]}, {"lang": "ja"}, {"page": "sandbox"}]
)
def test_another_record_has_another_stamp_and_its_answer_has_the_same(change):
    before = started()
    after, _ = apply(before, change)
    assert before.stamp != after.stamp == after.answer()["stamp"]
    assert before.settings == DEFAULTS


def test_the_record_of_a_wide_table_is_sent_again_for_other_axes():
    y = np.arange(90) % 2
    session = session_on(
        analysis_at("pooling=1", dataset_of(np.random.default_rng(0).normal(size=(90, 31)), y))
    )
    assert session.with_change({"axes": ["x30", "x0"]}).stamp != session.stamp


def test_a_change_is_checked_at_once_and_its_problems_are_given_once():
    state, problems = apply(started(), {"features": ["Petal Width"], "row": 999, "shares": [1, 2, 3]})
    assert (state.settings.features, state.settings.row) == (("petal_width",), None)
    assert [problem.code for problem in problems] == ["unknown_row", "priors"]
    assert apply(state, {"pooling": 1})[1] == []


def test_a_sample_with_other_classes_is_another_table():
    session = session_at("page=sandbox&data=sample&sample=30&priors=1,3&costs=0,1,2,0&features=x1,x2")
    session.change({"normals": [[0, 1], [2, 1], [4, 1]]}).change({"page": "explore"})
    assert (session.problems, session.analysis.classes, session.settings.priors) == (
        [],
        ("A", "B", "C"),
        (1, 1, 1),
    )


def test_an_unusable_change_is_reported_and_the_rest_is_kept():
    session = session_at("pooling=0.5")
    session.change({"pooling": 7, "ddof": 1})
    assert (session.settings.pooling, session.settings.ddof) == (0.5, 1)
    assert [problem.code for problem in session.problems] == ["pooling"]


def test_a_model_that_cannot_be_fitted_has_no_record_and_no_answer():
    X = np.column_stack([IRIS_X[:, 0], 2 * IRIS_X[:, 0]])
    session = Session(Launch(replace(DEFAULTS, data=SERVED), dataset_of(X, IRIS_Y)))
    with pytest.raises(InputError):
        fit_record(session.analysis, session.t)
    assert session.answer() is None
    assert session.with_change({"covariance": "diagonal"}).answer()["scores"]


def test_another_table_forgets_what_named_the_last_one():
    session = session_at("features=petal_width&priors=1,1,8&row=84&pooling=1&lang=ja")
    assert session.with_change({"data": "wine"}).parameters() == {
        "data": "wine",
        "pooling": "1",
        "lang": "ja",
    }
    assert session.with_change({"omit": ["setosa"]}).parameters()["features"] == "petal_width"


def test_a_lesson_gives_the_users_settings_back_and_keeps_its_place():
    session = session_at("data=wine&pooling=1&priors=1,2,3")
    own = session.parameters()
    session.change({"page": "lessons", "lesson": 4, "step": 3})
    assert session.settings.data != "wine"
    session.change({"page": "explore"})
    assert session.parameters() == own
    session.change({"page": "lessons"})
    assert (session.settings.lesson, session.settings.step) == (4, 3)


def test_the_settings_that_key_a_fit_are_the_recipe_and_the_choice_of_cells():
    keyed = {name for name, about in SETTING_INFO.items() if about.part == FIT}
    roles = ("log", "category", "indicator", "group", "drop", "label", "compute", "keep_where", "test_where")
    assert keyed == {
        "features",
        "omit",
        "smoothing",
        "count",
        *roles,
        "folds",
        "seed",
        *(field.name for field in fields(Recipe)),
    }


def test_a_cached_result_sees_only_the_settings_that_key_it():
    seen = []

    @cached(FIT)
    def note(analysis):
        seen.append((analysis.settings.pooling, analysis.settings.priors))

    for query in ("priors=1,1,8", "priors=8,1,1&lang=ja", "pooling=1"):
        note(analysis_at(query))
    assert seen == [(0, None), (1, None)]


def test_a_measurement_as_the_class_is_taken_back_before_the_conditions():
    session = Session()
    session.open({"label": "petal_length", "keep_where": "sepal_width > 2.1"})
    settings = session.analysis.settings
    assert (settings.label, settings.keep_where) == (None, "sepal_width > 2.1")
