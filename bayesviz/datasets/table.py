"""A table as it was read: named columns with their types, before any of them has a role."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Bools, Ints
from bayesviz.datasets.column import Column, ColumnType, Role
from bayesviz.datasets.formats.arrow import pc
from bayesviz.datasets.formats.cells import QUOTED_NA
from bayesviz.datasets.formats.numbers import quoted
from bayesviz.datasets.options import ReadOptions
from bayesviz.text import Message

_FEW = 4
_MANY_DECIMALS = re.compile(r"-?\d+\.\d{7,}(e[-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Mapping[str, Column]  # by name, in the file's order
    options: ReadOptions  # as used; None where the format has no such choice
    margins: tuple[int, int] = (0, 0)  # how many empty columns were cut from the left and from the right
    sheets: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    # The options that the user set; None if the table is not from a file.
    overruled: ReadOptions | None = None

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def own_names(self) -> tuple[str, ...]:
        """Without the column that stacking adds."""
        return tuple(name for name, column in self.columns.items() if column.role != "source")

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    @property
    def has_names(self) -> bool:
        """False if its columns are only numbered."""
        return self.options.header is not False or bool(self.options.names)

    def with_role(self, role: Role) -> str | None:
        """The name of the first column that has this role."""
        return next((name for name, column in self.columns.items() if column.role == role), None)

    def text(self, name: str, rows: slice = slice(None)) -> list[str]:
        return ["NA" if cell == QUOTED_NA else cell for cell in self[name].cells[rows].to_pylist()]

    def first_cells(self, name: str, count: int) -> list[str]:
        """For display. A number that was not written as text is rounded."""
        cells = self.text(name, slice(count))
        if not self[name].given:
            return cells
        return [f"{float(cell):.6g}" if _MANY_DECIMALS.fullmatch(cell) else cell for cell in cells]

    def preview(self, count: int) -> list[list[str]]:
        columns = (self.first_cells(name, count) for name in self.names)
        return [list(row) for row in zip(*columns, strict=True)]

    def take(self, rows: Bools | Ints, names: Iterable[str] | None = None) -> "Table":
        """A table of only these rows, and if `names` are given of only those columns."""
        positions = np.arange(self.rows)[rows]
        return replace(self, columns={name: self[name].take(positions) for name in names or self.names})

    def read_as(self, name: str, fitted: ColumnType) -> Column:
        """The column, with its type in the fitted table. The user's order of dates comes first."""
        if fitted.kind == "date":
            fitted = replace(fitted, order=self.options.dates or fitted.order)
        return self[name].check().read_as(fitted, name)

    def with_columns(self, columns: Mapping[str, Column]) -> "Table":
        return replace(self, columns={**self.columns, **columns})

    def renamed(self, sources: Mapping[str, str]) -> "Table":
        """A table of the columns that `sources` names, each under its key there."""
        return replace(self, columns={name: self[source] for name, source in sources.items()})

    def foreign_words(self) -> list[str]:
        """The first few names and cells that are not ASCII."""
        words = [name for name in self.names if not name.isascii()]
        for cells in (column.cells for column in self.columns.values()):
            words += cells.filter(pc.invert(pc.string_is_ascii(cells))).unique()[:_FEW].to_pylist()
            if len(words) >= _FEW:
                break
        return [quoted(word) for word in words[:_FEW]]
