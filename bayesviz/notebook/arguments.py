"""From a DataFrame and Python values to a fitted Analysis."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar, cast

import numpy as np
import pandas as pd

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked
from bayesviz.analysis.selection import selection_job
from bayesviz.core import InputError
from bayesviz.core.checks.inputs import in_class_order
from bayesviz.datasets.bundled import BUNDLED, bundled_named
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.frames import frame_table
from bayesviz.datasets.labels import find_label
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import LIST_OPTIONS, SINGLE_OPTIONS, ReadOptions
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset
from bayesviz.datasets.stack import stack
from bayesviz.datasets.table import Table
from bayesviz.progress import Job, combine_jobs, wait_showing
from bayesviz.settings import DEFAULTS, SERVED, SETTING_INFO, Names, Settings, as_text, decode, names_in
from bayesviz.text import Message, Translator


class ForeignTable(Protocol):
    """A table of polars or Arrow."""

    def to_pandas(self) -> pd.DataFrame: ...


TableLike = pd.DataFrame | ForeignTable | str | os.PathLike[str]
OF_CLASSIFIER = tuple(name for name, about in SETTING_INFO.items() if about.flag)
OF_READING = ("header", *SINGLE_OPTIONS, *LIST_OPTIONS)
NOTEBOOKS = ("ipykernel", "marimo")  # the modules that run their cells
PROGRESS_DELAY = 0.7  # seconds
T = TypeVar("T")


def analysis_of(
    table: TableLike, label: object, given: Mapping[str, Any], known: tuple[str, ...]
) -> tuple[Analysis, list[Message]]:
    """The fitted classifier and the notes on its table. `known` lists the allowed settings."""
    for name in given:
        if name not in (*known, *OF_READING):
            raise InputError("unknown_argument", name=name, names=", ".join((*known, *OF_READING)))
    reading = {name: given[name] for name in OF_READING if given.get(name) is not None}
    table, given = in_pandas(table), {name: given[name] for name in given if name not in OF_READING}
    if isinstance(table, pd.DataFrame) and isinstance(table.columns, pd.MultiIndex):
        label, given = (_tuples_as_names(each, list(table.columns)) for each in (label, given))
    if not isinstance(label, str | int | None):
        raise InputError("label_not_a_name", kind=type(label).__name__)
    if isinstance(compute := given.get("compute"), Mapping):
        compute = [f"`{name}` = {text}" for name, text in compute.items()]
    if isinstance(compute, list | tuple):
        given = {**given, "compute": "; ".join(map(str, compute)) or None}
    # These may name classes and levels, which depend on the other settings. So they are read last.
    later = ("priors", "costs", "point", "slice")
    first = {name: given[name] for name in given if name not in later}
    settings = _decoded({"label": label, **first}, DEFAULTS)
    dataset = _dataset(table, reading, settings)
    analysis = _checked(replace(settings, data=dataset.name if dataset.bundled else SERVED), dataset)
    analysis = _with(analysis, {name: _by_position(given.get(name), analysis) for name in later[2:]})
    priors, costs = (_by_class(given.get(name), analysis.classes) for name in ("priors", "costs"))
    classes = np.array(analysis.classes)
    priors, costs = in_class_order(priors, classes, "priors"), in_class_order(costs, classes, "costs")
    analysis = _with(analysis, {"priors": priors, "costs": None if costs is None else _flat(costs)})
    awaited(analysis.fitting, "fit", t := Translator(analysis.settings.lang))
    if job := selection_job(analysis):
        awaited(combine_jobs(job), "after_selection", t)  # if it fails, the caveat does without it
    return analysis, _reading_notes(analysis, settings.features)


def included(table: TableLike, names: object) -> Names:
    """The value of `include`, which may be given in any way that `features` may."""
    if isinstance(table, pd.DataFrame) and isinstance(table.columns, pd.MultiIndex):
        names = _tuples_as_names(names, list(table.columns))
    return () if names is None else names_in(as_text(_plain(names)), "include")


def in_pandas(table: TableLike) -> TableLike:
    if not hasattr(type(table), "to_pandas"):
        return table
    foreign: Any = table
    if isinstance(schema := getattr(foreign, "schema", None), Mapping):  # pandas has no 128-bit integers
        foreign = foreign.cast({name: float for name, kind in schema.items() if "Int128" in str(kind)})
    return cast(ForeignTable, foreign).to_pandas()


def awaited(job: Job[T], name: str, t: Translator) -> T:
    """Somebody at a notebook or a terminal sees the progress. A script's output is left alone."""
    if sys.stdout and (sys.stdout.isatty() or any(host in sys.modules for host in NOTEBOOKS)):
        wait_showing(job, lambda share: t(f"waiting.{name}", share=share), sys.stdout, PROGRESS_DELAY)
    return job.result()


