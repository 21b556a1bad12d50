"""Formats that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bayesviz.datasets.column import Role
from bayesviz.datasets.formats.cells import is_number
from bayesviz.datasets.formats.layout import Layout, Row, left_out
from bayesviz.datasets.names import tidy_name, unique_names
from bayesviz.datasets.options import check_extent
from bayesviz.errors import InputError

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_ARFF_CELL = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(%.*)|([^,\s]+)""")
_ARFF_WEIGHT = re.compile(r",\s*\{\s*([\d.eE+-]+)\s*\}\s*(%.*)?$")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = {"c", "class", "m", "meta", "i", "ignore", "w", "weight"}
_ORANGE_SEARCHED_ROWS = 12
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def is_arff(lines: Sequence[str]) -> bool:
    statements = (line for line in map(str.strip, lines) if line and not line.startswith("%"))
    return next(statements, "").lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Sequence[str]) -> tuple[Layout, Iterator[Row]]:
    names: list[str] = []
    categories: dict[int, Row] = {}
    for at, line in enumerate(map(str.strip, lines)):
        if attribute := _ATTRIBUTE.match(line):
            if not attribute[4].lower().startswith(("numeric", "real", "integer")):
                listed = attribute[4][1:].rpartition("}")[0] if attribute[4].startswith("{") else ""
                categories[len(names)] = [each.strip() for each in _arff_row(listed)]
            names.append(tidy_name(attribute[1] or attribute[2] or attribute[3] or ""))
            check_extent(0, len(names))
        elif line.lower().startswith("@data") and names:
            data = lines[at + 1 :]
            layout = Layout(0, len(names), names, categories=categories, text_columns=frozenset(categories))
            if not any("{" in text and _ARFF_WEIGHT.search(text) for text in data):
                return layout, map(_arff_row, data)
            header = [*names, unique_names([*names, "weight"])[-1]]
            weighted = replace(layout, width=len(header), header=header, roles={len(names): "count"})
            return weighted, (_weighted_row(text, len(names)) for text in data)
    raise InputError("arff_incomplete")


def _weighted_row(line: str, width: int) -> Row:
    weight = _ARFF_WEIGHT.search(line)
    row = _arff_row(line[: weight.start()] if weight else line)
    return row and [*row, *[""] * (width - len(row)), weight[1] if weight else "1"]


def _arff_row(line: str) -> Row:
    if line.lstrip().startswith("{"):
        raise InputError("arff_sparse")
    if "," in line and not re.search("['\"%]", line):
        return line.split(",")
    cells = _ARFF_CELL.findall(line)
    return [bare or re.sub(r"\\(.)", r"\1", one or two) for one, two, comment, bare in cells if not comment]


def orange_layout(sample: Sequence[Row]) -> Layout | None:
    """Three header lines: names, types and flags. Either of the last two may be blank."""
    top = [[cell.strip() for cell in row] for row in sample[:_ORANGE_SEARCHED_ROWS]]
    filled = [at for at, row in enumerate(top) if any(row)]
    for names_at, second, third in zip(filled, filled[1:], filled[2:], strict=False):
        width = len(top[names_at])
        if any(map(is_number, top[names_at] + top[second])):
            continue
        if _are_orange_types(top[second]) and _are_orange_flags(top[third]):
            types, flags, start = top[second], top[third], third + 1
        elif _are_orange_types(top[second]) and third > second + 1 and not _may_be_units(top[second]):
            types, flags, start = top[second], [], third
        elif (
            second > names_at + 1
            and _are_orange_flags(top[second])
            and _flags_some_of(top[second], top[names_at])
        ):
            types, flags, start = [], top[second], second + 1
        else:
            continue
        types, flags = ((row + [""] * width)[:width] for row in (types, flags))
        layout = Layout(
            start, width, list(map(tidy_name, top[names_at])), left_out("note.above", top[:names_at])
        )
        return _with_orange_types(layout, dict(enumerate(zip(types, flags, strict=True))))
    return None


def _are_orange_types(cells: Row) -> bool:
    """Whether these are Orange's types. A list of values is one too, but a title could look like a list."""
    given = [cell.lower() for cell in cells if cell]
    known = sum(cell in _ORANGE_TYPES for cell in given)
    listed = sum(" " in cell for cell in given)
    return 4 * (known + listed) > 3 * len(given) and (known > 0 or len(given) < len(cells))


def _may_be_units(types: Row) -> bool:
    """Whether the types could be units instead, such as s, t or "in cm"."""
    return not {"c", "continuous", "discrete"} & set(map(str.lower, types)) and types[-1].lower() != "d"


def _flags_some_of(flags: Row, names: Row) -> bool:
    """Whether only some columns have flags. If all do, they are more likely names such as m and class."""
    return all(names) and len(flags) <= len(names) and sum(map(bool, flags)) < len(names)


def _are_orange_flags(cells: Row) -> bool:
    """A cell may hold several flags, and notes written as key=value."""
    words = [word for cell in cells for word in re.split(r"(?<!\\) +", cell.lower()) if word]
    known = sum(word in _ORANGE_FLAGS or "=" in word for word in words)
    return 2 * known > len(words) and not any(map(is_number, cells))


def without_orange_prefixes(layout: Layout) -> Layout:
    """Orange's one-line header, such as C#length and cD#species. Not every name needs a prefix."""
    header, declared = list(layout.header or []), {}
    matches = {at: match for at, name in enumerate(header) if (match := _ORANGE_PREFIX.fullmatch(name))}
    for at, match in matches.items():
        flag, kind, name = match.groups()
        if len(matches) == len(header) or ((flag or kind) and name[0].isalpha()):  # C#4 is a pitch
            header[at], declared[at] = name, (kind, flag)
    return _with_orange_types(replace(layout, header=header), declared) if declared else layout


def _with_orange_types(layout: Layout, declared: Mapping[int, tuple[str, str]]) -> Layout:
    """`declared` has the type and the flags of each column."""
    roles = {at: role for at, (_, flags) in declared.items() if (role := _orange_role(flags))}
    categories = {
        at: kind.split() if " " in kind else []
        for at, (kind, _) in declared.items()
        if kind.lower() not in ("", "c", "continuous")
    }
    return replace(layout, roles=roles, categories=categories)


def _orange_role(flags: str) -> Role | None:
    given = _ORANGE_FLAGS.intersection(flags.lower().split())
    if given & {"c", "class"}:
        return "class"
    if given & {"w", "weight"}:
        return "count"
    return "ignored" if given else None
