"""The ids by which a table's owner knows its rows. The only files that hold them are every row's results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.datasets.names import find_name
from bayesviz.settings import LESSON, Names
from bayesviz.text import Message

if TYPE_CHECKING:
    from bayesviz.datasets.table import Table

LONGEST_ID = 40


def id_columns(analysis: Analysis) -> Names:
    """None for a table that a teacher shows, but keeps from being read."""
    is_kept_back = "table" in analysis.settings.lock or analysis.settings.data == LESSON
    return () if is_kept_back or not analysis.dataset.table else analysis.dataset.ids


def ids_of(table: "Table", column: str, numbers: Sequence[int]) -> list[str]:
    """The cells of these rows. They are empty if the table lacks the column, as a test table may."""
    if (found := find_name(column, table.names)) is None:
        return [""] * len(numbers)
    return table.take(np.array(numbers, dtype=np.intp) - 1, [found]).text(found)


def row_names(
    analysis: Analysis, numbers: Sequence[int], table: "Table | None" = None
) -> list[Message | None]:
    """Of the fitted table's rows, or another table's. None for a row that has only its number."""
    table, columns = table or analysis.dataset.table, id_columns(analysis)
    if not (table and columns):
        return [None] * len(numbers)
    return [
        Message("evaluate.row_id", {"column": columns[0], "id": cell.strip()[:LONGEST_ID], "row": number})
        if cell.strip() not in ("", str(number))
        else None
        for number, cell in zip(numbers, ids_of(table, columns[0], numbers), strict=True)
    ]
