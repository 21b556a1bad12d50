"""`bayesviz.show` and `bayesviz.report`, which take a DataFrame and Python values."""

import html
import inspect
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, TypeVar, cast

import numpy as np
import pandas as pd
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked
from bayesviz.analysis.report import Report
from bayesviz.core import InputError
from bayesviz.core.checks.inputs import in_class_order
from bayesviz.datasets.bundled import BUNDLED, bundled_named
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.frames import column_names, frame_table
from bayesviz.datasets.labels import find_label
from bayesviz.datasets.names import find_name
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import exporting
from bayesviz.export.saving import save
from bayesviz.progress import Job, wait_showing
from bayesviz.render.markup import tag
from bayesviz.render.methods import methods
from bayesviz.render.report import ReportTable, ReportTables, report_warnings, row_results
from bayesviz.render.scores import score_sentences
from bayesviz.session import Launch, Session
from bayesviz.settings import DEFAULTS, SERVED, SETTING_INFO, Settings, as_text, decode
from bayesviz.text import Message, Translator


class ForeignTable(Protocol):
    """A table of polars or Arrow."""

    def to_pandas(self) -> pd.DataFrame: ...


TableLike = pd.DataFrame | ForeignTable | str | os.PathLike[str]
OF_CLASSIFIER = tuple(name for name, about in SETTING_INFO.items() if about.flag)
OF_PICTURE = (
    *("view", "axes", "plane", "slice", "pairs", "shading", "hide", "show", "mass", "sigmas", "scale"),
    *("row", "point", "spot", "lock"),
)
# Programs may rely on this order of the keys, so any other table comes after these.
FIRST_TABLES = (
    *("classes", "means", "deviations", "univariate", "canonical", "raw", "standardised", "structure"),
    *("centroids", "classification_functions", "box_m", "training_confusion", "confusion", "rows"),
)
# Without these CSS classes, Jupyter would show a name between dollar signs as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"
FIRST_HEIGHT = 700  # pixels, until the page has sized its frame
NOTEBOOKS = ("ipykernel", "marimo")  # the modules that run their cells
PROGRESS_DELAY = 0.7  # seconds
T = TypeVar("T")


@dataclass(frozen=True)
class Shown:
    _page: str = field(repr=False)
    _title: str
    _summary: str  # for a viewer that draws no picture

    def __repr__(self) -> str:
        return f"<{self._title}. {self._summary}>"

    def _repr_html_(self) -> str:
        # The iframe keeps this picture's scripts and styles apart from the notebook's and other pictures'.
        style = f"display:block;width:100%;height:{FIRST_HEIGHT}px;border:0"
        page = self._page.replace("&", "&amp;").replace('"', "&quot;")
        title = html.escape(self._title)
        frame = f'<iframe title="{title}" class="bayesviz" style="{style}" srcdoc="{page}"></iframe>'
        # A viewer that does not trust the notebook removes the frame, and then the summary shows.
        summary = tag("p", tag("strong", self._title), Markup("<br>"), self._summary, class_=NO_FORMULAS)
        whole = f"{frame}{summary}<style>iframe.bayesviz + p {{ display: none }}</style>"
        # marimo limits an output's size in memory, which one wide character would double.
        return whole.encode("ascii", "xmlcharrefreplace").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as one web page, which needs no server and no network. It contains the table's rows."""
        save(os.fspath(path), "page", self._page)


def show(table: TableLike = "iris", label: str | None = None, **settings: Any) -> Shown:
    """The dashboard's Explore page, for a notebook's cell. It starts no server.

    Args:
        table: A DataFrame, an Arrow table, a path, or "iris", "wine", "penguins" or "breast_cancer".
        label: The column that holds the class. None guesses it.
        settings: Those of the classifier and the picture, named as in the dashboard's address,
            such as `features=["a", "b"]` and `priors=[1, 1, 8]`.
    """
    known = (*OF_CLASSIFIER, *OF_PICTURE)
    analysis = analysis_of(table, label, settings, known)
    session = Session(Launch(analysis.settings, analysis.dataset))
    t, caller = session.t, inspect.stack(0)[1].frame
    notes = list(map(t.say, reading_notes(analysis)))
    cell = Cell(_as_code(table, caller.f_globals), known)
    export = CourseExport(session, text=t.sentences(notes), cell=cell)
    summary = t.sentences([*score_sentences(analysis, t), *notes, t("export.untrusted")])
    return Shown(_awaited(Job(partial(exporting, export)), "exporting", t), export.page_title, summary)


