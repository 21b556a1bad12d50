"""From a file of any supported format to a Table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from bayesviz.datasets.column import Column, ColumnType
from bayesviz.datasets.formats import binary, body, declared, delimited, workbook
from bayesviz.datasets.formats.arrow import Cells, pc
from bayesviz.datasets.formats.decimals import guess_marks
from bayesviz.datasets.formats.layout import MARGIN, SAMPLE_ROWS, Layout, Row, find_layout, left_out
from bayesviz.datasets.formats.quotes import repair_quotes
from bayesviz.datasets.formats.typed import coded_column
from bayesviz.datasets.names import tidy_name, unique_names
from bayesviz.datasets.options import (
    MAX_BYTES,
    UNSURE_ENCODINGS,
    ReadOptions,
    check_bytes,
    check_extent,
    is_saved_classifier,
)
from bayesviz.datasets.stack import stack
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

_GUESS_ALL = ReadOptions()
# PDF, NumPy, HDF5, SQLite, Feather and pickle. Their first bytes may pass for text.
_OTHER_FORMATS = re.compile(rb"%PDF-|\x93NUMPY|\x89HDF|SQLite format|ARROW1\0|\x80[\4\5]\x95")
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\{\\rtf|\[?\s*\{\s*"[^"]*"\s*:)', re.IGNORECASE)


def read_file(path: str, options: ReadOptions = _GUESS_ALL) -> Table:
    """The file, and under it those that the options append."""
    return read_files([(Path(each).name, _content(each)) for each in (path, *options.append)], options)


def _content(path: str) -> bytes:
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError("path_is_folder", path=path)
        check_bytes(file.stat().st_size)
        with file.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)  # the size of a pipe is not known in advance
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("file_not_found", path=path) from None
    except OSError as error:
        raise InputError("file_unreadable", path=path, why=error.strerror) from None


def read_files(files: Sequence[tuple[str, bytes]], options: ReadOptions) -> Table:
    """Each file's name and content, as one table."""
    check_bytes(sum(len(content) for _, content in files))
    found: list[list[Table]] = []
    rows = 0
    for path, content in files:
        name = re.split(r"[/\\]", path)[-1]
        found.append([])
        try:
            for table in _read_sheets(content, name, options):
                check_extent(rows := rows + table.rows, len(table.names))
                found[-1].append(_named(table, options))
        except InputError as cause:
            raise (InputError("in_file", name=name, cause=cause) if found[1:] else cause) from None
    table = stack(found)
    used = replace(table.options, class_case=options.class_case, dates=options.dates)
    overruled = replace(options, append=tuple(sheets[0].name for sheets in found[1:]))
    return replace(table, options=used, overruled=overruled)


def _read_sheets(content: bytes, name: str, options: ReadOptions) -> Iterator[Table]:
    """The format is detected from the content, because file extensions are often wrong."""
    if is_saved_classifier("", content):
        raise InputError("is_classifier")
    if _OTHER_FORMATS.match(content) or b"SPSS PORT FILE" in content[:200]:
        raise InputError("other_format")
    if content.startswith(workbook.SIGNATURES):
        yield from (_read_worksheet(each, name, options) for each in workbook.read_sheets(content, options))
    elif program := binary.program_of(content):
        yield from binary.read_sheets(content, name, program, options)
    else:
        table = _read_text(content, name, options)
        yield table if options.encoding else _with_encoding_note(table)


def _named(table: Table, options: ReadOptions) -> Table:
    """With the user's names, if it has no header and as many columns. New rows may have fewer."""
    if table.has_names or len(options.names) != len(table.names):
        return table
    names = dict(zip(table.names, unique_names(list(map(tidy_name, options.names))), strict=True))
    return replace(
        table.renamed({new: old for old, new in names.items()}),
        options=replace(table.options, names=options.names),
        notes=tuple(_with_names(note, names) for note in table.notes if note.key != "note.no_header"),
    )


def _with_names(note: Message, names: Mapping[str, str]) -> Message:
    fields = dict(note.fields)
    if "column" in fields:
        fields["column"] = names[fields["column"]]
    if "columns" in fields:
        fields["columns"] = [names[each] for each in fields["columns"]]
    return Message(note.key, fields)


def _with_encoding_note(table: Table) -> Table:
    """A guessed encoding other than Unicode may be wrong. So the note shows some words to check."""
    if (known_as := UNSURE_ENCODINGS.get(table.options.encoding or "")) is None:
        return table
    note = Message("note.encoding", {"encoding": known_as, "words": table.foreign_words()})
    return replace(table, notes=(note, *table.notes))


