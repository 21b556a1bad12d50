"""A column of text as numbers, and what had to be done to get them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.formats.arrow import Cells, distinct, mask, pa, pc, sample_cells, translated
from bayesviz.datasets.formats.cells import MISSING, column_unit, is_missing, parse_number
from bayesviz.errors import InputError
from bayesviz.text import Message

_MISSING = pa.array(
    sorted({case(word) for word in MISSING for case in (str.lower, str.upper, str.title)} | {"NaN"})
)
_PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# Values such as 99, -999, 9998 and 999.9, which surveys and instruments write for "missing".
_CODES_FOR_MISSING = np.array(
    [
        sign * float(digit * length + ending)
        for sign in (1, -1)
        for digit in "789"
        for length in range(1, 10)
        for ending in {digit, digit + ".9", digit + ".99", "7", "8"}
        if length > 1 or ending[0] == digit or digit == "9"
    ]
)
_JUDGED_CELLS = 60
_INVALID_QUOTED = 10
_LONGEST_QUOTE = 60


@dataclass(frozen=True, eq=False)
class Numbers:
    cells: Cells
    values: Floats  # NaN where the cell is missing or invalid
    invalid: Ints  # positions of cells that are neither numbers nor a spelling of "missing"
    unit: str
    reformatted: int | None  # the position of one cell like 1,234 or (5)

    @staticmethod
    def of(cells: Cells, values: Floats) -> "Numbers":
        """For values that are known, and need not be read from the cells."""
        gaps = np.flatnonzero(np.isnan(values))
        return Numbers(cells, values, gaps[~mask(pc.is_in(cells.take(gaps), _MISSING))], "", None)


def unit_of(column: Cells) -> str | None:
    """The unit of a column that holds mostly numbers, usually "". None for any other column."""
    sample = sample_cells(column, _JUDGED_CELLS)
    if 2 * sum(map(is_missing, sample)) > len(sample):
        sample = sample_cells(column.filter(pc.invert(pc.is_in(column, _MISSING))), _JUDGED_CELLS)
    return column_unit(sample)


def read_numbers(column: Cells, decimal: str, unit: str = "") -> Numbers:
    values = plain_numbers(column, decimal)
    rest = np.flatnonzero(~np.isfinite(values))
    spellings, codes = distinct(column.take(rest))
    parsed = [parse_number(cell, decimal) for cell in spellings]
    found = np.array([n.value if n and n.unit in ("", unit) else np.nan for n in parsed])
    found[np.isinf(found)] = np.nan
    values[rest] = found[codes]
    if unit == "%":  # a spreadsheet stores 5% as 0.05, and a workbook and its CSV should agree
        values /= 100
    is_invalid = np.isnan(found) & ~np.array([is_missing(cell) for cell in spellings], dtype=bool)
    is_reformatted = np.array([bool(n and n.reformatted) for n in parsed], dtype=bool) & ~is_invalid
    example = int(rest[is_reformatted[codes]][0]) if is_reformatted.any() else None
    return Numbers(column, values, rest[is_invalid[codes]], unit, example)


def read_in_unit(column: Cells, decimal: str, unit: str, name: str) -> Numbers:
    """For a column whose unit is known from another table. No unit on one side is no conflict."""
    numbers = read_numbers(column, decimal)
    spellings, rows = distinct(column.take(numbers.invalid))
    parsed = [parse_number(cell, decimal) for cell in spellings]
    for cell, number in zip(spellings, parsed, strict=True):
        unit = unit or (number.unit if number else "")
        if number and number.unit and number.unit.casefold() != unit.casefold():
            row = pc.index(column, cell).as_py() + 1
            raise InputError(
                "other_unit", column=name, row=row, value=quoted(cell), found=number.unit, unit=unit
            )
    found = np.array([n.value if n and np.isfinite(n.value) else np.nan for n in parsed], dtype=float)[rows]
    if np.isnan(found).all():
        return numbers
    # Beside 5%, a 7 could be 7% or 700%. By itself it is a fraction, as in a workbook.
    if unit == "%" and (bare := np.flatnonzero(np.nan_to_num(numbers.values)).tolist()):
        raise InputError("bare_percent", column=name, row=bare[0] + 1, value=quoted(column[bare[0]].as_py()))
    numbers.values[numbers.invalid] = found / (100 if unit == "%" else 1)
    return replace(numbers, invalid=numbers.invalid[np.isnan(found)], unit=unit)


def plain_numbers(column: Cells, decimal: str) -> Floats:
    """Convert ordinary cells such as -1.5e3 all at once. The others become NaN."""
    if decimal == "comma":
        column = translated(column, b",.", b".,")
    numbers = _cast(column)
    if numbers is None:
        numbers = _cast(pc.if_else(pc.is_in(column, _MISSING), None, column))
    if numbers is None:
        numbers = pc.if_else(pc.match_substring_regex(column, _PLAIN), column, None).cast(pa.float64())
    return np.array(numbers.to_numpy(zero_copy_only=False), dtype=np.float64)


def _cast(column: Cells) -> Cells | None:
    try:
        column[:200].cast(pa.float64())  # try a few first, since failing on a whole column is slow
        return column.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def number_notes(columns: Mapping[str, Numbers]) -> list[Message]:
    notes: list[Message] = []
    spellings: dict[str, None] = {}
    with_gaps = []
    quota = _INVALID_QUOTED
    for name, numbers in columns.items():
        notes += _invalid_notes(name, numbers, max(quota, 1))
        quota -= len(numbers.invalid)
        notes += _style_notes(name, numbers)
        gaps = np.setdiff1d(np.flatnonzero(np.isnan(numbers.values)), numbers.invalid, assume_unique=True)
        if words := [word for word in numbers.cells.take(gaps).unique().to_pylist() if word]:
            spellings.update(dict.fromkeys(words))
            with_gaps.append(name)
    if with_gaps:
        notes.append(Message("note.missing_words", {"values": list(spellings), "columns": with_gaps}))
    return notes


def quoted(text: str) -> str:
    """The text, cut short enough to quote in a message."""
    text = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def _invalid_notes(name: str, numbers: Numbers, quota: int) -> list[Message]:
    notes = [
        Message("note.stray", {"row": row + 1, "column": name, "value": quoted(numbers.cells[row].as_py())})
        for row in numbers.invalid[:quota].tolist()
    ]
    if rows := (numbers.invalid[quota:] + 1).tolist():
        notes.append(Message("note.more_strays", {"column": name, "count": len(rows), "rows": rows}))
    return notes


def _style_notes(name: str, numbers: Numbers) -> list[Message]:
    notes = []
    if numbers.unit:
        key = "note.percent" if numbers.unit == "%" else "note.unit"
        notes.append(Message(key, {"column": name, "unit": numbers.unit}))
    if (row := numbers.reformatted) is not None:
        example = {"value": numbers.cells[row].as_py(), "number": f"{numbers.values[row]:.15g}"}
        notes.append(Message("note.restyled", {"column": name, "row": row + 1, **example}))
    for code in _codes_for_missing(numbers.values):
        rows = (np.flatnonzero(numbers.values == code) + 1).tolist()
        fields = {"column": name, "value": f"{code:.15g}", "rows": rows, "count": len(rows)}
        notes.append(Message("note.missing_code", fields))
    return notes


def _codes_for_missing(values: Floats) -> list[float]:
    """Values such as -999 that lie far outside the others, or are the only negative values."""
    values = values[~np.isnan(values)]
    if not len(values) or not np.isin([values.min(), values.max()], _CODES_FOR_MISSING).any():
        return []
    like = np.isin(values, _CODES_FOR_MISSING)
    if like.all():
        return []
    low, high = float(values[~like].min()), float(values[~like].max())
    reach = 2 * (high - low)
    codes: list[float] = np.unique(values[like]).tolist()
    return [code for code in codes if not low - reach <= code <= high + reach or code < 0 <= low]
