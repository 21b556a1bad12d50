"""The role "count": a column that says how many samples each row stands for."""

import numpy as np

from bayesviz.core.arrays import Ints
from bayesviz.datasets.formats.numbers import quoted
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import MAX_CELLS, MAX_ROWS
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError


def find_count_column(table: Table, wanted: str | None) -> str | None:
    """By default it is the weight that the file declares. An empty name means none."""
    if not wanted:
        return table.with_role("count") if wanted is None else None
    if (name := find_name(wanted, table.names)) is None:
        raise InputError("unknown_column", name=wanted[:60], names=table.names)
    return name


def read_counts(table: Table, name: str | None) -> Ints:
    """(n,), which are all 1 without such a column."""
    if name is None:
        return np.ones(table.rows, dtype=np.intp)
    column = table[name].check()
    values = column.as_numbers.values
    if len(wrong := np.flatnonzero(~(values >= 0) | (values != np.floor(values)))):
        code = "weight_not_whole" if column.role == "count" else "count_not_whole"
        raise InputError(code, column=name, row=int(wrong[0]) + 1, value=quoted(table.text(name)[wrong[0]]))
    limit = min(MAX_ROWS, MAX_CELLS // len(table.names))
    if not 0 < values.clip(max=limit + 1).sum() <= limit:
        raise InputError("count_total", column=name, limit=limit)
    return values.astype(np.intp)