def _awaited(job: Job[T], name: str, t: Translator) -> T:
    """Somebody at a notebook or a terminal sees the progress. A script's output is left alone."""
    if sys.stdout and (sys.stdout.isatty() or any(host in sys.modules for host in NOTEBOOKS)):
        wait_showing(job, lambda share: t(f"waiting.{name}", share=share), sys.stdout, PROGRESS_DELAY)
    return job.result()


def _as_code(table: TableLike, variables: Mapping[str, object]) -> str:
    """How the notebook would write the table in a call. Jupyter's own variables start with an underscore."""
    if isinstance(table, str | os.PathLike):
        return repr(os.fspath(table))
    names = (name for name, value in variables.items() if value is table and not name.startswith("_"))
    return next(names, "your_table")


class Tables(dict[str, pd.DataFrame]):
    """Each DataFrame's `attrs` hold its `title` and a sentence `about` it."""

    notes: list[str]
    methods: str
    predictions: pd.DataFrame  # the table `rows`, under the DataFrame's own index

    def _repr_html_(self) -> str:
        parts = [tag("p", tag("strong", note)) for note in self.notes]
        for key, frame in self.items():
            heading = tag("h4", frame.attrs["title"], " ", tag("code", f"[{key!r}]"))
            parts += [
                heading,
                tag("p", frame.attrs["about"]),
                Markup(frame.to_html(max_rows=20) if len(frame) else ""),
            ]
        return str(tag("div", *parts, tag("p", self.methods), class_=NO_FORMULAS))


def report(table: TableLike = "iris", label: str | None = None, **settings: Any) -> Tables:
    """The tables of a discriminant analysis, as a dict of DataFrames. docs/report.md lists them.

    The arguments are those of `show`, without the picture's. A table that cannot be computed is empty.
    """
    analysis = analysis_of(table := _in_pandas(table), label, settings, OF_CLASSIFIER)
    found, t = Report(analysis), Translator(analysis.settings.lang, flags=False)
    frames = {each.key: _frame(each, t) for each in ReportTables(found, t)}
    frames["rows"] = pd.DataFrame(row_results(found)).set_index("row")
    frames["rows"].attrs = {"title": t("report.title_rows"), "about": t("report.about_rows")}
    tables = Tables({key: frames[key] for key in FIRST_TABLES if key in frames} | frames)
    skipped = analysis.fit.rows.notes[:1] if len(analysis.fit.rows.skipped) else ()
    tables.notes = list(map(t.say, [*reading_notes(analysis), *skipped, *report_warnings(found)]))
    tables.methods = methods(found, t)
    tables.predictions = _predictions(frames["rows"], table, analysis.dataset.label)
    return tables


def _predictions(rows: pd.DataFrame, table: TableLike, label: str) -> pd.DataFrame:
    """With the DataFrame's own index and its own classes, so that they can be assigned and compared."""
    if not isinstance(table, pd.DataFrame):
        return rows.reset_index(drop=True)
    predictions, names = rows.set_axis(table.index).copy(), column_names(table)
    given = table.iloc[:, names.index(label)] if label in names else rows["class"]
    classes = {name: value for name, value in zip(rows["class"], given, strict=True) if name}
    if not all(isinstance(value, str) for value in classes.values()):
        for column in predictions.columns.intersection(["class", "decision", "held_out_decision"]):
            predictions[column] = predictions[column].map(classes)
    return predictions


def _in_pandas(table: TableLike) -> TableLike:
    return cast(ForeignTable, table).to_pandas() if hasattr(type(table), "to_pandas") else table


