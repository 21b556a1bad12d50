"""The Explore page: the board, and below it the code that gives the same scores."""

from functools import partial
from typing import Any

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.resamples import resamples_job, shows_resamples
from bayesviz.chart.fit import fit_record
from bayesviz.core import InputError
from bayesviz.render import markup
from bayesviz.render.reproduce import TABLE_FILE, rows_csv, script
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, csv_button, listen, mount
from bayesviz.ui.state import current
from bayesviz.ui.status import finished, has_selection_estimate, offer_fixes
from bayesviz.ui.widgets import folded, show


def board(analysis: Analysis, t: Translator) -> None:
    try:
        if not finished(analysis.fitting, "fit", t) or (
            shows_resamples(analysis) and not finished(resamples_job(analysis), "resamples", t)
        ):
            listen()
            return
        fit = fit_record(analysis, t)
    except InputError as problem:
        offer_fixes(problem.message, analysis, t)
        listen()
        return
    mount("explore", "board", {"stamp": current().stamp, "fit": fit})
    has_selection_estimate(analysis, t)  # the picture does not wait for it, and its scores warn meanwhile
    if current().step or "explain" in analysis.settings.lock:
        listen()
    else:
        listen(partial(_code, folded(t("details.code"), "code"), t))


def _code(fold: Any, t: Translator) -> None:
    """It has the present priors, so it is written again with each answer."""
    if not fold.open or (analysis := current().analysis) is None:
        return
    with fold:
        show(markup.note(t("details.code_help", file=TABLE_FILE)))
        words, code = t("details.code_table", file=TABLE_FILE), script(analysis)
        with st.container(horizontal=True, vertical_alignment="center"):
            csv_button(TABLE_FILE.removesuffix(".csv"), lambda: rows_csv(analysis), words)
            copy_button("code", t("details.copy"), code, t)
        st.code(code, language="python")
