"""Guess the decimal mark: is 3,750 nearly four, or nearly four thousand?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bayesviz.datasets.column import Column
from bayesviz.datasets.formats.arrow import Cells, pc, sample_cells
from bayesviz.datasets.formats.cells import parse_number
from bayesviz.datasets.formats.numbers import unit_of
from bayesviz.errors import InputError
from bayesviz.text import Message

# The last resort. Spreadsheets separate cells with semicolons where the decimal mark is a comma.
_MARK_BESIDE = {"comma": "point", "semicolon": "comma"}


class Evidence(NamedTuple):
    mark: str | None  # the mark of most cells that can be read in one way only, such as 3,75
    doubtful: str | None  # a cell that can be read in both ways


def mark_evidence(cells: Iterable[str]) -> Evidence:
    votes: Counter[str] = Counter()
    doubtful = None
    for cell in cells:
        point, comma = parse_number(cell, "point"), parse_number(cell, "comma")
        if point and comma:
            doubtful = doubtful or (cell if point.value != comma.value else None)
        elif point or comma:
            votes["point" if point else "comma"] += 1
    return Evidence(_majority(votes), doubtful)


def guess_marks(
    names: Sequence[str], columns: Sequence[Cells], separator: str | None
) -> tuple[list[Column], str, list[Message]]:
    """The columns with their marks, the whole table's mark, and notes. A column's own cells count first."""
    evidence = [_column_evidence(column) for column in columns]
    shown = _majority(Counter(each.mark for each in evidence if each.mark))
    marks, notes = [], []
    for name, column, (mark, doubtful) in zip(names, columns, evidence, strict=True):
        if doubtful and not mark:
            mark = shown or ("point" if "." in doubtful else _MARK_BESIDE.get(separator or ""))
            fields = {"column": name, "value": doubtful, "row": pc.index(column, doubtful).as_py() + 1}
            if mark is None:
                raise InputError("decimal_unclear", **fields)
            if "," in doubtful or mark == "comma" or (separator == "semicolon" and not shown):
                why = "note.decimal_from_table" if shown else "note.decimal_assumed"
                notes.append(Message(why, {**fields, "mark": Message(f"note.mark_{mark}")}))
        marks.append(mark)
    overall = shown or _majority(Counter(filter(None, marks))) or "point"
    if with_comma := [name for name, mark in zip(names, marks, strict=True) if mark == "comma"]:
        notes.append(Message("note.decimal_comma", {"columns": with_comma}))
    # Where commas separate the cells, they are not the decimal mark.
    is_assumed = not shown and separator != "comma"
    found = [
        Column(cells, mark=mark or overall, is_mark_assumed=is_assumed)
        for cells, mark in zip(columns, marks, strict=True)
    ]
    return found, overall, notes


def _column_evidence(column: Cells) -> Evidence:
    if unit_of(column) is None:
        return Evidence(None, None)
    evidence = mark_evidence(sample_cells(column, 40))
    if evidence.mark:
        return evidence
    marked = pc.or_(pc.match_substring(column, ","), pc.match_substring(column, "."))
    return mark_evidence(sample_cells(column.filter(marked).unique(), 500))


def _majority(votes: Counter[str]) -> str | None:
    return max(("point", "comma"), key=lambda mark: votes[mark]) if votes else None
