"""The discriminant report as one page, made to be printed, and as an archive with its tables."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from bayesviz.analysis.report import Report
from bayesviz.chart.board import report_map
from bayesviz.chart.fit import browser_texts
from bayesviz.export.packing import FOLDER, Page, standalone_page
from bayesviz.render.markup import heading, lead, note, tag, warning
from bayesviz.render.methods import methods
from bayesviz.render.names import table_title
from bayesviz.render.report import (
    ReportTables,
    report_warnings,
    result_sentences,
    results_csv,
    scores_figure,
)
from bayesviz.render.report_table import ReportTable, table_html
from bayesviz.render.reproduce import command_for
from bayesviz.text import BOM, Translator


def report_html(report: Report, t: Translator) -> str:
    analysis, histogram = report.analysis, scores_figure(report, t)
    title = t("report.title", name=table_title(analysis.dataset, t))
    cards = [
        report_map(analysis, t),
        histogram and {"text": browser_texts(t), "figure": histogram.payload()},
    ]
    cards = list(filter(None, cards))
    command = command_for("report", analysis)
    parts = [
        tag("h1", title),
        *map(lead, result_sentences(report, t)),
        *(warning(t.say(each)) for each in report_warnings(report)),
        tag("section", heading(t("report.methods")), tag("p", methods(report, t))),
        *([_command(command, t)] if command else []),
        *(_section(table, t) for table in ReportTables(report, t)),
        *(
            tag("section", heading(t("report.figure", index=index + 1)), data_card=index)
            for index in range(len(cards))
        ),
    ]
    style = tag("style", Markup((FOLDER / "report.css").read_text("utf-8")))
    body = style + tag("main", *parts, class_="bv bv-report")
    contents = json.dumps(cards, allow_nan=False)
    return standalone_page(Page(title, body, "hosts/printed.js", contents, {analysis.settings.data}), t)


def report_zip(report: Report, t: Translator) -> bytes:
    """The page, every row's results, and each table as CSV."""
    tables = {f"tables/{table.key}.csv": table.csv() for table in ReportTables(report, t) if table.index}
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        files.writestr("report.html", report_html(report, t))
        for name, text in {"rows.csv": results_csv(report), **tables}.items():
            files.writestr(name, BOM + text)
    return archive.getvalue()


def _section(table: ReportTable, t: Translator) -> Markup:
    """Paper does not scroll sideways."""
    first, *others = table.in_parts()
    parts = [*table_html(first, t, teaches=False), *(table_html(part, t)[-1] for part in others)]
    return tag("section", heading(table.title), *parts, class_="bv-sheet-body" + " bv-half" * table.is_narrow)


def _command(command: str, t: Translator) -> Markup:
    """A line may break between its words only, or it could not be copied."""
    words = (tag("span", word) for word in f"{command} -o report.html".split(" "))
    return tag("section", note(t("report.command")), tag("code", Markup(" ").join(words)))
