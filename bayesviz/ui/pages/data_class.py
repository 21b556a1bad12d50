"""Ask which column is the class, so that one click answers."""

from dataclasses import replace

import numpy as np
import streamlit as st

from bayesviz.datasets.class_column import Candidate
from bayesviz.datasets.source import Source
from bayesviz.render import markup
from bayesviz.render.theme import shortened
from bayesviz.text import Translator
from bayesviz.ui.uploads import Take
from bayesviz.ui.widgets import label, show

UNFOLDED = 4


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
