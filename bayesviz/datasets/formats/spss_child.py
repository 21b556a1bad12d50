"""A program of its own: it reads a .sav file from standard input, and prints its cells as JSON.

Its arguments are the limits on rows, on cells and on bytes. It imports nothing of bayesviz, to start quickly.
"""

import io
import json
import sys
from typing import Any

import pyreadstat


def read(content: bytes, most_rows: int, most_cells: int, most_bytes: int) -> dict[str, Any]:
    """`variables` is None if the file is over a limit."""
    _, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, output_format="dict")
    columns, width = len(about.column_names), sum(about.variable_storage_width.values())
    room = min(most_rows, most_cells // max(columns, 1), most_bytes // max(width, 1))
    rows = about.number_rows or 0  # some programs do not write it
    if rows <= room:
        # Codes that the file declares as missing are read as None.
        values, about = pyreadstat.read_sav(io.BytesIO(content), row_limit=room + 1, output_format="dict")
        rows = about.number_rows or 0
    if rows > room:
        return {"rows": rows, "columns": columns, "variables": None}
    labels, types = about.variable_value_labels, about.readstat_variable_types
    variables = [
        {
            "name": name,
            "cells": list(map(_text, cells)),
            "labels": {_text(code): label for code, label in labels.get(name, {}).items()},
            "measure": "nominal" if types[name] == "string" else about.variable_measure[name],
        }
        for name, cells in values.items()
    ]
    return {"rows": rows, "columns": columns, "variables": variables}


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value).strip()


if __name__ == "__main__":
    sys.stdout.write(json.dumps(read(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
