"""Parsers for the text of a setting. Each raises ValueError for what it cannot use."""

import csv
import math
import re
from collections.abc import Callable
from typing import Any

LARGEST_NUMBER = 1e100
Parser = Callable[[str], Any]


def choice(*options: str) -> Parser:
    return lambda text: options[options.index(text.strip().lower())]


def number(low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER) -> Parser:
    def parse(text: str) -> float:
        if not low <= float(text) <= high:
            raise ValueError(text)
        return float(text)

    return parse


def whole(low: int, high: int) -> Parser:
    def parse(text: str) -> int:
        if not low <= int(text) <= high:
            raise ValueError(text)
        return int(text)

    return parse


def matching(pattern: str) -> Parser:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(text)
        return text

    return parse


def several(item: Parser, least: int = 0, most: float = math.inf) -> Parser:
    """Items between commas. A name that itself holds a comma is quoted, as in CSV."""

    def parse(text: str) -> tuple[Any, ...]:
        items = next(csv.reader([text], skipinitialspace=True), [])
        if not least <= len(items) <= most:
            raise ValueError(text)
        return tuple(item(part) for part in items)

    return parse


def measurement(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition(":")
    return name, number()(value)


def record(*parts: Parser) -> Parser:
    return lambda text: tuple(parse(part) for parse, part in zip(parts, text.split(":"), strict=True))


def either(first: Parser, second: Parser) -> Parser:
    def parse(text: str) -> Any:
        try:
            return first(text)
        except ValueError:
            return second(text)

    return parse
