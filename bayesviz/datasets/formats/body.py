"""Turn the rows below the header into columns, and set aside the rows that are not data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from bayesviz.core.arrays import Bools, Ints
from bayesviz.datasets.formats.arrow import Cells, mask, pa, pc, sample_cells
from bayesviz.datasets.formats.cells import DITTOS, any_number, is_missing, is_number
from bayesviz.datasets.formats.layout import COMMENT, MARGIN, Layout, Row
from bayesviz.datasets.formats.numbers import quoted, read_numbers, unit_of
from bayesviz.datasets.names import tidy_name
from bayesviz.datasets.options import check_extent
from bayesviz.errors import InputError
from bayesviz.text import Message

_BATCH_CELLS = 5_000
_FOOT_ROWS = 30
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|sd|std|st\.? ?dev|variance"
    r"|standard deviation|合計|総計|小計|計|平均|平均値|標準偏差)( ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
# "Max" may be a person's name, so these count only below a row that is surely a summary.
_LESSER_SUMMARY = re.compile(r"min(imum)?|max(imum)?|count|n|最[大小]値?", re.IGNORECASE)


Repairs = dict[str, list[int]]  # for each note's key, the positions of the rows that were repaired


def gather_columns(rows: Iterable[Row], layout: Layout, spaced: bool) -> tuple[list[Cells], Repairs]:
    """Columns from rows of any length."""
    repaired: Repairs = {}
    even, width = _padded_rows(rows, layout, spaced, repaired), layout.width
    batches = [pa.array([], pa.list_(pa.string()))]
    while batch := list(islice(even, _BATCH_CELLS // width + 1)):
        batches.append(pa.array(batch, pa.list_(pa.string())))
    cells = pa.concat_arrays(batches).flatten()
    return [cells.take(np.arange(position, len(cells), width)) for position in range(width)], repaired


def _padded_rows(rows: Iterable[Row], layout: Layout, spaced: bool, repaired: Repairs) -> Iterator[Row]:
    width, comments = layout.width, 0
    for position, row in enumerate(row for row in rows if "".join(row).strip()):
        if position % 1000 == 0:
            check_extent(position - comments, width, MARGIN)
        how = None
        if len(row) != width and _is_prose(row):
            comments += bool(COMMENT.match(row[0]))
            row, how = [" ".join(row)], "note.no_row"
        elif len(row) < width:
            how = "note.short_rows"
        elif len(row) > width:
            row, how = _shortened(row, layout, spaced, position - comments + 1)
        if how:
            repaired.setdefault(how, []).append(position)
        yield row + [""] * (width - len(row))


def _is_prose(row: Row) -> bool:
    words = sum(not (is_missing(cell) or is_number(cell)) for cell in map(str.strip, row))
    if COMMENT.match(row[0]) and not re.match(r"#\w+$", row[0]):
        return True
    return words == len(row) or (words > 3 and 4 * words >= 3 * len(row))


def _shortened(row: Row, layout: Layout, spaced: bool, number: int) -> tuple[Row, str]:
    width = layout.width
    filled = [cell for cell in row if cell.strip()]
    if not "".join(row[width:]).strip():
        # An extra cell early in the row would push a number into a later column of text.
        if not any(is_number(cell.strip()) for at, cell in enumerate(row) if at in layout.text_columns):
            return row[:width], "note.long_rows"
    elif len(filled) == width:
        return filled, "note.doubled_separators"
    words = [at for at, cell in enumerate(row) if not is_number(cell)]
    if spaced and len(words) == len(row) - width + 1 == words[-1] - words[0] + 1:
        name = " ".join(row[words[0] : words[-1] + 1])
        return [*row[: words[0]], name, *row[words[-1] + 1 :]], "note.joined_words"
    raise InputError("long_row", row=number, cells=len(row), width=width, text=quoted(" | ".join(row[:50])))


def keep_data_rows(
    columns: Sequence[Cells], header: Row | None, repaired: Repairs
) -> tuple[list[Cells], list[Message]]:
    """Remove empty rows, comments, copies of the header, totals and footnotes."""
    columns = [pc.utf8_trim_whitespace(column) for column in columns]
    filled = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        filled += pc.binary_length(column).to_numpy() > 0
    keep = filled > 0
    notes = []

    def set_aside(key: str, rows: list[int]) -> None:
        if rows:
            keep[rows] = False
            notes.append(Message(key, {"count": len(rows), "text": quoted(" ".join(_row(columns, rows[0])))}))

    set_aside("note.comments", _comments(columns, keep))
    set_aside("note.repeated_header", _header_copies(columns, header))
    set_aside("note.foot", _foot(columns, np.flatnonzero(keep)))
    columns = columns if keep.all() else [column.filter(keep) for column in columns]
    numbers = np.cumsum(keep)
    about = {key: numbers[positions][keep[positions]].tolist() for key, positions in repaired.items()}
    about["note.dittos"] = _fill_dittos(columns)
    return columns, notes + [Message(key, {"count": len(at), "rows": at}) for key, at in about.items() if at]


def _fill_dittos(columns: list[Cells]) -> list[int]:
    """Replace each ditto mark in `columns` with the cell above it, and return those rows' numbers."""
    rows: set[int] = set()
    for position, column in enumerate(columns):
        if (dittos := mask(pc.is_in(column, pa.array(DITTOS)))).any():
            above = np.maximum.accumulate(np.arange(1, len(column) + 1) * ~dittos)
            # The first row has no cell above.
            columns[position] = pa.concat_arrays([pa.array([""]), column]).take(above)
            rows.update((np.flatnonzero(dittos) + 1).tolist())
    return sorted(rows)


