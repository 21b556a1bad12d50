"""A table as it was read: named columns of text, before any of them has a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayesviz.datasets.formats.arrow import Column, pc
from bayesviz.datasets.formats.cells import QUOTED_NA
from bayesviz.datasets.formats.numbers import Numbers, quoted, read_numbers, unit_of
from bayesviz.datasets.levels import Levels
from bayesviz.datasets.options import ReadOptions
from bayesviz.text import Message

_FEW = 4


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
    _numbers: dict[str, Numbers | None] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells)

    @property
    def rows(self) -> int:
        return len(next(iter(self.cells.values())))

    def text(self, column: str, rows: slice = slice(None)) -> list[str]:
        return ["NA" if cell == QUOTED_NA else cell for cell in self.cells[column][rows].to_pylist()]

    def preview(self, count: int) -> list[list[str]]:
        return [
            list(row) for row in zip(*(self.text(name, slice(count)) for name in self.cells), strict=True)
        ]

    def foreign_words(self) -> list[str]:
        """The first few names and cells that are not ASCII."""
        words = [name for name in self.cells if not name.isascii()]
        for column in self.cells.values():
            words += column.filter(pc.invert(pc.string_is_ascii(column))).unique()[:_FEW].to_pylist()
            if len(words) >= _FEW:
                break
        return [quoted(word) for word in words[:_FEW]]

    def numbers(self, column: str) -> Numbers | None:
        """None unless the column holds mostly numbers."""
        if column not in self._numbers:
            cells = self.cells[column]
            unit = unit_of(cells)
            self._numbers[column] = None if unit is None else read_numbers(cells, self.marks[column], unit)
        return self._numbers[column]
