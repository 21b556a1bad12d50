"""What a part of a formula stands for: a whole column of numbers, of text, or of truth values."""

from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.datasets.column import NUMBER, TEXT, Column, ColumnType
from bayesviz.datasets.formats.arrow import Cells, pa, pc
from bayesviz.datasets.formats.cells import QUOTED_NA
from bayesviz.datasets.formats.typed import written_numbers
from bayesviz.datasets.labels import missing_words, read_labels
from bayesviz.datasets.table import Table


@dataclass(frozen=True, eq=False)
class Number:
    values: Floats  # NaN where blank
    written: Cells | None = None  # the cells that it was read from, such as 007
    type: ColumnType = NUMBER

    @property
    def cells(self) -> Cells:
        if self.written is None:
            return written_numbers(pa.array(self.values))
        return pc.if_else(np.isnan(self.values), None, self.written)


@dataclass(frozen=True, eq=False)
class Truth:
    values: Floats  # 1, 0, or NaN where blank
    type: ColumnType = TEXT

    @property
    def cells(self) -> Cells:
        return pa.array(self.values == 1, mask=np.isnan(self.values)).cast(pa.string())


@dataclass(frozen=True, eq=False)
class Text:
    """Dates and labels are text too, and can be cut and joined. Their type says how they compare."""

    cells: Cells  # null where blank
    type: ColumnType = TEXT


Value = Number | Truth | Text


def keeps_case(*values: Value) -> bool:
    """Whether the letter case matters when these are compared or joined."""
    exact = any(value.type.keeps_case for value in values)
    return exact and not any(isinstance(value, Truth) for value in values)


def plain_text(cells: Cells, *sources: Value) -> Text:
    """Text that was made from these values."""
    return Text(cells, replace(TEXT, keeps_case=keeps_case(*sources)))


def input_type(table: Table, name: str) -> ColumnType:
    """The column's type, with what the user's options and the rules for classes add to it."""
    kind = table[name].check().type
    if kind.kind == "date":
        return replace(kind, order=kind.order or table.options.dates)
    if kind.holds_numbers:
        return kind
    labels = read_labels(table, name)
    return replace(kind, keeps_case=bool(table[name].exact or (labels and labels.keeps_case)))


def column_value(column: Column, kind: ColumnType) -> Value:
    if kind.holds_numbers:
        return Number(column.as_numbers.values, column.cells, kind)
    missing = pa.array([""] if column.exact else sorted(missing_words(kind)))
    blank = pc.is_in(pc.utf8_lower(column.cells), missing)
    cells = pc.if_else(pc.equal(column.cells, QUOTED_NA), "NA", column.cells)
    if not column.exact:  # "west." is the level "west", also once more text is joined to it
        cells = pc.utf8_rtrim(cells, ".")
    return Text(pc.if_else(blank, None, cells), kind)
