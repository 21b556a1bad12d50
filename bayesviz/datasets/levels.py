"""Any column as a few named values: a category's levels, the groups, or the marker of the test rows."""

from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.text import Message

NO_CLASS = -1  # the code of a row that has no class, or no level


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # sorted; as numbers if all are numbers
    codes: Ints  # (n,) each row's position in `names`, or NO_CLASS
    notes: tuple[Message, ...] = ()

    @property
    def values(self) -> Floats:
        """The codes, with NaN for an empty cell."""
        return np.where(self.codes == NO_CLASS, np.nan, self.codes)
