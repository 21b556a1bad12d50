"""Parsers for the text of a setting. Each raises ValueError for what it cannot use."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

LARGEST_NUMBER = 1e100
_HALF_WIDTH = {code: code - ord("！") + ord("!") for code in range(ord("！"), ord("～") + 1)}


@dataclass(frozen=True)
class Parser:
    parse: Callable[[str], Any]
    # The parser's kind and arguments, from which chart/js/offline/address.js builds the same parser.
    grammar: tuple[Any, ...]

    def __call__(self, text: str) -> Any:
        return self.parse(text)


def _checked(convert: Callable[[str], Any], is_valid: Callable[[Any], object], *grammar: Any) -> Parser:
    def parse(text: str) -> Any:
        if not is_valid(value := convert(text)):
            raise ValueError(text)
        return value

    return Parser(parse, grammar)


def choice(*options: str) -> Parser:
    return _checked(lambda text: text.strip().lower(), options.__contains__, "choice", options)


def _numeral(convert: Callable[[str], float], pattern: str, low: float, high: float) -> Parser:
    """Python and JavaScript each read numbers that the other refuses, so the pattern decides for both."""
    spelled = matching(pattern)

    def parse(text: str) -> float:
        return convert(spelled(text.translate(_HALF_WIDTH).strip()))

    return _checked(parse, lambda value: low <= value <= high, "number", pattern, low, high)


def number(low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER) -> Parser:
    return _numeral(float, "[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?", low, high)


def integer(low: int, high: int) -> Parser:
    return _numeral(int, "[-+]?[0-9]+", low, high)


def matching(pattern: str) -> Parser:
    return _checked(str, re.compile(pattern).fullmatch, "matching", pattern)


def list_of(item: Parser, least: int = 0, most: float = LARGEST_NUMBER) -> Parser:
    """Items between commas. A name that itself holds a comma is quoted, as in CSV."""

    def split(text: str) -> tuple[Any, ...]:
        return tuple(map(item, next(csv.reader([text], skipinitialspace=True), [])))

    return _checked(split, lambda items: least <= len(items) <= most, "several", item.grammar, least, most)


def record(*parts: Parser) -> Parser:
    def split(text: str) -> tuple[Any, ...]:
        return tuple(parse(part) for parse, part in zip(parts, text.split(":"), strict=True))

    return Parser(split, ("record", [part.grammar for part in parts]))


def either(first: Parser, second: Parser) -> Parser:
    def parse(text: str) -> Any:
        try:
            return first(text)
        except ValueError:
            return second(text)

    return Parser(parse, ("either", first.grammar, second.grammar))


def with_condition(parser: Parser, is_valid: Callable[[Any], bool], kind: str, *details: Any) -> Parser:
    """A parser that also checks a condition, which the browser knows by its `kind`."""
    return _checked(parser, is_valid, kind, parser.grammar, *details)


def _measurement(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition(":")
    return name, number()(value)


measurement = Parser(_measurement, ("measurement", number().grammar))
any_name = Parser(str.strip, ("name",))
