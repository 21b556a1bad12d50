"""The sheets of an Excel workbook (.xlsx or .xls), as rows of text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import IO, Any, NamedTuple

import xlrd  # type: ignore[import-untyped]
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bayesviz.datasets.formats.cells import is_number
from bayesviz.datasets.formats.decimals import mark_evidence
from bayesviz.datasets.formats.layout import MARGIN, SAMPLE_ROWS, Row
from bayesviz.datasets.formats.times import SECONDS_A_DAY, written_duration
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import MAX_UNPACKED_BYTES, MEGABYTE, ReadOptions, check_extent
from bayesviz.errors import InputError
from bayesviz.text import Message

_XLSX = b"PK\x03\x04"
SIGNATURES = (_XLSX, b"\xd0\xcf\x11\xe0")  # the second is that of .xls
JUDGED_ROWS = 50
_DAY_ZERO = datetime(1899, 12, 31)
# A self-closing cell has only formatting, and uses no memory when it is read.
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_CELL_WITHOUT_ADDRESS = re.compile(rb"<(?:\w+:)?c(?=[\s>])(?![^<>]*?\br=)")
_ANY_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\br=["'](\d+))?""")
_CHUNK = 4 * MEGABYTE

# In a sheet of more cells than this, at least one in SPARSEST must be filled.
ALWAYS_ALLOWED, SPARSEST = 1_000_000, 20


Place = tuple[int, int]  # a row and a column, from 1


class Grid(NamedTuple):
    cells: list[list[Any]]
    merged: list[tuple[int, int, int]]  # the first row, last row and column of each cell merged downwards


@dataclass(frozen=True)
class Worksheet:
    name: str
    siblings: tuple[str, ...]  # every sheet of the workbook
    rows: Iterator[Row]
    decimal: str | None  # None if no text cell shows it
    durations: set[int]  # the positions of the columns that hold some
    notes: list[Message]


def read_sheets(content: bytes, options: ReadOptions) -> Iterator[Worksheet]:
    with _refusing_damage():
        book = _XlsxBook(content) if content.startswith(_XLSX) else _XlsBook(content)

        def count_numbers(name: str) -> int:
            top = book.grid(name, JUDGED_ROWS).cells
            return sum(is_number(_text(cell, ".")) for row in top for cell in row)

        names, notes = chosen_sheets(options.sheet, book.names, book.visible or book.names, count_numbers)
    for name in names:
        with _refusing_damage():
            grid = book.grid(name)
            merged = _fill_merged(grid)
        yield _worksheet(name, book.names, grid.cells, options.decimal, [*notes, *merged])


def _worksheet(
    name: str, siblings: tuple[str, ...], cells: list[list[Any]], decimal: str | None, notes: list[Message]
) -> Worksheet:
    # Write numeric cells with the same decimal mark as numbers stored as text, so one rule reads both.
    texts = (cell for row in cells for cell in row if isinstance(cell, str) and "," in cell)
    decimal = decimal or mark_evidence(islice(texts, 1000)).mark
    mark = "," if decimal == "comma" else "."
    top = cells[:SAMPLE_ROWS]
    durations = {at for row in top for at, cell in enumerate(row) if _as_duration(cell) is not None}
    rows = ([_text(cell, mark) for cell in row] for row in cells)
    return Worksheet(name, siblings, rows, decimal, durations, notes)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # damage shows as errors of many kinds, and a Rust panic is not an Exception
        raise InputError("broken_workbook") from None


@contextmanager
def naming_other_sheets(chosen: Sequence[str], sheets: Sequence[str]) -> Iterator[None]:
    """If a sheet cannot be used, the table may be on another one. So the error names them."""
    try:
        yield
    except InputError as cause:
        if len(chosen) == 1 and (others := [name for name in sheets if name not in chosen]):
            raise InputError("in_sheet", cause=cause, name=chosen[0], names=others) from None
        raise


