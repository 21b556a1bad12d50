"""A checked table: numbers, and a class for each row."""

from dataclasses import dataclass

from bayesviz.core.arrays import Floats, Ints
from bayesviz.text import Message

NO_CLASS = -1


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every data row is kept, complete or not, so position i is the user's row i + 1."""

    name: str  # a bundled table's id, or a file's name
    label: str  # the class column
    classes: tuple[str, ...]  # sorted; as numbers if all are numbers
    codes: Ints  # (n,) each row's position in `classes`, or NO_CLASS
    columns: tuple[str, ...]  # every column that could be a feature, in the table's order
    values: Floats  # (n, columns), NaN where a cell is missing
    default_features: tuple[str, ...]
    default_axes: tuple[str, ...] = ()  # empty: choose the columns that separate the classes best
    notes: tuple[Message, ...] = ()  # what the reader did that the user should know
    bundled: bool = False
