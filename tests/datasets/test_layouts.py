"""One table, saved in many ways, always reads the same."""

import re

import numpy as np
import pytest

from bayesviz.datasets.options import ReadOptions
from bayesviz.errors import InputError
from bayesviz.text import Translator
from tests.datasets.samples import (
    BODY,
    CSV,
    HEAD,
    NAMES,
    ROWS,
    VALUES,
    assert_trees,
    dataset,
    lines,
    said,
    table,
)

ALL = [NAMES, *ROWS]
TABS = lines(ALL, "\t")
SPACES = lines(ALL, " ")
ARFF = """% trees
@RELATION trees
@attribute 'length' real
@ATTRIBUTE width\tNUMERIC
@attribute kind{oak,elm,ash}
@data
"""
SAME = {
    "plain": CSV,
    "tabs": TABS,
    "pipes": lines(ALL, "|"),
    "spaces": SPACES,
    "aligned": "".join(f"  {a:>8} {b:>8}   {c} \n" for a, b, c in ALL),
    "decimal commas": lines(ALL, ";").replace(".", ","),
    "decimal commas and spaces": SPACES.replace(".", ","),
    "quoted decimal commas": lines([[f'"{cell}"'.replace(".", ",") for cell in row] for row in ALL]),
    "spaces before quotes": lines([[f'"{cell}"' for cell in row] for row in ALL], ", "),
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n") + "\x1a",
    "old Mac": CSV.replace("\n", "\r"),
    "double spacing": CSV.replace("\n", "\r\r\n"),
    "sep line": "sep=;\n" + lines(ALL, ";"),
    "trailing separators": CSV.replace("\n", ",\n") + ",,,\n,,,\n",
    "trailing separators in the data only": HEAD + BODY.replace("\n", ",\n"),
    "margin": ",,,\n" + lines([["", *row] for row in ALL]),
    "title": "Trees of the park, 2024\n\n" + CSV,
    "title of three words": "Trees of Kyoto\n\n" + SPACES,
    "export details": "Exported:,2024-01-31,\nRows,24,\n,,\n" + CSV,
    "comments": "# by me\n# a, b, c\n"
    + HEAD
    + lines(ROWS[:5])
    + "# day 2, wet\n"
    + lines(ROWS[5:])
    + "# end",
    "many comments": "# remark 1, 2\n" * 1000 + CSV,
    "NumPy header": "# " + SPACES,
    "units": HEAD + "cm,(cm),\n" + BODY,
    "dashes for units": HEAD + "-,-,\n" + BODY,
    "group names": "Size,,\n" + CSV,
    "repeated group names": "Size,Size,Tree\n" + CSV,
    "totals": CSV + "Total,123.4,\nMean,5.1,\nMax,9,\n",
    "totals without a word": CSV + lines([[*VALUES.sum(axis=0).round(1), ""]]),
    "total named last": CSV + "120.5,123.4,Total\n",
    "footnotes": CSV + "\nSource: a survey, by us, in 2024, in the rain\n* dry weight\n",
    "footnote and spaces": SPACES + "Measured in May 2024 by the class\n",
    "joined files": HEAD + lines(ROWS[:9]) + HEAD + lines(ROWS[9:]),
    "doubled tabs": TABS.replace("\toak", "\t\toak", 2),
    "R write.table": "length width kind\n" + lines([[f'"{n}"', *row] for n, row in enumerate(ROWS, 1)], " "),
    "pandas index": lines([["", *NAMES], *([7 * n % 31, *row] for n, row in enumerate(ROWS))]),
    "Markdown": lines([["", *row, ""] for row in (NAMES, ["---", ":-:", "---"], *ROWS)], " | "),
    "code fence": f"```csv\n{CSV}```\n",
    "ARFF": ARFF + BODY.replace("oak", "'oak'") + "%\n",
    "Orange": lines([NAMES, ["c", "continuous", "oak elm ash"], ["", "", "class"], *ROWS], "\t"),
    "Orange without flags": lines([NAMES, ["c", "c", "d"], [], *ROWS], "\t"),
    "Orange with blank types": lines([NAMES, ["", "", "d"], ["", "", "class"], *ROWS], "\t"),
    "Orange with one type and no flags": lines([NAMES, ["", "", "d"], [], *ROWS], "\t"),
    "units like Orange's types": HEAD + "s,t,\n\n" + BODY,
    "units like Orange's lists": HEAD + "in cm,in cm,\n\n" + BODY,
    "Orange with no types": lines([NAMES, ["", "", ""], ["", "", "class"], *ROWS], "\t"),
    "Orange with notes": lines([NAMES, ["c", "c", "d"], ["unit=cm", "", "class a=b\\ c"], *ROWS], "\t"),
    "Orange with one prefix": "length,width,c#kind\n" + BODY,
    "ARFF with weights": ARFF + BODY.replace("oak", "oak, {1}"),
    "single quotes": lines([[f"'{name}'" for name in NAMES], *([a, b, f"'{c}'"] for a, b, c in ROWS)]),
    "single quotes and spaces": lines([[f"'{cell}'" for cell in row] for row in ALL], " "),
    "no name above the last column": "length,width\n" + BODY,
    "no name above the first column": "length\twidth\n\n" + lines([[c, a, b] for a, b, c in ROWS], "\t"),
    "a quote left open": CSV.replace("oak", '"oak', 1),
    "two quotes left open": CSV.replace("oak", '"oak', 2),
    "Orange prefixes": "C#length,C#width,cD#kind\n" + BODY,
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_dataset(form):
    assert_trees(dataset(SAME[form]))


@pytest.mark.parametrize("above", ["", "Trees\n", "# trees, by us\n", "Trees,,\n,,\n"])
def test_no_header(above):
    assert_trees(dataset(above + BODY), ["column_1", "column_2"])


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("title", "Trees of the park"),
        ("units", "cm (cm)"),
        ("totals", "The last 3 lines"),
        ("comments", "2 comment lines"),
        ("doubled tabs", "rows 1, 4"),
        ("decimal commas", "decimal mark in length, width"),
    ],
)
def test_what_was_done_is_said(form, words):
    assert words in said(table(SAME[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "iso2022_jp"])
def test_japanese_in_each_encoding(encoding):
    content = ("葉の長さ,葉の幅,種類\n" + BODY).encode(encoding)
    assert_trees(dataset(content), ["葉の長さ", "葉の幅"])


def test_windows_1252_is_guessed_and_other_encodings_are_chosen():
    assert_trees(dataset(("Länge,Größe,Art\n" + BODY).encode("cp1252")), ["Länge", "Größe"])
    assert_trees(dataset(("길이,너비,종\n" + BODY).encode("cp949"), encoding="cp949"), ["길이", "너비"])


@pytest.mark.parametrize("classes", ["αβγ", "абв", "✓✗○"])
def test_utf_8_is_never_taken_for_another_encoding(classes):
    data = dataset(HEAD + lines([[a, b, classes[n % 3]] for n, (a, b, _) in enumerate(ROWS)]))
    assert (set(data.classes), data.notes) == (set(classes), ())


@pytest.mark.parametrize("name", ["size (µm)", "area (m²)", "Å", "x ± sd"])
def test_a_windows_symbol_is_read_and_shown(name):
    data = dataset(CSV.replace("length", name).encode("cp1252"))
    assert_trees(data, [name, "width"])
    assert f"Windows-1252, which gives: {name}." in said(data)


def test_a_name_that_is_also_a_value_stays_in_the_header():
    rows = [[*row[:2], 2 * row[0], "survived" if n % 2 else "died"] for n, row in enumerate(ROWS)]
    read = table(lines([["age", "fare", "deck", "survived"], *rows]))
    assert (read.names, read.rows) == (("age", "fare", "deck", "survived"), 24)


@pytest.mark.parametrize("title", ["Trees\n\n", "Trees,,\n,,\n"])
def test_names_like_oranges_flags_below_a_title_are_names(title):
    assert_trees(dataset(f"{title}m,w,class\n{BODY}"), ["m", "w"])


def test_table_tells_what_was_used():
    read = table(SAME["decimal commas"], encoding="utf-8")
    assert read.options == ReadOptions(True, "semicolon", "comma", "utf-8", None)
    assert (read.names, read.rows, read.sheets) == (tuple(NAMES), 24, ())
    assert read.preview(1) == [["6,1", "3,2", "oak"]]
    assert read.text("kind")[:2] == ["oak", "elm"]


def test_the_header_guess_can_be_overruled():
    assert table(BODY, header=True).names == ("6.1", "3.2", "oak")
    assert table(CSV, header=False).preview(1) == [NAMES]


@pytest.mark.parametrize(
    "first", ["NA,NA,oak", "NA,NA,NA", ",,oak", "about 6,3.2,oak", "big,small,oak", "9,1,yew"]
)
@pytest.mark.parametrize("head", ["", HEAD])
def test_an_odd_first_row_stays(head, first):
    read = table(f"{head}{first}\n{BODY}")
    assert (read.rows, read.preview(1)) == (25, [first.split(",")])


@pytest.mark.parametrize("last", ["NA,NA,oak", ",,oak", "1.5,,", "big,2.5,yew"])
def test_an_odd_last_row_stays(last):
    assert table(f"{CSV}{last}\n").preview(25)[-1] == last.split(",")


def test_a_class_named_average_is_not_a_summary():
    assert table(CSV.replace("ash", "average")).rows == 24


@pytest.mark.parametrize("header", ["400,410,class", "2019,2020,kind", "1st,2nd,kind"])
def test_numbers_as_column_names(header):
    assert_trees(dataset(f"{header}\n{BODY}"), header.split(",")[:2])


def test_pandas_default_column_names():
    assert_trees(dataset("0,1,2\n" + BODY), ["0", "1"])


def test_repeated_names_are_told_apart():
    assert table("x,x,x_2,\n1,2,3,4\n").names == ("x", "x_3", "x_2", "column_4")
    two_tiers = "Leaf,,Stem,,Kind\nlength,width,length,width,\n1,2,3,4,a\n"
    assert table(two_tiers).names == ("Leaf length", "Leaf width", "Stem length", "Stem width", "Kind")


def test_names_with_spaces_in_an_aligned_table():
    text = "leaf length  leaf width  kind\n" + lines(ROWS, "   ")
    assert_trees(dataset(text), ["leaf length", "leaf width"])


def test_a_class_name_with_a_space_between_spaces():
    data = dataset(SPACES.replace("oak", "red oak"))
    assert data.classes == ("ash", "elm", "red oak")
    np.testing.assert_array_equal(data.values, VALUES)


def test_a_short_row_is_padded_and_named():
    data = dataset(HEAD + "1.5,2.5\n" + BODY)
    assert data.codes[0] == -1
    assert "Row 1 has too few cells" in said(data)


@pytest.mark.parametrize(
    ("text", "names", "cells"),
    [
        ("a,b\n1,2\n", ("a", "b"), [["1", "2"]]),
        ("1.5 2.5", ("column_1", "column_2"), [["1.5", "2.5"]]),
        ("leaf length\n1.5\n2.5\n", ("leaf length",), [["1.5"], ["2.5"]]),
        ("leaf length\n1,5\n2,5\n2,7", ("leaf length",), [["1,5"], ["2,5"], ["2,7"]]),
        ("a\tb\n?\t2\n", ("a", "b"), [["?", "2"]]),
        ("a,b\n1,\n,2\n", ("a", "b"), [["1", ""], ["", "2"]]),
        ("a,b,c\n1,2,3\n4,,\n", ("a", "b", "c"), [["1", "2", "3"], ["4", "", ""]]),
        ("a,b\n1,oops\n", ("a", "b"), [["1", "oops"]]),
        ('a,b\n1,"two\nlines, really"\n', ("a", "b"), [["1", "two\nlines, really"]]),
        ('"a" "b"\n1 " x y"\n2 " z"\n', ("a", "b"), [["1", "x y"], ["2", "z"]]),
        ("#,b\n1,2\n2,5\n", ("#", "b"), [["1", "2"], ["2", "5"]]),
        ("id,b\n#a1,2\n#a2,5\n", ("id", "b"), [["#a1", "2"], ["#a2", "5"]]),
    ],
)
def test_tiny_tables(text, names, cells):
    read = table(text)
    assert (read.names, read.preview(9)) == (names, cells)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("", "empty_table", "empty"),
        (HEAD, "no_data_rows", "--no-header"),
        (CSV.replace(".", ","), "short_header", "3 names"),
        (CSV + "1,5,2.5,oak\n" + BODY, "long_row", "Row 25 has 4 cells"),
        (lines([["kind", "a", "note"], *[["oak", 1.5, ""]] * 9, ["oak", 1, 5, ""]]), "long_row", "Row 10"),
        (ARFF + "{0 1.5, 2 oak}", "arff_sparse", "sparse"),
        ('[{"a": 1}]', "other_format", "CSV"),
    ],
    ids=lambda value: value[:16],
)
def test_refusals_name_the_fault(text, code, words):
    with pytest.raises(InputError) as caught:
        table(text)
    assert caught.value.code == code
    assert re.search(words, Translator().say(caught.value.message))
