"""The Feature subsets page: the ranking, overfitting, and one feature more or less."""

from functools import partial
from itertools import islice

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis import ranking as selection
from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import table_caveats
from bayesviz.analysis.ranking import (
    AddOrDrop,
    NamedRanking,
    SubsetScore,
    add_or_drop_is_quick,
    add_or_drop_job,
    in_table_order,
    nested_is_quick,
    ranking_job,
)
from bayesviz.core import InputError
from bayesviz.datasets.names import feature_title
from bayesviz.lessons.course import in_lesson
from bayesviz.render import markup
from bayesviz.render.csv_files import ranking_csv
from bayesviz.render.markup import tag
from bayesviz.render.names import model_title
from bayesviz.render.numbers import fraction, number
from bayesviz.render.ranking import (
    LENGTHS,
    ROWS_IN_LESSON,
    estimate_paragraph,
    nested_sentences,
    picking,
    ranking_html,
    ranking_table,
    sizes_figure,
)
from bayesviz.render.theme import shortened
from bayesviz.settings import SEARCHES, Names
from bayesviz.text import Translator
from bayesviz.ui.components import csv_button, figure
from bayesviz.ui.pages import subsets_stepwise
from bayesviz.ui.status import finished, show_caveats
from bayesviz.ui.widgets import bound, bound_choice, bound_picks, folded, remembered, show

MOST_REASONS = 50


def page(analysis: Analysis, t: Translator) -> None:
    """A lesson's step starts from the result alone."""
    if not in_lesson(analysis.settings):
        _whole_page(analysis, t)
        return
    headline = st.container(key="headline")
    if (section := folded(t("subsets.whole_page"), "whole_page")).open:
        with section:
            _whole_page(analysis, t)
    else:
        with headline:
            _headline(analysis, t)


def _headline(analysis: Analysis, t: Translator) -> None:
    if analysis.settings.search == "stepwise":
        subsets_stepwise.draw(analysis, analysis.candidates, t)
        return
    if (ranked := _ranked(analysis, analysis.candidates, t)) is None:
        return
    if len(ranked) > 1:
        with st.container(key="selection", horizontal=True, vertical_alignment="center"):
            _after_selection(analysis, ranked, t)
    show(ranking_table(analysis, ranked, list(ranked.top(ROWS_IN_LESSON)), t))


def _ranked(analysis: Analysis, candidates: Names, t: Translator) -> NamedRanking | None:
    """None while the search goes on."""
    job = ranking_job(analysis, candidates)
    if not finished(job, "ranking", t):
        return None
    try:
        return job.result()
    except InputError as problem:
        show(markup.note(t("subsets.none_scored")))
        raise problem.fields["cause"] from None  # the shell offers its fixes


def _whole_page(analysis: Analysis, t: Translator) -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="center", key="subsets_toolbar")
    with toolbar:
        show(markup.heading(t(f"subsets.title_{analysis.settings.search}", model=model_title(analysis, t))))
        st.segmented_control(
            t("subsets.search"),
            format_func=lambda name: t(f"subsets.search_{name}"),
            required=True,
            label_visibility="collapsed",
            **bound_picks("search", SEARCHES, analysis.settings.search),
        )
        candidates = _candidates(analysis, t)
    if analysis.settings.search == "stepwise":
        with toolbar:
            subsets_stepwise.thresholds(analysis.settings, t)
        subsets_stepwise.draw(analysis, candidates, t)
        return
    if (ranked := _ranked(analysis, candidates, t)) is None:
        return
    with toolbar:
        length, size = _length_and_size(ranked, t)
        csv_button("subsets", partial(_csv, analysis, ranked, t), t("subsets.download"))

    show_caveats(analysis, table_caveats(analysis, ranked.table), t)
    if (scheme := ranked.table.scheme).kind != "leave_one_out":
        show(markup.note(t.say(scheme.describe("help"))))
    above = (
        st.container(key="selection", horizontal=True, vertical_alignment="center")
        if len(ranked) > 1
        else None
    )
    show(*ranking_html(analysis, ranked, list(ranked.top(length, size)), t))
    _left_out(analysis, ranked, t)
    if len(candidates) > 1:
        left, right = st.columns(2, gap="medium")
        with left:
            show(markup.heading(t("subsets.sizes_title")))
            figure("sizes", sizes_figure(analysis, ranked, t), t, table_caveats(analysis, ranked.table))
        with right:
            _add_or_drop(analysis, candidates, t)
    if above is not None:  # last, so that nothing else waits for it
        with above:
            _after_selection(analysis, ranked, t)


def _csv(analysis: Analysis, ranked: NamedRanking, t: Translator) -> str:
    job = selection.nested_job(analysis, ranked.candidates)
    said = nested_sentences(ranked, job if job.done or nested_is_quick(ranked) else None, t)
    return ranking_csv(ranked, [*said, *map(t.say, table_caveats(analysis, ranked.table))], t)


