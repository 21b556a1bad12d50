"""Any column as a few named values: a category's levels, the groups, or the marker of the test rows."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.dataset import NO_CLASS, Dataset
from bayesviz.text import Message

_FIRST_ROWS = 500


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # sorted; as numbers if all are numbers
    codes: Ints  # (n,) each row's position in `names`, or NO_CLASS
    notes: tuple[Message, ...] = ()

    @property
    def values(self) -> Floats:
        """The codes, with NaN for an empty cell."""
        return np.where(self.codes == NO_CLASS, np.nan, self.codes)


_known: WeakKeyDictionary[Dataset, dict[str, Levels]] = WeakKeyDictionary()


def levels_of(dataset: Dataset, column: str) -> Levels:
    known = _known.setdefault(dataset, {})
    if column not in known:
        known[column] = _read(dataset, column)
    return known[column]


def few_levels(dataset: Dataset, column: str, most: int) -> Levels | None:
    """None if there is one level, or more than `most`. A column of measurements is told by its first rows."""
    if column in dataset.columns:
        first = dataset.values[:_FIRST_ROWS, dataset.columns.index(column)]
        if len(np.unique(first)) > most + 1:
            return None
    elif column not in dataset.worded:
        return None
    levels = levels_of(dataset, column)
    return levels if 1 < len(levels.names) <= most else None


def _read(dataset: Dataset, column: str) -> Levels:
    if dataset.table is not None:
        from bayesviz.datasets.labels import read_levels

        return read_levels(dataset.table, column)
    values = dataset.values[:, dataset.columns.index(column)]
    distinct = np.unique(values[~np.isnan(values)])
    names = tuple(repr(value).removesuffix(".0") for value in distinct.tolist())
    return Levels(names, np.where(np.isnan(values), NO_CLASS, distinct.searchsorted(values)))
