"""A column and its type. The type is declared by the file, or guessed once from the cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.datasets.formats import times
from bayesviz.datasets.formats.arrow import Cells, comparable, pa, pc
from bayesviz.datasets.formats.cells import is_missing
from bayesviz.datasets.formats.numbers import Numbers, plain_numbers, read_in_unit, read_numbers, unit_of
from bayesviz.datasets.levels import Levels
from bayesviz.errors import InputError
from bayesviz.lazy import lazy

Kind = Literal["number", "date", "duration", "text", "codes"]
# What the file, or the stacking of files, says that a column is for.
Role = Literal["class", "count", "ignored", "source"]
_JUDGED_ROWS, _JUDGED_VALUES = 200, 20


@dataclass(frozen=True)
class ColumnType:
    """All that is needed to read the same column in another table. Saved classifiers hold these fields."""

    kind: Kind
    unit: str = ""
    has_decimal_comma: bool = False
    missing: tuple[tuple[float, float], ...] = ()  # the ranges of codes that SPSS declares as missing
    order: str | None = None  # of a date's day and month
    has_time: bool = False  # of a date
    is_clock: bool = False  # whether a duration may be a time of day
    keeps_case: bool = False  # whether letter case matters, as in the genotypes Aa and aa
    has_signs: bool = False  # beside a "+", a "-" is a value and not a blank
    # The cells of "codes" are labels. Those of a number are codes, of which a few may have labels too.
    labels: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()  # one for each label. R's and pandas' codes are internal, and left out
    is_ordered: bool = False
    is_measured: bool = False  # whether the codes are fitted as numbers

    @property
    def holds_numbers(self) -> bool:
        return self.kind in ("number", "duration") or self.is_measured

    def find(self, labels: Cells, codes: Cells, mark: str = "point") -> Cells:
        """Each value's position in `self.labels`, by its label or else by its code. Null if it has none."""
        if not self.labels:
            return pa.nulls(len(labels), pa.int32())
        tries = ((labels, self.labels), (codes, self.codes), (codes, self.labels))
        return pc.coalesce(*(_positions(cells, names, mark) for cells, names in tries))


NUMBER, TEXT = ColumnType("number"), ColumnType("text")


def picked(names: Sequence[str], positions: Cells, otherwise: Cells) -> Cells:
    """The name at each position, or the other cell where there is none."""
    return pc.coalesce(pa.array(names, pa.string()).take(positions), otherwise) if names else otherwise


def _positions(cells: Cells, names: Sequence[str], mark: str) -> Cells:
    """An exact match comes first. Then spaces, letter case and the spelling of a number are ignored."""
    known = pa.array(names, pa.string())
    found = pc.index_in(cells, known)
    if not names or not found.null_count:
        return found
    spelt = (pc.index_in(comparable(cells, exact), comparable(known, exact)) for exact in (True, False))
    given = pa.array(plain_numbers(cells, mark), from_pandas=True)
    wanted = pa.array(plain_numbers(known, "point"), from_pandas=True)
    return pc.coalesce(found, *spelt, pc.index_in(given, wanted, skip_nulls=True))


