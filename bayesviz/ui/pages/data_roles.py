"""The table that gives each column its role."""

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.roles import TEST, role_of, roles_for
from bayesviz.datasets.source import Source
from bayesviz.render import markup
from bayesviz.render.theme import Json, shortened
from bayesviz.session import ROLE
from bayesviz.text import Translator
from bayesviz.ui.components import mount
from bayesviz.ui.state import current
from bayesviz.ui.widgets import show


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
            "roles": [[each, title(each)] for each in roles_for(analysis, name, session.relabels)],
            "why": t.say(guesses[name]) if as_guessed and name in guesses else t(about),
        }

    names = dataset.table.names if dataset.table else (dataset.label, *dataset.columns)
    text = {key: t.section("data")[key] for key in ("roles", "column", "role", "why", "role_of")}
    data = {"text": text, "columns": list(map(column, names)), "locked": "features" in analysis.settings.lock}
    mount("roles", f"roles:{t.language}:{session.dataset_key}", data)
    show(markup.note(t("data.roles_help")))
