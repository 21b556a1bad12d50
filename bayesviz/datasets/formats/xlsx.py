"""The sheets of an .xlsx workbook."""

import io
import re
import zipfile
from typing import IO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bayesviz.datasets.formats.grid import Grid, check_spread
from bayesviz.datasets.options import MAX_UNPACKED_BYTES, MEGABYTE
from bayesviz.errors import InputError

# A cell that closes itself is only formatted, and takes no room when read.
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_CELL_WITHOUT_ADDRESS = re.compile(rb"<(?:\w+:)?c(?=[\s>])(?![^<>]*?\br=)")
_ANY_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\br=["'](\d+))?""")
_CHUNK = 4 * MEGABYTE


class Book:
    def __init__(self, content: bytes) -> None:
        _check_size(content)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self._sheets = {each.name: each for each in self._book.sheets_metadata}
        self.names = tuple(name for name, each in self._sheets.items() if each.typ == SheetTypeEnum.WorkSheet)

    def is_visible(self, name: str) -> bool:
        return self._sheets[name].visible == SheetVisibleEnum.Visible

    def grid(self, name: str, count: int | None = None) -> Grid:
        sheet = self._book.get_sheet_by_name(name)
        top, left = sheet.start or (0, 0)
        merged = [
            (first - top, last - top, column - left)
            for (first, column), (last, last_column) in sheet.merged_cell_ranges or []
            if column == last_column
        ]
        return Grid(sheet.to_python(nrows=count), merged)


def _check_size(content: bytes) -> None:
    """Before the workbook is opened: a sheet is loaded as one rectangle out to its farthest cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("other_format")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError("workbook_too_large", limit=MAX_UNPACKED_BYTES // MEGABYTE)
        for member in archive.infolist():
            with archive.open(member) as part:
                _check_cells(part)


def _check_cells(part: IO[bytes]) -> None:
    """The cells' own addresses count, because the extent that a sheet declares is often wrong."""
    ends = [(0, 0)]
    filled = counted = 0
    overlap = b""
    while chunk := part.read(_CHUNK):
        xml, overlap = overlap + chunk, chunk[-1000:]
        if addresses := _CELL.findall(xml):
            filled += len(addresses)
            # Each column's last cell, and the lowest of all, wherever it is listed.
            ends += [(int(row), _column_number(letters)) for letters, row in dict(addresses).items()]
            lowest = max({row for _, row in addresses}, key=int)
            ends.append((int(lowest), _column_number(next(each for each, row in addresses if row == lowest))))
        if _CELL_WITHOUT_ADDRESS.search(xml):
            pieces = _ROW.split(xml)
            counted += len(pieces) // 2
            widths = [len(_ANY_CELL.findall(row)) for row in pieces[::2]]
            filled += sum(widths)
            ends.append((max(counted, *(int(number or 0) for number in pieces[1::2]), 0), max(widths)))
        check_spread(max(ends), max(ends, key=lambda end: end[::-1]), filled)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number
