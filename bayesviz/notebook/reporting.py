"""The discriminant report as DataFrames."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from bayesviz.analysis.report import Report
from bayesviz.figures.markup import tag
from bayesviz.notebook.arguments import OF_CLASSIFIER, TableLike, analysis_of, reading_notes
from bayesviz.text import Translator
from bayesviz.wording.methods import methods
from bayesviz.wording.report_tables import ReportTables, Sheet, row_results


class Tables(dict[str, pd.DataFrame]):
    """Each DataFrame's `attrs` hold its `title` and a sentence `about` it."""

    notes: list[str]
    methods: str

    def _repr_html_(self) -> str:
        parts = [tag("p", tag("strong", note)) for note in self.notes]
        for key, frame in self.items():
            heading = tag("h4", frame.attrs["title"], " ", tag("code", f"[{key!r}]"))
            parts += [
                heading,
                tag("p", frame.attrs["about"]),
                Markup(frame.to_html(max_rows=20) if len(frame) else ""),
            ]
        # Without these classes, a name between dollar signs would be set as a formula.
        return str(tag("div", *parts, tag("p", self.methods), class_="tex2jax_ignore mathjax_ignore"))


def report(table: TableLike = "iris", label: str | None = None, **settings: Any) -> Tables:
    """The tables of a discriminant analysis, as a dict of DataFrames. docs/report.md lists them.

    The arguments are those of `show`, without the picture's. A table that cannot be worked out is empty.
    """
    analysis = analysis_of(table, label, settings, OF_CLASSIFIER)
    found, t = Report(analysis), Translator(analysis.settings.lang, flags=False)
    tables = Tables({sheet.key: _frame(sheet) for sheet in ReportTables(found, t)})
    tables["rows"] = pd.DataFrame(row_results(found)).set_index("row")
    tables["rows"].attrs = {"title": t("report.title_rows"), "about": t("report.about_rows")}
    tables.notes = list(map(t.say, [*reading_notes(analysis), *found.caveats]))
    tables.methods = methods(found, t)
    return tables


def _frame(sheet: Sheet) -> pd.DataFrame:
    index = pd.Index([name for name, _ in sheet.index], name=sheet.corner[0])
    frame = pd.DataFrame(list(sheet.values), index, [name for name, _ in sheet.columns])
    frame.attrs = {"title": sheet.title, "about": sheet.about}
    return frame