def _reading_notes(analysis: Analysis, asked: Names | None) -> list[Message]:
    """The notes on the table and its columns, without the advice about the Data page and about flags."""
    notes = [*analysis.columns.notes(analysis.features), *analysis.columns.overruled(asked)]
    if unknown := analysis.unknown_class:
        notes.append(Message("note.unknown_class", {"name": unknown}))
    if column := analysis.fit.rows.scheme.default_group:
        note = Message("scheme.by_default", {"column": column})
        notes.append(Message("note.default_group", {"note": note}))
    guessed = Message("note.label_guessed", {"column": analysis.dataset.label})
    notes = [note for note in notes if note.key != "note.not_numeric"]
    return [guessed if note.key == "note.class_guessed" else note for note in notes]


def _tuples_as_names(value: Any, columns: list[tuple[Any, ...]]) -> Any:
    """The label of a column with several levels is a tuple. Its name here is that tuple, printed."""
    if isinstance(value, Mapping):
        return {
            _tuples_as_names(key, columns): _tuples_as_names(each, columns) for key, each in value.items()
        }
    if isinstance(value, tuple) and value in columns:
        return str(columns[columns.index(value)])
    if isinstance(value, list | tuple | Iterator | pd.MultiIndex):
        return [_tuples_as_names(each, columns) for each in value]
    return value


def _by_position(values: Any, analysis: Analysis) -> Any:
    """Replace each level's name with its position, which is how the settings store it."""
    if not hasattr(values, "items"):
        return values
    placed = {}
    for name, value in values.items():
        column = find_name(str(name), analysis.features)
        levels = analysis.columns.levels(column) if column else ()
        if levels and (value := find_label(typed := str(value), levels)) is None:
            raise InputError("unknown_level", column=column, value=typed[:60], names=levels)
        placed[name] = value
    return placed


def _dataset(table: TableLike, reading: Mapping[str, Any], settings: Settings) -> Dataset:
    appended = list(map(in_pandas, _listed(reading.get("append", ()))))
    if isinstance(table, str | os.PathLike) and (table in BUNDLED or not os.path.exists(table)):
        if appended and table in BUNDLED:
            raise InputError("append_to_bundled", name=table)
        return bundled_named(os.fspath(table))
    options = ReadOptions(
        **{name: value for name, value in reading.items() if name not in LIST_OPTIONS},
        sheet=tuple(map(str, _listed(reading.get("sheet", ())))),
        names=names_in(as_text(_plain(reading.get("names", ""))), "names"),
    )
    found = _table([table, *appended], options)
    try:
        return build_dataset(found, settings.label, settings.with_weight(found.with_role("count")).formulas)
    except InputError as problem:
        # Numbers that are held as text are the likely cause.
        notes = [each for each in found.notes if each.key == "note.numbers_as_text"]
        notes = [each for each in notes if each.fields["column"] != settings.label]
        if notes and problem.code == "no_numbers":
            raise InputError("numbers_as_text", note=notes[0]) from None
        raise


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _table(parts: Sequence[TableLike], options: ReadOptions) -> Table:
    """Stacked, if there are several."""
    for part in parts:
        if not isinstance(part, pd.DataFrame | str | os.PathLike):
            raise InputError("not_a_table", kind=type(part).__name__, tables=BUNDLED)
    paths = [os.fspath(part) for part in parts if isinstance(part, str | os.PathLike)]
    if len(paths) == len(parts):
        return read_file(paths[0], replace(options, append=tuple(paths[1:])))
    if options.names and not paths:
        raise InputError("names_of_frame")
    table = stack(
        [
            [frame_table(each) if isinstance(each, pd.DataFrame) else read_file(str(each), options)]
            for each in parts
        ]
    )
    return replace(table, options=replace(table.options, dates=options.dates), overruled=None)


def _with(analysis: Analysis, values: Mapping[str, Any]) -> Analysis:
    return _checked(_decoded(values, analysis.settings), analysis.dataset)


def _decoded(values: Mapping[str, Any], base: Settings) -> Settings:
    texts = {name: as_text(_plain(value)) for name, value in values.items() if value is not None}
    settings, problems = decode(texts, base)
    if problems:
        raise problems[0]
    return settings


def _checked(settings: Settings, dataset: Dataset) -> Analysis:
    analysis, problems = checked(settings, dataset)
    if problems:
        raise problems[0]
    return analysis


def _plain(value: Any) -> Any:
    """Turn any collection into a list, and a mapping into a list of pairs."""
    if hasattr(value, "items"):
        value = value.items()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value


def _flat(costs: Any) -> Any:
    """Flatten a square matrix row by row. Anything else is returned as it is, and is refused later."""
    rows = _plain(costs)
    square = isinstance(rows, list) and all(isinstance(row, list) and len(row) == len(rows) for row in rows)
    return [cost for row in rows for cost in row] if square else rows


def _by_class(values: Any, classes: Names) -> Any:
    """Spell the keys as the classes. Those are text, and "1" even if the DataFrame has 1.0."""

    def spelt(key: object) -> str:
        return str(key) if (at := find_label(str(key), classes)) is None else classes[at]

    if isinstance(values, pd.DataFrame):
        return values.rename(index=spelt, columns=spelt)
    if hasattr(values, "items"):
        return {spelt(key): _by_class(each, classes) for key, each in values.items()}
    return values
