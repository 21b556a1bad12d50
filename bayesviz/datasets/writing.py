"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str | int | float]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. NaN is an empty cell."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_inert, row) for row in chain([header], rows))
    return output.getvalue()


def _inert(cell: str | int | float) -> str | int | float:
    if not isinstance(cell, str):
        return cell if cell == cell else ""
    if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        cell = f"'{cell}"
    # The csv module may leave a lone carriage return unquoted, and it would start a new row.
    return cell.replace("\r\n", "\n").replace("\r", "\n")
