"""A checked table: numbers, and a class for each row."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.text import Message

if TYPE_CHECKING:  # The reader is slow to import, and a bundled table does not need it.
    from bayesviz.datasets.table import Table
_FIRST_ROWS = 500


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every data row is kept, complete or not, so position i is the user's row i + 1."""

    name: str  # a bundled table's id, or a file's name
    label: str  # the class column
    classes: tuple[str, ...]  # sorted; as numbers if all are numbers
    codes: Ints  # (n,) each row's position in `classes`, or NO_CLASS
    columns: tuple[str, ...]  # those that hold numbers, in the table's order
    values: Floats  # (n, columns), NaN where a cell is missing
    default_features: tuple[str, ...]
    default_axes: tuple[str, ...] = ()  # empty: choose the columns that separate the classes best
    notes: tuple[Message, ...] = ()  # what the reader did that the user should know
    bundled: bool = False
    text_categories: tuple[str, ...] = ()  # the columns of text that have few enough levels to be categories
    subjects: tuple[str, ...] = ()  # the columns that look like a subject or a site with several rows
    table: "Table | None" = field(default=None, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        """Every column but the class."""
        return tuple(name for name in self.table.names if name != self.label) if self.table else self.columns


_known: WeakKeyDictionary[Dataset, dict[str, Levels]] = WeakKeyDictionary()


def levels_of(dataset: Dataset, column: str) -> Levels:
    known = _known.setdefault(dataset, {})
    if column not in known:
        known[column] = _read_levels(dataset, column)
    return known[column]


def few_levels(dataset: Dataset, column: str, most: int) -> Levels | None:
    """A column's levels, or None if it has only one, or more than `most`."""
    if column in dataset.columns:
        first = dataset.values[:_FIRST_ROWS, dataset.columns.index(column)]
        if len(np.unique(first)) > most + 1:
            return None
    elif column not in dataset.text_categories:
        return None
    levels = levels_of(dataset, column)
    return levels if 1 < len(levels.names) <= most else None


def _read_levels(dataset: Dataset, column: str) -> Levels:
    if dataset.table is not None:
        from bayesviz.datasets.labels import read_levels  # it loads the reader

        return read_levels(dataset.table, column)
    values = dataset.values[:, dataset.columns.index(column)]
    distinct = np.unique(values[~np.isnan(values)])
    names = tuple(repr(value).removesuffix(".0") for value in distinct.tolist())
    return Levels(names, np.where(np.isnan(values), NO_CLASS, distinct.searchsorted(values)))
