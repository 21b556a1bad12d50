"""The Sandbox page: Gaussians to drag, and a sample to fit."""

from dataclasses import replace

import streamlit as st

from bayesviz.analysis.sandbox import Sandbox
from bayesviz.chart.sandbox import sandbox_record
from bayesviz.render.names import recipe_title
from bayesviz.settings import SAMPLE, SANDBOX_RULE, Reset, reset_by
from bayesviz.text import Translator
from bayesviz.ui import sidebar
from bayesviz.ui.components import listen, mount
from bayesviz.ui.state import change, current


def page(t: Translator) -> None:
    sandbox = current().sandbox
    with st.sidebar:
        mount("sandboxSettings", "sandbox_settings", sandbox_record(t))
        if sandbox.settings.sample or sandbox.settings.added:
            _fitting(sandbox, t)
    board(t)


def board(t: Translator) -> None:
    state = current()
    model = recipe_title(replace(state.settings, dimensions=None), False, t)
    mount("sandbox", "sandbox", {"stamp": state.stamp, "record": sandbox_record(t), "model": model})
    listen()


def _fitting(sandbox: Sandbox, t: Translator) -> None:
    if "model" not in sandbox.settings.lock:
        sidebar.model(sandbox.analysis, t, t("sandbox.model"))
    if "pages" not in sandbox.settings.lock:
        unfit = sandbox.fit_problem() is not None
        st.button(t("sandbox.explore"), on_click=_send_to_explore, disabled=unfit, width="stretch")


def _send_to_explore() -> None:
    # The priors change without a rerun of the sidebar, so they are read at the click.
    now = current().settings
    priors = now.shares or [1] * len(Sandbox(now).classes)
    rule = {name: getattr(now, own) for name, own in SANDBOX_RULE.items()} | {"priors": priors}
    defaults = dict.fromkeys([*reset_by(Reset.TABLE), "view"])
    change({**defaults, "page": "explore", "data": SAMPLE, **rule})
