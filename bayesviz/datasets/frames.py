"""A DataFrame as a Table. Its own types say which columns are numbers, and no cell is read as text."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from bayesviz.datasets.formats.arrow import Column, pa
from bayesviz.datasets.formats.numbers import Numbers, quoted, read_numbers, unit_of
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import ReadOptions, check_extent
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

NAME = "DataFrame"
_TEXT_KINDS = ("string", "mixed", "mixed-integer")


def frame_table(frame: pd.DataFrame) -> Table:
    check_extent(*frame.shape)
    if frame.empty:
        raise InputError("empty_frame")
    names, cells, typed, notes = column_names(frame), {}, {}, []
    numbers: dict[str, Numbers | None] = dict.fromkeys(names)
    for name, (_, given) in zip(names, frame.items(), strict=True):
        column = _plainly_typed(given)
        if column.dtype.kind in "iuf":
            numbers[name] = found = _numbers(name, column)
            cells[name] = found.cells
        else:
            typed[name] = levels = _levels(column)
            cells[name] = pa.array([*levels.names, ""]).take(levels.codes % (len(levels.names) + 1))
            if pd.api.types.infer_dtype(column) in _TEXT_KINDS and unit_of(cells[name]) is not None:
                notes.append(_numbers_as_text(name, cells[name]))
    marks, options = dict.fromkeys(names, "point"), ReadOptions(header=True)
    return Table(
        NAME, cells, marks, options, {}, {}, (0, 0), notes=tuple(notes), typed=typed, given_numbers=numbers
    )


def column_names(frame: pd.DataFrame) -> list[str]:
    return list(unique_names(list(map(str, frame.columns))))


def _plainly_typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A sparse column as a dense one, and a column of Python's numbers as one of numpy's."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(np.asarray(column))
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    values = column.dropna()
    if values.empty or not all(isinstance(x, Real | Decimal) and not isinstance(x, bool) for x in values):
        return column
    inferred = column.astype(object).infer_objects()
    if inferred.dtype.kind in "iuf":
        return inferred
    return pd.Series([np.nan if pd.isna(x) else float(x) for x in inferred])


def _numbers_as_text(name: str, cells: Column) -> Message:
    """It quotes a cell that is no number, if there is one. That is why pandas read the column as text."""
    others = cells.filter(np.isnan(read_numbers(cells, "point").values)).unique().to_pylist()
    example = next(cell for cell in [*others, *cells.unique()[:2].to_pylist()] if cell)
    return Message("note.numbers_as_text", {"column": name, "value": quoted(example), "key": repr(name)})


def _numbers(name: str, column: "pd.Series[float]") -> Numbers:
    values = np.asarray(column.to_numpy(np.float64, na_value=np.nan), np.float64)
    if np.isinf(values).any():
        raise InputError("infinite_cell", column=name, row=int(np.isinf(values).argmax()) + 1)
    cells: Column = pa.array(column, from_pandas=True).cast(pa.string()).fill_null("")
    return Numbers.of(cells, values)


def _levels(column: "pd.Series[str]") -> Levels:
    """Sorted as `core.fit` sorts classes: numbers as numbers, and anything else as text.

    Empty text is missing, as it is in a file.
    """
    written = column.astype(str)
    filled = column.notna() & (written.str.strip() != "")
    codes, texts = pd.factorize(written.where(filled))
    values = column[filled].astype(object).infer_objects()
    order = sorted(
        range(len(texts)), key=lambda at: float(texts[at]) if values.dtype.kind in "iuf" else texts[at]
    )
    return Levels(tuple(texts[order]), np.append(np.argsort(order), NO_CLASS).astype(np.intp)[codes])