def _after_selection(analysis: Analysis, ranked: NamedRanking, t: Translator) -> None:
    job, words = selection.nested_job(analysis, ranked.candidates), st.empty()
    if not finished(job, "selection", t, unasked=nested_is_quick(ranked)):
        with words:
            show(tag("p", t("subsets.optimistic")))
        return
    with words:
        show(estimate_paragraph(nested_sentences(ranked, job, t), t))


def _candidates(analysis: Analysis, t: Translator) -> Names:
    """The table's usual features and any other that is ticked, or on request the ticked ones alone."""
    ticked, every = in_table_order(analysis, analysis.features), analysis.candidates
    if not ticked or ticked == every:
        return every
    try:
        analysis.complete_rows(every)
    except InputError:
        show(markup.note(t("subsets.too_many_gaps")))
        return ticked
    return (
        ticked
        if st.toggle(t("subsets.only_ticked"), **bound("only", *remembered("only_ticked", False)))
        else every
    )


def _length_and_size(ranked: NamedRanking, t: Translator) -> tuple[int, int | None]:
    """How many rows of the ranking to show, and of which size."""
    length, size = LENGTHS[0], 0
    if len(ranked) > 1:
        sizes = {0: t("subsets.any_size")} | {
            n: t("subsets.of_size", count=n) for n in sorted(set(ranked.sizes.tolist()))
        }
        size = _select(t("subsets.size"), sizes, "size")
    if len(ranked) > LENGTHS[0]:
        length = _select(t("subsets.length"), {n: t("subsets.top", count=n) for n in LENGTHS}, "length")
    return length, size or None


def _select(title: str, options: dict[int, str], name: str) -> int:
    offered = list(options)
    choice = bound_choice(f"{name}_{len(offered)}", offered, *remembered(name, offered[0], offered))
    chosen: int = st.selectbox(
        title, format_func=options.__getitem__, label_visibility="collapsed", width=135, **choice
    )
    return chosen


def _left_out(analysis: Analysis, ranked: NamedRanking, t: Translator) -> None:
    count = len(ranked.ranking.left_out)
    if count and (section := folded(t("subsets.left_out", count=count), "left_out")).open:
        rows = (
            [
                t(
                    "subsets.names",
                    features=[shortened(feature_title(analysis.dataset, name, t)) for name in names],
                ),
                _words(t.say(reason)),
            ]
            for names, reason in islice(ranked.left_out(), MOST_REASONS)
        )
        more = [markup.note(t("subsets.more_reasons", count=MOST_REASONS))] if count > MOST_REASONS else []
        with section:
            table = markup.table([t("subsets.features"), t("subsets.reason")], rows)
            show(tag("div", table, class_="bv-capped bv-reasons"), *more)


def _add_or_drop(analysis: Analysis, candidates: Names, t: Translator) -> None:
    show(markup.heading(t("subsets.add_or_drop_title")))
    job = add_or_drop_job(analysis, candidates)
    if not finished(job, "add_or_drop", t, unasked=add_or_drop_is_quick(analysis, candidates)):
        return
    found, by_cost = job.result(), analysis.rule_for(analysis.counts).has_costs
    present = found.present
    if present.problem:
        intro = t.say(present.problem) if present.features else t("subsets.none_ticked")
    else:
        score = fraction(present.correct, found.rows)
        intro = t(
            "subsets.present_cost" if by_cost else "subsets.present",
            score=score,
            cost=number(present.cost, 6),
        )
    header = [
        t("subsets.feature"),
        t("subsets.held_out"),
        t("subsets.cost_change" if by_cost else "subsets.change"),
        "",
    ]
    rows = (_toggled_row(analysis, candidates, name, found, t) for name in found.toggled)
    show(markup.note(intro), tag("div", markup.table(header, rows), class_="bv-capped bv-add-or-drop"))


def _toggled_row(
    analysis: Analysis, candidates: Names, name: str, found: AddOrDrop, t: Translator
) -> list[str]:
    choice, title = found.toggled[name], feature_title(analysis.dataset, name, t)
    words = t("subsets.without" if name in analysis.features else "subsets.with", feature=shortened(title))
    first = tag("span", words, class_="bv-class", title=title)
    if choice.problem:
        return [first, tag("td", t.say(choice.problem), class_="bv-words bv-note", colspan=3)]
    action = t("subsets.drop" if name in analysis.features else "subsets.add")
    button = (
        ""
        if "features" in analysis.settings.lock
        else markup.change_link(action, picking(analysis, candidates, choice.features))
    )
    return [first, fraction(choice.correct, found.rows), _gain(analysis, choice, found.present), button]


def _gain(analysis: Analysis, choice: SubsetScore, present: SubsetScore) -> str:
    if present.problem:
        return ""
    by_cost = analysis.rule_for(analysis.counts).has_costs
    step = round(choice.cost - present.cost, 9) if by_cost else choice.correct - present.correct
    look = "bv-same" if step == 0 else "bv-good" if (step < 0) == by_cost else "bv-alert"
    return markup.cell("+" * (step > 0) + number(step or 0, 6), class_=look)


def _words(text: str) -> Markup:
    return markup.cell(text, class_="bv-words")
