"""Find, among the first rows of a file, the column names and the start of the data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from bayesviz.datasets.column import Role
from bayesviz.datasets.formats.cells import DASHES, any_number, column_unit, is_missing, is_number
from bayesviz.datasets.formats.numbers import quoted
from bayesviz.datasets.names import tidy_name
from bayesviz.datasets.options import check_extent
from bayesviz.errors import InputError
from bayesviz.text import Message

Row = list[str]

SAMPLE_ROWS = 400
MARGIN = 100
# Spreadsheet errors such as #N/A and #DIV/0! are cells, not comments.
COMMENT = re.compile(r"(?!#[A-Z/0]+[!?]|#N/A)(#+|%+|//|```) ?")
_RULE = re.compile(r"[-=:+_ ]+")
_BODY_CELLS = 20_000


@dataclass(frozen=True)
class Layout:
    start: int  # the position of the first data row
    width: int
    header: Row | None  # `width` names, some of which may be blank or repeated
    notes: list[Message] = field(default_factory=list)
    roles: dict[int, Role] = field(default_factory=dict)
    # The columns that are declared as categories, with any values that are listed.
    categories: dict[int, Row] = field(default_factory=dict)
    text_columns: frozenset[int] = frozenset()  # the columns in which no numbers were seen


class _Body:
    """What the data rows look like. The top quarter of the sample is ignored, as it may hold titles."""

    def __init__(self, rows: Sequence[Row], separator: str | None) -> None:
        self.separator = separator
        self.sample = [row for row in rows if any(row)]
        rows = [row for row in self.sample if not COMMENT.match(row[0])] or self.sample
        rows = [row for row in rows if any(map(any_number, filter(None, row)))] or rows
        lengths = Counter(map(len, rows))
        self.length = max(lengths, key=lambda length: (lengths[length], length))
        check_extent(0, self.length, MARGIN)
        rows = [row for row in rows if len(row) == self.length]
        self.rows = rows[(len(rows) + 2) // 4 :][: _BODY_CELLS // self.length]
        columns = list(zip(*self.rows, strict=True))
        self.used = [position for position, cells in enumerate(columns) if any(cells)]
        units = {position: column_unit(columns[position]) for position in self.used}
        self.units = {position: unit for position, unit in units.items() if unit is not None}
        self.filled = sorted(map(_filled, self.rows))[len(self.rows) // 2]
        self.texts = {
            position: Counter(row[position] for row in self.sample if len(row) == self.length)
            for position in self.used
            if position not in self.units
        }

    def text_columns(self, width: int) -> frozenset[int]:
        return frozenset(range(width)) - self.units.keys()

    def numbers(self, row: Row) -> int:
        return sum(is_number(row[at], unit) for at, unit in self.units.items() if at < len(row))

    def words(self, row: Row) -> int:
        """How many words stand where the data have numbers."""
        cells = ((row[at], unit) for at, unit in self.units.items() if at < len(row))
        return sum(not (is_missing(c) or is_number(c, unit) or _RULE.fullmatch(c)) for c, unit in cells)

    def shares_a_category(self, row: Row) -> bool:
        """Whether the row has a category's value. A header can too: "survived" may be a name and a value."""
        shared = sum(seen[row[at]] > 2 for at, seen in self.texts.items() if at < len(row) and row[at])
        only_words = self.words(row) == len(self.units) > 0
        return shared > 0 and not (only_words and 3 * shared < len(self.used))

    def is_surely_data(self, row: Row) -> bool:
        if len(row) <= self.used[-1] and len(row) < self.length - 1:
            return False
        if row and COMMENT.match(row[0]) and (0 in self.units or len(row) != self.length):
            return False
        return 2 * self.numbers(row) > len(self.units) and 2 * _filled(row) > self.filled

    def may_be_data(self, row: Row) -> bool:
        if all(not cell or cell in DASHES or _RULE.fullmatch(cell) for cell in row):
            return False
        if COMMENT.match(row[0]) and not self.numbers(row):
            return False
        return self.shares_a_category(row) or self.words(row) <= self.numbers(row)

    def is_numeric_header(self, row: Row) -> bool:
        """Whether a row of numbers is a header, such as 0, 1, 2 or wavelengths in order."""
        numbers = [number.value for cell in row if (number := any_number(cell))]
        steps = {round(after - before, 6) for before, after in pairwise(numbers)}
        in_order = steps and (min(steps) > 0 or max(steps) < 0)
        if not in_order or len(self.rows) < 3 or self.shares_a_category(row):
            return False
        if (len(steps) > 1 or len(numbers) < 3) and not self._is_out_of_scale(row):
            return False
        categories = [at for at, seen in self.texts.items() if 3 * len(seen) <= seen.total()]
        if self.words(row) or any(at < len(row) and not is_missing(row[at]) for at in categories):
            return True
        counts_up = [cell for cell in row if cell] == [str(n) for n in range(max(3, len(numbers)))]
        return counts_up and not all(cell.isdigit() for cell in self.rows[-1] if cell)

    def _is_out_of_scale(self, row: Row) -> bool:
        far = 0
        for at in self.units:
            sizes = [abs(number.value) for each in self.rows if (number := any_number(each[at]))]
            number = any_number(row[at]) if at < len(row) else None
            far += bool(number and not min(sizes) / 10 <= abs(number.value) <= 10 * max(sizes))
        return 2 * far > len(self.units)


