"""Work out a parsed formula on whole columns. Only the kinds of node that are named here are allowed."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from bayesviz.core.arrays import Bools, Floats
from bayesviz.datasets.formats.arrow import Column, mask, pa, pc
from bayesviz.datasets.formulas.syntax import Formula
from bayesviz.datasets.formulas.values import Number, Text, Truth, Value, comparable, keeps_case
from bayesviz.datasets.options import MAX_BYTES, MEGABYTE
from bayesviz.errors import InputError

LONGEST_TEXT = 200  # characters in one cell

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


@dataclass(eq=False)
class Calculation:
    formula: Formula
    columns: Mapping[str, Value]
    rows: int
    # The rows that medians and means are taken over, or else the numbers that were found for them earlier.
    among: Bools | None = None
    known_summaries: Sequence[float] = ()
    summaries: list[float] = field(default_factory=list)  # those that were used, in order
    # Each column of text and constant that it was compared with, where no row has that value.
    absent_values: list[tuple[str, str]] = field(default_factory=list)
    not_finite: Bools = field(init=False)  # the rows in which some step had no finite result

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

    def _repeated_text(self, text: str, node: ast.expr) -> Column:
        self._check_size(len(text), len(text) * self.rows, node)
        return pa.repeat(text.encode(errors="replace").decode(), self.rows)

    def _check_size(self, longest: int, total: int, node: ast.expr) -> None:
        if longest > LONGEST_TEXT or total > MAX_BYTES:
            raise self.formula.mistake(
                node, "formula_long_text", limit=LONGEST_TEXT, size=MAX_BYTES // MEGABYTE
            )

    def _numbers(self, node: ast.expr) -> Floats:
        return self._numbers_of(self._value(node), node)

    def _numbers_of(self, value: Value, node: ast.expr) -> Floats:
        if isinstance(value, Text):
            raise self.formula.mistake(node, "formula_needs_number")
        return value.values

    def _truth(self, node: ast.expr) -> Floats:
        return self._truth_of(self._value(node), node)

    def _truth_of(self, value: Value, node: ast.expr) -> Floats:
        if isinstance(value, Truth):
            return value.values
        if isinstance(value, Text):  # a condition that was made a column
            found = pc.index_in(pc.utf8_lower(value.cells), pa.array(["false", "true"]))
            if found.null_count == value.cells.null_count:
                return _floats(found)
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
            first, second = left.cells, right.cells
            lengths = pc.add(pc.utf8_length(first), pc.utf8_length(second))
            self._check_size(pc.max(lengths).as_py() or 0, pc.sum(lengths).as_py() or 0, node)
            return Text(pc.binary_join_element_wise(first, second, ""), keeps_case(left, right))
        a, b = self._numbers_of(left, node.left), self._numbers_of(right, node.right)
        return self._finite(ARITHMETIC[type(node.op)](a, b), a, b)

    def _comparisons(self, node: ast.Compare) -> Iterator[Floats]:
        """One result for each sign in a chain such as 10 < age <= 20."""
        operands = ((each, self._value(each)) for each in (node.left, *node.comparators))
        for ((first, left), (second, right)), operator in zip(pairwise(operands), node.ops, strict=True):
            found = self._compare(left, right, type(operator), node)
            if isinstance(operator, ast.Eq | ast.NotEq):
                self._note_if_absent(first, second, found == isinstance(operator, ast.Eq))
            yield found

    def _note_if_absent(self, first: ast.expr, second: ast.expr, equal: Bools) -> None:
        """A value that no row has is most likely misspelt."""
        tokens = (self.formula.token(each) for each in (first, second) if isinstance(each, ast.Name))
        by_kind = {token.kind: token.value for token in tokens}
        column, value = by_kind.get("column"), by_kind.get("text") or by_kind.get("number")
        if column and value and isinstance(self.columns[column], Text) and not equal.any():
            self.absent_values.append((column, value))

    def _compare(self, left: Value, right: Value, operator: type, node: ast.expr) -> Floats:
        name = COMPARISONS[operator]
        if not isinstance(left, Text) and not isinstance(right, Text):
            blank = np.isnan(left.values) | np.isnan(right.values)
            return np.where(blank, np.nan, getattr(np, name)(left.values, right.values))
        if type(left) is not type(right) and operator not in (ast.Eq, ast.NotEq):
            raise self.formula.mistake(node, "formula_mixed_order")
        keep_case = keeps_case(left, right)
        return _floats(
            getattr(pc, name)(comparable(left.cells, keep_case), comparable(right.cells, keep_case))
        )

    def _membership(self, item: ast.expr, choices: ast.expr) -> Floats:
        if not isinstance(choices, ast.List | ast.Tuple) or not choices.elts:
            raise self.formula.mistake(choices, "formula_needs_list")
        value, found = self._value(item), self._repeated(0)
        for each in choices.elts:
            equal = self._compare(value, self._value(each), ast.Eq, each)
            self._note_if_absent(item, each, equal == 1)
            found = _either(found, equal)
        return found

    def _choice(self, node: ast.IfExp) -> Value:
        test, first, second = self._truth(node.test), self._value(node.body), self._value(node.orelse)
        if isinstance(first, Text) or isinstance(second, Text):
            chosen = pc.if_else(pa.array(test == 1, mask=np.isnan(test)), first.cells, second.cells)
            return Text(chosen, keeps_case(first, second))
        values = np.select([test == 1, test == 0], [first.values, second.values], np.nan)
        return Truth(values) if isinstance(first, Truth) and isinstance(second, Truth) else Number(values)

    def _slice(self, node: ast.Subscript) -> Text:
        cut = node.slice
        if not isinstance(cut, ast.Slice) or cut.step:
            raise self.formula.mistake(node, "formula_slice")
        start = self._whole_number(cut.lower) if cut.lower else 0
        stop = self._whole_number(cut.upper) if cut.upper else MAX_BYTES
        if start is None or stop is None:
            raise self.formula.mistake(node, "formula_slice")
        value = self._value(node.value)
        return Text(pc.utf8_slice_codeunits(value.cells, start, stop), keeps_case(value))

    def _call(self, function: str, node: ast.Call) -> Value:
        match function, node.args, node.keywords:
            case "row", [], []:
                return Number(np.arange(1.0, self.rows + 1))
            case "row", [column], []:
                return Number(_position_within(self._value(column)))
            case "part", [text, separator, position], []:
                return self._part(node, self._value(text), separator, self._whole_number(position) or 0)
            case _, [argument], [] if function in OF_ONE_NUMBER:
                values = self._numbers(argument)
                return self._finite(OF_ONE_NUMBER[function](values), values)
            case _, [argument], [] if function in SUMMARIES:
                return self._summary(function, self._numbers(argument), node)
        raise self._wrong_arguments(node, function)

    def _wrong_arguments(self, node: ast.Call, function: str) -> InputError:
        examples = {"row": "row(), row(species)", "part": "part(name, '_', 1)"}
        return self.formula.mistake(
            node, "formula_arguments", example=examples.get(function, f"{function}(x)")
        )

    def _summary(self, function: str, values: Floats, node: ast.expr) -> Number:
        if self.among is None:
            found = self.known_summaries[len(self.summaries)]
        else:
            used = values[self.among & ~np.isnan(values)]
            found = float(SUMMARIES[function](used)) if len(used) else np.nan
        if not np.isfinite(found):
            raise self.formula.mistake(node, "formula_no_summary")
        self.summaries.append(found)
        return Number(self._repeated(found))

    def _part(self, node: ast.Call, value: Value, separator: ast.expr, position: int) -> Text:
        token = self.formula.token(separator)
        if not (isinstance(separator, ast.Name) and token.kind == "text" and token.value and position > 0):
            raise self._wrong_arguments(node, "part")
        parts = pc.split_pattern(value.cells, token.value, max_splits=position)
        ends = parts.offsets.to_numpy()
        wanted = ends[:-1] + position - 1
        return Text(parts.values.take(pa.array(wanted, mask=wanted >= ends[1:])), keeps_case(value))


def _floats(flags: Column) -> Floats:
    return np.asarray(flags.cast(pa.float64()).to_numpy(zero_copy_only=False), dtype=np.float64)


def _both(first: Floats, second: Floats) -> Floats:
    """If one side is false, the other is not needed, and may be blank."""
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _either(first: Floats, second: Floats) -> Floats:
    return 1 - _both(1 - first, 1 - second)


def _position_within(value: Value) -> Floats:
    """Each row's position, from 1, among the rows that have the same value."""
    if isinstance(value, Text):
        keys = comparable(value.cells, value.keeps_case)
    else:
        keys = pa.array(value.values + 0.0, from_pandas=True)
    codes = keys.dictionary_encode(null_encoding="encode").indices.to_numpy()
    order = np.argsort(codes, kind="stable")
    positions = np.empty(len(codes))
    positions[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order]) + 1
    return np.where(mask(keys.is_null()), np.nan, positions)
