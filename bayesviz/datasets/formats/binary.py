"""The files of SPSS, Stata, SAS, R and MATLAB, and Parquet.

Their libraries can crash, loop or fill the memory on a damaged file. So they run in a process of their own:
see binary_child.py.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from bayesviz.datasets.column import Column
from bayesviz.datasets.formats.arrow import pa
from bayesviz.datasets.formats.typed import typed_column, with_labels
from bayesviz.datasets.formats.workbook import JUDGED_ROWS, chosen_sheets
from bayesviz.datasets.names import tidy_name, unique_names
from bayesviz.datasets.options import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    ReadOptions,
    check_extent,
)
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

# How each program's files begin. Those of R are usually compressed, with gzip, bzip2 or xz.
SIGNATURES = {
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "R": rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ\0|RD[XAB][23]\r?\n|X\n\0\0\0[\2\3]|A\s+[23]\s+\d{6}\s+\d{6}\s",
    "MATLAB": rb"MATLAB \d\.\d MAT-file|(?s:\0{4}.{8}\0{4}[\2-@]\0{3}[A-Za-z])",
    "Parquet": rb"PAR1[\0-\x08\x15]",
}
# A sound file takes a few seconds for each megabyte at most. R's reader is the slowest.
LEAST_SECONDS, SECONDS_PER_MEGABYTE = 30, 10
CHILD = Path(__file__).with_name("binary_child.py")
# Each thread, and Arrow's own allocator, would reserve much of the memory that the child may use.
_LEAN = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def program_of(content: bytes) -> str | None:
    return next((name for name, start in SIGNATURES.items() if re.match(start, content)), None)


def read_sheets(content: bytes, name: str, program: str, options: ReadOptions) -> Iterator[Table]:
    """A table for each sheet that the options choose. Only R's and MATLAB's files have more than one."""
    found = _run_child(content, program, options.encoding)
    if not found:
        raise InputError("no_table_in_file", program=program)
    sheets = {about["name"]: (about, table) for about, table in found}
    siblings = tuple(filter(None, sheets))

    def count_numbers(sheet: str) -> int:
        about, table = sheets[sheet]
        numeric = sum(pa.types.is_floating(each) or pa.types.is_integer(each) for each in table.schema.types)
        return int(min(about["rows"], JUDGED_ROWS) * (numeric if table.num_columns else about["columns"]))

    names, notes = chosen_sheets(options.sheet, siblings, siblings, count_numbers) if siblings else ([""], [])
    for about, table in map(sheets.__getitem__, names):
        check_extent(about["rows"], about["columns"])
        if not about["rows"] or not about["columns"]:
            raise InputError("empty_table")
        if not table.num_columns:
            raise _refusal("unpacked_too_large", program)
        header = unique_names(list(map(tidy_name, table.column_names)))
        columns = dict(zip(header, map(_column, table.columns, table.schema), strict=True))
        sheet = (about["name"],) if siblings else ()
        has_header = False if program == "MATLAB" else None
        used = ReadOptions(has_header, encoding=about.get("encoding"), sheet=sheet)
        own = [Message("note.vector", about["choice"])] if about.get("choice") else []
        yield Table(name, columns, used, sheets=siblings, notes=(*notes, *own))


def _refusal(code: str, program: str) -> InputError:
    return InputError(code, program=program, limit=MAX_UNPACKED_BYTES // MEGABYTE)


def _run_child(content: bytes, program: str, encoding: str | None) -> list[tuple[dict[str, Any], Any]]:
    """Each sheet's description and Arrow table. One that is over a limit has no columns."""
    limits = map(str, (MAX_ROWS, MAX_COLUMNS, MAX_CELLS, MAX_UNPACKED_BYTES))
    try:
        # -P keeps this folder's numbers.py from hiding the standard library's.
        output = subprocess.run(
            [sys.executable, "-P", CHILD, program, encoding or "", *limits],
            input=content,
            capture_output=True,
            check=True,
            timeout=LEAST_SECONDS + SECONDS_PER_MEGABYTE * len(content) / MEGABYTE,
            env=os.environ | _LEAN,
        ).stdout
    except subprocess.SubprocessError:
        raise _refusal("broken_file", program) from None
    stream = pa.BufferReader(output)
    if code := stream.read(output.index(b"\n") + 1).strip():
        raise _refusal(code.decode(), program)
    tables = []
    while stream.tell() < len(output):
        tables.append(pa.ipc.open_stream(stream).read_all())
    return [(json.loads(table.schema.metadata[b"about"]), table) for table in tables]


def _column(chunks: Any, field: Any) -> Column:
    column, about = typed_column(chunks.combine_chunks()), json.loads(field.metadata[b"about"])
    if about.get("labels") and column.kind in ("number", "text"):
        column = with_labels(column, about["labels"], about["is_ordered"], about["is_measured"])
    if about.get("missing"):
        column = replace(column, declared=replace(column.type, missing=tuple(map(tuple, about["missing"]))))
    return replace(column, role="count") if about.get("is_weight") else column
