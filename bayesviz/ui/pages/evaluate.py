"""The Evaluate page. Only the tab that is open is computed."""

from typing import Any

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.classification import evaluate_table, evaluate_test_rows, testing_job
from bayesviz.analysis.curves import comparable_error, focus_class, shrinkage_job, sweep_job
from bayesviz.analysis.roles import log_candidates
from bayesviz.analysis.scores import (
    bayes_error_job,
    comparison_job,
    evaluations,
    evaluations_job,
    fitted_bayes_error,
)
from bayesviz.core import InputError
from bayesviz.datasets.names import feature_title
from bayesviz.progress import Job, combine_jobs
from bayesviz.render import markup
from bayesviz.render.curves import quantile_figure, roc_figure, shrinkage_figure, sweep_figure
from bayesviz.render.markup import tag
from bayesviz.render.names import class_title
from bayesviz.render.numbers import percent
from bayesviz.render.scores import bayes_error_lines
from bayesviz.settings import TABS
from bayesviz.text import Translator
from bayesviz.ui.components import figure
from bayesviz.ui.pages import evaluate_models, evaluate_report, evaluate_scores
from bayesviz.ui.status import finished
from bayesviz.ui.uploads import table_input
from bayesviz.ui.widgets import bound_choice, bound_picks, show

MOST_QUANTILE_PLOTS = 4
FAR_ABOVE = 0.05  # beyond twice the Bayes error


def page(analysis: Analysis, t: Translator) -> None:
    sections = {
        "scores": evaluate_scores.draw,
        "report": evaluate_report.draw,
        "class": _one_against_the_rest,
        "models": evaluate_models.draw,
        "shrinkage": _shrinkage,
        "bayes": _bayes_error,
        "test": _test_table,
    }
    tab = bound_picks("tab", TABS, analysis.settings.tab)
    st.pills(
        t("nav.evaluate"),
        format_func=lambda name: t(f"evaluate.tab_{name}"),
        required=True,
        label_visibility="collapsed",
        **tab,
    )
    with st.container(key=f"tab_{analysis.settings.tab}"):
        if analysis.settings.tab in ("models", "shrinkage") and analysis.only_categories:
            show(markup.note(t("evaluate.no_gaussians")))
        elif finished(combine_jobs(*_long_work(analysis)), "scores", t):
            sections[analysis.settings.tab](analysis, t)


def _long_work(analysis: Analysis) -> list[Job[Any]]:
    """What the open tab needs before it can draw anything."""
    match analysis.settings.tab:
        case "scores" | "test":
            return [
                evaluations_job(analysis),
                *([testing_job(analysis, None)] if analysis.settings.test_where else []),
            ]
        case "class" | "report":
            return [analysis.fitting]
        case "models":
            return [comparison_job(analysis)]
        case "bayes":
            return [analysis.fitting, bayes_error_job(analysis)]
    return []


def _one_against_the_rest(analysis: Analysis, t: Translator) -> None:
    k = _choose_class(analysis, t)
    if analysis.fit.holdout_problem:
        show(markup.warning(t("evaluate.training_only", problem=analysis.fit.holdout_problem)))
    left, right = st.columns(2, gap="medium")
    with left:
        show(markup.heading(t("evaluate.roc")))
        figure("roc", roc_figure(analysis, k, t), t)
    with right:
        show(markup.heading(t("evaluate.sweep_title")))
        if finished(sweep_job(analysis, k), "sweep", t):
            figure("sweep", sweep_figure(analysis, k, t), t)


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


def _shrinkage(analysis: Analysis, t: Translator) -> None:
    show(markup.heading(t("evaluate.shrinkage_title")), markup.note(t("evaluate.shrinkage_help")))
    if finished(job := shrinkage_job(analysis), "shrinkage", t):
        if not job.result().training:
            _ = analysis.fit  # the shell says why, and offers fixes
        figure("shrinkage", shrinkage_figure(analysis, job.result(), t), t)


def _bayes_error(analysis: Analysis, t: Translator) -> None:
    estimate, *others = bayes_error_lines(analysis, t)
    if (seen := comparable_error(analysis)) is not None:
        others.append(t("bayes.seen", value=percent(seen)))
        if seen > 2 * fitted_bayes_error(analysis).value + FAR_ABOVE:
            others.append(t("bayes.far_above"))
    if analysis.rule.costs is not None or analysis.rule.reject:
        others.append(t("bayes.no_costs"))
    show(tag("p", estimate, class_="bv-lead"), *(tag("p", line) for line in others))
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


def _test_table(analysis: Analysis, t: Translator) -> None:
    found, _ = evaluations(analysis)
    if analysis.settings.test_where:
        evaluation, name = evaluate_test_rows(analysis), analysis.settings.test_where
    else:
        show(markup.note(t("evaluate.test_help", label=analysis.dataset.label)))
        if (table := table_input("test", t("trial.test"), t)) is None:
            return
        if not finished(testing_job(analysis, table), "testing", t):
            return
        try:
            evaluation, name = evaluate_table(analysis, table), table.name
        except InputError as problem:
            show(markup.warning(t("error.in_file", name=table.name, cause=problem.message)))
            return
    if evaluation.notes:
        show(markup.bullets(map(t.say, evaluation.notes)))
    others = [each for each in found.values() if each.kind != "split"]
    evaluate_scores.in_full(analysis, others, evaluation, t("evaluate.test_title", name=name), t)
