"""How a text quotes a number: {name}, {name[class,feature]:.2f}, or with before. or after. in front."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, TypedDict

from bayesviz.core import InputError
from bayesviz.render.numbers import half_up, number

SIDES = ("before", "after")
BRACES = re.compile(r"\{\{|\}\}|\{[^{}\n]*\}")
_QUOTE = re.compile(r"\{ *(?:(\w+)\.)?(\w+) *(?:\[(.*)\])? *(?::(.*))?\}")
_FORMAT = re.compile(r",?(\.\d{1,2})?[fg%]|,|")
_PRINTED = re.compile(r"([-+]?[\d,]*\.?(\d*))(?:e([-+]?\d+))?(%?)")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")

Value = int | float | str


class Quote(NamedTuple):
    side: str | None
    name: str
    keys: str  # as they stand between the brackets
    format: str

    @staticmethod
    def of(text: str) -> "Quote":
        found = _QUOTE.fullmatch(text)
        if not found or found[1] not in (None, *SIDES) or not _FORMAT.fullmatch(found[4] or ""):
            raise InputError("lesson_quote", text=text[:80])
        return Quote(found[1], found[2], found[3] or "", found[4] or "")

    def __str__(self) -> str:
        side, keys = f"{self.side}." * bool(self.side), f"[{self.keys}]" * bool(self.keys)
        return f"{{{side}{self.name}{keys}{':' * bool(self.format)}{self.format}}}"

    def written(self, value: Value) -> str:
        if isinstance(value, str):
            if self.format:
                raise InputError("lesson_no_number", name=self.name)
            return value
        if not self.format:
            return str(value) if isinstance(value, int) else number(value)
        return format(value if isinstance(value, int) else half_up(value), self.format).replace(
            "-", "−", value < 0
        )


def filled(text: str, write: Callable[[Quote], str]) -> str:
    """A doubled brace stands for itself."""
    return BRACES.sub(
        lambda found: found[0][0] if found[0] in ("{{", "}}") else write(Quote.of(found[0])), text
    )


def quotes_in(text: str) -> list[str]:
    """The names that a text quotes."""
    return [found[2] for braces in BRACES.findall(text) if (found := _QUOTE.fullmatch(braces))]


def printed_answer(ask: str, value_of: Callable[[Quote], Value]) -> str:
    def write(quote: Quote) -> str:
        value = value_of(quote)
        # A text would print 0.5 for 0.5000, and then 0.46 would pass.
        keeps_zeros = isinstance(value, float) and not quote.format and abs(value) < 1000
        return f"{half_up(float(value)):#.4g}" if keeps_zeros else quote.written(value)

    return filled(ask, write).strip()


class Exercise(TypedDict):
    printed: str
    value: float  # as it is printed, so 97.3 for 97.3%
    decimals: int  # to which an answer must agree; negative for tens
    percent: bool


def exercise_of(printed: str) -> Exercise:
    plain = printed.translate(_PLAIN).replace(" × 10", "e")
    found = _PRINTED.fullmatch(plain.replace(",", ".") if _has_decimal_comma(plain) else plain)
    if not found or not re.search(r"\d", found[1]):
        raise InputError("lesson_ask", text=printed[:60])
    power = int(found[3] or 0)
    value, decimals = float(f"{found[1].replace(',', '')}e{power}"), len(found[2]) - power
    if not math.isfinite(value) or abs(decimals) > 300:
        raise InputError("lesson_ask", text=printed[:60])
    return {"printed": printed, "value": value, "decimals": decimals, "percent": bool(found[4])}


def _has_decimal_comma(text: str) -> bool:
    """As in 4,02 and 0,125, where it cannot mark thousands as it does in 8,191."""
    marks_thousands = re.match(r"[-+]?[1-9]\d{0,2},\d{3}(?!\d)", text)
    return bool(re.match(r"[-+]?\d*,\d+(e|%|$)", text)) and not marks_thousands
