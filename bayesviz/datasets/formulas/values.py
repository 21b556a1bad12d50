"""What a part of a formula stands for: a whole column of numbers, of text, or of truth values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.datasets.formats.arrow import Column, mask, pa, pc
from bayesviz.datasets.formats.cells import NO_LABEL, QUOTED_NA
from bayesviz.datasets.labels import read_labels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.table import Table

# How a column is read. In "exact_text" the letter case matters, as it does in the genotypes Aa and aa.
Kind = Literal["number", "text", "exact_text"]


@dataclass(frozen=True, eq=False)
class Number:
    values: Floats  # NaN where blank
    written: Column | None = None  # the cells that it was read from, such as 007

    @property
    def cells(self) -> Column:
        blank = np.isnan(self.values)
        if self.written is None:
            return pa.array(self.values + 0.0, mask=blank).cast(pa.string())  # adding 0 turns -0 into 0
        return pc.if_else(blank, None, self.written)


@dataclass(frozen=True, eq=False)
class Truth:
    values: Floats  # 1, 0, or NaN where blank

    @property
    def cells(self) -> Column:
        return pa.array(self.values == 1, mask=np.isnan(self.values)).cast(pa.string())


@dataclass(frozen=True, eq=False)
class Text:
    cells: Column  # null where blank
    keeps_case: bool = False


Value = Number | Truth | Text


def keeps_case(*values: Value) -> bool:
    """Whether the letter case matters when these are compared or joined."""
    exact = any(isinstance(value, Text) and value.keeps_case for value in values)
    return exact and not any(isinstance(value, Truth) for value in values)


def comparable(cells: Column, keep_case: bool) -> Column:
    """Text without the differences that do not tell two classes apart either. See labels.class_key."""
    encoded = cells.dictionary_encode()
    keys = encoded.dictionary
    if not mask(pc.string_is_ascii(keys)).all():
        keys = pc.utf8_normalize(keys, "NFKC")
    keys = pc.utf8_rtrim(pc.replace_substring(keys, " ", ""), ".")
    return (keys if keep_case else pc.utf8_lower(keys)).take(encoded.indices)


def kind_of(table: Table, column: str) -> Kind:
    if table.numbers(column):
        return "number"
    labels = read_labels(table, column)
    return "exact_text" if column in table.typed or (labels and labels.keeps_case) else "text"


def column_value(table: Table, column: str, kind: Kind) -> Value:
    cells = table.cells[column]
    if kind == "number":
        return Number(table.as_numbers(column).values, cells)
    if levels := table.typed.get(column):
        blank = levels.codes == NO_CLASS
    elif labels := read_labels(table, column):
        blank = labels.codes == NO_CLASS
        cells = pc.utf8_rtrim(cells, ".")  # "west." is the level "west", also once more text is joined to it
    else:
        blank = mask(pc.is_in(pc.utf8_lower(cells), pa.array(NO_LABEL)))
    cells = pc.if_else(pc.equal(cells, QUOTED_NA), "NA", cells)
    return Text(pc.if_else(blank, None, cells), kind == "exact_text")
