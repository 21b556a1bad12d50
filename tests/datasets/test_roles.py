import numpy as np
import pytest

from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.prepared import prepare
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset, choose_class
from bayesviz.errors import InputError
from bayesviz.paths import ROOT
from bayesviz.text import Translator
from tests.datasets.samples import CSV, KINDS, NAMES, ROWS, VALUES, assert_trees, dataset, lines, said, table


def with_column(name, cells):
    return lines([[name, *NAMES], *([cell, *row] for cell, row in zip(cells, ROWS, strict=True))])


def labelled(labels):
    return dataset(lines([["x", "class"], *([n * n + 0.5, label] for n, label in enumerate(labels))]))


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_tables_read_the_same_as_files(name):
    read, expected = build_dataset(read_file(str(ROOT / "data" / f"{name}.csv"))), bundled(name)
    assert (read.label, read.classes) == (expected.label, expected.classes)
    assert read.default_features == expected.default_features
    np.testing.assert_array_equal(read.values, expected.values)
    np.testing.assert_array_equal(read.codes, expected.codes)


@pytest.mark.parametrize("ending", ["", " ", " {index}"])
def test_the_textbook_iris_layout(ending):
    iris = bundled("iris")
    millimetres = (iris.values * 10).round().astype(int)
    rows = [" ".join(map(str, [*row, code + 1])) for row, code in zip(millimetres, iris.codes, strict=True)]
    data = dataset("\n".join(row + ending.format(index=n % 50 + 1) for n, row in enumerate(rows)))
    assert (data.label, data.classes) == ("column_5", ("1", "2", "3"))
    assert data.default_features == ("column_1", "column_2", "column_3", "column_4")
    np.testing.assert_array_equal(data.values[:, :4], millimetres)


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("labels", [["a", "b"], [0, 1], [-1, 1], [1, 2, 7], ["TRUE", "FALSE"], [0.0, 1.0]])
def test_the_class_column_is_found_anywhere(position, labels):
    rows = [
        [*row[:position], labels[n % len(labels)], *row[position:]] for n, row in enumerate(VALUES.tolist())
    ]
    data = dataset(lines(rows))
    assert (data.label, len(data.classes)) == (f"column_{position + 1}", len(labels))
    np.testing.assert_array_equal(data.values, VALUES)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(1, 25), "row_number"),
        ("n", [7 * n % 24 for n in range(24)], "row_number"),
        ("PatientID", [n * n * 37 % 1009 for n in range(24)], "id"),
        ("year", [2007, 2009] * 12, "date"),
        ("code", [1, 2, 3] * 8, "class_copy"),
        ("extra", [1.5, "", "", ""] * 6, "sparse"),
        ("ticket", [f"{n}.5" if n % 3 else f"A/{n}" for n in range(24)], "mixed"),
        ("who", [f"tree {n}" for n in range(24)], "text"),
        ("when", [f"{n + 1}.01.2024" for n in range(24)], "date"),
        ("caught", ["14-Jun-83", "2-Jul-83"] * 12, "date"),
        ("Remarks", ["checked"] * 24, "text"),
        ("flat", [0.5] * 24, "constant"),
        ("is_train", [0, 1] * 12, "split"),
        ("filter_$", [1, 1, 0, 1] * 6, "split"),
        ("Proband", [n // 4 + 3 for n in range(24)], "subject"),
        ("nth", [n // 2 + 1 for n in range(24)], "subject"),
        ("trial", [n % 8 + 1 for n in range(24)], "cycle"),
        ("blank", [""] * 24, "empty"),
    ],
)
def test_columns_that_are_not_measurements(name, cells, reason):
    data = dataset(with_column(name, cells))
    assert_trees(data)
    assert data.reasons[name].key == f"reason.{reason}"
    assert Translator().say(data.reasons[name])
    assert (name in data.columns) == (reason not in ("text", "empty") and name not in ("when", "caught"))
    assert name in said(data)


@pytest.mark.parametrize("name", ["lipid", "age_years", "NO", "mass_index"])
def test_measurements_with_suspicious_names_stay(name):
    assert name in dataset(with_column(name, [11, 35, 22, 47] * 6)).default_features


def test_a_tiny_table_of_whole_numbers():
    data = dataset("x,c\n0,A\n2,A\n3,B\n5,B\n7,B\n9,B\n")
    assert (data.label, data.values[:, 0].tolist()) == ("c", [0, 2, 3, 5, 7, 9])


def test_the_class_column_can_be_chosen_by_a_rough_name():
    text = with_column("Soil type", ["wet", "dry"] * 12)
    assert dataset(text, "soil_TYPE").classes == ("dry", "wet")
    with pytest.raises(InputError, match="Soil type, length, width, kind"):
        dataset(text, "colour")


def test_spellings_of_a_class_are_merged_and_said():
    data = labelled(["Red oak", "red  oak", "Red oak", "ＲＥＤ oak.", "caf\u00e9", "cafe\u0301", "NA", ""])
    assert data.classes == ("Red oak", "café")
    assert data.codes.tolist() == [0, 0, 0, 0, 1, 1, NO_CLASS, NO_CLASS]
    assert "merged into the one class “Red oak”" in said(data)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "2", "2.0", "-1"], ("-1", "2", "10")),
        (["+", "-"], ("+", "-")),
        (["None", "Mild"], ("Mild", "None")),
    ],
)
def test_class_names(labels, classes):
    assert labelled(labels * 2).classes == classes


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (CSV.replace("elm", "oak").replace("ash", "oak"), "single_class"),
        (CSV.replace("elm", "oak").replace("ash", "Oak"), "single_class_by_case"),
        (lines([["x", "class"], *([n / 7, f"c{n % 31}"] for n in range(62))]), "too_many_classes"),
        (lines(VALUES), "no_class_column"),
        (lines([["x", "species"], [1.5, ""], [2.5, ""]]), "class_column_empty"),
        (lines([["colour", "kind"], *(["red", kind] for kind in KINDS)]), "no_numbers"),
    ],
    ids=lambda value: value[:16],
)
def test_a_table_that_cannot_be_classified_can_still_be_shown(text, code):
    read = table(text)
    assert (choose_class(prepare(read), None)[0] is None) == (code == "no_class_column")
    with pytest.raises(InputError) as caught:
        build_dataset(read)
    assert caught.value.code == code
    assert str(caught.value)


def test_declared_roles_are_followed():
    header = [["a", "b", "c", "d"], ["d", "c", "c", "d"], ["class", "", "meta", ""]]
    data = dataset(lines([*header, *([n % 2, n / 7, n / 3, n % 3] for n in range(12))], "\t"))
    assert (data.label, data.columns, data.default_features) == ("a", ("b", "c", "d"), ("b",))