@dataclass(frozen=True, eq=False)
class Column:
    cells: Cells  # as they are written, and empty where a value is missing
    declared: ColumnType | None = None  # None if the type is guessed. Declared text may still be dates
    given: Numbers | None = None  # the numbers behind the cells, if they need not be read from them
    mark: str = "point"  # the decimal mark
    is_mark_assumed: bool = False  # no cell of the file shows the mark
    role: Role | None = None
    exact: Levels | None = None  # for a DataFrame, whose spellings are never merged
    conflict: InputError | None = None  # why it cannot be used, if stacked files disagree about it

    @lazy
    def kind(self) -> Kind:
        if self.declared not in (None, TEXT):
            return self.declared.kind
        if not self.declared and self._unit is not None:
            return "number"
        sample = _first_values(self.cells[:_JUDGED_ROWS]) or _first_values(self.cells)
        if 2 * sum(map(times.is_date, sample)) > len(sample):
            return "date"
        is_duration = 2 * sum(map(times.is_duration, sample)) > len(sample)
        return "duration" if is_duration and not self.declared else "text"

    @lazy
    def _unit(self) -> str | None:
        return unit_of(self.cells)

    @lazy
    def type(self) -> ColumnType:
        if self.declared not in (None, TEXT):
            return self.declared
        match self.kind:
            case "number":
                return ColumnType("number", self._unit or "", has_decimal_comma=self.mark == "comma")
            case "date":
                has_time = bool(times.have_times(self.cells).any())
                return ColumnType("date", order=times.date_order(self.cells)[0], has_time=has_time)
            case "duration":
                return ColumnType("duration", is_clock=True)
        return ColumnType("text", has_signs=has_signs(self.cells))

    @lazy
    def numbers(self) -> Numbers | None:
        """None unless its type holds numbers."""
        return None if self.kind in ("text", "date") or not self.type.holds_numbers else self.as_numbers

    @lazy
    def as_numbers(self) -> Numbers:
        """Its numbers, however few of its cells hold one."""
        if self.given:
            return self.given
        if self.kind == "duration":
            return Numbers.of(self.cells, times.read_seconds(self.cells))
        return read_numbers(self.cells, self.mark, self.type.unit)

    def take(self, rows: Ints) -> "Column":
        """Only these rows. A type that was guessed is guessed from them alone."""
        cells = self.cells.take(rows)
        given = self.given and Numbers.of(cells, self.given.values[rows])
        return replace(self, cells=cells, given=given, exact=self.exact and self.exact.take(rows))

    def check(self) -> "Column":
        """Call this when the column is put to use."""
        if self.conflict:
            raise self.conflict.with_names()  # a copy, so that no traceback is kept
        return self

    def read_as(self, fitted: ColumnType, name: str) -> "Column":
        """With the type of another table's column. Each cell is read by itself, whatever the others hold."""
        labels, codes = self._labels_and_codes()
        if fitted.missing:
            is_missing_code = _is_within(plain_numbers(codes, self.mark), fitted.missing)
            labels, codes = (pc.if_else(is_missing_code, "", each) for each in (labels, codes))
        found = fitted.find(labels, codes, self.mark)
        labels, codes = picked(fitted.labels, found, labels), picked(fitted.codes, found, codes)
        if fitted.kind == "date":
            fitted = replace(fitted, order=times.date_order(self.cells)[0] or fitted.order)
        if not fitted.holds_numbers:
            return Column(labels, fitted, mark=self.mark, role=self.role)
        mark = "comma" if self.is_mark_assumed and fitted.has_decimal_comma else self.mark
        is_unchanged = not (fitted.codes or fitted.missing)
        numbers = self.given if self.given and is_unchanged else _read_in_type(codes, mark, fitted, name)
        return Column(labels if fitted.kind == "codes" else codes, fitted, numbers, mark, role=self.role)

    def _labels_and_codes(self) -> tuple[Cells, Cells]:
        """A cell that has no other name is both."""
        own, cells = self.declared or TEXT, self.cells
        if not own.codes:
            return cells, cells
        if own.kind == "codes":
            return cells, picked(own.codes, pc.index_in(cells, pa.array(own.labels, pa.string())), cells)
        return picked(own.labels, pc.index_in(cells, pa.array(own.codes, pa.string())), cells), cells


def _first_values(cells: Cells) -> list[str]:
    return [cell for cell in cells.unique()[:_JUDGED_VALUES].to_pylist() if not is_missing(cell)]


def has_signs(cells: Cells) -> bool:
    return bool(pc.index(cells, "+").as_py() >= 0)


def _read_in_type(cells: Cells, mark: str, fitted: ColumnType, name: str) -> Numbers:
    if fitted.kind != "duration":
        return read_in_unit(cells, mark, fitted.unit, name)
    seconds, plain = times.read_seconds(cells), read_in_unit(cells, mark, "s", name).values
    return Numbers.of(cells, np.where(np.isnan(seconds), plain, seconds))


def _is_within(values: Floats, ranges: Sequence[tuple[float, float]]) -> Bools:
    found = np.zeros(len(values), dtype=bool)
    for low, high in ranges:
        found |= (low <= values) & (values <= high)
    return found
