import numpy as np
import pytest

from bayesviz.datasets.formats.cells import parse_number
from bayesviz.errors import InputError
from tests.datasets.samples import BODY, CSV, HEAD, dataset, lines, said, table


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        (".28", "point", 0.28),
        ("+1.5E-2", "point", 0.015),
        ("1.5D+02", "point", 150),
        ("−1.5", "point", -1.5),
        ("５．１", "point", 5.1),
        ("(1,200.50)", "point", -1200.5),
        ("12-", "point", -12),
        ("-$1,234", "point", -1234),
        ("1,23,456", "point", 123456),
        ("1'234.5", "point", 1234.5),
        ("1.234,5", "comma", 1234.5),
        ("1\u202f234,5 €", "comma", 1234.5),
        ("12.5%", "point", 12.5),
    ],
)
def test_spellings_of_numbers(cell, decimal, value):
    assert parse_number(cell, decimal).value == value


@pytest.mark.parametrize(
    "cell", ["", ".", "1,5", "0,750", "1_000", "10²", "2024-01-31", "1.2.3", "1-2", "<5", "-5-"]
)
def test_what_is_not_a_number(cell):
    assert parse_number(cell, "point") is None


def masses(cells, other, separator="\t", **options):
    rows = [["mass", "other", "kind"], *([cell, other, kind] for cell, kind in zip(cells, "ab", strict=True))]
    return dataset(lines(rows, separator), **options)


@pytest.mark.parametrize(
    ("cells", "other", "separator", "first", "words"),
    [
        (["3,750", "4,100"], "1.5", "\t", 3750, "as in the other columns"),
        (["3,750", "4,100"], "1,5", "\t", 3.75, "as in the other columns"),
        (["3.750", "4.100"], "1,5", ";", 3750, "as in the other columns"),
        (["3,750", "4,1"], "1.5", "\t", 3.75, "decimal mark in mass"),
        (["3,750", "1,004,100"], "7", "\t", 3750, "read as 3750"),
        (['"3,750"', '"4,100"'], "7", ",", 3750, "no other cell shows"),
        (["3,750", "4,100"], "7", ";", 3.75, "no other cell shows"),
        (["3.750", "4.100"], "7", ",", 3.75, ""),
    ],
)
def test_a_doubtful_mark_is_decided_by_evidence_and_said(cells, other, separator, first, words):
    data = masses(cells, other, separator)
    assert data.values[0, 0] == first
    assert words in said(data)


def test_without_evidence_the_user_decides():
    with pytest.raises(InputError, match=r"“3,750” \(row 1, column “mass”\).*decimal mark"):
        masses(["3,750", "4,100"], "7")
    assert masses(["3,750", "4,100"], "7", decimal="point").values[0, 0] == 3750
    assert masses(["3,750", "4,100"], "7", decimal="comma").values[0, 0] == 3.75


def test_a_rare_doubtful_cell_is_found_in_a_long_column():
    with pytest.raises(InputError, match="row 502"):
        table("a\tb\n" + "7\t8\n" * 501 + "1,200\t8\n" + "7\t8\n" * 501)


@pytest.mark.parametrize("word", ["oops", "inf", "1e999", "#DIV/0!", "5 mm", '"5,1"'])
def test_a_stray_word_is_missing_and_named(word):
    data = dataset(f"{CSV}{word},2.5,oak\n{BODY}")
    assert np.argwhere(np.isnan(data.values)).tolist() == [[24, 0]]
    assert "Row 25, column “length”: “" + word.strip('"') in said(data)


@pytest.mark.parametrize("word", ["NA", "?", ".", "n/a", "NaN", "NULL", "-", "#N/A"])
def test_spellings_of_missing(word):
    data = dataset(f"{HEAD}{word},2.5,oak\n{BODY}")
    assert np.isnan(data.values[0, 0])
    assert said(data) == f"Cells that say {word} count as missing in length."


def test_a_shared_unit_is_dropped_and_another_is_stray():
    data = dataset("size,kind\n5 cm,a\n6cm,a\n7 mm,b\n8.5 cm,b\n")
    np.testing.assert_array_equal(data.values[:, 0], [5, 6, np.nan, 8.5])
    assert "the unit cm was dropped" in said(data)


@pytest.mark.parametrize("code", [-999, -99, 99, 999.9, 9998, 888888, -9999.99])
def test_a_likely_code_for_missing_is_kept_with_a_warning(code):
    data = dataset(f"{HEAD}{code},2.5,oak\n{BODY}")
    assert data.values[0, 0] == code
    assert f"{code} in row 1" in said(data)


def test_a_high_mark_is_no_code():
    assert not dataset(lines([["mark", "kind"], *([99 - n * n % 41, "ab"[n % 2]] for n in range(30))])).notes


def test_numbers_are_read_exactly():
    values = np.random.default_rng(1).normal(size=(50, 3)) * [1e-9, 1, 1e9]
    data = dataset(lines([[*row, "ab"[n % 2]] for n, row in enumerate(values.tolist())]))
    np.testing.assert_array_equal(data.values, values)
