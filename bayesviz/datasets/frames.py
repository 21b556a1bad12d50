"""A DataFrame as a Table. Its own types say which columns are numbers, and no cell is read as text."""

from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from bayesviz.datasets.column import TEXT, Column
from bayesviz.datasets.formats.arrow import Cells, pa
from bayesviz.datasets.formats.numbers import quoted, read_numbers, unit_of
from bayesviz.datasets.formats.typed import coded_column, typed_column
from bayesviz.datasets.levels import Levels
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import ReadOptions, check_extent
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import Message

NAME = "DataFrame"
_ARROW_TYPES = {"f2": "f4", "f4": "f4"}  # any other number is widened to 8 bytes, in this computer's order
_TEXT_KINDS = ("string", "mixed", "mixed-integer")


def frame_table(frame: pd.DataFrame) -> Table:
    check_extent(*frame.shape)
    if frame.empty:
        raise InputError("empty_frame")
    columns, notes = {}, []
    for name, (_, given) in zip(column_names(frame), frame.items(), strict=True):
        columns[name] = column = _column(name, series := _plainly_typed(given))
        if pd.api.types.infer_dtype(series) in _TEXT_KINDS and unit_of(column.cells) is not None:
            notes.append(_numbers_as_text(name, column.cells))
    return Table(NAME, columns, ReadOptions(header=True), notes=tuple(notes))


def _column(name: str, series: "pd.Series[Any]") -> Column:
    if series.dtype.kind in "iuf":
        column = typed_column(_as_array(series))
        if len(infinite := column.as_numbers.invalid):
            raise InputError("infinite_cell", column=name, row=int(infinite[0]) + 1)
        return column
    if pd.api.types.infer_dtype(series) in ("timedelta64", "timedelta", "time"):
        return typed_column(pa.array(series.infer_objects().astype(object).to_numpy(), from_pandas=True))
    levels = _levels(series)
    cells = pa.array([*levels.names, ""]).take(levels.codes % (len(levels.names) + 1))
    if not isinstance(series.dtype, pd.CategoricalDtype):
        return Column(cells, TEXT, exact=levels)
    labels = series.dtype.categories.astype(str).tolist()
    return replace(coded_column(cells, labels, bool(series.dtype.ordered)), exact=levels)


def _as_array(series: "pd.Series[Any]") -> Any:
    """Whole numbers stay whole even beside blanks, since a float cannot hold a long id."""
    values = series.fillna(0).to_numpy()
    kind = _ARROW_TYPES.get(values.dtype.str[1:], values.dtype.kind + "8")
    return pa.array(values.astype(kind), mask=series.isna().to_numpy())


def column_names(frame: pd.DataFrame) -> list[str]:
    return list(unique_names(list(map(str, frame.columns))))


def _plainly_typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A sparse column as a dense one, and a column of Python's numbers as one of numpy's."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(np.asarray(column))
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    values = column.dropna()
    if values.empty or not all(
        isinstance(x, Real | Decimal) and not isinstance(x, bool | np.timedelta64) for x in values
    ):
        return column
    inferred = column.astype(object).infer_objects()
    if inferred.dtype.kind in "iuf":
        return inferred
    return pd.Series([np.nan if pd.isna(x) else float(x) for x in inferred])


def _numbers_as_text(name: str, cells: Cells) -> Message:
    """It quotes a cell that is no number, if there is one. That is why pandas read the column as text."""
    others = cells.filter(np.isnan(read_numbers(cells, "point").values)).unique().to_pylist()
    example = next(cell for cell in [*others, *cells.unique()[:2].to_pylist()] if cell)
    return Message("note.numbers_as_text", {"column": name, "value": quoted(example), "key": repr(name)})


def _levels(column: "pd.Series[str]") -> Levels:
    """Sorted as `core.fit` sorts classes: numbers as numbers, and anything else as text.

    Empty text is missing, as it is in a file.
    """
    written = column.astype(str)
    filled = column.notna() & (written.str.strip() != "")
    codes, texts = pd.factorize(written.where(filled))
    values = column[filled].astype(object).infer_objects()
    return Levels.of(texts.tolist(), codes, float if values.dtype.kind in "iuf" else str)
