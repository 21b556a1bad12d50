"""Wait for a long job with a progress bar and a Stop button, while every other control keeps working."""

from typing import Any

import streamlit as st

from bayesviz.progress import Job
from bayesviz.render import markup
from bayesviz.text import Translator
from bayesviz.ui.widgets import label, show

# Seconds: of work before a bar is worth showing, and of each later spell of work.
PATIENCE, SPELL = 0.8, 0.3


def finished(job: Job[Any], name: str, t: Translator, unasked: bool = True) -> bool:
    """Whether the job is done. If not, its progress is drawn. Unless `unasked`, it starts on a click."""
    state = st.session_state
    held, running = f"job_{name}", f"running_{name}"
    fresh = state.get(held) is not job
    if fresh:
        state[held], state[running] = job, unasked  # holding a job is what keeps it
    if job.done or (fresh and unasked and job.advance(PATIENCE)):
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
@st.fragment(run_every=SPELL)
def _work(job: Job[Any], name: str, t: Translator) -> None:
    st.progress(job.share, label(t(f"waiting.{name}", share=job.share)))
    if job.advance(SPELL):
        st.rerun()
