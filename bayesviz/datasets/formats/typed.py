"""Columns that come with their types: those of a DataFrame, and of every binary format but workbooks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.datasets.column import NUMBER, TEXT, Column, ColumnType, has_signs, picked
from bayesviz.datasets.formats.arrow import Cells, floats, pa, pc
from bayesviz.datasets.formats.numbers import Numbers
from bayesviz.datasets.formats.times import written_duration
from bayesviz.datasets.names import tidy_name

_SECONDS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}  # how many of Arrow's units make a second


def typed_column(array: Any) -> Column:
    """From an Arrow array of numbers, times, categories or text."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        labels = _text(array.dictionary)
        return coded_column(labels.take(array.indices).fill_null(""), labels.to_pylist(), kind.ordered)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return number_column(array)
    if pa.types.is_duration(kind) or pa.types.is_time(kind):
        counted = array.view(pa.int64() if kind.bit_width == 64 else pa.int32())
        return _duration_column(floats(counted) / _SECONDS[kind.unit], pa.types.is_time(kind))
    if pa.types.is_temporal(kind):
        return _date_column(array)
    return Column(_text(array), TEXT)


def _text(array: Any) -> Cells:
    if pa.types.is_boolean(array.type):
        array = pc.if_else(array, "True", "False")
    return pc.utf8_trim_whitespace(array.cast(pa.string()).fill_null(""))


def written_numbers(array: Any) -> Cells:
    """Null where blank. A whole number is written out, since it may be an id."""
    if pa.types.is_integer(array.type):
        return array.cast(pa.string())
    values = floats(array)
    cells = pc.if_else(np.isnan(values), None, pc.add(array, pa.scalar(0, array.type)))  # 0 turns -0 into 0
    long = (np.abs(values) >= 1e9) & (np.abs(values) < 2**53) & (values == np.floor(values))
    whole = pa.array(values[long].astype(np.int64)).cast(pa.string())
    return pc.replace_with_mask(cells.cast(pa.string()), pa.array(long), whole)


def number_column(array: Any) -> Column:
    cells, values = written_numbers(array).fill_null(""), floats(array)
    return Column(cells, NUMBER, Numbers.of(cells, np.where(np.isinf(values), np.nan, values)))


def coded_column(cells: Cells, labels: Sequence[str], is_ordered: bool = False) -> Column:
    """For categories whose codes mean nothing to the user. R and pandas make those of dates too."""
    if not is_ordered and (as_text := Column(cells, TEXT)).kind == "date":
        return as_text
    kind = ColumnType("codes", labels=tuple(labels), is_ordered=is_ordered, has_signs=has_signs(cells))
    return Column(cells, kind)


def _duration_column(seconds: Floats, is_clock: bool) -> Column:
    unique, rows = np.unique(seconds, return_inverse=True)
    written = ["" if each != each else written_duration(each, 2) for each in unique.tolist()]
    cells = pa.array(written).take(rows)
    return Column(cells, ColumnType("duration", is_clock=is_clock), Numbers.of(cells, seconds))


def _date_column(array: Any) -> Column:
    """Written year first, in the column's own time zone."""
    if getattr(array.type, "tz", None):
        array = pc.local_timestamp(array)
    cells = pc.replace_substring_regex(_text(array), r"\.0+$", "")
    has_time = pc.any(pc.match_substring_regex(cells, " .*[1-9]")).as_py()
    return Column(cells, ColumnType("date", has_time=bool(has_time)))


def with_labels(column: Column, labels: Any, is_ordered: bool, is_measured: bool) -> Column:
    """Add the value labels of SPSS or Stata, which are pairs of a code and its label."""
    codes = typed_column(pa.array([code for code, _ in labels])).cells.to_pylist()
    titles = {code: tidy_name(label) or code for code, (_, label) in zip(codes, labels, strict=True)}
    present = [cell for cell in column.cells.unique().to_pylist() if cell]
    # Labels for only a few values, such as the ends of a scale, do not make a category.
    if 2 * sum(code in titles for code in present) <= len(present):
        return replace(column, declared=replace(column.type, labels=(*titles.values(),), codes=(*titles,)))
    used = {code: titles.get(code, code) for code in present}
    if len(set(used.values())) < len(used):  # codes that share a label must stay apart
        used = {code: f"{title} ({code})" for code, title in used.items()}
    titles = {code: title for code, title in titles.items() if title not in used.values()} | used
    codes = sorted(titles, key=float if column.given else str)
    names = tuple(titles[code] for code in codes)
    cells = picked(names, pc.index_in(column.cells, pa.array(codes)), column.cells)
    kind = ColumnType("codes", labels=names, codes=(*codes,), is_ordered=is_ordered, is_measured=is_measured)
    return Column(cells, kind, column.given and Numbers.of(cells, column.given.values))
