"""A DataFrame as a Table. Its own types say which columns are numbers, and no cell is read as text."""

import numpy as np
import pandas as pd

from bayesviz.datasets.formats.arrow import Column, pa
from bayesviz.datasets.formats.numbers import Numbers
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import ReadOptions, check_extent
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError

NAME = "DataFrame"


def frame_table(frame: pd.DataFrame) -> Table:
    check_extent(*frame.shape)
    if frame.empty:
        raise InputError("empty_frame")
    names, cells, typed = unique_names(list(map(str, frame.columns))), {}, {}
    numbers: dict[str, Numbers | None] = dict.fromkeys(names)
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if column.dtype.kind in "iuf":
            numbers[name] = found = _numbers(name, column)
            cells[name] = found.cells
        else:
            typed[name] = levels = _levels(column)
            cells[name] = pa.array([*levels.names, ""]).take(levels.codes % (len(levels.names) + 1))
    marks, options = dict.fromkeys(names, "point"), ReadOptions(header=True)
    return Table(NAME, cells, marks, options, {}, {}, (0, 0), typed=typed, given_numbers=numbers)


def _numbers(name: str, column: "pd.Series[float]") -> Numbers:
    values = np.asarray(column.to_numpy(np.float64, na_value=np.nan), np.float64)
    if np.isinf(values).any():
        raise InputError("infinite_cell", column=name, row=int(np.isinf(values).argmax()) + 1)
    cells: Column = pa.array(column, from_pandas=True).cast(pa.string()).fill_null("")
    return Numbers.of(cells, values)


def _levels(column: "pd.Series[str]") -> Levels:
    """Sorted as `core.fit` sorts classes: numbers as numbers, and anything else as text."""
    codes, texts = pd.factorize(column.astype(str).where(column.notna()))
    values = column.dropna().astype(object).infer_objects()
    order = sorted(
        range(len(texts)), key=lambda at: float(texts[at]) if values.dtype.kind in "iuf" else texts[at]
    )
    return Levels(tuple(texts[order]), np.append(np.argsort(order), NO_CLASS).astype(np.intp)[codes])
