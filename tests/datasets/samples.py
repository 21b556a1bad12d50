"""Small tables for the reader's tests, and short ways to read them."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import openpyxl

from bayesviz.datasets import new_rows
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import ReadOptions
from bayesviz.datasets.reader import read_files
from bayesviz.datasets.roles import build_dataset
from bayesviz.datasets.table import Table
from bayesviz.progress import run
from bayesviz.text import Translator

NAMES = ["length", "width", "kind"]
VALUES = np.random.default_rng(0).uniform(1, 9, (24, 2)).round(1)
KINDS = ["oak", "elm", "ash"] * 8
ROWS = [[*pair, kind] for pair, kind in zip(VALUES.tolist(), KINDS, strict=True)]


def lines(rows: Sequence[Sequence[Any]], separator: str = ",") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


HEAD = lines([NAMES])
BODY = lines(ROWS)
CSV = HEAD + BODY


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    return read_files([(name, content)], options or ReadOptions())


def table(content: str | bytes, **options: Any) -> Table:
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, "trees.csv", ReadOptions(**options))


def dataset(content: str | bytes, label: str | None = None, **options: Any) -> Dataset:
    return build_dataset(table(content, **options), label)


def said(source: Any) -> str:
    return "\n".join(map(Translator().say, source.notes))


def assert_trees(data: Dataset, features: Sequence[str] = ("length", "width")) -> None:
    assert data.default_features == tuple(features)
    np.testing.assert_array_equal(data.values[:, [data.columns.index(name) for name in features]], VALUES)
    assert [data.classes[code] for code in data.codes] == KINDS
    said(data)


def workbook(sheets: Mapping[str, Sequence[Sequence[Any]]], merged: Sequence[str] = ()) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def match_rows(table, dataset, features, labelled=False):
    return run(new_rows.match_rows(table, new_rows.Schema.of(dataset, features), features, {}, labelled))


def match_labels(table, dataset):
    return new_rows.match_labels(table, new_rows.Schema.of(dataset, ()))
