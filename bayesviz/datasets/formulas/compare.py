"""Compare two values by their types, or refuse if that has no meaning.

A row's result rests on its own cells alone. Only a refusal may rest on the other rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Bools, Floats
from bayesviz.datasets.column import picked
from bayesviz.datasets.formats import times
from bayesviz.datasets.formats.arrow import Cells, comparable, floats, mask, pa, pc
from bayesviz.datasets.formats.numbers import plain_numbers, quoted
from bayesviz.datasets.formulas.values import Number, Text, Truth, Value, keeps_case
from bayesviz.errors import InputError

_EQUALITIES = ("equal", "not_equal")
_EXACT = 2**53  # beyond this, different whole numbers become one float


def is_date(value: Value) -> bool:
    return value.type.kind == "date"


def numbers_in(value: Value) -> Floats:
    """Text as the numbers or durations that it spells. NaN for any other cell."""
    if not isinstance(value, Text):
        return value.values
    encoded = value.cells.fill_null("").dictionary_encode()
    found = plain_numbers(pc.utf8_trim_whitespace(encoded.dictionary), "point")
    found = np.where(np.isfinite(found), found, times.read_seconds(encoded.dictionary))
    return np.asarray(found[encoded.indices.to_numpy()])


def first_unread(cells: Cells, read: Floats) -> str | None:
    """The first filled cell that gave no value."""
    unread = np.flatnonzero(np.isnan(read) & mask(pc.not_equal(cells.fill_null(""), "")))
    return quoted(cells[unread[0]].as_py()) if len(unread) else None


def holds_only_numbers(value: Value) -> bool:
    numbers = numbers_in(value)
    return not np.isnan(numbers).all() and first_unread(value.cells, numbers) is None


def days_of(value: Value, date: Value) -> Floats:
    """`value` is a date, or is text that stands beside `date` and is read in its order."""
    if not isinstance(value, Text):
        raise InputError("formula_date_number")
    cells, order = value.cells, (value if is_date(value) else date).type.order
    if not is_date(value):  # a year or a month stands for its first day
        encoded = cells.dictionary_encode()
        spellings = pc.replace_substring_regex(encoded.dictionary, r"^(\d{4})年?$", r"\1-1")
        spellings = pc.replace_substring_regex(spellings, r"^(\d{4}[-/.年]\d\d?)月?$", r"\1-1")
        cells = spellings.take(encoded.indices)
    if order is None and (unclear := times.date_order(cells.drop_null())[1]):
        raise InputError("date_order" if is_date(value) else "formula_date_order", value=unclear)
    return times.read_days(cells, order)


def has_time(value: Value) -> Bools | bool:
    return value.type.has_time if is_date(value) else times.have_times(value.cells)


@dataclass(frozen=True)
class Comparison:
    name: str  # the same in numpy and in Arrow, such as "less_equal"
    is_strict: bool  # False for new rows, where a cell that does not suit the formula counts as blank

    def __call__(self, left: Value, right: Value) -> Floats:
        """1, 0, or NaN where a side is blank."""
        if is_date(left) or is_date(right):
            return self._numbers(*paired_days(left, right, self.is_strict))
        left, right = _in_terms_of(left, right), _in_terms_of(right, left)
        if not isinstance(left, Text) and not isinstance(right, Text):
            return self._numbers(left.values, right.values)
        has_number = isinstance(left, Number) or isinstance(right, Number)
        if self.name in _EQUALITIES and has_number:
            first, second = numbers_in(left), numbers_in(right)
            as_numbers = np.maximum(np.abs(first), np.abs(second)) < _EXACT
            return np.where(as_numbers, self._numbers(first, second), self._texts(left, right))
        if self.name not in _EQUALITIES and (read := self._order(left, right, has_number)):
            return self._numbers(read(left), read(right))
        return self._texts(left, right)

    def _order(self, left: Value, right: Value, has_number: bool) -> Callable[[Value], Floats] | None:
        """What turns a side into its place in the order. None if the order is that of text."""
        kinds = (each.type for each in (left, right) if isinstance(each, Text))
        coded = next((kind for kind in kinds if kind.labels), None)
        if coded and coded.is_ordered:
            return lambda value: self._ranks(value, coded.labels, coded.codes)
        if coded and (coded.codes or not has_number):
            raise InputError("formula_unordered", names=coded.labels)
        if isinstance(left, Truth) or isinstance(right, Truth):
            raise InputError("formula_mixed_order", value="true")
        return self._as_numbers if has_number else None

    def _ranks(self, value: Value, labels: tuple[str, ...], codes: tuple[str, ...]) -> Floats:
        """A number that is no level's code can still lie between two codes."""
        found = pc.index_in(comparable(value.cells, True), comparable(pa.array(labels), True))
        places = numbers_in(Text(picked(codes, found, value.cells))) if codes else floats(found)
        if self.is_strict and (unknown := first_unread(value.cells, places)):
            raise InputError("formula_no_level", value=unknown, names=labels)
        return places

    def _as_numbers(self, value: Value) -> Floats:
        numbers = numbers_in(value)
        if self.is_strict and isinstance(value, Text) and (word := first_unread(value.cells, numbers)):
            raise InputError("formula_mixed_order", value=word)
        return numbers

    def _numbers(self, first: Floats, second: Floats) -> Floats:
        return np.where(np.isnan(first) | np.isnan(second), np.nan, getattr(np, self.name)(first, second))

    def _texts(self, left: Value, right: Value) -> Floats:
        sides = (comparable(each.cells, keeps_case(left, right)) for each in (left, right))
        return floats(getattr(pc, self.name)(*sides))


def paired_days(left: Value, right: Value, is_strict: bool) -> tuple[Floats, Floats]:
    """Both sides as days. If one has no time, the other's is dropped."""
    days = days_of(left, right), days_of(right, left)
    for value, found in zip((left, right), days, strict=True):
        if is_strict and not is_date(value) and (word := first_unread(value.cells, found)):
            raise InputError("formula_no_date", value=word)
    are_timed = np.logical_and(has_time(left), has_time(right))
    return np.where(are_timed, days[0], np.floor(days[0])), np.where(are_timed, days[1], np.floor(days[1]))


def _in_terms_of(value: Value, other: Value) -> Value:
    """Beside a column that has labels, a label or a code is spelt as that column holds it."""
    kind = other.type
    if not kind.labels or value.type.labels or isinstance(value, Truth):
        return value
    if isinstance(other, Number) and isinstance(value, Number):
        return value
    names = kind.codes if isinstance(other, Number) else kind.labels
    cells = picked(names, kind.find(value.cells, value.cells), value.cells)
    # A number stays one beside labels that are numbers themselves.
    return Text(cells) if isinstance(value, Text) or kind.codes or kind.is_ordered else value
