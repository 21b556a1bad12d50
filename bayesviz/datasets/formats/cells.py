"""What one cell holds: a number as people write it, a word for "missing", or other text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# "None" and "unknown" can be classes, but never measurements.
NO_LABEL = frozenset({"", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n", "#null!"})
DASHES = frozenset({"-", "--", "---", "–", "—", "−", "ー", "－"})
DITTO = "〃"
DITTOS = (DITTO, '"', "”", "同上")
QUOTED_NA = '"NA"'  # it keeps its quotes, since as a class it is a name, such as North America
MISSING = (
    NO_LABEL
    | DASHES
    | {QUOTED_NA.lower(), "none", "missing", "unknown", "nd", "n.d.", "..", "...", "*", "欠損", "不明"}
)

_LONGEST_NUMBER = 100
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩]"
_UNIT = r"(?:[^\W\d_]|[%‰°$€£¥/]){1,8}[23]?"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY}) ?(?P<inner_sign>-?))?(?=[{mark}]?\d)"
        rf"(?:(?P<grouped>{grouped})|(?P<whole>\d*))(?:[{mark}](?P<fraction>\d*))?"
        rf"(?:(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+]?\d+))?(?P<last_sign>-?)(?: ?(?P<unit>{_UNIT}))?"
    )


_PLAIN = {"point": re.compile(r"-?\d+\.?\d*"), "comma": re.compile(r"-?\d+,?\d*")}
_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


class Number(NamedTuple):
    value: float
    unit: str  # such as cm, % or $
    reformatted: bool  # written with thousands separators or an accountant's minus


def parse_number(cell: str, decimal: str) -> Number | None:
    if len(cell) > _LONGEST_NUMBER:
        return None
    if _PLAIN[decimal].fullmatch(cell):
        return Number(float(cell.replace(",", ".")), "", False)
    if not cell.isascii():
        # Normalising would turn 10² into 102.
        if re.search(r"\d[²³¹⁰-⁹]", cell):
            return None
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    bracketed = cell.startswith("(") and cell.endswith(")")
    match = _PATTERNS[decimal].fullmatch(cell[1:-1] if bracketed else cell)
    if match is None:
        return None
    sign, currency, inner_sign, grouped, whole, fraction, exponent, last_sign, unit = match.groups("")
    signs = sign + inner_sign + last_sign + "-" * bracketed
    if len(signs) > 1:
        return None
    digits = re.sub(r"\D", "", grouped) if grouped else whole
    value = float(f"{signs}{digits}.{fraction}e{exponent or 0}")
    return Number(value, currency + unit, bool(grouped or last_sign or bracketed))


def any_number(cell: str) -> Number | None:
    """The cell as a number with either decimal mark. For use before the mark is known."""
    return parse_number(cell, "point") or parse_number(cell, "comma")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str, unit: str = "") -> bool:
    number = any_number(cell)
    return number is not None and number.unit in ("", unit)


def column_unit(cells: Iterable[str]) -> str | None:
    """The unit that a column of numbers is written in, usually "". None for any other column."""
    numbers = [any_number(cell) for cell in cells if not is_missing(cell)]
    units = Counter(number.unit for number in numbers if number)
    if not units:
        return None
    unit = max(units, key=lambda unit: (units[unit], not unit))
    return unit if 2 * sum(units[each] for each in {"", unit}) >= len(numbers) else None
