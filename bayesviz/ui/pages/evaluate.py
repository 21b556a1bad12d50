"""The Evaluate page. Only the tab that is open is computed."""

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.curves import focus_class, sweep_job
from bayesviz.analysis.roles import log_candidates
from bayesviz.analysis.scores import bayes_error_job, calibration_of, held_out_or_training
from bayesviz.core import InputError
from bayesviz.datasets.names import feature_title
from bayesviz.progress import combine_jobs
from bayesviz.render import markup
from bayesviz.render.calibration import (
    calibration_figure,
    calibration_sentence,
    calibration_warning,
    no_evidence,
)
from bayesviz.render.curves import quantile_figure, roc_figure, sweep_figure
from bayesviz.render.markup import tag
from bayesviz.render.names import class_title
from bayesviz.render.scores import bayes_error_lines
from bayesviz.settings import SECTIONS, TABS
from bayesviz.text import Translator
from bayesviz.ui.components import figure
from bayesviz.ui.pages import evaluate_models, evaluate_report, evaluate_scores
from bayesviz.ui.pages.evaluate_rows import choose_rows, evaluated
from bayesviz.ui.status import finished, has_selection_estimate, show_caveats
from bayesviz.ui.widgets import bound_choice, bound_picks, show

MOST_QUANTILE_PLOTS = 4


def page(analysis: Analysis, t: Translator) -> None:
    tabs = {
        "scores": evaluate_scores.draw,
        "posteriors": _posteriors,
        "class": _one_against_the_rest,
        "models": evaluate_models.draw,
        "bayes": _bayes_error,
        "report": evaluate_report.draw,
    }
    tab = SECTIONS.get(analysis.settings.tab, analysis.settings.tab)
    st.pills(
        t("nav.evaluate"),
        format_func=lambda name: t(f"evaluate.tab_{name}"),
        required=True,
        label_visibility="collapsed",
        **bound_picks("tab", TABS, tab),
    )
    with st.container(key=f"tab_{tab}"):
        if has_selection_estimate(analysis, t):
            tabs[tab](analysis, t)


def _posteriors(analysis: Analysis, t: Translator) -> None:
    if (evaluation := evaluated(analysis, choose_rows(analysis, t), t)) is None:
        return
    show_caveats(analysis, warnings := caveats(analysis, [evaluation]), t)
    calibration = calibration_of(analysis, evaluation)
    show(markup.lead(calibration_sentence(calibration, evaluation, t)))
    if too_sure := calibration_warning(analysis, calibration):
        can_compare = analysis.measured and "model" not in analysis.settings.lock
        compare = markup.change_link(t("browser.compare_models"), {"tab": "models"}) if can_compare else ""
        show(tag("p", t.say(too_sure), " ", compare, class_="bv-warning"))
    else:
        show(tag("p", t.say(no_evidence(calibration))))
    figure("calibration", calibration_figure(analysis, calibration, evaluation, t), t, warnings)


def _one_against_the_rest(analysis: Analysis, t: Translator) -> None:
    if not finished(analysis.fitting, "fit", t):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k, rows = _choose_class(analysis, t), choose_rows(analysis, t)
    if (evaluation := evaluated(analysis, rows, t)) is None:
        return
    show_caveats(analysis, warnings := caveats(analysis, [evaluation]), t)
    left, right = st.columns(2, gap="medium")
    with left:
        show(markup.heading(t("evaluate.roc")))
        try:
            figure("roc", roc_figure(analysis, evaluation, k, t), t, warnings)
        except InputError as problem:  # test rows may lack the class
            show(markup.warning(t.say(problem.message)))
    with right:
        show(markup.heading(t("evaluate.sweep_title")))
        if finished(job := sweep_job(analysis, rows, k), "sweep", t):
            figure("sweep", sweep_figure(analysis, evaluation, job.result(), k, t), t, warnings)


def _choose_class(analysis: Analysis, t: Translator) -> int:
    k = focus_class(analysis)
    focus = bound_choice("focus", analysis.classes, analysis.classes[k])
    st.selectbox(
        t("evaluate.class"),
        format_func=lambda name: class_title(analysis.dataset, name, t),
        width=280,
        **focus,
    )
    return k


def _bayes_error(analysis: Analysis, t: Translator) -> None:
    if not finished(combine_jobs(analysis.fitting, bayes_error_job(analysis)), "scores", t):
        return
    first, *others = bayes_error_lines(analysis, t)
    show(markup.lead(first), *(tag("p", line) for line in others))
    show_caveats(analysis, caveats(analysis, [held_out_or_training(analysis)]), t)
    if analysis.measured:
        _quantiles(analysis, t)


def _quantiles(analysis: Analysis, t: Translator) -> None:
    show(markup.heading(t("evaluate.gaussian_title")), markup.note(t("evaluate.gaussian_help")))
    if analysis.settings.shrinkage:
        show(markup.warning(t("evaluate.shrunk_quantiles")))
    if skewed := log_candidates(analysis):
        titles = [feature_title(analysis.dataset, name, t) for name in skewed]
        change = {"log": (*analysis.settings.log, *skewed)}
        button = (
            ""
            if "features" in analysis.settings.lock
            else markup.change_link(t("evaluate.take_logs"), change)
        )
        show(
            tag(
                "p",
                t("evaluate.skewed", count=len(titles), features=titles),
                " ",
                button,
                class_="bv-warning",
            )
        )
    count = len(analysis.classes)
    shown = list(range(count)) if count <= MOST_QUANTILE_PLOTS else [_choose_class(analysis, t)]
    for place, (column, k) in enumerate(zip(st.columns(max(2, len(shown))), shown, strict=False)):
        with column:
            figure(f"quantiles_{place}", quantile_figure(analysis, k, t), t)
