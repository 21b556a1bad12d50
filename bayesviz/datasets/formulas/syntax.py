"""From the text of a formula to a tree, in which every part knows its place in that text."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, Literal

from bayesviz.datasets.names import find_name, tidy_name
from bayesviz.errors import InputError

LONGEST_FORMULA, MOST_FORMULAS, LONGEST_NAME = 500, 20, 100
FUNCTIONS = (
    *("log", "sqrt", "abs", "median", "mean", "row", "part", "blank"),
    *("number", "text", "year", "month", "count", "random_row"),
)
KEYWORDS = ("and", "or", "not", "in", "if", "else")

# Phones and word processors turn straight quotes into curly ones.
_TEXT = r"""'[^']*'|"[^"]*"|[‘’][^‘’]*[‘’]|[“”][^“”]*[“”]"""
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ENDS_A_WORD = r"(?![\w.])"
_TOKEN = re.compile(
    rf"(?P<text>{_TEXT})|(?P<quoted_name>`[^`]*`)|(?P<number>{_NUMBER}){_ENDS_A_WORD}"
    r"|(?P<word>[\w.]+)|(?P<sign>\*\*|//|<>|=[<>]|[<>=!＜＞＝！][=＝]|\S)"
)
_SIGNS = ("+", "-", "*", "/", "//", "%", "**", "<", "<=", ">", ">=", "==", "!=", *"()[],:")
_PRINTED_SIGNS = {"−": "-", "×": "*", "÷": "/", "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "≠": "!="}
_MISTAKEN_SIGNS = {
    "=": "==",
    "=>": ">=",
    "=<": "<=",
    "<>": "!=",
    "^": "**",
    "&": "and",
    "|": "or",
    "!": "not",
    "~": "not",
}
_CLOSING = {"(": ")", "[": "]"}
_QUOTED_AROUND = 40  # characters of a long formula, on each side of a mistake


@dataclass(frozen=True)
class Token:
    kind: Literal["column", "number", "text", "truth", "function", "sign"]
    value: str
    start: int
    end: int

    @property
    def is_operand(self) -> bool:
        return self.kind not in ("function", "sign")


@dataclass(frozen=True, eq=False)
class Formula:
    """In the tree, every column, constant and function is an `ast.Name`. Its `token` says which it is."""

    text: str
    tokens: tuple[Token, ...]
    tree: ast.expr

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(token.value for token in self.tokens if token.kind == "column"))

    def calls(self, *functions: str) -> list[str]:
        """The function's name, for each call of one of these."""
        return [token.value for token in self.tokens if token.kind == "function" and token.value in functions]

    @property
    def summaries(self) -> list[str]:
        return self.calls("median", "mean")

    def token(self, node: ast.expr) -> Token:
        return self.tokens[node.lineno - 1]

    def span(self, node: ast.expr) -> tuple[int, int]:
        last = self.tokens[min(node.end_lineno or node.lineno, len(self.tokens)) - 1]
        return self.token(node).start, last.end

    def mistake(self, node: ast.expr, code: str, **fields: Any) -> InputError:
        return _mistake(self.text, *self.span(node), code, **fields)


def parse_checked(text: str, names: Sequence[str]) -> Formula:
    """Like `parse`, with the checks for a formula that the user has typed."""
    if len(text.strip()) > LONGEST_FORMULA:
        raise InputError("formula_too_long", limit=LONGEST_FORMULA)
    formula = parse(text, names)
    for sign in percent_signs(formula):
        raise _mistake(formula.text, sign.start, sign.end, "formula_percent")
    return formula


def percent_signs(formula: Formula) -> Iterator[Token]:
    """Each % that was surely meant as per cent, but would be read as a remainder: 10% + x."""
    for before, sign, after in zip(formula.tokens, formula.tokens[1:], formula.tokens[2:], strict=False):
        are_signs = sign.kind == after.kind == "sign" and sign.value == "%" and after.value in "+-"
        if are_signs and before.kind == "number" and before.end == sign.start:
            yield sign


def parse(text: str, names: Sequence[str]) -> Formula:
    """`names` are the columns that it may use. Raises InputError, with the mistake marked in the text."""
    text = text.strip()
    if not text:
        raise InputError("formula_empty")
    tokens = tuple(_tokens(text, names))
    _check_brackets(text, tokens)
    for first, second in pairwise(tokens):
        if first.is_operand and second.kind != "sign":
            raise _mistake(text, first.start, second.end, "formula_no_operator")
    # Python sees none of the user's text, only signs and the name x. Each token has a line of its own,
    # so the line numbers of a node lead back to its tokens.
    lines = "\n".join(token.value if token.kind == "sign" else "x" for token in tokens)
    try:
        return Formula(text, tokens, ast.parse(f"({lines})", mode="eval").body)
    except SyntaxError as error:
        token = tokens[min(error.lineno or 1, len(tokens)) - 1]
        chooses = any(each.kind == "sign" and each.value in ("if", "else") for each in tokens)
        code = "formula_choice" if chooses else "formula_syntax"
        raise _mistake(text, token.start, token.end, code) from None
    except (RecursionError, MemoryError):
        raise InputError("formula_too_deep") from None


