"""The Feature subsets page's second search: stepwise selection by Wilks' lambda."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import table_caveats
from bayesviz.analysis.ranking import ranking_job, search_is_quick
from bayesviz.analysis.stepwise import Selection, stepwise_job, stepwise_nested_job
from bayesviz.core import InputError
from bayesviz.datasets.names import feature_title
from bayesviz.render import markup
from bayesviz.render.markup import tag
from bayesviz.render.ranking import ROWS_IN_LESSON, estimate_paragraph, opening, ranking_table
from bayesviz.render.stepwise import estimate_sentences, place_sentence, steps_table, stepwise_remarks
from bayesviz.settings import Names, Settings
from bayesviz.text import Translator
from bayesviz.ui.status import finished, show_caveats
from bayesviz.ui.widgets import bound_choice, show

P_VALUES = (0.001, 0.01, 0.05, 0.1, 0.15, 0.2)


def thresholds(settings: Settings, t: Translator) -> None:
    """Each box offers only what suits the other."""
    _threshold("enter", settings.enter, [p for p in P_VALUES if p <= settings.remove], t)
    _threshold("remove", settings.remove, [p for p in P_VALUES if p >= settings.enter], t)


def _threshold(name: str, value: float, offered: list[float], t: Translator) -> None:
    options = sorted({value, *offered})
    st.selectbox(
        t(f"stepwise.{name}_title"),
        format_func=lambda p: t(f"stepwise.{name}_at", p=p),
        label_visibility="collapsed",
        width=185,
        **bound_choice(f"{name}_{hash(tuple(options))}", options, value, lambda p: {name: p}),
    )


def draw(analysis: Analysis, candidates: Names, t: Translator) -> None:
    job, nested = stepwise_job(analysis, candidates), stepwise_nested_job(analysis, candidates)
    if not (finished(job, "stepwise", t) and finished(nested, "selection", t)):
        return
    selection = job.result()
    show_caveats(analysis, table_caveats(analysis, selection.table), t)
    with st.container(key="selection", horizontal=True):
        show(estimate_paragraph(estimate_sentences(selection, nested, t), t))
    remarks = [*stepwise_remarks(selection, analysis.settings, t), *map(t.say, selection.table.notes)]
    steps = _steps(analysis, candidates, selection, t) if selection.found.steps else []
    show(*steps, markup.note(t.sentences(remarks)))
    if not selection.score.problem:
        _among_subsets(analysis, candidates, selection, t)


def _steps(analysis: Analysis, candidates: Names, selection: Selection, t: Translator) -> list[Markup]:
    def link(words: str, features: Names) -> Markup | str:
        # The estimate is that of the final set, so an earlier step opens with only a warning.
        change = opening(analysis, candidates, selection.score.features, stepwise=True)
        return markup.change_link(words, change | {"features": features}) if change and features else words

    title_of = partial(feature_title, analysis.dataset, t=t)
    header, *rows = steps_table(selection, t, title_of).grid()
    for step, row in zip(selection.found.steps, rows, strict=True):
        row[0] = link(row[0], selection.names(step.chosen))
        row[1:3] = [markup.cell(each, class_="bv-words") for each in row[1:3]]
    chosen = selection.score.features
    titles = t.listed(map(title_of, chosen))
    opener = link(t("stepwise.open"), chosen) if "features" not in analysis.settings.lock else ""
    result = tag("p", t("stepwise.chosen", count=len(chosen), features=titles), " ", opener)
    return [result, tag("div", markup.table(header, rows), class_="bv-capped bv-steps")]


def _among_subsets(analysis: Analysis, candidates: Names, selection: Selection, t: Translator) -> None:
    show(markup.heading(t("stepwise.among_title")))
    job = ranking_job(analysis, candidates)
    if not finished(
        job, "ranking", t, unasked=search_is_quick(selection.table, analysis.rule_for(analysis.counts))
    ):
        return
    try:
        ranked = job.result()
    except InputError as problem:
        show(markup.note(t.say(problem.message)))
        return
    best, own = list(ranked.top(ROWS_IN_LESSON)), analysis.with_settings(features=selection.score.features)
    show(tag("p", place_sentence(selection, ranked, t)), ranking_table(own, ranked, best, t))
