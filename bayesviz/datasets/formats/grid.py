"""A sheet's cells as one rectangle, which must not be far larger than what it holds."""

from typing import Any, NamedTuple

from bayesviz.datasets.formats.layout import MARGIN
from bayesviz.datasets.options import check_extent
from bayesviz.errors import InputError

Place = tuple[int, int]  # a row and a column, from 1

# A rectangle of more cells than this must have one in SPARSEST of them filled.
ALWAYS_ALLOWED, SPARSEST = 1_000_000, 20


class Grid(NamedTuple):
    cells: list[list[Any]]
    merged: list[tuple[int, int, int]]  # the first row, last row and column of each cell merged downwards


def check_spread(lowest: Place, rightmost: Place, filled: int) -> None:
    rows, columns = lowest[0], rightmost[1]
    if rows * columns > max(ALWAYS_ALLOWED, SPARSEST * filled):
        raise InputError("far_cell", cells=[_address(*place) for place in sorted({lowest, rightmost})])
    check_extent(rows, columns, MARGIN)


def _address(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
