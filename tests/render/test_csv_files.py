"""CSV that is safe to open in a spreadsheet."""

import csv
import io

import pytest

from bayesviz.render.csv_files import csv_text


def written(cell):
    return list(csv.reader(io.StringIO(csv_text([cell, "b"], [[cell, 1]]), newline="")))


@pytest.mark.parametrize("cell", ["=1+1", "+a", "-a", "@a", "-1+1", " =1", "\t=1"])
def test_formulas_stay_text(cell):
    assert written(cell) == [[f"'{cell}", "b"], [f"'{cell}", "1"]]


@pytest.mark.parametrize("cell", ["-1.5", "+2", "-1e-3", "-1,5", -1.5, 3, 'a,"b"\nc', "花"])
def test_numbers_and_plain_text_are_unchanged(cell):
    assert written(cell)[1] == [str(cell), "1"]


def test_a_carriage_return_cannot_start_a_row():
    assert written("a\r=1")[1:] == [["a\n=1", "1"]]
