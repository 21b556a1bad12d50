"""A table under the user's formulas: its computed columns, the rows that are kept, and the test rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.core.arrays import Bools, Ints
from bayesviz.datasets.column import NUMBER, TEXT, Column, ColumnType, picked
from bayesviz.datasets.counts import find_count_column, read_counts
from bayesviz.datasets.formats.arrow import mask, pa, pc
from bayesviz.datasets.formats.cells import is_missing
from bayesviz.datasets.formats.numbers import Numbers, unit_of
from bayesviz.datasets.formats.times import read_days
from bayesviz.datasets.formulas import syntax
from bayesviz.datasets.formulas.calculate import LONGEST_TEXT, Calculation
from bayesviz.datasets.formulas.syntax import MOST_FORMULAS, Formula, written_name
from bayesviz.datasets.formulas.values import Number, column_value, input_type
from bayesviz.datasets.labels import find_label, find_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS, Levels, repeated
from bayesviz.datasets.measurements import why_no_measurement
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
    inputs: Mapping[str, ColumnType]  # the columns that it uses
    summaries: tuple[float, ...]  # the medians and means that were found, in the order of their use

    @property
    def parsed(self) -> Formula:
        return syntax.parse(self.formula, list(self.inputs))


@dataclass(frozen=True, eq=False)
class Condition:
    rows: Bools  # (n,) those that meet it
    columns: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    has_summary: bool = False  # whether it takes a median or a mean
    is_random: bool = False  # whether it calls random_row
    is_marker: bool = False  # whether it was written as COLUMN=VALUE


@dataclass(frozen=True, eq=False)
class PreparedTable:
    original: Table
    formulas: Formulas
    table: Table  # with the computed columns at its end, and with every row
    computed: tuple[ComputedColumn, ...]
    keep: Condition
    test: Condition  # only kept rows meet it
    notes: tuple[Message, ...]
    count_column: str | None
    counts: Ints  # (n,) how many samples each row stands for. A row that stands for none is not kept
    _levels: dict[str, Levels] = field(default_factory=dict, repr=False)

    @lazy
    def is_training(self) -> Bools:
        return self.keep.rows & ~self.test.rows

    @lazy
    def _samples(self) -> Ints:
        return repeated(self.is_training, self.counts)

    @lazy
    def training(self) -> Table:
        """What every choice rests on: the rows that are kept and are not test rows, once for each sample."""
        is_whole = self.is_training.all() and not self.count_column
        return self.table if is_whole else self.table.take(self._samples)

    @lazy
    def why_unused(self) -> dict[str, str | None]:
        """Why each column is no measurement, judged on every row."""
        found = {name: why_no_measurement(self.table, name) for name in self.table.names}
        return found | ({self.count_column: "count"} if self.count_column else {})

    @lazy
    def splits_at_random(self) -> bool:
        return self.test.is_random or bool(made_with(self.computed, "random_row") & {*self.test.columns})

    def with_inputs(self, names: Iterable[str]) -> set[str]:
        """These columns, and every column that a formula makes or uses."""
        used = (*names, *self.keep.columns, *self.test.columns, *(each.name for each in self.computed))
        return with_sources(used, self.computed)

    def first_rows(self, count: int, names: Sequence[str]) -> tuple[list[int], Table]:
        """The numbers of the first rows that are kept, and those rows of the named columns."""
        first = self.keep.rows & (self.keep.rows.cumsum() <= count)
        return (np.flatnonzero(first) + 1).tolist(), self.table.take(first, names)

    def numbers(self, column: str) -> Numbers | None:
        """The numbers of every row, if the training rows hold numbers."""
        judged, whole = self.training[column], self.table[column]
        if judged.numbers is None or (whole.kind, whole.type.unit) == (judged.kind, judged.type.unit):
            return judged.numbers and whole.numbers
        return replace(whole, declared=judged.type).numbers

    def levels(self, column: str) -> Levels:
        if column not in self._levels:
            self._levels[column] = self.for_every_row(read_levels(self.training, column), column)
        return self._levels[column]

    def for_every_row(self, training: Levels, column: str) -> Levels:
        """Extend the levels of the training rows to the test rows. Rows that are not kept have none."""
        if self.training is self.table:
            return training
        codes = np.full(self.table.rows, NO_CLASS, dtype=np.intp)
        codes[self._samples] = training.codes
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
    parsed = _parsed_columns(syntax.split_definitions(formulas.compute), original)
    # A median is taken over the training rows. So a column that holds one must wait for the conditions.
    waiting: set[str] = set()
    for name, formula in parsed.items():
        if formula.summaries or waiting.intersection(formula.columns):
            waiting.add(name)
    table, computed = original, {}
    notes: list[Message] = []

    def add_columns(names: Iterable[str], among: Ints) -> None:
        nonlocal table
        for name in names:
            with _blaming("compute", list(parsed).index(name)):
                calculation = _calculation(parsed[name], table, among, formulas.seed)
                table, more = _with_result(table, name, calculation)
            inputs = {column: value.type for column, value in calculation.columns.items()}
            computed[name] = ComputedColumn(name, parsed[name].text, inputs, tuple(calculation.summaries))
            notes.extend((*more, *_formula_notes(calculation)))

    add_columns((name for name in parsed if name not in waiting), np.ones(table.rows, dtype=np.intp))
    with _blaming("count"):
        count_column = find_count_column(table, formulas.count)
        counts = read_counts(table, count_column)
    keep, test = _conditions(formulas, table, waiting, counts)
    if formulas.keep_where:
        sizes = {"count": int((~keep.rows).sum()), "kept": int(keep.rows.sum())}
        notes.append(Message("note.not_kept", {**sizes, "condition": formulas.keep_where}))
    add_columns((name for name in parsed if name in waiting), counts * (keep.rows & ~test.rows))
    notes += (*keep.notes, *test.notes)
    table = replace(table, columns={name: table[name] for name in (*original.names, *parsed)})
    in_order = tuple(map(computed.__getitem__, parsed))
    return PreparedTable(original, formulas, table, in_order, keep, test, (*notes,), count_column, counts)


def compute_again(
    table: Table, column: ComputedColumn, inputs: Mapping[str, Column]
) -> tuple[Table, list[Message]]:
    """Add the column to another table. `inputs` are that table's columns, read for this formula."""
    values = {name: column_value(each, each.declared or each.type) for name, each in inputs.items()}
    calculation = Calculation(column.parsed, values, table.rows, None, column.summaries)
    table, notes = _with_result(table, column.name, calculation)
    return table, [*notes, *_date_notes(calculation)]


