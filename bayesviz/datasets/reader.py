"""From a file of any supported format to a Table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from bayesviz.datasets.formats import body, declared, delimited, spss, workbook
from bayesviz.datasets.formats.arrow import Column, pc
from bayesviz.datasets.formats.decimals import guess_marks
from bayesviz.datasets.formats.layout import MARGIN, SAMPLE_ROWS, Layout, find_layout, left_out
from bayesviz.datasets.formats.quotes import repair_quotes
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import (
    MAX_BYTES,
    UNSURE_ENCODINGS,
    ReadOptions,
    check_bytes,
    check_extent,
    is_saved_classifier,
)
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

_GUESS_ALL = ReadOptions()
# gzip, PDF, Parquet, NumPy and MATLAB.
_OTHER_FORMATS = (b"\x1f\x8b", b"%PDF-", b"PAR1\x15", b"\x93NUMPY", b"MATLAB 5")
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\{\\rtf|\[?\s*\{\s*"[^"]*"\s*:)', re.IGNORECASE)


def read_file(path: str, options: ReadOptions = _GUESS_ALL) -> Table:
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError("path_is_folder", path=path)
        check_bytes(file.stat().st_size)
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)  # the size of a pipe is not known in advance
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("file_not_found", path=path) from None
    except OSError as error:
        raise InputError("file_unreadable", path=path, why=error.strerror) from None
    return read_table(content, file.name, options)


def read_table(content: bytes, name: str, options: ReadOptions = _GUESS_ALL) -> Table:
    """The format is detected from the content, because file extensions are often wrong."""
    check_bytes(len(content))
    name = re.split(r"[/\\]", name)[-1]
    if is_saved_classifier("", content):
        raise InputError("is_classifier")
    if content.startswith(_OTHER_FORMATS):
        raise InputError("other_format")
    if content.startswith(workbook.SIGNATURES):
        table = _read_workbook(content, name, options)
    elif content.startswith(spss.SIGNATURES):
        table = _read_spss(content, name)
    else:
        table = _read_text(content, name, options)
    notes = () if options.encoding else _encoding_note(table)
    return replace(
        table,
        options=replace(table.options, class_case=options.class_case),
        notes=notes + table.notes,
        overruled=options,
    )


def _encoding_note(table: Table) -> tuple[Message, ...]:
    """A guessed encoding other than Unicode may be wrong.

    The note shows some words, for the user to check.
    """
    if (known_as := UNSURE_ENCODINGS.get(table.options.encoding or "")) is None:
        return ()
    return (Message("note.encoding", {"encoding": known_as, "words": table.foreign_words()}),)


def _read_workbook(content: bytes, name: str, options: ReadOptions) -> Table:
    sheet = workbook.read_sheet(content, options)
    with workbook.naming_other_sheets(sheet.name, sheet.siblings):
        sample = list(islice(sheet.rows, SAMPLE_ROWS))
        layout = declared.orange_layout(sample) or find_layout(sample, options.header)
        columns, _ = body.gather_columns(chain(sample[layout.start :], sheet.rows), layout, spaced=False)
        used = ReadOptions(decimal=sheet.decimal, sheet=sheet.name)
        return replace(_table(name, layout, columns, {}, used, sheet.notes), sheets=sheet.siblings)


def _read_spss(content: bytes, name: str) -> Table:
    variables = spss.read_variables(content)
    by_name = dict(zip(unique_names([each.name for each in variables]), variables, strict=True))
    return Table(
        name=name,
        cells={column: each.cells for column, each in by_name.items()},
        marks=dict.fromkeys(by_name, "point"),
        options=ReadOptions(),
        declared={column: "categories" for column, each in by_name.items() if each.labels},
        levels={column: each.labels for column, each in by_name.items() if each.labels},
        margins=(0, 0),
        given_numbers={column: each.numbers for column, each in by_name.items() if each.labels},
    )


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
    layout = declared.orange_layout(sample) or find_layout(sample, options.header, separator)
    if spaced and layout.header is None and layout.start:
        sample[: layout.start] = map(delimited.split_at_wide_gaps, lines[: layout.start])
        layout = find_layout(sample, options.header, separator)
    check_extent(0, layout.width, MARGIN)
    columns, repaired = delimited.regular_columns(lines, separator, layout.start, layout.width), {}
    if columns is None:
        columns, repaired = body.gather_columns(chain(sample[layout.start :], rows), layout, spaced)
    used = ReadOptions(separator=separator, decimal=options.decimal, encoding=encoding)
    return _table(name, declared.without_orange_prefixes(layout), columns, repaired, used, notes)


def _table(
    name: str,
    layout: Layout,
    columns: Sequence[Column],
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
        marks, decimal = [used.decimal] * len(names), used.decimal
    else:
        marks, decimal, guessed = guess_marks(names, columns, used.separator)
        notes += guessed
    places = dict(enumerate(names, kept.start))
    return Table(
        name=name,
        cells=dict(zip(names, columns, strict=True)),
        marks=dict(zip(names, marks, strict=True)),
        options=replace(used, header=layout.header is not None, decimal=decimal),
        declared={places[at]: role for at, role in layout.declared.items() if at in places},
        levels={places[at]: levels for at, levels in layout.levels.items() if at in places},
        margins=(kept.start, layout.width - kept.stop),
        notes=tuple(notes),
    )
