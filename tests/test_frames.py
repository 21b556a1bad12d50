"""DataFrames as students really have them, through `bayesviz.report` and `bayesviz.core`."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import bayesviz
from bayesviz import core
from bayesviz.paths import ROOT

IRIS = pd.read_csv(ROOT / "data/iris.csv")
X, y = IRIS.iloc[:, :4], IRIS.species
WITH_A_QUESTION_MARK = pd.read_csv(io.StringIO(IRIS.to_csv(index=False).replace("\n5.1,", "\n?,", 1)))


def right(tables):
    return np.trace(tables["training_confusion"]), np.trace(tables["confusion"])


@pytest.mark.parametrize(
    "table",
    [
        IRIS.astype(object),
        IRIS.assign(**{name: [Decimal(str(x)) for x in X[name]] for name in X}),
        IRIS.assign(petal_width=[Decimal("0.2"), *X.petal_width[1:]]),
        IRIS.astype(dict.fromkeys(X, pd.SparseDtype(float, 0.2))),
        IRIS.astype({"species": pd.SparseDtype(object, "setosa")}),
        polars.read_csv(ROOT / "data/iris.csv"),
        polars.read_csv(ROOT / "data/iris.csv", schema_overrides={"petal_width": polars.Decimal(4, 1)}),
        pyarrow.Table.from_pandas(IRIS),
    ],
    ids=["object", "decimal", "mixed", "sparse", "sparse class", "polars", "polars decimal", "arrow"],
)
def test_numbers_of_any_type_in_any_table_give_the_published_scores(table):
    tables = bayesviz.report(table)
    assert (right(tables), tables["means"].size) == ((147, 146), bayesviz.report(IRIS)["means"].size)


def test_a_blank_among_pythons_numbers_skips_its_row():
    frame = IRIS.astype(object)
    frame.iloc[0, 0], frame.iloc[1, 0] = None, pd.NA
    assert bayesviz.report(frame)["training_confusion"].to_numpy().sum() == 148


@pytest.mark.parametrize("arguments", [{}, {"features": ["sepal_length", "sepal_width"]}, {"lang": "ja"}])
def test_numbers_held_as_text_are_named_with_code_that_converts_them(arguments):
    df = WITH_A_QUESTION_MARK.copy()
    (note,) = (each for each in bayesviz.report(df, **arguments).notes if "to_numeric" in each)
    assert "sepal_length" in note
    assert "?" in note
    exec(note[note.index("df[") :], {"df": df, "pd": pd})
    tables = bayesviz.report(df, **arguments)
    assert tables["training_confusion"].to_numpy().sum() == 149
    assert "to_numeric" not in str(tables.notes)


@pytest.mark.parametrize(
    "arguments", [{"features": ["petal_width"]}, {"drop": ["sepal_length"]}, {"category": ["sepal_length"]}]
)
def test_text_that_the_caller_has_dealt_with_gets_no_such_note(arguments):
    assert "to_numeric" not in str(bayesviz.report(WITH_A_QUESTION_MARK, **arguments).notes)


def test_a_frame_of_nothing_but_text_is_told_how_to_convert_it():
    frame = pd.DataFrame({"x": np.linspace(0, 1, 150).astype(str), "species": y})
    with pytest.raises(bayesviz.InputError, match=r"“x”.*to_numeric"):
        bayesviz.report(frame)


@pytest.mark.parametrize("index", [range(150), [f"r{i}" for i in range(150)], [7] * 150, range(300, 0, -2)])
def test_predictions_line_up_with_the_frames_own_rows(index):
    df = IRIS.sample(frac=1, random_state=0).set_axis(index)
    df.iloc[3, 0] = np.nan
    tables, whole = bayesviz.report(df, pooling=1, priors="equal"), df.dropna()
    df["decided"] = tables.predictions["held_out_decision"]
    peer = LinearDiscriminantAnalysis(solver="svd", priors=[1 / 3] * 3)
    expected = cross_val_predict(peer, whole.iloc[:, :4], whole.species, cv=LeaveOneOut()).tolist()
    assert df.decided.tolist() == [*expected[:3], "", *expected[3:]]
    assert tables["rows"].index.tolist() == list(range(1, 151))


def test_columns_with_several_levels_are_named_by_their_tuples():
    frame = IRIS.set_axis(pd.MultiIndex.from_tuples((*name.split("_"), "")[:2] for name in IRIS), axis=1)
    for features in ([("sepal", "length"), ("sepal", "width")], frame.columns[:2]):
        assert right(bayesviz.report(frame, ("species", ""), features=features)) == (120, 116)


@pytest.mark.parametrize("labels", [list(IRIS), [("a", name) for name in IRIS]])
@pytest.mark.parametrize("collection", [list, iter])
def test_a_dropped_feature_gets_its_note_however_the_features_are_given(labels, collection):
    frame = IRIS.set_axis(pd.Index(labels), axis=1)
    tables = bayesviz.report(frame, labels[4], features=collection(labels[:3]), drop=labels[:1])
    assert f"“{labels[0]}” is not used as a feature, because it is also dropped." in tables.notes


@pytest.mark.parametrize("labels", [list(X), [0, 1, 2, 3], [40, 30, 20, 10], [("a", i) for i in range(4)]])
def test_a_model_finds_its_columns_by_label_in_a_frame_and_in_a_series(labels):
    frame = X.set_axis(labels, axis=1)
    model, turned = core.fit(frame, y), frame.iloc[:, ::-1]
    expected = core.fit(X.to_numpy(), y).posterior(X.to_numpy())
    np.testing.assert_allclose(model.posterior(turned), expected)
    np.testing.assert_allclose(model.posterior(turned.iloc[70]), expected[[70]])


def test_a_model_reads_a_whole_row_and_other_libraries_tables_by_name():
    model, turned = core.fit(X, y), IRIS.iloc[:, ::-1]
    assert model.predict(turned.iloc[0]).tolist() == ["setosa"]
    for table in (polars.from_pandas(turned), pyarrow.Table.from_pandas(turned)):
        assert (model.predict(table) == y).sum() == 147
    with pytest.raises(core.InputError, match="petal_width"):
        model.predict(X.iloc[0].rename({"petal_width": "other"}))


def test_what_has_no_labels_still_goes_by_position():
    rows = X.to_numpy()
    for fitted, new in [(X, pd.DataFrame(rows)), (pd.DataFrame(rows), X), (X, rows)]:
        assert (core.fit(fitted, y).predict(new) == y).sum() == 147
    assert core.fit(X, y).predict(pd.Series(rows[0])).tolist() == ["setosa"]
    for one in (X[["petal_width"]], pd.DataFrame(rows[:, 3])):
        assert (core.fit(one, y).predict(one.iloc[:, 0]) == y).sum() == 144


@pytest.mark.parametrize(
    ("table", "arguments"),
    [
        (X, {}),
        (IRIS[:50], {"label": "species"}),
        (IRIS, {"dimensions": 1}),
        (IRIS, {"indicator": ["species"]}),
    ],
)
def test_no_refusal_mentions_a_flag(table, arguments):
    with pytest.raises(bayesviz.InputError) as refusal:
        bayesviz.report(table, **arguments)
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize("classes", [[10, 9, 2], [0.5, 1.0, 2.0], pd.Categorical([3, 2, 1])])
def test_predictions_can_be_compared_with_classes_that_are_numbers(classes):
    df = X.assign(target=pd.Series(classes).repeat(50).array)
    assert (bayesviz.report(df, "target").predictions["held_out_decision"] == df.target).sum() == 146
    df.iloc[3, 0] = np.nan
    tables = bayesviz.report(df, "target")
    assert np.flatnonzero(tables.predictions["decision"].isna()).tolist() == [3]
    assert "skipped" in tables.notes[0]
