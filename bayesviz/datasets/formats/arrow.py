"""Columns of text are Arrow arrays, so that whole columns are searched and converted quickly."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv as arrow_csv  # type: ignore[import-untyped]

from bayesviz.core.arrays import Bools, Ints

__all__ = ["Column", "arrow_csv", "distinct", "mask", "pa", "pc", "sample_cells", "translated"]

Column: TypeAlias = Any  # pyarrow.StringArray; pyarrow ships no types


def mask(flags: Any) -> Bools:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=np.bool_)


def sample_cells(column: Column, count: int = 100) -> list[str]:
    """Up to `count` cells, taken evenly from top to bottom."""
    positions = np.linspace(0, len(column) - 1, min(count, len(column))).astype(np.intp)
    return list(column.take(positions).to_pylist())


def translated(column: Column, old: bytes, new: bytes) -> Column:
    """Replace each byte of `old` with the same byte of `new`. This is much faster than cell by cell."""
    valid, offsets, text = column.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(bytes.maketrans(old, new)))
    return pa.Array.from_buffers(column.type, len(column), [valid, offsets, swapped], offset=column.offset)


def distinct(column: Column) -> tuple[list[str], Ints]:
    """The different cells in order of appearance, and each row's position among them."""
    encoded = column.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.intp)
