"""Several files or sheets as one table, with a column that names each row's source."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from bayesviz.datasets.column import TEXT, Column, ColumnType
from bayesviz.datasets.formats.arrow import Cells, pa, pc, translated
from bayesviz.datasets.formats.numbers import Numbers
from bayesviz.datasets.levels import Levels
from bayesviz.datasets.names import find_name, unique_names
from bayesviz.datasets.options import check_extent
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

SOURCE = "source"


def stack(files: Sequence[Sequence[Table]]) -> Table:
    """Each file is given as its chosen sheets. The columns are those of the first."""
    tables = [table for sheets in files for table in sheets]
    first = tables[0]
    if len(tables) == 1:
        return first
    check_extent(sum(table.rows for table in tables), len(first.names))
    sources = unique_names(
        [
            table.options.sheet[0] if sheets[1:] else PurePath(table.name).stem
            for sheets in files
            for table in sheets
        ]
    )
    found = dict(zip(sources, tables, strict=True))
    matches = {source: _matched(first, table, source) for source, table in found.items()}
    columns = {name: _stacked(name, found, matches) for name in first.names}
    if lost := [name for table in tables if (name := table.with_role("count")) and name not in columns]:
        raise InputError("stack_weight", column=lost[0], name=sources[0])
    own = unique_names([*first.names, SOURCE])[-1]
    rows = np.repeat(np.arange(len(tables)), [table.rows for table in tables])
    kind = ColumnType("codes", labels=sources)
    columns[own] = Column(pa.array(sources).take(rows), kind, role="source", exact=Levels.of(sources, rows))
    shared = [note for note in first.notes if all(note in table.notes for table in tables)]
    notes = [Message("note.stacked", {"name": own, "names": sources}), *shared]
    for source, table in found.items():
        extra = [name for name in table.names if name not in matches[source].values()]
        more = [Message("note.stack_extra", {"names": extra})] if extra else []
        notes += (replace(each, about=source) for each in (*table.notes, *more) if each not in shared)
    used = replace(first.options, sheet=tuple(name for table in files[0] for name in table.options.sheet))
    return replace(first, columns=columns, options=used, notes=tuple(notes))


def _matched(first: Table, table: Table, source: str) -> dict[str, str]:
    """The table's column for each of the first table's."""
    if first.has_names and table.has_names:
        found = {name: find_name(name, table.names) for name in first.names}
        return {name: own for name, own in found.items() if own and find_name(own, first.names) == name}
    if len(table.names) != len(first.names):
        raise InputError("stack_width", name=source, count=len(table.names), expected=len(first.names))
    return dict(zip(first.names, table.names, strict=True))


def _stacked(name: str, tables: dict[str, Table], matches: dict[str, dict[str, str]]) -> Column:
    """If the files disagree about it, the column holds that error until it is used."""
    parts, conflict = {}, None
    for source, table in tables.items():
        if name in matches[source]:
            parts[source] = table[matches[source][name]]
        else:
            parts[source] = Column(pa.repeat("", table.rows))
            conflict = conflict or InputError("stack_lacks", name=source, column=name, features=[name])
    filled = [part for part in parts.values() if pc.max(part.cells).as_py()] or list(parts.values())
    role = next((part.role for part in parts.values() if part.role), None)
    spellings = {(part.declared, part.mark, part.kind == "number" and part.type.unit) for part in filled}
    if len(spellings) == 1 and filled[0].declared in (None, TEXT):  # then they are read as one file would be
        cells = pa.concat_arrays([part.cells for part in parts.values()])
        return Column(cells, filled[0].declared, mark=filled[0].mark, role=role, conflict=conflict)
    kind = _common_type(filled)
    for source, part in parts.items():
        try:
            parts[source] = part.read_as(kind, name)
        except InputError as cause:
            blamed = InputError(cause.code, **cause.fields, features=[name])
            conflict = conflict or InputError("in_file", name=source, cause=blamed)
            parts[source] = Column(pa.repeat("", len(part.cells))).read_as(kind, name)
    cells = pa.concat_arrays([_with_points(part) for part in parts.values()])
    if kind.kind == "date":  # the order of day and month is decided by all the cells
        return Column(cells, TEXT, role=role, conflict=conflict)
    values = [part.as_numbers.values for part in parts.values()] if kind.holds_numbers else None
    given = Numbers.of(cells, np.concatenate(values)) if values else None
    return Column(cells, kind, given, role=role, conflict=conflict)


def _common_type(parts: Sequence[Column]) -> ColumnType:
    """That of the first part, with a unit or labels that only a later one has."""
    kinds = [part.type for part in parts]
    unit = next((kind.unit for kind in kinds if kind.unit), "")
    first = replace(kinds[0], unit=unit, has_signs=any(kind.has_signs for kind in kinds))
    if first.kind != "codes":
        return first
    # Two files may give one code different labels, and those must stay apart.
    codes: dict[str, str] = {}
    for kind in (each for each in kinds if each.kind == "codes"):
        for label, code in zip(kind.labels, kind.codes or kind.labels, strict=True):
            codes.setdefault(label, code)
    return replace(first, labels=tuple(codes), codes=tuple(codes.values()) if first.codes else ())


def _with_points(part: Column) -> Cells:
    has_commas = part.mark == "comma" and part.kind == "number"
    return translated(part.cells, b",.", b".,") if has_commas else part.cells
