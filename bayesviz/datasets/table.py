"""A table as it was read: named columns of text, before any of them has a role."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from bayesviz.core.arrays import Bools
from bayesviz.datasets.formats.arrow import Column, pc
from bayesviz.datasets.formats.cells import QUOTED_NA
from bayesviz.datasets.formats.numbers import Numbers, quoted, read_numbers, unit_of
from bayesviz.datasets.levels import Levels
from bayesviz.datasets.options import ReadOptions
from bayesviz.text import Message

_FEW = 4
_MANY_DECIMALS = re.compile(r"-?\d+\.\d{7,}(e[-+]?\d+)?")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: Mapping[str, Column]  # by column name, in the file's order
    marks: Mapping[str, str]  # each column's decimal mark
    options: ReadOptions  # as used; None where the format has no such choice
    declared: Mapping[str, str]  # "class", "categories" or "ignored", where the file itself says so
    levels: Mapping[str, Sequence[str]]  # the values that the file declares for a column, if any
    margins: tuple[int, int]  # how many empty columns were cut from the left and from the right
    sheets: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    # The options that the user set; None if the table is not from a file.
    overruled: ReadOptions | None = None
    # For a DataFrame: the levels of each column that does not hold numbers.
    typed: Mapping[str, Levels] = field(default_factory=dict)
    # For columns whose type is known, so that their cells are not judged: the numbers, or None for text.
    given_numbers: Mapping[str, Numbers | None] = field(default_factory=dict)
    _numbers: dict[str, Numbers | None] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells)

    @property
    def rows(self) -> int:
        return len(next(iter(self.cells.values())))

    def text(self, column: str, rows: slice = slice(None)) -> list[str]:
        return ["NA" if cell == QUOTED_NA else cell for cell in self.cells[column][rows].to_pylist()]

    def first_cells(self, column: str, count: int) -> list[str]:
        """For display. A number that was computed, and not written in a file, is rounded."""
        cells = self.text(column, slice(count))
        if not self.given_numbers.get(column):
            return cells
        return [f"{float(cell):.6g}" if _MANY_DECIMALS.fullmatch(cell) else cell for cell in cells]

    def preview(self, count: int) -> list[list[str]]:
        return [
            list(row) for row in zip(*(self.first_cells(name, count) for name in self.cells), strict=True)
        ]

    def take(self, rows: Bools, names: Iterable[str] | None = None) -> "Table":
        """A table of only these rows, and if `names` are given of only those columns."""
        cells = {name: self.cells[name].filter(rows) for name in names or self.cells}
        given = {
            name: numbers and Numbers.of(cells[name], numbers.values[rows])
            for name, numbers in self.given_numbers.items()
            if name in cells
        }
        typed = {name: levels.take(rows) for name, levels in self.typed.items() if name in cells}
        return replace(self, cells=cells, typed=typed, given_numbers=given, _numbers={})

    def renamed(self, sources: Mapping[str, str]) -> "Table":
        """A table of the columns that `sources` names, each under its key there."""

        def moved(by_column: Mapping[str, T]) -> dict[str, T]:
            return {name: by_column[source] for name, source in sources.items() if source in by_column}

        parts = ("cells", "marks", "declared", "levels", "typed", "given_numbers", "_numbers")
        changes: dict[str, Any] = {part: moved(getattr(self, part)) for part in parts}
        return replace(self, **changes)

    def foreign_words(self) -> list[str]:
        """The first few names and cells that are not ASCII."""
        words = [name for name in self.cells if not name.isascii()]
        for column in self.cells.values():
            words += column.filter(pc.invert(pc.string_is_ascii(column))).unique()[:_FEW].to_pylist()
            if len(words) >= _FEW:
                break
        return [quoted(word) for word in words[:_FEW]]

    def as_numbers(self, column: str) -> Numbers:
        """The column's numbers, however few of its cells hold one."""
        return self.numbers(column) or read_numbers(self.cells[column], self.marks[column])

    def numbers(self, column: str) -> Numbers | None:
        """None unless the column holds mostly numbers."""
        if column in self.given_numbers:
            return self.given_numbers[column]
        if column not in self._numbers:
            cells = self.cells[column]
            unit = unit_of(cells)
            self._numbers[column] = None if unit is None else read_numbers(cells, self.marks[column], unit)
        return self._numbers[column]
