"""The Evaluate page's discriminant report. chart/report.css makes it print as the downloaded page does."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.ids import id_columns
from bayesviz.analysis.report import Report
from bayesviz.export.report import Sheet, report_zip
from bayesviz.render import markup
from bayesviz.render.methods import report_warnings
from bayesviz.render.theme import Json
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, download_button, mount
from bayesviz.ui.pages.evaluate_rows import evaluated, given_test_rows
from bayesviz.ui.status import finished, show_caveats
from bayesviz.ui.widgets import show

MOST_LINES = 100


def draw(analysis: Analysis, t: Translator) -> None:
    rows = given_test_rows(analysis)
    if not finished(analysis.fitting, "fit", t) or (
        rows and not finished(rows.job(analysis), "test_rows", t)
    ):
        return
    report = Report(analysis, evaluated(analysis, rows, t) if rows and rows.table else None)
    sheet = Sheet(report, t, MOST_LINES, teaches=True)
    figures = sheet.figures()
    with st.container(key="report"):
        _show(sheet.opening())
        show_caveats(analysis, report_warnings(report), t)
        _download(report, t)
        _show(sheet.results())
        with st.container(key="unprinted_copy"):
            copy_button("methods", t("report.copy_methods"), sheet.methods, t)
        for figure in figures[:1]:
            _figure(1, *figure, t)
        _show(sheet.details())
        for figure in figures[1:]:
            _figure(2, *figure, t)
    if sheet.command:
        with st.container(key="unprinted_command"):
            show(markup.note(t("report.command")))
            st.code(sheet.command, language=None, wrap_lines=True)


def _show(parts: list[Markup]) -> None:
    show(markup.tag("div", *parts, class_="bv-report"))


def _figure(index: int, title: Markup, card: Json, t: Translator) -> None:
    with st.container(key=f"report_figure_{index}"):
        show(title)
        mount("figure", f"report_{index}_{t.language}", card)


def _download(report: Report, t: Translator) -> None:
    about, ids = [t("report.download_about")], id_columns(report.analysis)
    about += [t("report.holds_ids", columns=ids)] if ids else []
    with st.container(horizontal=True, vertical_alignment="center", key="unprinted_download"):
        archive = partial(report_zip, report, t)
        download_button("report_files", t("report.download"), "report.zip", archive, type="primary")
        show(markup.note(t.sentences(about)))
