"""A table under the user's formulas: its computed columns, the rows that are kept, and the test rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.core.arrays import Bools
from bayesviz.datasets.formats.arrow import mask, pc
from bayesviz.datasets.formats.numbers import Numbers, read_numbers, unit_of
from bayesviz.datasets.formulas.calculate import LONGEST_TEXT, Calculation
from bayesviz.datasets.formulas.syntax import (
    MOST_FORMULAS,
    Formula,
    parse,
    split_definition,
    split_definitions,
)
from bayesviz.datasets.formulas.values import Kind, Number, Text, Value, column_value, kind_of
from bayesviz.datasets.labels import find_label, find_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import MAX_UNPACKED_BYTES, MEGABYTE, NO_FORMULAS, Formulas, check_extent
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.lazy import lazy
from bayesviz.text import Message


@dataclass(frozen=True)
class ComputedColumn:
    """All that is needed to work out a column again in another table. It holds no rows."""

    name: str
    formula: str
    inputs: Mapping[str, Kind]  # the columns that it uses, and how each is read
    summaries: tuple[float, ...]  # the medians and means that were found, in the order of their use


@dataclass(frozen=True, eq=False)
class Condition:
    rows: Bools  # (n,) those that meet it
    columns: tuple[str, ...] = ()
    is_marker: bool = False  # whether it was written as COLUMN=VALUE
    notes: tuple[Message, ...] = ()
    has_summary: bool = False  # whether it takes a median or a mean


@dataclass(frozen=True, eq=False)
class PreparedTable:
    original: Table
    formulas: Formulas
    table: Table  # with the computed columns at its end, and with every row
    computed: tuple[ComputedColumn, ...]
    keep: Condition
    test: Condition  # only kept rows meet it
    notes: tuple[Message, ...]
    _levels: dict[str, Levels] = field(default_factory=dict, repr=False)

    @lazy
    def is_training(self) -> Bools:
        return self.keep.rows & ~self.test.rows

    @lazy
    def training(self) -> Table:
        """The rows that every choice rests on: those that are kept, and are not test rows."""
        return self.table if self.is_training.all() else self.table.take(self.is_training)

    def first_rows(self, count: int, names: Sequence[str]) -> tuple[list[int], Table]:
        """The numbers of the first rows that are kept, and those rows of the named columns."""
        first = self.keep.rows & (self.keep.rows.cumsum() <= count)
        return (np.flatnonzero(first) + 1).tolist(), self.table.take(first, names)

    def numbers(self, column: str) -> Numbers | None:
        """The numbers of every row, if the training rows hold numbers."""
        judged, whole = self.training.numbers(column), self.table.numbers(column)
        if judged is None or (whole and whole.unit == judged.unit):
            return judged and whole
        return read_numbers(self.table.cells[column], self.table.marks[column], judged.unit)

    def levels(self, column: str) -> Levels:
        if column not in self._levels:
            self._levels[column] = self.for_every_row(read_levels(self.training, column), column)
        return self._levels[column]

    def for_every_row(self, training: Levels, column: str) -> Levels:
        """Extend the levels of the training rows to the test rows. Rows that are not kept have none."""
        if self.training is self.table:
            return training
        codes = np.full(self.table.rows, NO_CLASS, dtype=np.intp)
        codes[self.is_training] = training.codes
        if not self.test.rows.any():
            return replace(training, codes=codes)
        tested = read_levels(self.table.take(self.test.rows, [column]), column, "keep")
        positions: list[int] = []
        unseen: list[str] = []
        for name, found in zip(tested.names, find_labels(tested.names, training.names), strict=True):
            positions.append(len(training.names) + len(unseen) if found is None else found)
            if found is None:
                unseen.append(name)
        codes[self.test.rows] = np.array([*positions, NO_CLASS])[tested.codes]  # NO_CLASS picks the last
        return replace(training, codes=codes, unseen=tuple(unseen))


def prepare(original: Table, formulas: Formulas = NO_FORMULAS) -> PreparedTable:
    """Raises InputError, whose fields `setting` and `position` say which formula cannot be used."""
    parsed = _parsed_columns(split_definitions(formulas.compute), original)
    # A median is taken over the training rows. So a column that holds one must wait for the conditions.
    waiting: set[str] = set()
    for name, formula in parsed.items():
        if formula.summaries or waiting.intersection(formula.columns):
            waiting.add(name)
    table, computed = original, {}
    notes: list[Message] = []
    everything = np.ones(original.rows, dtype=bool)

    def add_columns(names: Iterable[str], among: Bools) -> None:
        nonlocal table
        for name in names:
            with _blaming("compute", list(parsed).index(name)):
                inputs = {column: kind_of(table, column) for column in parsed[name].columns}
                calculation = Calculation(parsed[name], _values(table, inputs), table.rows, among)
                table, more = _with_result(table, name, calculation)
            computed[name] = ComputedColumn(name, parsed[name].text, inputs, tuple(calculation.summaries))
            notes.extend((*more, *_absent_notes(calculation)))

    add_columns((name for name in parsed if name not in waiting), everything)
    keep, test = _conditions(formulas, table, waiting)
    if formulas.keep_where:
        counts = {"count": int((~keep.rows).sum()), "kept": int(keep.rows.sum())}
        notes.append(Message("note.not_kept", {**counts, "condition": formulas.keep_where}))
    add_columns((name for name in parsed if name in waiting), keep.rows & ~test.rows)
    notes += (*keep.notes, *test.notes)
    table = replace(table, cells={name: table.cells[name] for name in (*original.names, *parsed)})
    return PreparedTable(
        original, formulas, table, tuple(map(computed.__getitem__, parsed)), keep, test, (*notes,)
    )


def compute_again(table: Table, column: ComputedColumn) -> tuple[Table, list[Message]]:
    """Add the column to another table, whose columns have the same names as in the fitted one."""
    formula, values = parse(column.formula, list(column.inputs)), _values(table, column.inputs)
    return _with_result(table, column.name, Calculation(formula, values, table.rows, None, column.summaries))


def with_sources(names: Iterable[str], computed: Sequence[ComputedColumn]) -> set[str]:
    """These columns, and all that they were computed from."""
    found = set(names)
    for column in reversed(computed):
        if column.name in found:
            found.update(column.inputs)
    return found


def with_results(names: Iterable[str], computed: Sequence[ComputedColumn]) -> set[str]:
    """These columns, and all that were computed from them."""
    found = set(names)
    for column in computed:
        if found.intersection(column.inputs):
            found.add(column.name)
    return found


@contextmanager
def _blaming(setting: str, position: int = 0) -> Iterator[None]:
    try:
        yield
    except InputError as problem:
        raise InputError(problem.code, **problem.fields, setting=setting, position=position) from None


def _parsed_columns(definitions: Sequence[str], table: Table) -> dict[str, Formula]:
    parsed: dict[str, Formula] = {}
    for position, definition in enumerate(definitions):
        with _blaming("compute", position):
            if position == MOST_FORMULAS:
                raise InputError("too_many_formulas", limit=MOST_FORMULAS)
            check_extent(table.rows, len(table.names) + position + 1, margin=MOST_FORMULAS)
            name, text = split_definition(definition)
            if name in table.cells or name in parsed:
                raise InputError("formula_name_taken", name=name)
            parsed[name] = parse(text, [*table.names, *parsed])
    return parsed


def _values(table: Table, inputs: Mapping[str, Kind]) -> dict[str, Value]:
    return {name: column_value(table, name, kind) for name, kind in inputs.items()}


def _with_result(table: Table, name: str, calculation: Calculation) -> tuple[Table, list[Message]]:
    value = calculation.result()
    cells = value.cells
    failed = np.flatnonzero(calculation.not_finite & mask(cells.is_null())) + 1
    fields = {"column": name, "count": len(failed), "rows": failed.tolist()}
    notes = [Message("rows_note.not_finite", fields)] if len(failed) else []
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    size = cells.nbytes + sum(column.nbytes for column in table.cells.values())
    if pc.max(pc.utf8_length(cells)).as_py() > LONGEST_TEXT or size > 2 * MAX_UNPACKED_BYTES:
        raise InputError("formula_long_text", limit=LONGEST_TEXT, size=MAX_UNPACKED_BYTES // MEGABYTE)
    numbers = None
    if isinstance(value, Number):
        numbers = Numbers.of(cells, np.array(value.values))
    elif isinstance(value, Text) and unit_of(cells) == "":  # such as the digits of an id
        numbers = read_numbers(cells, "point")
    extended = replace(
        table,
        cells={**table.cells, name: cells},
        marks={**table.marks, name: "point"},
        given_numbers={**table.given_numbers, name: numbers},
    )
    return extended, notes


def _conditions(formulas: Formulas, table: Table, waiting: set[str]) -> tuple[Condition, Condition]:
    """The rows that are kept, and the test rows. `waiting` are the columns that hold a median or a mean."""
    everything = np.ones(table.rows, dtype=bool)
    keep, test = Condition(everything), Condition(~everything)
    if formulas.keep_where:
        with _blaming("keep_where"):
            keep = _condition(formulas.keep_where, table, everything, waiting)
    if formulas.test_where:
        with _blaming("test_where"):
            test = _condition(
                formulas.test_where, table, keep.rows if keep.rows.any() else everything, waiting
            )
            if keep.has_summary and test.has_summary:
                raise InputError("two_summaries")
    with _blaming("keep_where"):
        if formulas.keep_where and keep.has_summary and not test.rows.all():
            # Once more, so that the test rows have no say in which rows are fitted.
            keep = _condition(formulas.keep_where, table, ~test.rows, waiting)
        if not keep.rows.any():
            raise InputError("condition_unmet", condition=formulas.keep_where)
    with _blaming("test_where"):
        if formulas.test_where and not test.rows[keep.rows].any():
            raise InputError("condition_unmet", condition=formulas.test_where)
        if test.rows[keep.rows].all():
            raise InputError("only_test_rows", condition=formulas.test_where)
    return keep, replace(test, rows=test.rows & keep.rows)


def _condition(text: str, table: Table, summarised: Bools, waiting: set[str]) -> Condition:
    """Its medians and means are taken over the `summarised` rows."""
    if marker := _marker(text, table):
        return marker
    formula = parse(text, [*table.names, *waiting])
    if too_early := [name for name in formula.columns if name in waiting]:
        raise InputError("condition_on_summary", name=too_early[0])
    inputs = {name: kind_of(table, name) for name in formula.columns}
    calculation = Calculation(formula, _values(table, inputs), table.rows, summarised)
    rows = calculation.selection()
    if calculation.absent_values and not rows.any():
        raise _unknown_level(table, *calculation.absent_values[0])
    notes = _absent_notes(calculation)
    return Condition(rows, (*inputs,), notes=notes, has_summary=bool(formula.summaries))


def _marker(text: str, table: Table) -> Condition | None:
    """The rows of COLUMN=VALUE, or None if the text is not of that form."""
    # The name and the value may each hold an equals sign too.
    cuts = (at for at, letter in enumerate(text) if letter == "=")
    column, cut = next(((name, at) for at in cuts if (name := find_name(text[:at], table.names))), (None, 0))
    if column is None:
        return None
    value = text[cut + 1 :].strip()
    if value.startswith("=") and not mask(pc.starts_with(table.cells[column], "=")).any():
        return None  # reading the levels of a measurement would be slow
    levels = read_levels(table, column)
    if (position := find_label(value, levels.names)) is not None:
        return Condition(levels.codes == position, (column,), is_marker=True)
    compares_number = value.startswith(("<", ">")) and table.numbers(column)
    if compares_number or re.search(r"""[='"‘“]| and | or """, value):  # more likely a formula
        return None
    raise _unknown_level(table, column, value)


def _unknown_level(table: Table, column: str, value: str) -> InputError:
    return InputError(
        "unknown_level", column=column, value=value[:60], names=read_levels(table, column).names
    )


def _absent_notes(calculation: Calculation) -> tuple[Message, ...]:
    return tuple(
        Message("note.absent_value", {"formula": calculation.formula.text, "column": column, "value": value})
        for column, value in dict.fromkeys(calculation.absent_values)
    )
