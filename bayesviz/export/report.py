"""The discriminant report as one page, made to be printed, and as an archive with its tables."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from bayesviz.analysis.report import Report
from bayesviz.chart.board import report_map
from bayesviz.chart.fit import browser_texts
from bayesviz.export.packing import FOLDER, Page, standalone_page
from bayesviz.lazy import lazy
from bayesviz.render.curves import scores_figure
from bayesviz.render.markup import heading, lead, note, tag, warning
from bayesviz.render.methods import methods, report_warnings, result_sentences
from bayesviz.render.names import table_title
from bayesviz.render.report import ReportTables
from bayesviz.render.report_table import ReportTable, section_html
from bayesviz.render.reproduce import as_flag, command_for
from bayesviz.render.row_results import results_csv
from bayesviz.render.theme import Json
from bayesviz.text import BOM, Translator


@dataclass(frozen=True)
class Sheet:
    """The report's parts, in order. The file and the dashboard's tab both show these, so they print alike."""

    report: Report
    t: Translator
    most_lines: int | None = None  # of a table
    teaches: bool = False

    @property
    def title(self) -> str:
        return self.t("report.title", name=table_title(self.report.analysis.dataset, self.t))

    @lazy
    def methods(self) -> str:
        return methods(self.report, self.t)

    def opening(self) -> list[Markup]:
        return [tag("h1", self.title), *map(lead, result_sentences(self.report, self.t))]

    def results(self) -> list[Markup]:
        paragraph = tag("section", heading(self.t("report.methods")), tag("p", self.methods))
        return [*self._sections(ReportTables(self.report, self.t).results()), paragraph]

    def figures(self) -> list[tuple[Markup, Json]]:
        """The heading of each, and what draw/figure_card.js shows."""
        t, cards = self.t, []
        if drawn := report_map(self.report.analysis, t):
            cards.append(drawn)
        if histogram := scores_figure(self.report, t):
            cards.append({"text": browser_texts(t), "figure": histogram.payload()})
        return [(heading(t("report.figure", index=at)), card) for at, card in enumerate(cards, 1)]

    def details(self) -> list[Markup]:
        return self._sections(ReportTables(self.report, self.t).details())

    @property
    def command(self) -> str | None:
        command, test = command_for("report", self.report.analysis), self.report.test_table
        return f"{command} {as_flag('test', test.table.name)}" if command and test and test.table else command

    def _sections(self, tables: Iterable[ReportTable]) -> list[Markup]:
        return [section_html(table, self.t, self.most_lines, self.teaches) for table in tables]


def report_html(report: Report, t: Translator) -> str:
    sheet = Sheet(report, t)
    figures = sheet.figures()
    places = [tag("section", title, data_card=at) for at, (title, _) in enumerate(figures)]
    parts = [
        *sheet.opening(),
        *(warning(t.say(each)) for each in report_warnings(report)),
        *sheet.results(),
        *places[:1],
        *sheet.details(),
        *places[1:],
        *([_command(sheet.command, t)] if sheet.command else []),
    ]
    style = tag("style", Markup((FOLDER / "report.css").read_text("utf-8")))
    body = style + tag("main", *parts, class_="bv bv-report")
    contents = json.dumps([card for _, card in figures], allow_nan=False)
    tables = {report.analysis.settings.data}
    return standalone_page(Page(sheet.title, body, "hosts/printed.js", contents, tables), t)


def report_zip(report: Report, t: Translator) -> bytes:
    """The page, every row's results, and each table as CSV."""
    tables = {
        f"tables/{table.key}.csv": table.csv() for table in ReportTables(report, t).for_files() if table.index
    }
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        files.writestr("report.html", report_html(report, t))
        for name, text in {"rows.csv": results_csv(report), **tables}.items():
            files.writestr(name, BOM + text)
    return archive.getvalue()


def _command(command: str, t: Translator) -> Markup:
    """A line may break between its words only, or it could not be copied."""
    words = (tag("span", word) for word in f"{command} -o report.html".split(" "))
    return tag(
        "section", note(t("report.command")), tag("code", Markup(" ").join(words)), class_="bv-unprinted"
    )
