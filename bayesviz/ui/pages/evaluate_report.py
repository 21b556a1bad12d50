"""The Evaluate page's discriminant report."""

from functools import partial

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.report import Report
from bayesviz.chart.board import report_map
from bayesviz.export.report import report_zip
from bayesviz.render import markup
from bayesviz.render.markup import tag
from bayesviz.render.methods import methods
from bayesviz.render.report import (
    ReportTables,
    report_warnings,
    result_sentences,
    scores_figure,
)
from bayesviz.render.report_table import table_html
from bayesviz.render.reproduce import command_for
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, download_button, figure, mount
from bayesviz.ui.pages.evaluate_rows import given_test_rows
from bayesviz.ui.status import finished, show_caveats
from bayesviz.ui.widgets import show

MOST_ROWS = 40


def draw(analysis: Analysis, t: Translator) -> None:
    if not finished(analysis.fitting, "fit", t):
        return
    report = Report(analysis)
    show(*map(markup.lead, result_sentences(report, t)))
    if report.test is None and given_test_rows(analysis):
        show(markup.note(t("report.without_test_table")))
    show_caveats(analysis, report_warnings(report), t)
    with st.container(horizontal=True, vertical_alignment="center"):
        archive = partial(report_zip, report, t)
        download_button("report_files", t("report.download"), "report.zip", archive, type="primary")
        show(markup.note(t("report.download_about")))
    with st.container(horizontal=True, key="report"):
        for table in ReportTables(report, t):
            with st.container(key=f"sheet_{'narrow' if table.is_narrow else 'wide'}_{table.key}"):
                body = tag("div", *table_html(table, t, MOST_ROWS), class_="bv-sheet-body")
                show(markup.heading(table.title), body)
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
