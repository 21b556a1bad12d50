"""Work out a parsed formula on whole columns. Only the kinds of node that are named here are allowed."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.datasets.column import ColumnType, picked
from bayesviz.datasets.formats import times
from bayesviz.datasets.formats.arrow import Cells, comparable, floats, mask, pa, pc
from bayesviz.datasets.formulas import compare
from bayesviz.datasets.formulas.compare import is_date
from bayesviz.datasets.formulas.syntax import Formula
from bayesviz.datasets.formulas.values import Number, Text, Truth, Value, plain_text
from bayesviz.datasets.options import MAX_BYTES, MEGABYTE
from bayesviz.errors import InputError

LONGEST_TEXT = 200  # characters in one cell
DAY_DIGITS = 10  # a difference of two times is exact to these, so that half a day is 0.5
Operand = tuple[ast.expr, Value]

ARITHMETIC: dict[type, Callable[[Floats, Floats], Floats]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
# numpy and Arrow have the same names for these.
COMPARISONS: dict[type, str] = {
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
OF_ONE_NUMBER: dict[str, Callable[[Floats], Floats]] = {"log": np.log, "sqrt": np.sqrt, "abs": np.abs}
SUMMARIES: dict[str, Callable[[Floats], Any]] = {"median": np.median, "mean": np.mean}
EXAMPLES = {
    "row": "row(), row(species)",
    "random_row": "random_row(), random_row(species)",
    "count": "count(), count(species)",
    "part": "part(name, '_', 1)",
}


@dataclass(eq=False)
class Calculation:
    formula: Formula
    columns: Mapping[str, Value]
    rows: int
    # How often each row counts in a median or a mean. None for new rows, which take the `known_summaries`.
    among: Ints | None = None
    known_summaries: Sequence[float] = ()
    seed: int = 0
    summaries: list[float] = field(default_factory=list)  # those that were used, in order
    # Each column and constant that it was compared with, where no row has that value.
    absent_values: list[tuple[str, str]] = field(default_factory=list)
    dates: set[str] = field(default_factory=set)  # the columns that were read as dates
    not_finite: Bools = field(init=False)  # the rows in which some step had no finite result

    @property
    def is_strict(self) -> bool:
        """Whether the cells must suit the formula. That is settled once, on the fitted table."""
        return self.among is not None

    def result(self) -> Value:
        self.not_finite = np.zeros(self.rows, dtype=bool)
        try:
            with np.errstate(all="ignore"):
                return self._value(self.formula.tree)
        except RecursionError:
            raise InputError("formula_too_deep") from None

    def selection(self) -> Bools:
        """The rows that meet a condition. A blank selects nothing."""
        return np.asarray(self._truth_of(self.result(), self.formula.tree) == 1)

    @contextmanager
    def _marking(self, node: ast.expr, *operands: ast.expr) -> Iterator[None]:
        """Mark the node in an error about the types of its operands."""
        try:
            yield
        except InputError as problem:
            raise self.formula.mistake(node, problem.code, **problem.fields) from None
        columns = filter(None, (self._constant(each, "column") for each in operands))
        self.dates.update(name for name in columns if is_date(self.columns[name]))

    def _constant(self, node: ast.expr, *kinds: str) -> str | None:
        """The node's text, if it is a single token of one of these kinds."""
        token = self.formula.token(node)
        return token.value if isinstance(node, ast.Name) and token.kind in kinds else None

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name():
                return self._operand(node)
            case ast.UnaryOp(op=ast.Not()):
                return Truth(1 - self._truth(node.operand))
            case ast.UnaryOp(op=ast.USub()):
                return Number(-self._numbers(node.operand))
            case ast.UnaryOp(op=ast.UAdd()):
                return Number(self._numbers(node.operand))
            case ast.BinOp() if type(node.op) in ARITHMETIC:
                return self._arithmetic(node)
            case ast.BoolOp():
                join = _both if isinstance(node.op, ast.And) else _either
                return Truth(reduce(join, map(self._truth, node.values)))
            case ast.Compare(ops=[ast.In() | ast.NotIn() as operator], comparators=[choices]):
                found = self._membership(node.left, choices)
                return Truth(found if isinstance(operator, ast.In) else 1 - found)
            case ast.Compare() if all(type(operator) in COMPARISONS for operator in node.ops):
                return Truth(reduce(_both, self._comparisons(node)))
            case ast.IfExp():
                return self._choice(node)
            case ast.Subscript():
                return self._slice(node)
            case ast.Call(func=ast.Name() as name) if self.formula.token(name).kind == "function":
                return self._call(self.formula.token(name).value, node)
            case ast.Tuple(elts=[_, _, *_]):
                raise self.formula.mistake(node, "formula_comma")
        raise self.formula.mistake(node, "formula_syntax")

    def _operand(self, node: ast.Name) -> Value:
        token = self.formula.token(node)
        match token.kind:
            case "column":
                return self.columns[token.value]
            case "truth":
                return Truth(self._repeated(token.value == "true"))
            case "number" if np.isfinite(float(token.value)):
                return Number(self._repeated(float(token.value)), self._repeated_text(token.value, node))
            case "text":
                return Text(self._repeated_text(token.value, node))
        raise self.formula.mistake(node, "formula_syntax")

    def _repeated(self, number: float) -> Floats:
        return np.broadcast_to(np.float64(number), self.rows)

    def _repeated_text(self, text: str, node: ast.expr) -> Cells:
        self._check_size(len(text), len(text) * self.rows, node)
        return pa.repeat(text.encode(errors="replace").decode(), self.rows)

    def _check_size(self, longest: int, total: int, node: ast.expr) -> None:
        if longest > LONGEST_TEXT or total > MAX_BYTES:
            limits = {"limit": LONGEST_TEXT, "size": MAX_BYTES // MEGABYTE}
            raise self.formula.mistake(node, "formula_long_text", **limits)

    def _numbers(self, node: ast.expr) -> Floats:
        return self._numbers_of(self._value(node), node)

    def _numbers_of(self, value: Value, node: ast.expr) -> Floats:
        if isinstance(value, Text):
            code = "formula_date_number" if is_date(value) else "formula_needs_number"
            raise self.formula.mistake(node, code)
        return value.values

    def _truth(self, node: ast.expr) -> Floats:
        return self._truth_of(self._value(node), node)

    def _truth_of(self, value: Value, node: ast.expr) -> Floats:
        if isinstance(value, Truth):
            return value.values
        if isinstance(value, Text):  # a condition that was made a column
            found = pc.index_in(pc.utf8_lower(value.cells), pa.array(["false", "true"]))
            if found.null_count == value.cells.null_count:
                return floats(found)
        raise self.formula.mistake(node, "formula_needs_condition")

    def _whole_number(self, node: ast.expr) -> int | None:
        """None unless the node is a whole number that is written out."""
        match node:
            case ast.UnaryOp(op=ast.USub(), operand=ast.Name() as positive):
                return (number := self._whole_number(positive)) and -number
            case ast.Name() if (token := self.formula.token(node)).kind == "number":
                return int(token.value) if token.value.isdecimal() and len(token.value) < 7 else None
        return None

    def _finite(self, result: Floats, *inputs: Floats) -> Number:
        blank = reduce(np.logical_or, map(np.isnan, inputs))
        failed = ~np.isfinite(result) & ~blank
        self.not_finite |= failed
        return Number(np.where(blank | failed, np.nan, result))

    def _arithmetic(self, node: ast.BinOp) -> Value:
        left, right = self._value(node.left), self._value(node.right)
        if isinstance(node.op, ast.Add) and (isinstance(left, Text) or isinstance(right, Text)):
            return self._join(left, right, node)
        if isinstance(node.op, ast.Sub) and (is_date(left) or is_date(right)):
            with self._marking(node, node.left, node.right):
                later, earlier = compare.paired_days(left, right, self.is_strict)
            return Number((later - earlier).round(DAY_DIGITS))
        a, b = self._numbers_of(left, node.left), self._numbers_of(right, node.right)
        return self._finite(ARITHMETIC[type(node.op)](a, b), a, b)

    def _join(self, left: Value, right: Value, node: ast.BinOp) -> Text:
        if self.is_strict and (isinstance(left, Number) or isinstance(right, Number)):
            text = right if isinstance(left, Number) else left
            if is_date(text) or compare.holds_only_numbers(text):
                code = "formula_date_plus" if is_date(text) else "formula_add_or_join"
                raise self.formula.mistake(node, code, **self._ways_to_say(node, text is left))
        first, second = left.cells, right.cells
        lengths = pc.add(pc.utf8_length(first), pc.utf8_length(second))
        self._check_size(pc.max(lengths).as_py() or 0, pc.sum(lengths).as_py() or 0, node)
        return plain_text(pc.binary_join_element_wise(first, second, ""), left, right)

    def _ways_to_say(self, node: ast.BinOp, text_comes_first: bool) -> dict[str, str]:
        a, b = (self.formula.text[slice(*self.formula.span(each))] for each in (node.left, node.right))
        if text_comes_first:
            return {"add": f"number({a}) + {b}", "join": f"{a} + text({b})"}
        return {"add": f"{a} + number({b})", "join": f"text({a}) + {b}"}

    def _comparisons(self, node: ast.Compare) -> Iterator[Floats]:
        """One result for each sign in a chain such as 10 < age <= 20."""
        operands = ((each, self._value(each)) for each in (node.left, *node.comparators))
        for (left, right), operator in zip(pairwise(operands), node.ops, strict=True):
            yield self._compare(left, right, type(operator), node)

    def _compare(self, left: Operand, right: Operand, operator: type, node: ast.expr) -> Floats:
        (first, a), (second, b) = left, right
        is_equality = operator in (ast.Eq, ast.NotEq)
        if is_equality and "" in (self._constant(first, "text"), self._constant(second, "text")):
            return np.asarray((_blank(a) & _blank(b)) == (operator is ast.Eq), dtype=float)
        with self._marking(node, first, second):
            found = compare.Comparison(COMPARISONS[operator], self.is_strict)(a, b)
        if is_equality and not (found == (operator is ast.Eq)).any():
            self._note_absent(first, second)
            self._note_absent(second, first)
        return found

    def _note_absent(self, first: ast.expr, second: ast.expr) -> None:
        """A value that no row has is most likely misspelt, or is a word for a blank."""
        column, value = self._constant(first, "column"), self._constant(second, "text", "number")
        if column and value and (isinstance(self.columns[column], Text) or not value[-1].isdigit()):
            self.absent_values.append((column, value))

    def _membership(self, item: ast.expr, choices: ast.expr) -> Floats:
        if not isinstance(choices, ast.List | ast.Tuple) or not choices.elts:
            raise self.formula.mistake(choices, "formula_needs_list")
        left = item, self._value(item)
        found = (self._compare(left, (each, self._value(each)), ast.Eq, each) for each in choices.elts)
        return reduce(_either, found)

    def _choice(self, node: ast.IfExp) -> Value:
        test, first, second = self._truth(node.test), self._value(node.body), self._value(node.orelse)
        if isinstance(first, Text) or isinstance(second, Text):
            chosen = pc.if_else(pa.array(test == 1, mask=np.isnan(test)), first.cells, second.cells)
            kind = self._shared_type((node.body, first), (node.orelse, second))
            return Text(chosen, kind) if kind else plain_text(chosen, first, second)
        values = np.select([test == 1, test == 0], [first.values, second.values], np.nan)
        return Truth(values) if isinstance(first, Truth) and isinstance(second, Truth) else Number(values)

    def _shared_type(self, *branches: Operand) -> ColumnType | None:
        """A date or labels keep their type beside more of the same, as when a blank is filled."""
        (_, typed), (node, other) = sorted(
            branches, key=lambda each: self._constant(each[0], "text") is not None
        )
        kind, constant = typed.type, self._constant(node, "text")
        if not isinstance(typed, Text) or not (is_date(typed) or kind.labels):
            return None
        if is_date(typed) and is_date(other):
            orders = {kind.order, other.type.order} - {None}
            order = orders.pop() if len(orders) == 1 else None
            return replace(kind, order=order, has_time=kind.has_time or other.type.has_time)
        suits = times.is_date(constant or "") if is_date(typed) else constant in kind.labels
        return kind if suits or constant == "" or other.type == kind else None

    def _slice(self, node: ast.Subscript) -> Text:
        cut = node.slice
        if not isinstance(cut, ast.Slice) or cut.step:
            raise self.formula.mistake(node, "formula_slice")
        start = self._whole_number(cut.lower) if cut.lower else 0
        stop = self._whole_number(cut.upper) if cut.upper else MAX_BYTES
        if start is None or stop is None:
            raise self.formula.mistake(node, "formula_slice")
        value = self._value(node.value)
        return plain_text(pc.utf8_slice_codeunits(value.cells, start, stop), value)

    def _call(self, function: str, node: ast.Call) -> Value:
        match function, node.args, node.keywords:
            case "row" | "random_row" | "count", [] | [_], []:
                value = self._value(node.args[0]) if node.args else Number(self._repeated(0))
                return Number(self._within(function, value))
            case "part", [text, separator, position], []:
                return self._part(node, self._value(text), separator, self._whole_number(position) or 0)
            case "blank", [argument], []:
                return Truth(_blank(self._value(argument)).astype(float))
            case "text", [argument], []:
                return plain_text((value := self._value(argument)).cells, value)
            case "number", [argument], []:
                return self._number(self._value(argument), argument)
            case "year" | "month", [argument], []:
                return self._part_of_date(function, self._value(argument), argument)
            case _, [argument], [] if function in OF_ONE_NUMBER:
                values = self._numbers(argument)
                return self._finite(OF_ONE_NUMBER[function](values), values)
            case _, [argument], [] if function in SUMMARIES:
                return self._summary(function, self._numbers(argument), node)
        raise self._wrong_arguments(node, function)

    def _wrong_arguments(self, node: ast.Call, function: str) -> InputError:
        example = EXAMPLES.get(function, f"{function}(x)")
        return self.formula.mistake(node, "formula_arguments", example=example)

    def _within(self, function: str, value: Value) -> Floats:
        """Among the rows that have the same value: their number, or each one's position from 1."""
        if isinstance(value, Text):
            keys = comparable(value.cells, value.type.keeps_case)
        else:
            keys = pa.array(value.values + 0.0, from_pandas=True)
        codes = keys.dictionary_encode(null_encoding="encode").indices.to_numpy()
        found = np.bincount(codes)[codes]
        if function != "count":
            rows = np.arange(self.rows)
            if function == "random_row":
                np.random.default_rng(self.seed).shuffle(rows)
            order = rows[np.argsort(codes[rows], kind="stable")]
            found[order] = np.arange(self.rows) - np.searchsorted(codes[order], codes[order]) + 1
        return np.where(mask(keys.is_null()), np.nan, found)

    def _number(self, value: Value, node: ast.expr) -> Number:
        if not isinstance(value, Text) or is_date(value):
            return Number(self._numbers_of(value, node))
        cells = picked(value.type.codes, value.type.find(value.cells, value.cells), value.cells)
        return self._finite(compare.numbers_in(Text(cells)), np.where(_blank(value), np.nan, 0))

    def _part_of_date(self, function: str, value: Value, node: ast.expr) -> Number:
        with self._marking(node, node):
            if not isinstance(value, Text):
                raise InputError("formula_needs_date")
            # The year is the same in either order of day and month.
            days = times.read_days(value.cells, None) if function == "year" else compare.days_of(value, value)
            if self.is_strict and not is_date(value) and compare.first_unread(value.cells, days):
                raise InputError("formula_needs_date")
        year, month = times.year_and_month(days)
        return Number(year if function == "year" else month)

    def _summary(self, function: str, values: Floats, node: ast.expr) -> Number:
        if self.among is None:
            found = self.known_summaries[len(self.summaries)]
        else:
            used = np.repeat(values, self.among * ~np.isnan(values))
            found = float(SUMMARIES[function](used)) if len(used) else np.nan
        if not np.isfinite(found):
            raise self.formula.mistake(node, "formula_no_summary")
        self.summaries.append(found)
        return Number(self._repeated(found))

    def _part(self, node: ast.Call, value: Value, separator: ast.expr, position: int) -> Text:
        if not (sign := self._constant(separator, "text")) or position < 1:
            raise self._wrong_arguments(node, "part")
        parts = pc.split_pattern(value.cells, sign, max_splits=position)
        ends = parts.offsets.to_numpy()
        wanted = ends[:-1] + position - 1
        return plain_text(parts.values.take(pa.array(wanted, mask=wanted >= ends[1:])), value)


def _blank(value: Value) -> Bools:
    if isinstance(value, Text):
        return mask(pc.equal(value.cells.fill_null(""), ""))
    return np.isnan(value.values)


def _both(first: Floats, second: Floats) -> Floats:
    """If one side is false, the other is not needed, and may be blank."""
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _either(first: Floats, second: Floats) -> Floats:
    return 1 - _both(1 - first, 1 - second)
