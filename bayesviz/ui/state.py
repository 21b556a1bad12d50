"""What the server keeps for one browser tab: its state, and what ties that to widgets and the address."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, TypeVar

import streamlit as st

from bayesviz.core import InputError
from bayesviz.session.changes import Outcome, apply, open_address, started
from bayesviz.session.state import Launch, State
from bayesviz.ui import streamlit_internals
from bayesviz.ui.downloads import Offer

launch = Launch()
T = TypeVar("T")


@dataclass
class Tab:
    state: State
    problems: list[InputError] = field(default_factory=list)  # of the last change
    address: dict[str, str] = field(default_factory=dict)  # as the browser has it
    choices: dict[str, Any] = field(default_factory=dict)  # of controls that are not in the address
    renewals: Counter[str] = field(default_factory=Counter)  # how often each widget was replaced
    ack: str | None = None  # the last message from the chart's scripts that was applied
    pressed: str | None = None  # the download button whose file has not been offered yet
    offer: Offer | None = None  # the last file that was
    replies: int = 0  # how many were sent to those scripts
    name: str = field(default_factory=lambda: token_hex(4))  # tells them when the count has begun again

    def write_address(self) -> None:
        parameters = self.state.parameters()
        if parameters != self.address:
            st.query_params.from_dict(parameters)
            self.address = parameters  # only now: a newer run can stop this one at the line above


def start_run() -> State:
    """At the start of a run. The address is read in a new tab, and after Back or Forward."""
    if "browser_tab" not in st.session_state or streamlit_internals.came_by_history():
        tab = st.session_state.setdefault("browser_tab", Tab(started(launch)))
        tab.address = st.query_params.to_dict()
        act(open_address, tab.address)
    return current()


def this_tab() -> Tab:
    tab: Tab = st.session_state["browser_tab"]
    return tab


def current() -> State:
    return this_tab().state


def act(transition: Callable[[State, T], Outcome], argument: T) -> None:
    """The one place where a tab's state changes. `transition` is a function of session/changes.py."""
    tab = this_tab()
    tab.state, tab.problems = transition(tab.state, argument)


def change(values: Mapping[str, Any]) -> None:
    act(apply, values)