def made_with(computed: Sequence[ComputedColumn], *functions: str) -> set[str]:
    """The columns whose formulas call one of these functions, and all that were computed from them."""
    return with_results((each.name for each in computed if each.parsed.calls(*functions)), computed)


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
            name, text = syntax.split_definition(definition)
            if name in table.columns or name in parsed:
                raise InputError("formula_name_taken", name=name)
            parsed[name] = syntax.parse_checked(text, [*table.names, *parsed])
    return parsed


def _calculation(formula: Formula, table: Table, among: Ints, seed: int) -> Calculation:
    values = {name: column_value(table[name], input_type(table, name)) for name in formula.columns}
    return Calculation(formula, values, table.rows, among, seed=seed)


def _with_result(table: Table, name: str, calculation: Calculation) -> tuple[Table, list[Message]]:
    value = calculation.result()
    cells = value.cells
    failed = np.flatnonzero(calculation.not_finite & mask(cells.is_null())) + 1
    fields = {"column": name, "count": len(failed), "rows": failed.tolist()}
    notes = [Message("rows_note.not_finite", fields)] if len(failed) else []
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    size = cells.nbytes + sum(column.cells.nbytes for column in table.columns.values())
    if pc.max(pc.utf8_length(cells)).as_py() > LONGEST_TEXT or size > 2 * MAX_UNPACKED_BYTES:
        raise InputError("formula_long_text", limit=LONGEST_TEXT, size=MAX_UNPACKED_BYTES // MEGABYTE)
    if isinstance(value, Number):
        column = Column(cells, value.type, Numbers.of(cells, np.array(value.values)))
    elif value.type.kind != "text":
        column = Column(cells, value.type)
    else:  # the digits of an id, say, make a column of numbers. New rows take that from the fitted table
        column = Column(cells, NUMBER if calculation.is_strict and unit_of(cells) == "" else TEXT)
    return table.with_columns({name: column}), notes


def _conditions(
    formulas: Formulas, table: Table, waiting: set[str], counts: Ints
) -> tuple[Condition, Condition]:
    """The rows that are kept, and the test rows. `waiting` are the columns that hold a median or a mean."""

    def condition(setting: str, summarised: Bools | bool) -> Condition:
        """Its medians and means are taken over the `summarised` rows."""
        with _blaming(setting):
            found = _condition(getattr(formulas, setting), table, counts * summarised, waiting, formulas.seed)
        return replace(found, rows=found.rows & (counts > 0))

    keep, test = Condition(counts > 0), Condition(np.zeros(table.rows, dtype=bool))
    if formulas.keep_where:
        keep = condition("keep_where", True)
    if formulas.test_where:
        test = condition("test_where", keep.rows if keep.rows.any() else True)
    if keep.has_summary and not test.has_summary and not test.rows[counts > 0].all():
        keep = condition("keep_where", ~test.rows)  # again, so that test rows have no say in what is fitted
    with _blaming("keep_where"):
        if not keep.rows.any():
            raise InputError("condition_unmet", condition=formulas.keep_where)
    with _blaming("test_where"):
        if keep.has_summary and test.has_summary:
            raise InputError("two_summaries")
        if formulas.test_where and not test.rows[keep.rows].any():
            raise InputError("condition_unmet", condition=formulas.test_where)
        if test.rows[keep.rows].all():
            raise InputError("only_test_rows", condition=formulas.test_where)
    return keep, replace(test, rows=test.rows & keep.rows)


def _condition(text: str, table: Table, among: Ints, waiting: set[str], seed: int) -> Condition:
    if marker := _marker(text, table):
        return marker
    formula = syntax.parse_checked(text, [*table.names, *waiting])
    if too_early := [name for name in formula.columns if name in waiting]:
        raise InputError("condition_on_summary", name=too_early[0])
    calculation = _calculation(formula, table, among, seed)
    rows = calculation.selection()
    if calculation.absent_values and not rows.any():
        raise _unknown_level(table, *calculation.absent_values[0])
    has_summary, is_random = bool(formula.summaries), bool(formula.calls("random_row"))
    return Condition(rows, formula.columns, tuple(_formula_notes(calculation)), has_summary, is_random)


def _marker(text: str, table: Table) -> Condition | None:
    """The rows of COLUMN=VALUE, or None if the text is not of that form."""
    # The name and the value may each hold an equals sign too.
    cuts = (at for at, letter in enumerate(text) if letter == "=")
    column, cut = next(((name, at) for at in cuts if (name := find_name(text[:at], table.names))), (None, 0))
    if column is None:
        return None
    value = text[cut + 1 :].strip()
    if value.startswith("=") and not mask(pc.starts_with(table[column].cells, "=")).any():
        return None  # reading the levels of a measurement would be slow
    levels, kind = read_levels(table, column), table[column].check().type
    given = pa.array([value.encode(errors="replace").decode()])
    spelt = picked(kind.labels if kind.kind == "codes" else kind.codes, kind.find(given, given), given)
    if (position := find_label(spelt[0].as_py(), levels.names)) is not None:
        return Condition(levels.codes == position, (column,), is_marker=True)
    compares_number = value.startswith(("<", ">")) and table[column].numbers
    if compares_number or re.search(r"""[='"‘“]| and | or """, value):  # more likely a formula
        return None
    raise _unknown_level(table, column, value)


def _unknown_level(table: Table, column: str, value: str) -> InputError:
    if is_missing(value):
        return InputError("blank_word", column=column, value=value, test=f"blank({written_name(column)})")
    names = read_levels(table, column).names
    return InputError("unknown_level", column=column, value=value[:60], names=names)


def _formula_notes(calculation: Calculation) -> Iterator[Message]:
    for column, value in dict.fromkeys(calculation.absent_values):
        test = f"blank({written_name(column)})"
        fields = {"formula": calculation.formula.text, "column": column, "value": value, "test": test}
        yield Message("note.blank_word" if is_missing(value) else "note.absent_value", fields)
    yield from _date_notes(calculation)


def _date_notes(calculation: Calculation) -> Iterator[Message]:
    for name in sorted(calculation.dates):
        value = calculation.columns[name]
        unread = np.isnan(read_days(value.cells, value.type.order)) & mask(value.cells.is_valid())
        if rows := (np.flatnonzero(unread) + 1).tolist():
            yield Message("rows_note.no_date", {"column": name, "count": len(rows), "rows": rows})
