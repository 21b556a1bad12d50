"""On the Data page: which column is the class, and the role of every other."""

from functools import partial

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.roles import role_of, roles_for
from bayesviz.datasets.roles import table_of
from bayesviz.render import markup
from bayesviz.render.theme import Json, shortened
from bayesviz.session import ROLE
from bayesviz.text import Translator
from bayesviz.ui.components import mount
from bayesviz.ui.state import current
from bayesviz.ui.widgets import change_button, label, show

MOST_OFFERED = 6  # class columns. The others can be chosen in the table of roles
WORDS_FOR_UNKNOWN = ("unknown", "unclassified", "undecided", "tbd", "不明", "未知", "未判定", "待判")


def roles_table(analysis: Analysis, t: Translator) -> None:
    def column(name: str) -> Json:
        role = role_of(analysis, name)
        return {
            "name": name,
            "setting": ROLE + name,
            "role": role,
            "roles": [[each, t(f"role.{each}")] for each in roles_for(analysis, name)],
            "why": _why(analysis, name, role, t),
        }

    text = {key: t.section("data")[key] for key in ("roles", "column", "role", "why", "role_of", "confirm")}
    columns = list(map(column, table_of(analysis.dataset).names))
    data = {"text": text, "columns": columns, "locked": "features" in analysis.settings.lock}
    mount("roles", f"roles:{t.language}:{current().dataset_key}", data)


def _why(analysis: Analysis, name: str, role: str, t: Translator) -> str:
    """The reason for a guess, or else what the role means if it is not the usual one."""
    dataset = analysis.dataset
    if name in analysis.candidates and name not in analysis.features:
        return t("role.about_unticked")
    if role == "unused" and name not in dataset.default_features and name in dataset.reasons:
        return t.say(dataset.reasons[name])
    return "" if role == "measurement" else t(f"role.about_{role}")


def ask_class_column(analysis: Analysis, t: Translator) -> None:
    dataset = analysis.dataset
    if not dataset.other_labels or "features" in analysis.settings.lock:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="class_question"):
        st.html(markup.tag("strong", t("data.which_class")), width="content")
        for index, name in enumerate([dataset.label, *dataset.other_labels][:MOST_OFFERED]):
            st.button(
                label(shortened(name)),
                key=f"candidate_{index}",
                type="secondary" if index else "primary",
                on_click=partial(current().change, {ROLE + name: "class"}),
            )


def offer_roles(analysis: Analysis, name: str, t: Translator) -> None:
    """Under a computed column that is not in use: the roles that it was most likely made for."""
    if role_of(analysis, name) != "unused":
        return
    suitable, position = roles_for(analysis, name), analysis.dataset.names.index(name)
    likely = ("class", "category") if "indicator" in suitable else ("class", "group", "category")
    for role in (each for each in likely if each in suitable):
        change_button(
            t(f"formulas.make_{role}"), {ROLE + name: role}, key=f"make_{role}_{position}", type="tertiary"
        )


def offer_to_decide(analysis: Analysis, t: Translator) -> None:
    """A class with a name such as "unknown" most likely marks the rows to be decided."""
    unknown = [name for name in analysis.classes if name.casefold() in WORDS_FOR_UNKNOWN]
    if unknown and len(analysis.classes) > 2:
        button = markup.change_link(t("data.decide_them"), {"omit": [*analysis.settings.omit, unknown[0]]})
        show(markup.tag("p", t("data.unknown_class", name=unknown[0]), " ", button, class_="bv-warning"))