def chosen_sheets(
    wanted: Sequence[str], names: Sequence[str], visible: Sequence[str], count_numbers: Callable[[str], int]
) -> tuple[list[str], list[Message]]:
    """The wanted ones, or else the first visible one that has many numbers. A sheet of notes has few."""
    if unknown := [name for name in wanted if find_name(name, names) is None]:
        raise InputError("no_such_sheet", name=unknown[0], names=names)
    if wanted:
        return list(dict.fromkeys(find_name(name, names) or name for name in wanted)), []
    counts = {name: count_numbers(name) if visible[1:] else 0 for name in visible}
    name = next(name for name in visible if 2 * counts[name] >= max(counts.values()))
    return [name], [Message("note.sheet", {"name": name, "names": names})] if names[1:] else []


def _fill_merged(grid: Grid) -> list[Message]:
    """Copy a cell that is merged downwards into each of its rows. Excel stores it only in the first."""
    cells, filled = grid.cells, 0
    reached: dict[int, int] = {}
    for first, last, column in sorted(grid.merged):
        if reached.get(column, -1) < first < len(cells) and 0 <= column < len(cells[0]):
            reached[column] = last
            for row in cells[first + 1 : last + 1]:
                if any(isinstance(cell, float | int) for cell in row):
                    row[column] = cells[first][column]
                    filled += 1
    return [Message("note.merged_cells")] if filled else []


def _text(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, str) or (duration := _as_duration(cell)) is None:
        return str(cell)
    return written_duration(duration.total_seconds())


def _as_duration(cell: object) -> timedelta | None:
    """Unless it is formatted as a duration, a time of over 24 hours is stored as a day in early 1900."""
    if isinstance(cell, datetime) and _DAY_ZERO <= cell < datetime(1900, 3, 1):
        return cell - _DAY_ZERO
    return cell if isinstance(cell, timedelta) else None


class _XlsBook:
    """Excel 97–2003. xlrd keeps only the filled rows, where calamine would fill a whole rectangle."""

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
        self.visible = [name for name in self.names if not self._book.sheet_by_name(name).visibility]

    def grid(self, name: str, count: int | None = None) -> Grid:
        sheet = self._book.sheet_by_name(name)
        rows = [
            {at: self._value(cell) for at, cell in enumerate(row) if cell.value != ""}
            for row in islice(sheet.get_rows(), count)
        ]
        ends = [(number, max(row) + 1) for number, row in enumerate(rows, 1) if row] or [(0, 0)]
        lowest, rightmost = ends[-1], max(ends, key=lambda end: end[1])
        check_sparsity(lowest, rightmost, sum(map(len, rows)))
        cells = [[row.get(at, "") for at in range(rightmost[1])] for row in rows[: lowest[0]]]
        merged = [
            (top, bottom - 1, left) for top, bottom, left, right in sheet.merged_cells if right == left + 1
        ]
        return Grid(cells, merged)

    def _value(self, cell: Any) -> Any:
        kind, value, book = cell.ctype, cell.value, self._book
        if kind == xlrd.XL_CELL_DATE and 0 <= value < 2_958_000:  # up to the year 9999
            written = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
            if re.search(r"\[[hms]+\]", written, re.IGNORECASE):
                return timedelta(milliseconds=round(value * SECONDS_A_DAY * 1000))
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            return moment.time() if value < 1 else moment if value % 1 else moment.date()
        if kind == xlrd.XL_CELL_ERROR:
            return ""
        return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value


class _XlsxBook:
    def __init__(self, content: bytes) -> None:
        _check_size(content)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(each.name for each in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def grid(self, name: str, count: int | None = None) -> Grid:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        top, left = sheet.start or (0, 0)
        merged = [
            (first - top, last - top, column - left)
            for (first, column), (last, last_column) in sheet.merged_cell_ranges or []
            if column == last_column
        ]
        return Grid(sheet.to_python(nrows=count), merged)


def _check_size(content: bytes) -> None:
    """Check before opening, because a sheet is loaded as one rectangle that reaches its farthest cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("other_format")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError("workbook_too_large", limit=MAX_UNPACKED_BYTES // MEGABYTE)
        for member in archive.infolist():
            with archive.open(member) as part:
                _check_cells(part)


def _check_cells(part: IO[bytes]) -> None:
    """Check the cells' own addresses, because the size that a sheet declares is often wrong."""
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
        check_sparsity(max(ends), max(ends, key=lambda end: end[::-1]), filled)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number


def check_sparsity(lowest: Place, rightmost: Place, filled: int) -> None:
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
