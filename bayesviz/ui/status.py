"""What a page shows in place of a result: progress while it waits, or fixes if the model cannot be fitted."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.fixes import suggested_fixes, suggested_split
from bayesviz.analysis.selection import selection_job
from bayesviz.progress import Job
from bayesviz.render import markup
from bayesviz.render.theme import shortened
from bayesviz.session.changes import ROLE
from bayesviz.settings import Settings
from bayesviz.text import Message, Translator
from bayesviz.ui.widgets import change_button, label, show

# Seconds: of work before a bar is worth showing, and of each later spell of work.
WAIT_BEFORE_BAR, WORK_INTERVAL = 0.8, 0.3


def finished(job: Job[Any], name: str, t: Translator, unasked: bool = True) -> bool:
    """Whether the job is done. If not, its progress is drawn. Unless `unasked`, it starts on a click."""
    state = st.session_state
    held, running = f"job_{name}", f"running_{name}"
    fresh = state.get(held) is not job
    if fresh:
        state[held], state[running] = job, unasked  # holding a job is what keeps it
    if job.done or (fresh and unasked and job.advance(WAIT_BEFORE_BAR)):
        return True
    if state[running]:
        _work(job, name, t)
    else:
        show(markup.note(t("waiting.stopped", share=job.share) if job.share else t("waiting.heavy")))
    action = "stop" if state[running] else "resume" if job.share else "start"
    st.button(
        t(f"waiting.{action}"),
        key=f"{action}_{name}",
        on_click=state.update,
        args=({running: action != "stop"},),
    )
    return False


# A loop in the page's own run would keep the chart's messages, such as a new prior, waiting until its end.
@st.fragment(run_every=WORK_INTERVAL)
def _work(job: Job[Any], name: str, t: Translator) -> None:
    st.progress(job.share, label(t(f"waiting.{name}", share=job.share)))
    if job.advance(WORK_INTERVAL):
        st.rerun()


def offer_fixes(problem: Message, analysis: Analysis, t: Translator) -> None:
    show(markup.warning(t.say(problem)))
    with st.container(horizontal=True):
        for index, fix in enumerate(suggested_fixes(analysis)):
            words = t("fix.and").join(map(t.say, fix.steps))
            if fix.held_out:
                words = t("fix.scoring", fix=words, correct=fix.held_out[0], rows=fix.held_out[1])
            else:
                words = t("fix.unscored", fix=words)
            change_button(words, fix.change, key=f"fix_{index}", wrap=True)
        if suggested_split(analysis) and _can_choose(analysis.settings):
            name = analysis.dataset.label
            change_button(t("data.split", name=shortened(name)), {ROLE + name: "split"}, key="fix_split")


def show_caveats(analysis: Analysis, caveats: Iterable[Message], t: Translator) -> None:
    """Each as a warning. One that a role of a column would settle has the buttons for that."""
    warnings = []
    for caveat in caveats:
        choices = {}
        if caveat.key == "caveat.ungrouped" and _can_choose(analysis.settings):
            column = caveat.fields["column"]
            choices = {
                t("scheme.use_group", column=column): {ROLE + column: "group"},
                t("scheme.independent"): {ROLE + column: "unused"},
            }
        warnings.append(question(t.say(caveat), choices))
    if warnings:
        show(*warnings)


def show_grouping(analysis: Analysis, t: Translator) -> None:
    """How the rows of one subject are held out, unless a group was chosen, and a button for the other way."""
    settings, scheme = analysis.settings, analysis.fit.rows.scheme
    dropped = [name for name in analysis.dataset.subjects if name in settings.unused]
    if column := scheme.default_group:
        said, button, role = "by_default", "independent", "unused"
    elif dropped and not scheme.column:
        column, said, button, role = dropped[0], "as_independent", "use_group", "group"
    else:
        return
    choices = {t(f"scheme.{button}", column=column): {ROLE + column: role}} if _can_choose(settings) else {}
    show(markup.tag("p", t(f"scheme.{said}", column=column), " ", _buttons(choices), class_="bv-note"))


def _can_choose(settings: Settings) -> bool:
    return settings.page != "lessons" and "table" not in settings.lock


def question(text: str, changes: Mapping[str, Mapping[str, Any]]) -> Markup:
    """A warning, with a button for each change that would settle it."""
    return markup.tag("p", text, " ", _buttons(changes), class_="bv-warning", role="alert")


def _buttons(changes: Mapping[str, Mapping[str, Any]]) -> Markup:
    return Markup(" ").join(markup.change_link(*each) for each in changes.items())


def has_selection_estimate(analysis: Analysis, t: Translator) -> bool:
    """False while the search that picked the features is being repeated. Its progress is then drawn."""
    job = selection_job(analysis)
    return job is None or finished(job, "after_selection", t)