def _frame(table: ReportTable, t: Translator) -> pd.DataFrame:
    index = pd.Index([name for name, _ in table.index], name=table.corner[0])
    frame = pd.DataFrame(list(table.values), index, [name for name, _ in table.columns])
    if table.key.endswith("confusion"):
        frame = frame.iloc[:, :-1]  # a program expects the counts alone
    frame.attrs = {"title": table.title, "about": t.sentences(table.description)}
    return frame


def analysis_of(
    table: TableLike, label: object, given: Mapping[str, Any], known: tuple[str, ...]
) -> Analysis:
    """Check the arguments and fit the classifier, or raise InputError. `known` lists the allowed settings."""
    for name in given:
        if name not in known:
            raise InputError("unknown_argument", name=name, names=", ".join(known))
    table = _in_pandas(table)
    if isinstance(table, pd.DataFrame) and isinstance(table.columns, pd.MultiIndex):
        label, given = (_tuples_as_names(each, list(table.columns)) for each in (label, given))
    if not isinstance(label, str | int | None):
        raise InputError("label_not_a_name", kind=type(label).__name__)
    if isinstance(compute := given.get("compute"), Mapping | list | tuple):
        definitions = (
            [f"`{name}` = {text}" for name, text in compute.items()]
            if isinstance(compute, Mapping)
            else compute
        )
        given = {**given, "compute": "; ".join(map(str, definitions)) or None}
    # These may name classes and levels, which depend on the other settings. So they are read last.
    later = ("priors", "costs", "point", "slice")
    settings = _decoded(
        {"label": label, **{name: given[name] for name in given if name not in later}}, DEFAULTS
    )
    dataset = _dataset(table, settings)
    analysis = _checked(replace(settings, data=dataset.name if dataset.bundled else SERVED), dataset)
    analysis = _with(analysis, {name: _by_position(given.get(name), analysis) for name in later[2:]})
    priors, costs = (_by_text(given.get(name)) for name in ("priors", "costs"))
    classes = np.array(analysis.classes)
    priors, costs = in_class_order(priors, classes, "priors"), in_class_order(costs, classes, "costs")
    analysis = _with(analysis, {"priors": priors, "costs": None if costs is None else _flat(costs)})
    _awaited(analysis.fitting, "fit", Translator(analysis.settings.lang))
    return analysis


def reading_notes(analysis: Analysis) -> list[Message]:
    """The table reader's notes, without the advice about the Data page and about flags."""
    notes = analysis.columns.notes(analysis.features)
    guessed = Message("note.label_guessed", {"column": analysis.dataset.label})
    return [
        guessed if note.key == "note.class_guessed" else note
        for note in notes
        if note.key != "note.not_numeric"
    ]


def _tuples_as_names(value: Any, columns: list[tuple[Any, ...]]) -> Any:
    """The label of a column with several levels is a tuple. Its name here is that tuple, printed."""
    if isinstance(value, Mapping):
        return {
            _tuples_as_names(key, columns): _tuples_as_names(each, columns) for key, each in value.items()
        }
    if isinstance(value, tuple) and value in columns:
        return str(columns[columns.index(value)])
    if isinstance(value, list | tuple | pd.MultiIndex):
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


def _dataset(table: TableLike, settings: Settings) -> Dataset:
    if isinstance(table, pd.DataFrame):
        cells = frame_table(table)
        try:
            return build_dataset(cells, settings.label, settings.formulas)
        except InputError as problem:
            # Numbers that are held as text are the likely cause.
            notes = [note for note in cells.notes if note.fields["column"] != settings.label]
            if notes and problem.code == "no_numbers":
                raise InputError("numbers_as_text", note=notes[0]) from None
            raise
    if not isinstance(table, str | os.PathLike):
        raise InputError("not_a_table", kind=type(table).__name__, tables=BUNDLED)
    if table in BUNDLED or not os.path.exists(table):
        return bundled_named(os.fspath(table))
    return build_dataset(read_file(os.fspath(table)), settings.label, settings.formulas)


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


def _by_text(values: Any) -> Any:
    """Turn the keys into text, because a table's classes are text even if the DataFrame has numbers."""
    if isinstance(values, pd.DataFrame):
        return values.rename(index=str, columns=str)
    return {str(key): _by_text(each) for key, each in values.items()} if hasattr(values, "items") else values
