"""Formats that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bayesviz.core.errors import InputError
from bayesviz.datasets.layout import Layout, Row
from bayesviz.datasets.names import tidy_name
from bayesviz.datasets.options import check_extent

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_ARFF_CELL = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(%.*)|([^,\s]+)""")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = {"", "c", "class", "m", "meta", "i", "ignore", "w", "weight"}
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def is_arff(lines: Sequence[str]) -> bool:
    statements = (line for line in map(str.strip, lines) if line and not line.startswith("%"))
    return next(statements, "").lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Sequence[str]) -> tuple[Layout, Iterator[Row]]:
    names: list[str] = []
    declared = {}
    for at, line in enumerate(map(str.strip, lines)):
        if attribute := _ATTRIBUTE.match(line):
            if not attribute[4].lower().startswith(("numeric", "real", "integer")):
                declared[len(names)] = "categories"
            names.append(tidy_name(attribute[1] or attribute[2] or attribute[3] or ""))
            check_extent(0, len(names))
        elif line.lower().startswith("@data") and names:
            rows = map(_arff_row, islice(lines, at + 1, None))
            return Layout(0, len(names), names, declared=declared), rows
    raise InputError("arff_incomplete")


def _arff_row(line: str) -> Row:
    if line.lstrip().startswith("{"):
        raise InputError("arff_sparse")
    if "," in line and not re.search("['\"%]", line):
        return line.split(",")
    cells = _ARFF_CELL.findall(line)
    return [bare or re.sub(r"\\(.)", r"\1", one or two) for one, two, comment, bare in cells if not comment]


def orange_layout(sample: Sequence[Row]) -> Layout | None:
    """Three header lines: names, types and flags. A type may also be a list of values."""
    if len(sample) < 3:
        return None
    names = [tidy_name(name) for name in sample[0]]
    types, flags = ([cell.strip().lower() for cell in row] + [""] * len(names) for row in sample[1:3])
    typed = _ORANGE_TYPES.intersection(types) and all(t in _ORANGE_TYPES or " " in t or not t for t in types)
    if not (names and typed and all(flag in _ORANGE_FLAGS or "=" in flag for flag in flags)):
        return None
    roles = {at: _orange_role(types[at], flags[at]) for at in range(len(names))}
    return Layout(3, len(names), names, declared={at: role for at, role in roles.items() if role})


def without_orange_prefixes(layout: Layout) -> Layout:
    """Orange's one-line header, such as C#length and cD#species."""
    matches = [_ORANGE_PREFIX.fullmatch(name) for name in layout.header or []]
    if not matches or not all(matches):
        return layout
    parts = [match.groups() for match in matches if match]
    roles = {at: _orange_role(kind.lower(), flag) for at, (flag, kind, _) in enumerate(parts)}
    declared = {at: role for at, role in roles.items() if role}
    return replace(layout, header=[name for _, _, name in parts], declared=declared)


def _orange_role(kind: str, flag: str) -> str | None:
    if flag in ("c", "class"):
        return "class"
    if flag and flag in _ORANGE_FLAGS:
        return "ignored"
    return None if kind in ("", "c", "continuous") else "categories"