def _tokens(text: str, names: Sequence[str]) -> Iterator[Token]:
    # A name of several words needs no backticks if it is written exactly as in the table.
    phrases = [name for name in names if name in text and re.match(r"[^\W\d][\w.]*[^\w.]", name)]
    phrases.sort(key=len, reverse=True)
    end = 0
    while match := _TOKEN.search(text, end):
        start, rest = match.start(), text[match.start() :]
        phrase = next((name for name in phrases if re.match(re.escape(name) + _ENDS_A_WORD, rest)), None)
        token = Token("column", phrase, start, start + len(phrase)) if phrase else _token(match, names)
        end = token.end
        yield token


def _token(match: re.Match[str], names: Sequence[str]) -> Token:
    text, written, place = match.string, match.group(), match.span()
    plain = unicodedata.normalize("NFKC", written).lower()
    match match.lastgroup:
        case "text":
            return Token("text", written[1:-1], *place)
        case "number":
            return Token("number", plain, *place)
        case "sign":
            return Token("sign", _sign(text, plain, place), *place)
        case "quoted_name":
            written = written[1:-1]
        case _ if plain in KEYWORDS and (written == plain or written not in names):
            return Token("sign", plain, *place)
        case _ if text[match.end() :].lstrip().startswith(("(", "（")):
            if plain not in FUNCTIONS:
                raise _mistake(text, *place, "formula_function", name=written, names=FUNCTIONS)
            return Token("function", plain, *place)
        case _ if plain in ("true", "false") and written not in names:
            return Token("truth", plain, *place)
    if column := find_name(written, names):
        return Token("column", column, *place)
    if nearest := get_close_matches(written, names, n=1):
        raise _mistake(text, *place, "formula_misspelt", name=written, nearest=written_name(nearest[0]))
    raise _mistake(text, *place, "formula_column", name=written, names=list(names))


def _sign(text: str, sign: str, place: tuple[int, int]) -> str:
    sign = _PRINTED_SIGNS.get(sign, sign)
    if sign in _SIGNS:
        return sign
    if sign in _MISTAKEN_SIGNS:
        raise _mistake(text, *place, "formula_mistaken_sign", sign=sign, right=_MISTAKEN_SIGNS[sign])
    raise _mistake(text, *place, "formula_open_quote" if sign in "'\"`‘’“”" else "formula_sign")


def _check_brackets(text: str, tokens: Sequence[Token]) -> None:
    unmatched: list[Token] = []
    for token in (each for each in tokens if each.kind == "sign" and each.value in ("(", ")", "[", "]")):
        if unmatched and _CLOSING.get(unmatched[-1].value) == token.value:
            unmatched.pop()
        else:
            unmatched.append(token)
    if unmatched:
        raise _mistake(text, unmatched[-1].start, unmatched[-1].end, "formula_bracket")


def _mistake(text: str, start: int, end: int, code: str, **fields: Any) -> InputError:
    before, after = text[:start], text[end:]
    if len(before) > _QUOTED_AROUND:
        before = "…" + before[-_QUOTED_AROUND:]
    if len(after) > _QUOTED_AROUND:
        after = after[:_QUOTED_AROUND] + "…"
    marked = f"{before}«{text[start:end]}»{after}"
    return InputError("in_formula", cause=InputError(code, **fields), marked=marked)


def split_definitions(text: str | None) -> list[str]:
    """The definitions in the setting `compute`, which has semicolons between them."""
    parts = re.findall(rf"(?:{_TEXT}|`[^`]*`|[^;])+", text or "")
    return [part.strip() for part in parts if part.strip()]


def split_definition(definition: str) -> tuple[str, str]:
    """The name and the formula in "NAME = FORMULA"."""
    match = re.fullmatch(r"(?:`([^`]*)`\s*|([^=＝<>!`]*))[=＝](?![=＝])(.*)", definition, re.DOTALL)
    name = tidy_name(match[1] or match[2] or "") if match else ""
    if not match or not 0 < len(name) <= LONGEST_NAME:
        raise InputError("formula_needs_name", text=definition[:60], limit=LONGEST_NAME)
    return name, match[3]


def as_condition(text: str) -> str:
    """Write COLUMN=VALUE as a formula, so that it can be joined to another. Other text stays as it is."""
    match = re.fullmatch(r"([^=<>!]+)=([^=].*)", text)
    return f"{written_name(match[1].strip())} == {written_value(match[2].strip())}" if match else text


def written_name(name: str) -> str:
    """A column's name as a formula can hold it."""
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) and name not in KEYWORDS else f"`{name}`"


def written_value(value: str) -> str:
    """A cell as a constant of a formula."""
    if re.fullmatch(rf"-?{_NUMBER}", value):
        return value
    return f'"{value}"' if "'" in value else f"'{value}'"
