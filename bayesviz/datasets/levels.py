"""Any column as a few named values: the classes, a category's levels, or the groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.text import Message

NO_CLASS = -1  # the code of a row that has no class, or no level


def repeated(rows: Bools, counts: Ints | None) -> Ints:
    """The positions of these rows, each as often as its count says."""
    return np.flatnonzero(rows) if counts is None else np.repeat(np.flatnonzero(rows), counts[rows])


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # sorted; as numbers if all are numbers
    codes: Ints  # (n,) each row's position in `names` followed by `unseen`, or NO_CLASS
    notes: tuple[Message, ...] = ()
    unseen: tuple[str, ...] = ()  # the levels that only test rows have

    @staticmethod
    def of(names: Sequence[str], codes: Ints, key: Callable[[str], Any] = str) -> "Levels":
        """From names that are not sorted yet."""
        order = sorted(range(len(names)), key=lambda at: key(names[at]))
        new_codes = np.append(np.argsort(order), NO_CLASS).astype(np.intp)
        return Levels(tuple(names[at] for at in order), new_codes[codes])

    @property
    def values(self) -> Floats:
        """The codes, with NaN for an empty cell."""
        return np.where(self.codes == NO_CLASS, np.nan, self.codes)

    def with_blanks_apart(self) -> tuple[Ints, tuple[str, ...]]:
        """The codes and names of groups, where each row with no level is a nameless group by itself."""
        names, blank = (*self.names, *self.unseen), self.codes == NO_CLASS
        return np.where(blank, len(names) + blank.cumsum() - 1, self.codes), names + ("",) * int(blank.sum())

    def take(self, rows: Bools | Ints) -> "Levels":
        """For only these rows, without the levels that none of them has."""
        codes = self.codes[rows]
        used = np.unique(codes[codes != NO_CLASS])
        names = tuple(self.names[code] for code in used)
        return Levels(names, np.where(codes == NO_CLASS, NO_CLASS, used.searchsorted(codes)))
