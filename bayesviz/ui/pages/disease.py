"""The rare disease's picture: editable records, a tree of natural frequencies, and an array of icons."""

import streamlit as st
from markupsafe import Markup

from bayesviz.core import InputError
from bayesviz.core.discrete import Frequencies
from bayesviz.figures.icons import icon_array
from bayesviz.lessons.disease import Disease, head_count
from bayesviz.settings import MOST_RECORDS, Settings
from bayesviz.text import Translator
from bayesviz.ui import markup
from bayesviz.ui.components import figure, mount
from bayesviz.ui.markup import tag
from bayesviz.ui.widgets import bound
from bayesviz.wording.numbers import number, percent

ONE_IN = (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)


def picture(settings: Settings, t: Translator) -> None:
    _controls(settings, t)
    case = Disease(settings, t)
    try:
        posterior = case.posterior
    except InputError:
        return  # the step's text says why
    fractional = settings.reveal and any("." in head_count(count) for count in case.people)
    averages = [markup.note(t("disease.averages"))] if fractional else []
    markup.show(_tree(case, bool(settings.reveal), t), *averages)
    if settings.reveal:
        markup.show(tag("p", t("disease.result", posterior=number(posterior, 6)), class_="bv-result"))
        figure("icons", icon_array(posterior, t), t)


def _controls(settings: Settings, t: Translator) -> None:
    form = {
        "text": t.section("browser"),
        "titles": [t(f"disease.{name}") for name in Frequencies._fields],
        "most": MOST_RECORDS,
    }
    mount("records", f"records_{t.language}", form)
    choices = sorted({*(1 / n for n in ONE_IN), settings.prevalence}, reverse=True)
    st.select_slider(
        t("disease.prevalence"),
        choices,
        format_func=lambda share: t("disease.one_in", people=head_count(1 / share)),
        **bound(f"prevalence_{len(choices)}", settings.prevalence, lambda share: {"prevalence": share}),
    )


def _tree(case: Disease, revealed: bool, t: Translator) -> Markup:
    def box(people: float | None, words: str, look: str = "") -> Markup:
        count = "?" if people is None else head_count(people)
        return tag(
            "div", tag("strong", t("disease.count", people=count)), " ", words, class_=f"bv-node {look}"
        )

    def branch(group: str, with_symptom: float, without: float, share: float) -> Markup:
        leaves = (
            box(
                with_symptom if revealed else None,
                t("disease.with", share=percent(share)),
                f"bv-{group} bv-symptom",
            ),
            box(without if revealed else None, t("disease.without", share=percent(1 - share)), f"bv-{group}"),
        )
        return fork(box(with_symptom + without, t(f"disease.{group}"), f"bv-{group}"), *leaves)

    def fork(parent: Markup, *children: Markup) -> Markup:
        return tag("div", parent, tag("div", *(tag("div", child) for child in children)), class_="bv-fork")

    people, test = case.people, case.test
    ill = branch("ill", people.ill_with, people.ill_without, test.sensitivity)
    healthy = branch("healthy", people.healthy_with, people.healthy_without, test.false_alarm)
    return fork(box(case.population, t("disease.people")), ill, healthy)
