"""One sheet of a workbook, as rows of text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bayesviz.datasets.formats import xls, xlsx
from bayesviz.datasets.formats.cells import is_number
from bayesviz.datasets.formats.decimals import weigh
from bayesviz.datasets.formats.grid import Grid
from bayesviz.datasets.formats.layout import Row
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import ReadOptions
from bayesviz.errors import InputError
from bayesviz.text import Message

_XLSX = b"PK\x03\x04"
SIGNATURES = (_XLSX, b"\xd0\xcf\x11\xe0")  # and that of .xls
_JUDGED_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    name: str
    siblings: tuple[str, ...]  # every sheet of the workbook
    rows: Iterator[Row]
    decimal: str | None  # None if no cell of text tells
    notes: list[Message]


def read_sheet(content: bytes, options: ReadOptions) -> Sheet:
    try:
        book = xlsx.Book(content) if content.startswith(_XLSX) else xls.Book(content)
        names = book.names
        name = _likeliest(book) if options.sheet is None else find_name(options.sheet, names)
        if name is None:
            raise InputError("no_such_sheet", name=options.sheet, names=names)
        grid = book.grid(name)
        cells, notes = grid.cells, _fill_merged(grid)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # damage shows as errors of many kinds, and a Rust panic is not an Exception
        raise InputError("broken_workbook") from None
    if options.sheet is None and len(names) > 1:
        notes.insert(0, Message("note.sheet", {"name": name, "names": names}))
    # True numbers are written with the mark of the numbers stored as text, so that one rule reads both.
    texts = (cell for row in cells for cell in row if isinstance(cell, str) and "," in cell)
    decimal = options.decimal or weigh(islice(texts, 1000)).mark
    mark = "," if decimal == "comma" else "."
    return Sheet(name, names, ([_text(cell, mark) for cell in row] for row in cells), decimal, notes)


def _likeliest(book: xls.Book | xlsx.Book) -> str:
    """The first visible sheet with a fair share of numbers; a sheet of notes has few."""
    visible = list(filter(book.is_visible, book.names)) or list(book.names)
    if len(visible) == 1:
        return visible[0]
    counts = {}
    for name in visible:
        top = book.grid(name, _JUDGED_ROWS).cells
        counts[name] = sum(is_number(_text(cell, ".")) for row in top for cell in row)
    return next(name for name in visible if 2 * counts[name] >= max(counts.values()))


def _fill_merged(grid: Grid) -> list[Message]:
    """A class name merged down over its rows is stored in the first of them only."""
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
    return str(cell)
