"""The Explore page: a toolbar, the board, and below it the fitted Gaussians, the boundaries and the code."""

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import map_plane
from bayesviz.analysis.resamples import resamples_job, shows_resamples
from bayesviz.chart.picture import equations_payload, gaussians_payload, loadings_payload, toolbar_payload
from bayesviz.chart.scene import shown_view
from bayesviz.core import InputError
from bayesviz.render import markup
from bayesviz.render.reproduce import TABLE_FILE, rows_csv, script
from bayesviz.text import Translator
from bayesviz.ui.components import copy_button, csv_button, listen, mount
from bayesviz.ui.state import current
from bayesviz.ui.status import finished, has_selection_estimate, offer_fixes
from bayesviz.ui.widgets import folded, show


def board(analysis: Analysis, t: Translator, plain: bool = False) -> None:
    """A lesson's board is `plain`: it has no toolbar, and no folded sections below."""
    try:
        if not finished(analysis.fitting, "fit", t) or (
            shows_resamples(analysis) and not finished(resamples_job(analysis), "resamples", t)
        ):
            listen()
            return
        drawn = current().scene()
    except InputError as problem:
        offer_fixes(problem.message, analysis, t)
        listen()
        return
    if not plain and "view" not in analysis.settings.lock and analysis.measured:
        mount("toolbar", "toolbar", toolbar_payload(analysis, shown_view(analysis), t))
    mount("board", "board", drawn)
    has_selection_estimate(analysis, t)  # the picture does not wait for it, and its scores warn meanwhile
    if plain or "explain" in analysis.settings.lock:
        listen()
    else:
        _details(analysis, t)


def _details(analysis: Analysis, t: Translator) -> None:
    for skipped in analysis.fit.rows.skipped_notes:
        show(markup.note(t.say(skipped)))
    asks_fisher = (
        analysis.measured and analysis.settings.plane == "fisher" and analysis.settings.view == "map"
    )
    if asks_fisher and (fisher := map_plane(analysis).fisher):
        mount("loadings", "loadings", loadings_payload(analysis, fisher, t))
    of_gaussians = (("gaussians", _gaussians), ("boundaries", _boundaries)) if analysis.measured else ()
    sections = (*of_gaussians, ("code", _code))
    folds = [(folded(t(f"details.{name}"), name), section) for name, section in sections]

    def fill_open_folds() -> None:
        for fold, section in folds:
            if fold.open:
                with fold:
                    section(current().analysis() or analysis, t)

    listen(fill_open_folds)


def _gaussians(analysis: Analysis, t: Translator) -> None:
    mount("gaussians", "gaussian_tables", gaussians_payload(analysis, t))


def _boundaries(analysis: Analysis, t: Translator) -> None:
    mount("equations", "equations", equations_payload(analysis, t))


def _code(analysis: Analysis, t: Translator) -> None:
    show(markup.note(t("details.code_help", file=TABLE_FILE)))
    words, code = t("details.code_table", file=TABLE_FILE), script(analysis)
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button(TABLE_FILE.removesuffix(".csv"), lambda: rows_csv(analysis), words)
        copy_button("code", t("details.copy"), code, t)
    st.code(code, language="python")