def _read_worksheet(sheet: workbook.Worksheet, name: str, options: ReadOptions) -> Table:
    with workbook.naming_other_sheets([sheet.name], sheet.siblings):
        sample = list(islice(sheet.rows, SAMPLE_ROWS))
        layout = declared.orange_layout(sample) or _layout(sample, options)
        columns, _ = body.gather_columns(chain(sample[layout.start :], sheet.rows), layout, spaced=False)
        used = ReadOptions(decimal=sheet.decimal, sheet=(sheet.name,))
        table = _table(name, layout, columns, {}, used, sheet.notes)
    durations = {
        each: replace(column, declared=ColumnType("duration"))
        for at, (each, column) in enumerate(table.columns.items(), table.margins[0])
        if at in sheet.durations and column.kind == "duration"
    }
    return replace(table.with_columns(durations), sheets=sheet.siblings)


def _layout(sample: Sequence[Row], options: ReadOptions, separator: str | None = None) -> Layout:
    """In a table of words alone, nothing tells a header from data. If the user gives names, it has none."""
    layout = find_layout(sample, options.header, separator)
    if options.names and options.header is None and len(layout.text_columns) == layout.width:
        return find_layout(sample, False, separator)
    return layout


def _read_text(content: bytes, name: str, options: ReadOptions) -> Table:
    text, encoding = delimited.decode(content, options.encoding)
    if _MARKUP.match(text[:1000]):
        raise InputError("other_format")
    lines = delimited.split_lines(text)
    has_quotes = '"' in text or "'" in text
    del text
    if declared.is_arff(lines):
        layout, rows = declared.read_arff(lines)
        gathered, repaired = body.gather_columns(rows, layout, spaced=False)
        table = _table(name, layout, gathered, repaired, ReadOptions(decimal="point"), [])
        return replace(table, options=ReadOptions(encoding=encoding))

    notes, total = [], len(lines)
    if announced := delimited.announced_separator(lines[0]):
        del lines[0]
    if count := delimited.long_preamble(lines):
        notes += left_out("note.above", [[line] for line in lines[:count]])
        del lines[:count]
    separator = options.separator or announced or delimited.guess_separator(lines, options.decimal)
    delimited.refuse_endless_lines(lines, separator)
    if has_quotes:
        notes += repair_quotes(lines, delimited.CHARACTERS[separator], first_line=total - len(lines) + 1)
    spaced = separator == "space"
    rows = delimited.split_rows(lines, separator)
    sample = list(islice(rows, SAMPLE_ROWS))
    layout = declared.orange_layout(sample) or _layout(sample, options, separator)
    if spaced and layout.header is None and layout.start:
        sample[: layout.start] = map(delimited.split_at_wide_gaps, lines[: layout.start])
        layout = _layout(sample, options, separator)
    check_extent(0, layout.width, MARGIN)
    columns, repaired = delimited.regular_columns(lines, separator, layout.start, layout.width), {}
    if columns is None:
        columns, repaired = body.gather_columns(chain(sample[layout.start :], rows), layout, spaced)
    used = ReadOptions(separator=separator, decimal=options.decimal, encoding=encoding)
    return _table(name, declared.without_orange_prefixes(layout), columns, repaired, used, notes)


def _table(
    name: str,
    layout: Layout,
    columns: Sequence[Cells],
    repaired: body.Repairs,
    used: ReadOptions,
    notes: list[Message],
) -> Table:
    columns, set_aside = body.keep_data_rows(columns, layout.header, repaired)
    if len(columns[0]) == 0:
        raise InputError("no_data_rows")
    header = layout.header or [""] * layout.width
    # Drop empty columns at the edges. One in the middle stays, so that the others keep their numbers.
    occupied = [at for at, column in enumerate(columns) if header[at] or pc.max(column).as_py()]
    kept = slice(occupied[0], occupied[-1] + 1)
    header, columns = header[kept], columns[kept]
    check_extent(len(columns[0]), len(columns))
    names = unique_names(header)
    notes = [*notes, *layout.notes, *set_aside]
    if renamed := [new for old, new in zip(header, names, strict=True) if old and old != new]:
        notes.append(Message("note.renamed", {"columns": renamed}))
    if used.decimal:
        found, decimal = [Column(cells, mark=used.decimal) for cells in columns], used.decimal
    else:
        found, decimal, guessed = guess_marks(names, columns, used.separator)
        notes += guessed
    return Table(
        name=name,
        columns={
            each: _as_declared(column, layout, at)
            for at, (each, column) in enumerate(zip(names, found, strict=True), kept.start)
        },
        options=replace(used, header=layout.header is not None, decimal=decimal),
        margins=(kept.start, layout.width - kept.stop),
        notes=tuple(notes),
    )


def _as_declared(column: Column, layout: Layout, at: int) -> Column:
    """What ARFF or Orange says of it. Categories that are written as numbers can still be ticked as such."""
    if at in layout.categories:
        kind = coded_column(column.cells, layout.categories[at]).type
        column = replace(column, declared=replace(kind, is_measured=column.kind == "number"))
    return replace(column, role=layout.roles[at]) if at in layout.roles else column
