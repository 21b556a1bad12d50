"""Respell a formula that was stored before columns had types, so that it keeps its result.

Such a formula compared and joined by the text of the cells, unless both sides were numbers.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bayesviz.datasets.formulas import syntax
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.prepared import prepare
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError

_NEWER_FUNCTIONS = {"blank", "number", "text", "year", "month", "count", "random_row"}


def migrated(text: str, names: Sequence[str], numeric: Collection[str]) -> str:
    """`numeric` are those of the columns that were read as numbers."""
    formula = syntax.parse(text, names)
    if formula.calls(*_NEWER_FUNCTIONS):
        return text
    insertions = [(sign.start, " ") for sign in syntax.percent_signs(formula)]
    for node in set(_read_as_text(formula, numeric)):
        start, end = formula.span(node)
        insertions += [(start, "text("), (end, ")")]
    text = formula.text
    for at, inserted in sorted(insertions, key=lambda each: (-each[0], each[1] == ")")):
        text = text[:at] + inserted + text[at:]
    return text


def migrated_formulas(table: Table, formulas: Formulas) -> Formulas:
    """As they are, if on this table they still give what they gave."""
    extended, definitions = table, []

    def respelt(text: str) -> str:
        numeric = [
            name for name, column in extended.columns.items() if column.numbers and column.kind != "duration"
        ]
        try:
            return migrated(text, extended.names, numeric)
        except InputError:  # it is COLUMN=VALUE, or has a mistake that is reported later
            return text

    try:
        for name, text in map(syntax.split_definition, syntax.split_definitions(formulas.compute)):
            definitions.append(f"{syntax.written_name(name)} = {respelt(text).strip()}")
            extended = prepare(table, Formulas("; ".join(definitions), count="")).table
    except InputError:
        return formulas
    keep, test = (text and respelt(text) for text in (formulas.keep_where, formulas.test_where))
    new = replace(formulas, compute="; ".join(definitions) or None, keep_where=keep, test_where=test)
    return formulas if _results(table, new) in (None, _results(table, formulas)) else new


def _results(table: Table, formulas: Formulas) -> object:
    try:
        found = prepare(table, replace(formulas, count=""))
    except InputError:
        return None
    cells = [found.table.text(each.name) for each in found.computed]
    return cells, found.keep.rows.tolist(), found.test.rows.tolist()


def _read_as_text(formula: syntax.Formula, numeric: Collection[str]) -> Iterator[ast.expr]:
    def is_text(node: ast.expr) -> bool:
        match node:
            case ast.Name():
                token = formula.token(node)
                return token.kind == "text" or (token.kind == "column" and token.value not in numeric)
            case ast.BinOp(op=ast.Add(), left=first, right=second) | ast.IfExp(body=first, orelse=second):
                return is_text(first) or is_text(second)
            case ast.Call():
                return formula.token(node.func).value == "part"
        return isinstance(node, ast.Subscript)

    def stays(node: ast.expr) -> bool:
        """A condition and quoted text mean what they meant. But '' now tests for a blank."""
        if isinstance(node, ast.Name):
            token = formula.token(node)
            return token.kind == "truth" or (token.kind == "text" and bool(token.value))
        return isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)

    for node in ast.walk(formula.tree):
        match node:
            case ast.Compare(comparators=[ast.List(elts=items) | ast.Tuple(elts=items)]):
                pairs = [(node.left, item) for item in items]
            case ast.Compare():  # text was never larger or smaller than a number
                signed = zip(pairwise([node.left, *node.comparators]), node.ops, strict=True)
                pairs = [
                    (a, b)
                    for (a, b), sign in signed
                    if isinstance(sign, ast.Eq | ast.NotEq) or is_text(a) == is_text(b)
                ]
            case ast.BinOp(op=ast.Add(), left=first, right=second) | ast.IfExp(body=first, orelse=second):
                pairs = [(first, second)]
            case _:
                pairs = []
        of_numbers = {side for pair in pairs if not any(map(is_text, pair)) for side in pair}
        yield from (side for pair in pairs for side in pair if side not in of_numbers and not stays(side))