def find_layout(sample: Sequence[Row], header: bool | None, separator: str | None = None) -> Layout:
    spaced = separator == "space"  # then any sentence looks like a row
    check_extent(0, max(map(_filled, sample), default=0), MARGIN)
    rows = [[cell.strip() for cell in row] for row in sample]
    if not any(map(any, rows)):
        raise InputError("empty_table")
    body = _Body(rows, separator)
    first = next((at for at, row in enumerate(rows) if body.is_surely_data(row)), None)
    names_at = None
    if header is not False and first is not None:
        names_at = _names_row(rows[:first], body, spaced)
    if first is None:
        first = next(at for at, row in enumerate(rows) if len(row) == body.length and _is_full(row, body))
    if names_at is None and header is not False:
        if not spaced and header is None:
            _refuse_short_header(next(filter(any, reversed(rows[:first])), []), body)
        text_columns = not body.units and not all(map(is_missing, rows[first]))
        if header or text_columns or body.is_numeric_header(rows[first]):
            names_at, first = first, first + 1
    if names_at is None:
        return _without_header(rows, first, body, header is None)
    return _with_header(rows, names_at, first, body)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_full(row: Row, body: _Body) -> bool:
    return 2 * _filled(row) > body.filled


def _uncommented(row: Row, body: _Body) -> Row:
    """Remove the comment mark that NumPy puts before a header. A lone # may be a column's name instead."""
    mark = COMMENT.match(row[0]) if row else None
    if mark is None:
        return row
    if rest := row[0][mark.end() :]:
        return [rest, *row[1:]] if mark[0].startswith("#") and not rest.startswith("of ") else row
    return row[1:] if len(row) > body.length else row


def _unnamed_column(row: Row, body: _Body) -> int | None:
    """If the header is one name short, the column without a name: R's row names, or a class at either end."""
    last = body.used[-1]
    if len(row) != last:
        return None
    columns = list(zip(*body.rows, strict=True))
    whole = [all(map(str.isdigit, cells)) for cells in columns]
    if (0 not in body.units or whole[0]) and len(set(columns[0])) == len(body.rows):
        return 0
    if body.separator == "comma" and any(map(all, pairwise(whole))):
        return None  # those two may be one number, split at its decimal comma
    ends = [at for at in {0, last} if at not in body.units] or [at for at in {0, last} if whole[at]]
    return ends[0] if len(ends) == 1 and not any(map(any_number, row)) else None


def _with_every_name(row: Row, body: _Body) -> Row:
    at = _unnamed_column(row, body)
    return row if at is None else [*row[:at], "", *row[at:]]