def _row(columns: Sequence[Cells], position: int) -> Row:
    return [column[position].as_py() for column in columns]


def _comments(columns: Sequence[Cells], keep: Bools) -> list[int]:
    marked = np.flatnonzero(mask(pc.match_substring_regex(columns[0], "^(#|%|//|```)")))
    # If most rows start with #, it is part of their ids and not a comment.
    if 2 * len(marked) > keep.sum() and len(columns) > 1 and all(sample_cells(columns[1].take(marked))):
        return []
    rows = zip(*(column.take(marked).to_pylist() for column in columns), strict=True)
    pairs = zip(marked.tolist(), rows, strict=True)
    return [at for at, row in pairs if COMMENT.match(row[0]) and not any(map(is_number, row[1:]))]


def _header_copies(columns: Sequence[Cells], header: Row | None) -> list[int]:
    """Copies of the header, left by joining files.

    Skipped if the header is numbers, as data could equal it.
    """
    named = [(column, name) for column, name in zip(columns, header or [], strict=False) if name]
    if all(is_number(name) for _, name in named):
        return []
    rows = np.flatnonzero(mask(pc.equal(*named[-1])))
    for column, name in named:
        if len(rows):
            rows = rows[[tidy_name(cell) == name for cell in column.take(rows).to_pylist()]]
    return list(rows.tolist())


def _foot(columns: Sequence[Cells], rows: Ints) -> list[int]:
    """The totals and footnotes among the last rows."""
    cut = len(rows)
    for at in reversed(range(max(1, len(rows) - _FOOT_ROWS), len(rows))):
        row = _row(columns, rows[at])
        cells = [(position, cell) for position, cell in enumerate(row) if cell]
        position, first = next((each for each in cells if _SUMMARY.fullmatch(each[1])), cells[0])
        if is_number(first) or is_missing(first):
            if at > 3 and _is_sum(columns, rows[:at], row):
                cut = at
            break
        if pc.index(columns[position], first).as_py() < rows[at]:
            break
        if _SUMMARY.fullmatch(first) or _is_footnote(columns, row, position):
            cut = at
        elif not _LESSER_SUMMARY.fullmatch(first):
            break
    return list(rows[cut:].tolist())


def _is_footnote(columns: Sequence[Cells], row: Row, position: int) -> bool:
    filled = sum(map(bool, row))
    if len(row) == 1 or (filled > 1 and any(map(any_number, row)) and not row[position].endswith(":")):
        return False
    if filled == 1 and _is_an_id(columns[position], row[position]):
        return False  # a sample with no measurement
    if filled == 1 or row[position].endswith(":"):
        return 2 * filled <= len(row)
    words = [column for column, cell in zip(columns, row, strict=True) if not is_missing(cell)]
    return filled < len(row) and any(unit_of(column) is not None for column in words)


def _is_an_id(column: Cells, cell: str) -> bool:
    """Whether the column's values are unique, and another has the same pattern as this cell: S7 and S12."""

    def build(name: str) -> str:
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", name))

    return len(column.unique()) == len(column) and any(
        other != cell and build(other) == build(cell) for other in sample_cells(column)
    )


def _is_sum(columns: Sequence[Cells], above: Ints, row: Row) -> bool:
    """Whether the row holds the totals of the rows above, although no word says so."""
    totals = [(column, n.value) for column, cell in zip(columns, row, strict=True) if (n := any_number(cell))]
    if len(totals) < 2 or all(row) or not any(total for _, total in totals):
        return False
    with np.errstate(all="ignore"):
        return all(
            any(
                np.isclose(np.nansum(read_numbers(column.take(above), mark).values), total, 1e-6, 0)
                for mark in ("point", "comma")
            )
            for column, total in totals
        )
