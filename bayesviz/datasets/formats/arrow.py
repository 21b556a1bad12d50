"""Columns of text are Arrow arrays, so that whole columns are searched and converted quickly."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv as arrow_csv  # type: ignore[import-untyped]

from bayesviz.core.arrays import Bools, Floats, Ints

__all__ = ["arrow_csv", "pa", "pc"]  # the libraries, for other modules to import from here

Cells: TypeAlias = Any  # pyarrow.StringArray; pyarrow ships no types


def mask(flags: Any) -> Bools:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=np.bool_)


def floats(array: Any) -> Floats:
    """NaN where it is null. R's own NaN for "missing" is replaced too, since numpy warns of it."""
    values = array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return np.where(np.isnan(values), np.nan, values)


def normalised(cells: Cells) -> Cells:
    """With full-width letters and digits as plain ones."""
    return cells if pc.all(pc.string_is_ascii(cells)).as_py() else pc.utf8_normalize(cells, "NFKC")


def comparable(cells: Cells, keep_case: bool) -> Cells:
    """Text without the differences that do not tell two classes apart either. See labels.class_key."""
    encoded = cells.dictionary_encode()
    keys = pc.utf8_rtrim(pc.replace_substring(normalised(encoded.dictionary), " ", ""), ".")
    return (keys if keep_case else pc.utf8_lower(keys)).take(encoded.indices)


def sample_cells(column: Cells, count: int = 100) -> list[str]:
    """Up to `count` cells, taken evenly from top to bottom."""
    positions = np.linspace(0, len(column) - 1, min(count, len(column))).astype(np.intp)
    return list(column.take(positions).to_pylist())


def translated(column: Cells, old: bytes, new: bytes) -> Cells:
    """Replace each byte of `old` with the same byte of `new`. This is much faster than cell by cell."""
    valid, offsets, text = column.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(bytes.maketrans(old, new)))
    return pa.Array.from_buffers(column.type, len(column), [valid, offsets, swapped], offset=column.offset)


def distinct(column: Cells) -> tuple[list[str], Ints]:
    """The different cells in order of appearance, and each row's position among them."""
    encoded = column.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.intp)
