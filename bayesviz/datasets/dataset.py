"""A checked table: numbers, and a class for each row."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bayesviz.core.arrays import Floats, Ints
from bayesviz.text import Message

if TYPE_CHECKING:  # The reader takes a while to import, and a bundled table does without it.
    from bayesviz.datasets.table import Table

NO_CLASS = -1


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
    worded: tuple[str, ...] = ()  # the columns of text that have few enough levels to be categories
    subjects: tuple[str, ...] = ()  # the columns that look like a subject or a site with several rows
    table: "Table | None" = field(default=None, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        """Every column but the class."""
        return tuple(name for name in self.table.names if name != self.label) if self.table else self.columns
