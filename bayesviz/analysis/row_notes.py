"""Notes that name rows: those that were skipped, partly measured or far from every class."""

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.text import Message


def partly_measured(values: Floats) -> Bools:
    """(n,) the rows that lack some cells but not all. A column that is wholly absent has its own note."""
    missing = np.isnan(values)
    return np.asarray(missing[:, ~missing.all(axis=0)].any(axis=1) & ~missing.all(axis=1))


def rows_note(key: str, numbers: Ints, **more: str) -> list[Message]:
    """A note that names these rows, or none if there are none."""
    fields = {"count": len(numbers), "rows": numbers.tolist(), **more}
    return [Message(f"rows_note.{key}", fields)] if len(numbers) else []
