"""The Evaluate page's discriminant report."""

from functools import partial

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.report import Report
from bayesviz.chart.scene import report_map
from bayesviz.export.report import report_html
from bayesviz.render import markup
from bayesviz.render.markup import tag
from bayesviz.render.methods import methods
from bayesviz.render.report import ReportTable, ReportTables, results_csv, scores_figure, table_html
from bayesviz.render.reproduce import command_for
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, csv_button, download_button, figure, mount, with_csv
from bayesviz.ui.pages.data_classify import save_button
from bayesviz.ui.widgets import show, show_warnings

MOST_ROWS = 40


def draw(analysis: Analysis, t: Translator) -> None:
    report = Report(analysis)
    tables = list(ReportTables(report, t))
    with st.container(horizontal=True):
        page = partial(report_html, report, t)
        download_button("report_page", t("report.download"), "report.html", page, type="primary")
        csv_button("rows", partial(results_csv, report), t("report.download_rows"))
        save_button(analysis, t)
    show_warnings(report.caveats, t)
    with st.container(horizontal=True, key="report"):
        for table in tables:
            with st.container(key=f"sheet_{'narrow' if table.is_narrow else 'wide'}_{table.key}"):
                _report_table(table, t)
        if drawn := report_map(analysis, t):
            with st.container(key="sheet_map"):
                mount("figure", f"report_map_{t.language}", drawn)
        if histogram := scores_figure(report, t):
            with st.container(key="sheet_scores"):
                figure("canonical_scores", histogram, t)
    paragraph = methods(report, t)
    show(markup.heading(t("report.methods")), tag("p", paragraph))
    copy_button("methods", t("report.copy_methods"), paragraph, t)
    if command := command_for("report", analysis):
        show(markup.note(t("report.command")))
        st.code(command, language=None, wrap_lines=True)


def _report_table(table: ReportTable, t: Translator) -> None:
    if table.index:
        with_csv(table.title, f"report_{table.key}", table.csv, t)
    else:
        show(markup.heading(table.title))
    show(tag("div", *table_html(table, t, MOST_ROWS), class_="bv-sheet-body"))
