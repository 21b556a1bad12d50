"""On the Data page: which column is the class, and the role of every other."""

from dataclasses import replace

import numpy as np
import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.roles import TEST, role_of, roles_for
from bayesviz.datasets.class_column import Candidate
from bayesviz.datasets.source import Source
from bayesviz.render import markup
from bayesviz.render.theme import Json, shortened
from bayesviz.session import ROLE
from bayesviz.text import Translator
from bayesviz.ui.components import mount
from bayesviz.ui.state import current
from bayesviz.ui.uploads import Take
from bayesviz.ui.widgets import label, show

UNFOLDED = 4


def roles_table(analysis: Analysis, source: Source | None, t: Translator) -> None:
    """`source` is the upload, whose reader gives the reasons for its guesses."""
    dataset, session = analysis.dataset, current()
    guesses = {each.name: each.reason for each in source.assignment.roles} if source else {}

    def title(role: str) -> str:
        is_test = role.startswith(TEST)
        return t("role.test", value=shortened(role.removeprefix(TEST))) if is_test else t(f"role.{role}")

    def column(name: str) -> Json:
        role = role_of(analysis, name)
        guessed = (
            "class" if name == dataset.label else "feature" if name in dataset.default_features else "unused"
        )
        as_guessed = guessed == role or (
            guessed == "feature" and role == ("measurement" if name in dataset.columns else "category")
        )
        about = f"role.about_{'test' if role.startswith(TEST) else role}"
        return {
            "name": name,
            "setting": ROLE + name,
            "role": role,
            "roles": [[each, title(each)] for each in roles_for(analysis, name, session.can_change_class)],
            "why": t.say(guesses[name]) if as_guessed and name in guesses else t(about),
        }

    names = dataset.table.names if dataset.table else (dataset.label, *dataset.columns)
    text = {key: t.section("data")[key] for key in ("roles", "column", "role", "why", "role_of")}
    data = {"text": text, "columns": list(map(column, names)), "locked": "features" in analysis.settings.lock}
    mount("roles", f"roles:{t.language}:{session.dataset_key}", data)
    show(markup.note(t("data.roles_help")))


def ask_class_column(source: Source, take: Take, t: Translator) -> None:
    if len(choices := source.assignment.choices) < 2:
        return
    with st.container(border=True, key="class_question"):
        about = t("data.which_class_help", name=source.name, column=choices[0].name)
        show(markup.heading(t("data.which_class")), markup.note(about))
        for index, candidate in enumerate(choices[:UNFOLDED]):
            _offer(index, candidate, source, take, t)
        if rest := choices[UNFOLDED:]:
            with st.expander(t("data.more_candidates", count=len(rest))):
                for index, candidate in enumerate(rest, UNFOLDED):
                    _offer(index, candidate, source, take, t)


def _offer(index: int, candidate: Candidate, source: Source, take: Take, t: Translator) -> None:
    labels = candidate.labels
    sizes = zip(labels.classes, np.bincount(labels.known), strict=True) if labels else []
    classes = t("list.separator").join(
        t("data.class_rows", name=shortened(name), count=n) for name, n in sizes
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            label(shortened(candidate.name)),
            key=f"candidate_{index}",
            type="secondary" if index else "primary",
            width=150,
            wrap=True,
            on_click=take,
            args=(replace(source, label=candidate.name),),
        )
        show(markup.tag("p", t("data.candidate", count=candidate.count, classes=classes)))