def _names_row(above: Sequence[Row], body: _Body, spaced: bool) -> int | None:
    """The row that holds the column names: the fullest one.

    Rows of units or headings have gaps or repeats.
    """
    sort_keys = {}
    for at, raw in enumerate(above):
        commented = bool(raw and COMMENT.match(raw[0]))
        row = _uncommented(raw, body) if commented else _with_every_name(raw, body)
        fits = len(row) == body.length if spaced or commented else len(row) > body.used[-1]
        if fits and _is_full(row, body) and body.words(row) and not body.shares_a_category(row):
            names = [cell for cell in row[: body.length] if cell and not _RULE.fullmatch(cell)]
            gaps_below = sum(not any(each) for each in above[at:])
            sort_keys[at] = (len(names), not commented, len(set(names)), -gaps_below, -at)
    return max(sort_keys, key=lambda at: sort_keys[at], default=None)


def _refuse_short_header(row: Row, body: _Body) -> None:
    """Unquoted decimal commas give more cells than names. Read without a header, they would be wrong."""
    short = 1 < _filled(row) == len(row) < body.length
    if short and not any(map(any_number, row)) and not COMMENT.match(row[0]):
        raise InputError("short_header", text=_as_text(row), names=len(row), cells=body.length)


def _without_header(rows: Sequence[Row], first: int, body: _Body, guessed: bool) -> Layout:
    start = first
    for at in reversed(range(first)):
        row = rows[at]
        if not any(row):
            continue
        fits = len(row) == body.length and not row[0].endswith(":")
        if not (fits and (body.shares_a_category(row) or _filled(row) > 1 or body.numbers(row))):
            break
        if guessed and not body.may_be_data(row):
            break
        start = at
    notes = left_out("note.above", rows[:start])
    notes += [Message("note.no_header")] if guessed else []
    return Layout(start, body.length, None, notes, text_columns=body.text_columns(body.length))


def _with_header(rows: Sequence[Row], names_at: int, first: int, body: _Body) -> Layout:
    names = _uncommented(rows[names_at], body)
    start = next((at for at in range(names_at + 1, first) if body.may_be_data(rows[at])), first)
    notes = []
    if 2 * sum(map(is_number, names)) > min(len(body.units), 2) > 0:
        notes.append(Message("note.numeric_header", {"text": _as_text(names)}))
    if (unnamed := _unnamed_column(names, body)) is not None:
        names = _with_every_name(names, body)
        notes.append(Message("note.unnamed_column", {"number": unnamed + 1}))
    width = max(body.length, max(at for at, name in enumerate(["-", *names]) if name))
    nearby = [names if row is rows[names_at] else row for row in rows[max(0, names_at - 1) : start]]
    header_rows = [row for row in nearby if row is names or _filled(row) > 1]
    header = _completed(names, header_rows, width)

    def is_unused(row: Row) -> bool:
        return header == _completed(names, [each for each in header_rows if each is not row], width)

    above = left_out("note.above", list(filter(is_unused, rows[:names_at])))
    below = left_out("note.below_header", list(filter(is_unused, rows[names_at + 1 : start])))
    return Layout(start, width, header, [*above, *below, *notes], text_columns=body.text_columns(width))


def _completed(names: Row, header_rows: Sequence[Row], width: int) -> Row:
    """Complete blank and repeated names from the rows nearby: "Sepal" above "Length" is "Sepal Length"."""
    repeats = Counter(names)
    header = []
    for at, name in enumerate((names + [""] * width)[:width]):
        if not name:
            name = " ".join(row[at] for row in header_rows if at < len(row) and not _RULE.fullmatch(row[at]))
        elif repeats[name] > 1:
            name = " ".join(next(filter(None, reversed(row[: at + 1])), "") for row in header_rows)
        header.append(tidy_name(name))
    return header


def _as_text(row: Row) -> str:
    return quoted(" ".join(row))


def left_out(key: str, rows: Sequence[Row]) -> list[Message]:
    texts = [_as_text(row) for row in rows if any(row)]
    return [Message(key, {"count": len(texts), "text": texts[0]})] if texts else []
