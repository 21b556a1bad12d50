"""`bayesviz.show` and `bayesviz.report`, and how a notebook displays their results."""

import html
import inspect
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd
from markupsafe import Markup

from bayesviz.analysis.report import Report
from bayesviz.datasets.frames import column_names
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import exporting
from bayesviz.export.excerpt import Excerpt, notes_for
from bayesviz.export.saving import save
from bayesviz.notebook.arguments import (
    OF_CLASSIFIER,
    OF_READING,
    TableLike,
    analysis_of,
    awaited,
    in_pandas,
    included,
)
from bayesviz.progress import Job
from bayesviz.render.markup import tag
from bayesviz.render.methods import methods, report_warnings
from bayesviz.render.report import ReportTables
from bayesviz.render.report_table import ReportTable
from bayesviz.render.row_results import row_results
from bayesviz.render.scores import score_sentences
from bayesviz.session.changes import started
from bayesviz.session.state import Launch
from bayesviz.text import Translator

OF_PICTURE = (
    *("view", "axes", "plane", "slice", "pairs", "shading", "hide", "show", "mass", "sigmas", "scale"),
    *("row", "point", "spot", "lock"),
)
# Without these CSS classes, Jupyter would show a name between dollar signs as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"
FIRST_HEIGHT = 700  # pixels, until the page has sized its frame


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
        """Write it as one web page, which needs no server and no network. It holds the rows in use."""
        save(os.fspath(path), "page", self._page)


def show(table: TableLike = "iris", label: str | None = None, **settings: Any) -> Shown:
    """The dashboard's Explore page, for a notebook's cell. It starts no server.

    Args:
        table: A DataFrame, an Arrow table, a path, or "iris", "wine", "penguins" or "breast_cancer".
        label: The column that holds the class. None guesses it.
        settings: Those of the classifier and the picture, named as in the dashboard's address,
            such as `features=["a", "b"]` and `priors=[1, 1, 8]`. Of your own table, the picture holds
            only the features, the class and the rows in use. `include` names more columns to tick.
    """
    known, include = (*OF_CLASSIFIER, *OF_PICTURE), included(table, settings.pop("include", None))
    analysis, reading_notes = analysis_of(table, label, settings, (*known, "include"))
    state = started(Launch(analysis.settings, analysis.dataset))
    t, caller = state.t, inspect.stack(0)[1].frame
    export = CourseExport(
        state,
        cell=Cell(_as_code(table, caller.f_globals), known, bool({*settings} & {*OF_READING})),
        include=include,
    )
    if isinstance(held := export.analysis.dataset, Excerpt):
        reading_notes = notes_for(held, reading_notes)
    notes = list(map(t.say, reading_notes))
    export = replace(export, text=t.sentences(notes))
    summary = t.sentences([*score_sentences(analysis, t), *notes, t("export.untrusted")])
    return Shown(awaited(Job(partial(exporting, export)), "exporting", t), export.page_title, summary)


def _as_code(table: TableLike, variables: Mapping[str, object]) -> str | None:
    """The table in a call, or None if it has no name. Jupyter's own variables start with an underscore."""
    if isinstance(table, str | os.PathLike):
        return repr(os.fspath(table))
    names = (name for name, value in variables.items() if value is table and not name.startswith("_"))
    return next(names, None)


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
    analysis, reading_notes = analysis_of(table := in_pandas(table), label, settings, OF_CLASSIFIER)
    found, t = Report(analysis), Translator(analysis.settings.lang, flags=False)
    frames = {each.key: _frame(each, t) for each in ReportTables(found, t).for_files()}
    frames["rows"] = pd.DataFrame(row_results(found)).set_index("row")
    frames["rows"].attrs = {"title": t("report.title_rows"), "about": t("report.about_rows")}
    tables = Tables(frames)
    skipped = analysis.fit.rows.skipped_notes
    tables.notes = list(map(t.say, [*reading_notes, *skipped, *report_warnings(found)]))
    tables.methods = methods(found, t)
    tables.predictions = _predictions(frames["rows"], table, analysis.dataset.label)
    return tables


def _predictions(rows: pd.DataFrame, table: TableLike, label: str) -> pd.DataFrame:
    """With the DataFrame's own index and its own classes, so that they can be assigned and compared."""
    if not isinstance(table, pd.DataFrame) or len(table) < len(rows):  # then other rows were appended
        return rows.reset_index(drop=True)
    predictions, names = rows.set_axis(table.index).copy(), column_names(table)
    given = table.iloc[:, names.index(label)] if label in names else rows["class"]
    classes = {name: value for name, value in zip(rows["class"], given, strict=True) if name}
    if not all(isinstance(value, str) for value in classes.values()):
        for column in predictions.columns.intersection(["class", "decision", "held_out_decision"]):
            predictions[column] = predictions[column].map(classes)
    return predictions


def _frame(table: ReportTable, t: Translator) -> pd.DataFrame:
    index = pd.Index([name for name, _ in table.index], name=table.corner[0])
    frame = pd.DataFrame(list(table.values), index, [name for name, _ in table.columns])
    if table.key.endswith("confusion"):
        frame = frame.iloc[:, :-1]  # a program expects the counts alone
    frame.attrs = {"title": table.title, "about": t.sentences(table.description)}
    return frame
