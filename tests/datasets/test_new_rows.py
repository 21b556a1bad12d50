import numpy as np
import pytest

from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.errors import InputError
from tests.datasets.samples import BODY, CSV, VALUES, dataset, lines, match_labels, match_rows, said, table

FEATURES = ["length", "width"]
TREES = dataset(CSV)


def test_columns_match_by_name_in_any_order():
    new = match_rows(table("note,WIDTH ,Length\nx,1,2\ny,?,oops\nz,5,6\n"), TREES, FEATURES)
    np.testing.assert_array_equal(new.values, [[2, 1], [np.nan, np.nan], [6, 5]])
    assert "Row 2, column “Length”: “oops”" in said(new)


def test_an_absent_feature_is_marginalised_and_said():
    new = match_rows(table("width\n1.5\n"), TREES, FEATURES)
    np.testing.assert_array_equal(new.values, [[np.nan, 1.5]])
    assert "no column for length" in said(new)


def test_no_matching_column_lists_both_sets_of_names():
    with pytest.raises(InputError, match=r"length, width.*a, b"):
        match_rows(table("a,b\n1,2\n"), TREES, FEATURES)


@pytest.mark.parametrize(
    ("text", "features", "expected"),
    [
        ("1.5,2.5", FEATURES, [1.5, 2.5]),
        ("oak,1.5,2.5", FEATURES, [1.5, 2.5]),
        ("?,2.5", FEATURES, [np.nan, 2.5]),
        ("1.5,2.5", ["width"], [2.5]),
        ("2.5", ["width"], [2.5]),
    ],
)
def test_rows_without_a_header_match_by_position(text, features, expected):
    new = match_rows(table(text), TREES, features)
    np.testing.assert_array_equal(new.values, [expected])
    assert "by position" in said(new)


@pytest.mark.parametrize(
    ("text", "features"), [("1,2,3", FEATURES), ("1", FEATURES), ("1,2", FEATURES[::-1])]
)
def test_an_unclear_position_is_refused(text, features):
    with pytest.raises(InputError, match="no header"):
        match_rows(table(text), TREES, features)


def test_a_gap_in_a_row_without_a_header_keeps_its_place():
    iris = bundled("iris")
    np.testing.assert_array_equal(
        match_rows(table("6,,4.9,1.7"), iris, iris.columns).values, [[6, np.nan, 4.9, 1.7]]
    )


@pytest.mark.parametrize("text", ["1.5,2.5", "2,1.5,2.5"])
def test_the_class_may_be_left_out_where_it_came_first(text):
    data = dataset(lines([[n % 2 + 1, *row] for n, row in enumerate(VALUES.tolist())]))
    assert match_rows(table(text), data, data.default_features).values.tolist() == [[1.5, 2.5]]


def test_test_labels_use_the_training_codes():
    codes = match_labels(table("Kind,length\nOAK,1\n,2\nelm,3\n"), TREES)
    assert codes.tolist() == [2, NO_CLASS, 1]
    np.testing.assert_array_equal(match_labels(table(BODY), TREES), TREES.codes)


@pytest.mark.parametrize(
    ("text", "words"),
    [("length\n1\n", "no class column “kind”"), ("length,kind\n1,oak\n2,yew\n", "Row 2.*“yew”")],
)
def test_test_labels_that_cannot_be_used(text, words):
    with pytest.raises(InputError, match=words):
        match_labels(table(text), TREES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sepal length (cm),花弁の幅 (cm)\n5,2", [[5, np.nan, np.nan, 2]]),
        ("5.1\t3.5\t1.4\t\n", [[5.1, 3.5, 1.4, np.nan]]),
        (",3.5,1.4,0.2", [[np.nan, 3.5, 1.4, 0.2]]),
        ("NA,NA,NA,NA", [[np.nan] * 4]),
        ("id,sepal_length,sepal_width\nS1,5,3\nS2,,", [[5, 3, np.nan, np.nan], [np.nan] * 4]),
    ],
)
def test_new_rows_as_people_type_them(text, expected):
    iris = bundled("iris")
    np.testing.assert_array_equal(match_rows(table(text), iris, iris.columns).values, expected)


def test_a_name_with_another_unit_is_not_the_axis():
    iris = bundled("iris")
    with pytest.raises(InputError, match="none of the model"):
        match_rows(table("sepal length (mm)\n50"), iris, iris.columns)


@pytest.mark.parametrize("class_first", [False, True])
def test_a_class_number_is_never_matched_as_a_feature(class_first):
    rows = [[n % 2 + 1, *row] if class_first else [*row, n % 2 + 1] for n, row in enumerate(VALUES.tolist())]
    names = ["class", "a", "b"] if class_first else ["a", "b", "class"]
    data = dataset(lines([["id", *names], *([n, *row] for n, row in enumerate(rows, 1))]))
    new = table(lines(rows))
    np.testing.assert_array_equal(match_rows(new, data, ["a", "b"], labelled=True).values, VALUES)
    np.testing.assert_array_equal(match_rows(new, data, ["a", "b"]).values, VALUES)


def test_class_names_do_not_make_up_for_a_missing_column():
    iris = bundled("iris")
    with pytest.raises(InputError, match="no header"):
        match_rows(table("5.1,3.5,1.4,setosa\n6,3,5,virginica"), iris, iris.columns)


def test_test_labels_keep_the_case_that_the_model_keeps():
    data = dataset(lines([["x", "genotype"], *([n / 7, ["AA", "Aa", "aa"][n % 3]] for n in range(12))]))
    assert match_labels(table("x,genotype\n1,aa\n2,AA"), data).tolist() == [2, 0]
    with pytest.raises(InputError, match="“aA”"):
        match_labels(table("x,genotype\n1,aA"), data)


def test_one_column_does_not_stand_in_for_two_features():
    data = dataset("x,X,kind\n" + BODY)
    np.testing.assert_array_equal(match_rows(table("x\n1.5\n"), data, ["x", "X"]).values, [[1.5, np.nan]])
