"""On the Data page: which column is the class, and the role of every other."""

from functools import partial

import streamlit as st

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.roles import role_of, roles_for
from bayesviz.render import markup
from bayesviz.render.theme import Json, shortened
from bayesviz.session.changes import ROLE
from bayesviz.text import Translator
from bayesviz.ui.components import mount
from bayesviz.ui.state import change, current
from bayesviz.ui.status import question
from bayesviz.ui.widgets import change_button, label, show

MOST_OFFERED = 6  # class columns. The others can be chosen in the table of roles
FEW_LEVELS = 10  # a computed column with more is seldom meant as the class, or as a category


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
    columns = list(map(column, (analysis.dataset.label, *analysis.dataset.names)))
    data = {"text": text, "columns": columns, "locked": "features" in analysis.settings.lock}
    mount("roles", f"roles:{t.language}:{current().dataset_key}", data)


def _why(analysis: Analysis, name: str, role: str, t: Translator) -> str:
    """The reason for a guess, or else what the role means if it is not the usual one."""
    dataset = analysis.dataset
    if name in analysis.candidates and name not in analysis.features:
        return t("role.about_unticked")
    if role == "unused" and name in dataset.reasons:
        is_category = dataset.reasons[name].key == "reason.text" and name in dataset.text_categories
        return t("role.about_text") if is_category else t.say(dataset.reasons[name])
    return "" if role == "measurement" else t(f"role.about_{role}")


def ask_class_column(analysis: Analysis, t: Translator) -> None:
    dataset = analysis.dataset
    others = [name for name in dataset.other_labels if "class" in roles_for(analysis, name)]
    if not others or "features" in analysis.settings.lock:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="class_question"):
        st.html(markup.tag("strong", t("data.which_class")), width="content")
        for index, name in enumerate([dataset.label, *others][:MOST_OFFERED]):
            st.button(
                label(shortened(name)),
                key=f"candidate_{index}",
                type="secondary" if index else "primary",
                on_click=partial(change, {ROLE + name: "class"}),
            )


def offer_roles(analysis: Analysis, name: str, t: Translator) -> None:
    """Under a computed column: its role or, if it has none, the roles that it was most likely made for."""
    if (present := role_of(analysis, name)) != "unused":
        text = t("formulas.role", role=t(f"role.{present}"))
        st.html(markup.tag("strong", text, class_="bv-label"), width="content")
        return
    if name in (*analysis.dataset.class_sources, *analysis.dataset.of_other_rows):
        return
    suitable, position = roles_for(analysis, name), analysis.dataset.names.index(name)
    levels, rows = len(analysis.dataset.levels(name).names), analysis.dataset.is_training.sum()
    likely = {"class": levels <= FEW_LEVELS, "group": 2 < levels < rows, "category": levels <= FEW_LEVELS}
    for role in (each for each in suitable if likely.get(each)):
        key = f"make_{role}_{position}"
        change_button(t(f"formulas.make_{role}"), {ROLE + name: role}, key=key, type="tertiary")


def offer_test_rows(analysis: Analysis, t: Translator) -> None:
    """If a training and a test table were stacked."""
    for note in (each for each in analysis.dataset.notes if each.key == "note.split_source"):
        test = note.fields["test"]
        show(question(t("data.split_source"), {t("data.test_on", test=test): {"test_where": test}}))


def offer_to_decide(analysis: Analysis, t: Translator) -> bool:
    """Ask whether a class with a name such as "unknown" marks the rows to be decided. True if it asks."""
    if (unknown := analysis.unknown_class) is None:
        return False
    choices = {t("data.decide_them"): {"omit": [*analysis.settings.omit, unknown]}}
    show(question(t("data.unknown_class", name=unknown), choices))
    return True
