import csv
import io

import pytest

from bayesviz.datasets.names import find_name
from bayesviz.render.csv_files import csv_text


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("sepal_length", "Sepal.Length"),
        (" SEPAL length", "Sepal.Length"),
        ("Ab", "Ab"),
        ("ab", None),
        ("cd4", None),
    ],
)
def test_find_name(wanted, found):
    assert find_name(wanted, ["Sepal.Length", "Ab", "aB", "CD4-"]) == found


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
