"""`bayesviz.show` and its arguments. tests/browser/test_notebook.py runs it in Jupyter."""

import json
import re
import sys

import numpy as np
import pandas as pd
import pytest

import bayesviz
from bayesviz.notebook.arguments import OF_CLASSIFIER, analysis_of
from bayesviz.paths import ROOT
from tests.oracles import plain_decide, plain_leave_one_out

IRIS = pd.read_csv(ROOT / "data/iris.csv")


def analysis(table, label=None, **settings):
    return analysis_of(table, label, settings, (*OF_CLASSIFIER, "point"))[0]


def test_a_frame_a_path_and_a_name_give_the_published_scores():
    for table in (
        IRIS,
        IRIS.convert_dtypes(),
        IRIS.astype({"species": "category"}),
        ROOT / "data/iris.csv",
        "iris",
    ):
        found = analysis(table, features=IRIS.columns[:2], priors=np.array([1, 1, 8]))
        assert (found.features, found.training.correct) == (("sepal_length", "sepal_width"), 101)


def test_priors_and_costs_may_be_keyed_by_class():
    numbered = IRIS.assign(species=np.repeat([10, 9, 2], 50))
    costs = pd.DataFrame([[0, 10, 1], [1, 0, 1], [1, 1, 0]], [9, 2, 10], [9, 2, 10])
    found = analysis(numbered, "species", priors={10: 1, 2: 1, 9: 1}, costs=costs)
    assert (found.classes, found.training.cost, found.held_out.cost) == (("2", "9", "10"), 3, 13)
    assert analysis("iris", costs=[[0, 1, 1], [1, 0, 10], [1, 1, 0]]).training.cost == 3


def test_a_frames_own_types_are_trusted():
    generator, codes = np.random.default_rng(0), np.arange(80) % 5
    X = generator.normal(size=(80, 2)) + codes[:, None]
    names = np.array(["01", "1", "NA", "Yes", "yes"])
    frame = pd.DataFrame(
        {0: X[:, 0], "b": X[:, 1], "digits": [str(i % 3) for i in range(80)], "kind": names[codes]}
    )
    frame["grade"], frame["flag"] = pd.Categorical(np.arange(80) % 11), codes > 2
    frame["when"], frame["lists"] = pd.date_range("2020", periods=80), [[i] for i in range(80)]
    found = analysis(frame, "kind")
    assert (found.classes, found.features) == (tuple(names), ("0", "b"))
    assert (found.fit.rows.X == X).all()
    assert found.held_out.correct == (plain_decide(plain_leave_one_out(X, codes), [1] * 5) == codes).sum()
    worded = analysis(frame, "kind", features=["b", "digits", "grade", "flag"])
    graded = analysis(frame, "kind", features=["b", "grade"], point={"grade": 10, "b": 2})
    assert graded.settings.point == (("grade", 10), ("b", 2))
    assert analysis(frame, "kind", features=["flag"], point={"flag": True}).settings.point == (("flag", 1),)
    assert worded.categories == ("digits", "grade", "flag")
    assert worded.columns.levels("grade")[-3:] == ("8", "9", "10")


def test_missing_cells_of_any_type_are_skipped_and_a_row_number_is_no_feature():
    frame = IRIS.reset_index().convert_dtypes()
    frame.loc[3, "species"], frame.loc[7, "sepal_width"] = pd.NA, pd.NA
    found = analysis(frame)
    assert (found.fit.rows.skipped.tolist(), len(found.features)) == ([4, 8], 4)


@pytest.mark.parametrize(
    ("table", "arguments", "words"),
    [
        (IRIS, {"prior": [1, 1, 8]}, "no argument “prior”.*priors"),
        (IRIS, {"label": IRIS.species}, "not of type Series"),
        (IRIS, {"priors": [1, 1]}, "Give 3 priors"),
        (IRIS, {"priors": {"setosa": 1}}, "versicolor"),
        (IRIS, {"costs": [[0, 1], [1, 0], [1]]}, "row by row"),
        (IRIS, {"features": ["petal"]}, "no column named “petal”"),
        (IRIS, {"features": []}, "No feature"),
        (IRIS, {"label": "kind"}, "kind"),
        (IRIS, {"pooling": 2}, "from 0 to 1"),
        (IRIS, {"view": object()}, "view"),
        (IRIS, {"row": 151}, "no row 151"),
        (IRIS.iloc[:0], {}, "no rows"),
        (IRIS.iloc[48:], {}, "has 2 rows"),
        (IRIS.replace(5.1, np.inf), {}, "Row 1 of “sepal_length”"),
        (IRIS.to_numpy(), {}, "ndarray"),
        ("irises.csv", {}, "no file"),
    ],
)
def test_a_bad_argument_is_refused_in_words(table, arguments, words):
    with pytest.raises(bayesviz.InputError, match=words):
        bayesviz.show(table, **arguments)


def test_the_example_notebook_runs_and_its_picture_can_be_saved(tmp_path):
    names, shown = {}, []
    for cell in json.loads((ROOT / "docs/example.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *steps, last = "".join(cell["source"]).splitlines()
            exec("\n".join(steps), names)
            shown.append(eval(last, names))
    assert [each._repr_html_()[:7] for each in shown[:2]] == ["<iframe"] * 2
    assert len(shown[2]) > 0
    assert shown[3].between(0.6, 1).tolist() == [True] * 4
    (tmp_path / "marks.csv").write_text("a,b")
    with pytest.raises(bayesviz.InputError, match="not a web page"):
        shown[1].save(tmp_path / "marks.csv")
    shown[1].save(tmp_path / "page.html")
    assert "<title>The Bayes classifier on DataFrame" in (tmp_path / "page.html").read_text("utf-8")


def test_a_viewer_that_removes_the_frame_still_shows_the_scores():
    shown = bayesviz.show(IRIS.rename(columns={"sepal_length": "<b>長さ"}))
    output = shown._repr_html_()
    left = re.sub("<iframe.*</iframe>|<style>.*</style>", "", output, flags=re.DOTALL)
    for text in (left, repr(shown)):
        assert all(words in text for words in ("147/150", "146/150", "trust the notebook"))
    assert "<b>" not in left
    assert output.isascii()


def test_progress_shows_in_a_notebook_and_not_in_a_script(monkeypatch, capsys):
    monkeypatch.setattr("bayesviz.notebook.arguments.PROGRESS_DELAY", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    bayesviz.show()
    assert capsys.readouterr().out == ""
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    bayesviz.show()
    *lines, last, _ = capsys.readouterr().out.split("\r")
    assert "Fitting the models for the picture: 50%" in lines
    assert last.isspace()
