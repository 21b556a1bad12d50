"""A checked table: numbers, and a class for each row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.datasets.levels import NO_CLASS, Levels, repeated
from bayesviz.datasets.options import NO_FORMULAS, Formulas
from bayesviz.text import Message

if TYPE_CHECKING:  # The reader is slow to import, and a bundled table does not need it.
    from bayesviz.datasets.prepared import ComputedColumn, PreparedTable
    from bayesviz.datasets.table import Table
_FIRST_ROWS = 500


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every data row has its place, complete or not, so position i is the user's row i + 1.

    A row that `keep_where` leaves out has no class and no values.
    """

    name: str  # a bundled table's id, or a file's name
    label: str  # the class column
    classes: tuple[str, ...]  # sorted; as numbers if all are numbers. The `untrained` ones come last
    codes: Ints  # (n,) each row's position in `classes`, or NO_CLASS
    columns: tuple[str, ...]  # those that hold numbers, in the table's order
    values: Floats  # (n, columns), NaN where a cell is missing
    default_features: tuple[str, ...]
    default_axes: tuple[str, ...] = ()  # empty: choose the columns that separate the classes best
    notes: tuple[Message, ...] = ()  # what the reader did that the user should know
    bundled: bool = False
    text_categories: tuple[str, ...] = ()  # the columns of text that have few enough levels to be categories
    subjects: tuple[str, ...] = ()  # the columns that name subjects, or are ids that repeat
    sites: tuple[str, ...] = ()  # the columns that name something looser, such as a school or a batch
    ids: tuple[str, ...] = ()  # the columns that tell who or what a row is, best first
    prepared: "PreparedTable | None" = field(default=None, repr=False)
    chosen_label: str | None = None  # as the user wrote it, unless the class column was guessed
    other_labels: tuple[str, ...] = ()  # if it was guessed, the other columns that could be the class
    reasons: Mapping[str, Message] = field(default_factory=dict)  # why a column is no default feature
    untrained: tuple[str, ...] = ()  # the classes that only test rows have
    class_sources: tuple[str, ...] = ()  # the columns that a formula ties to the class
    of_other_rows: tuple[str, ...] = ()  # those whose formula looks at other rows, so they cannot be features
    counts: Ints | None = None  # (n,) how many samples each row stands for, if a column says so

    @property
    def count_column(self) -> str | None:
        return self.prepared.count_column if self.prepared else None

    @property
    def weight(self) -> str | None:
        """The column that the file itself declares as its weight."""
        return self.prepared.original.with_role("count") if self.prepared else None

    @property
    def size(self) -> int:
        """How many samples it has, or how many rows if those are more."""
        return max(len(self.codes), 0 if self.counts is None else int(self.counts.sum()))

    def samples(self, rows: Bools) -> Ints:
        """The positions of these rows, once for each sample that they stand for."""
        return repeated(rows, self.counts)

    @property
    def table(self) -> "Table | None":
        return self.prepared.table if self.prepared else None

    @property
    def formulas(self) -> Formulas:
        return self.prepared.formulas if self.prepared else NO_FORMULAS

    @property
    def computed(self) -> "tuple[ComputedColumn, ...]":
        return self.prepared.computed if self.prepared else ()

    @property
    def names(self) -> tuple[str, ...]:
        """Every column but the class."""
        return tuple(name for name in self.table.names if name != self.label) if self.table else self.columns

    @property
    def is_kept(self) -> Bools:
        return self.prepared.keep.rows if self.prepared else np.ones(len(self.codes), dtype=bool)

    @property
    def is_test(self) -> Bools:
        return self.prepared.test.rows if self.prepared else np.zeros(len(self.codes), dtype=bool)

    @property
    def is_training(self) -> Bools:
        return self.prepared.is_training if self.prepared else self.is_kept

    def check(self, column: str) -> None:
        """Raises InputError if the column cannot be used."""
        if self.table:
            self.table[column].check()

    def levels(self, column: str) -> Levels:
        if self.prepared:
            return self.prepared.levels(column)
        values = self.values[:, self.columns.index(column)]
        distinct = np.unique(values[~np.isnan(values)])
        names = tuple(repr(value).removesuffix(".0") for value in distinct.tolist())
        return Levels(names, np.where(np.isnan(values), NO_CLASS, distinct.searchsorted(values)))

    def few_levels(self, column: str, most: int) -> Levels | None:
        """A column's levels, or None if it has only one, or more than `most`."""
        if column in self.columns:
            first = self.values[np.flatnonzero(self.is_training)[:_FIRST_ROWS], self.columns.index(column)]
            if len(np.unique(first)) > most + 1:
                return None
        elif column not in self.text_categories:
            return None
        levels = self.levels(column)
        return levels if 1 < len(levels.names) <= most else None
