"""The sheets of an Excel 97–2003 workbook. xlrd keeps only filled rows, where calamine fills a rectangle."""

import io
from itertools import islice
from typing import Any

import xlrd  # type: ignore[import-untyped]

from bayesviz.datasets.formats.grid import Grid, check_spread
from bayesviz.errors import InputError


class Book:
    def __init__(self, content: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=content,
                logfile=io.StringIO(),
                on_demand=True,
                ragged_rows=True,
                formatting_info=True,  # for the merged cells
            )
        except xlrd.XLRDError:  # a password, or another program's file in the same container
            raise InputError("other_format") from None
        self.names: tuple[str, ...] = tuple(self._book.sheet_names())

    def is_visible(self, name: str) -> bool:
        return not self._book.sheet_by_name(name).visibility

    def grid(self, name: str, count: int | None = None) -> Grid:
        sheet = self._book.sheet_by_name(name)
        rows = [
            {at: self._value(cell.ctype, cell.value) for at, cell in enumerate(row) if cell.value != ""}
            for row in islice(sheet.get_rows(), count)
        ]
        ends = [(number, max(row) + 1) for number, row in enumerate(rows, 1) if row] or [(0, 0)]
        lowest, rightmost = ends[-1], max(ends, key=lambda end: end[1])
        check_spread(lowest, rightmost, sum(map(len, rows)))
        cells = [[row.get(at, "") for at in range(rightmost[1])] for row in rows[: lowest[0]]]
        merged = [
            (top, bottom - 1, left) for top, bottom, left, right in sheet.merged_cells if right == left + 1
        ]
        return Grid(cells, merged)

    def _value(self, kind: int, value: Any) -> Any:
        if kind == xlrd.XL_CELL_DATE and 0 <= value < 2_958_000:  # up to the year 9999
            moment = xlrd.xldate_as_datetime(value, self._book.datemode)
            return moment if value % 1 else moment.date()
        if kind == xlrd.XL_CELL_ERROR:
            return ""
        return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value
