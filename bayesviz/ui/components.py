"""The one Streamlit component through which everything is drawn, and the messages that it sends back.

The record of a fit is sent once. The small `link` component sits in a fragment, so that a new prior or
another view reruns only that fragment, and sends only an answer.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st

from bayesviz.chart.fit import browser_texts
from bayesviz.chart.records import Reply
from bayesviz.render.markup import tag
from bayesviz.render.theme import Figure
from bayesviz.settings import DEFAULTS
from bayesviz.text import BOM, Message, Translator
from bayesviz.ui import downloads, streamlit_internals
from bayesviz.ui.server import ENTRY, scripts_folder
from bayesviz.ui.state import change, current, this_tab
from bayesviz.ui.widgets import label


@cache
def _component(runtime: object) -> Callable[..., Any]:
    """Registered once with each Streamlit runtime."""
    address = f'new URL("{scripts_folder()}/{ENTRY}", document.baseURI)'
    # WebKit cannot have several components wait on one module's top-level await (its bug 242740).
    script = f"""const load = async () => (await import({address})).bundled["{ENTRY}"];
export default async (it) => (await load()).mount({{ ...it, data: JSON.parse(it.data) }});"""
    return st.components.v2.component("bayesviz", js=script, isolate_styles=False)


def mount(kind: str, key: str, data: Mapping[str, object], **options: Any) -> None:
    """`kind` names a widget of chart/js/hosts/mount.js."""
    key = re.sub("_(?=_)", "_.", key)  # it may hold a user's name, and Streamlit refuses "__"
    # Given a dictionary, Streamlit would search it for DataFrames, and then write it as JSON twice.
    text = json.dumps({"kind": kind, **data}, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    _component(streamlit_internals.runtime())(key=key, data=text, **options)


def figure(key: str, drawing: Figure, t: Translator, caveats: Sequence[Message] = ()) -> None:
    """A figure with its caption and its Save menu. The caveats of its scores are saved with it."""
    details = t.sentences(filter(None, [drawing.caption.details, *map(t.say, caveats)]))
    drawing = replace(drawing, caption=replace(drawing.caption, details=details))
    mount("figure", f"{key}_{t.language}", {"text": browser_texts(t), "figure": drawing.payload()})


def copy_button(key: str, label: str, content: str, t: Translator) -> None:
    words = {name: t(f"browser.{name}") for name in ("copied", "not_copied")}
    mount("copy", f"copy_{key}_{t.language}", {"text": words, "label": label, "content": content})


def download_button(
    key: str, title: str, name: str, content: Callable[[], str | bytes], **options: Any
) -> None:
    """Downloads a file of that name. `content` is called only then."""
    tab, t = this_tab(), current().t
    st.button(label(title), key=key, on_click=setattr, args=(tab, "pressed", key), **options)
    if tab.pressed == key:
        tab.pressed, tab.offer = None, downloads.Offer(key, content, t)
        downloads.offers[tab.offer.token] = tab.offer
    if tab.offer and tab.offer.key == key:
        address = f"{downloads.FOLDER}/{tab.offer.token}"
        offer = {"address": address, "name": name, "text": t.section("download")}
        mount("download", f"download_{key}", offer, width="content")


def csv_button(name: str, text: Callable[[], str], title: str, small: bool = False) -> None:
    look = "tertiary" if small else "secondary"
    download_button(f"csv_{name}", title, f"{name}.csv", lambda: BOM + text(), type=look)


def with_csv(title: str, name: str, text: Callable[[], str], t: Translator) -> None:
    """A table's heading, with its download."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"heading_{name}"):
        st.html(tag("div", tag("h2", title), class_="bv"), width="content")
        csv_button(name, text, t("evaluate.csv"), small=True)


def listen(follow: Callable[[], None] = lambda: None) -> None:
    """Every page calls this once.

    While the state's stamp stays, a change sends only a new answer and runs `follow` again. That fills the
    page's containers whose content depends on the live settings. Any other change reruns the page.
    """
    _listen(follow, current().stamp)


@st.fragment
def _listen(follow: Callable[[], None], drawn: str) -> None:
    tab, state = this_tab(), current()
    if state.stamp != drawn:
        st.rerun()
    follow()
    tab.replies += 1
    quoted = state.step and state.step.quoted(state.settings.reveal)
    reply: Reply = {
        "tab": tab.name,
        "number": tab.replies,
        "ack": tab.ack,
        "datasetKey": state.dataset_key,
        "settings": {**vars(state.step_settings), "quoted": quoted},
        "defaults": vars(DEFAULTS),
        "result": state.answer(),
    }
    mount("link", "link", reply, on_message_change=_receive_message)
    tab.write_address()


def _receive_message() -> None:
    message = st.session_state["link"].get("message")
    if isinstance(message, dict) and isinstance(message.get("change"), dict):
        this_tab().ack = str(message.get("id"))
        # A drag that began on another table must not set this one's priors. A step names its own table.
        if message.get("datasetKey") == current().dataset_key or "step" in message["change"]:
            change(message["change"])
