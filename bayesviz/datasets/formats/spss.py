"""SPSS's .sav files.

pyreadstat can crash on a damaged file, so it runs in a process of its own: see spss_child.py.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bayesviz.datasets.formats.arrow import Column, pa
from bayesviz.datasets.formats.numbers import Numbers
from bayesviz.datasets.names import tidy_name
from bayesviz.datasets.options import MAX_CELLS, MAX_ROWS, MAX_UNPACKED_BYTES, MEGABYTE, check_extent
from bayesviz.errors import InputError

SIGNATURES = (b"$FL2", b"$FL3")  # the second is that of a compressed .zsav file
# A damaged file can also make pyreadstat loop. A sound one takes under a second for each megabyte.
LEAST_SECONDS, SECONDS_PER_MEGABYTE = 20, 5
CHILD = Path(__file__).with_name("spss_child.py")


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    cells: Column  # with value labels in place of the codes, and empty where a value is missing
    labels: tuple[str, ...] = ()
    numbers: Numbers | None = None  # the codes behind the labels, if SPSS would calculate with them


def read_variables(content: bytes) -> list[Variable]:
    limits = map(str, (MAX_ROWS, MAX_CELLS, MAX_UNPACKED_BYTES))
    try:
        # -P keeps this folder's numbers.py from hiding the standard library's.
        done = subprocess.run(
            [sys.executable, "-P", CHILD, *limits],
            input=content,
            capture_output=True,
            check=True,
            timeout=LEAST_SECONDS + SECONDS_PER_MEGABYTE * len(content) / MEGABYTE,
        )
    except subprocess.SubprocessError:
        raise InputError("broken_spss") from None
    found = json.loads(done.stdout)
    check_extent(found["rows"], found["columns"])
    if found["variables"] is None:
        raise InputError("spss_too_large", limit=MAX_UNPACKED_BYTES // MEGABYTE)
    if not found["rows"] or not found["columns"]:
        raise InputError("empty_table")
    return [_variable(**each) for each in found["variables"]]


def _variable(name: str, cells: list[str], labels: dict[str, str], measure: str) -> Variable:
    present = set(cells) - {""}
    # Labels for only a few values, such as the ends of a scale, do not make a category.
    if 2 * len(present & labels.keys()) <= len(present):
        return Variable(tidy_name(name), pa.array(cells, pa.string()))
    titles = {code: tidy_name(labels.get(code, "")) or code for code in present}
    if len(set(titles.values())) < len(titles):  # codes that share a label must stay apart
        titles = {code: f"{title} ({code})" for code, title in titles.items()}
    labelled = pa.array([titles.get(code, "") for code in cells], pa.string())
    numbers = None
    if measure in ("ordinal", "scale"):
        numbers = Numbers.of(labelled, np.array([code or "nan" for code in cells], dtype=float))
    return Variable(tidy_name(name), labelled, tuple(titles.values()), numbers)
