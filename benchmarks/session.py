"""One browser tab's side of Streamlit's WebSocket protocol, without the browser."""

import asyncio
import json
import time
import uuid
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState, ContextInfo
from streamlit.proto.Common_pb2 import FileURLs, FileURLsRequest
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol


class WrongReply(Exception):
    """The server answered with an exception, or with a page that does not show what was asked for."""


@dataclass
class _Cached:
    message: ForwardMsg
    used: int  # in which run


class Session:
    """Like the browser, it sends every widget's state and the hashes of its cached messages with each run."""

    def __init__(self, line: ClientConnection, url: str, query: str) -> None:
        self.line, self.url, self.query = line, url, query
        self.id = self.page_hash = ""
        self.page: dict[tuple[int, ...], Delta] = {}
        self.arrivals: deque[tuple[float, Delta]] = deque(maxlen=2000)  # the latest, with their times
        self.states: dict[str, WidgetState] = {}
        self.cache: dict[str, _Cached] = {}
        self.runs = self.oldest_cached = 0
        self.fragments: list[str] = []  # those of the present run; none in a run of the whole page
        self.timers: dict[str, asyncio.Task[None]] = {}

    def elements(self, kind: str) -> list[Any]:
        """The page's elements of one kind, such as "checkbox", in the order in which they arrived."""
        drawn = (delta.new_element for delta in self.page.values())
        return [getattr(element, kind) for element in drawn if element.WhichOneof("type") == kind]

    async def set(self, widget: str, **value: Any) -> None:
        """Give a widget a value, such as `bool_value=True`, and wait for the answer."""
        self.states[widget] = WidgetState(id=widget, **value)
        await self.rerun()
        await self.finished()

    async def trigger(self, component: str, event: str, value: object) -> None:
        """A component's `setTriggerValue`. It reruns only the fragment that holds the component."""
        holder = next(each for each in self.page.values() if each.new_element.bidi_component.id == component)
        events = json.dumps([{"event": event, "value": value}])
        state = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component}__events", json_trigger_value=events)
        await self.rerun(state, fragment=holder.fragment_id)
        await self.finished()

    async def upload(self, widget: str, name: str, content: bytes) -> None:
        message = BackMsg(file_urls_request=FileURLsRequest(request_id=str(uuid.uuid4()), session_id=self.id))
        message.file_urls_request.file_names.append(name)
        await self.line.send(message.SerializeToString())
        urls = (await self._next("file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        await self.set(widget, file_uploader_state_value={"uploaded_file_info": [file]})

    def _put(self, urls: FileURLs, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            token = http.get(f"{self.url}_stcore/health").cookies["_streamlit_xsrf"] or ""
            address = self.url + urls.upload_url.lstrip("/")
            http.put(
                address, files={name: (name, content)}, headers={"X-Xsrftoken": token}
            ).raise_for_status()

    async def rerun(self, *triggers: WidgetState, fragment: str = "", automatic: bool = False) -> None:
        state = ClientState(
            query_string=self.query,
            widget_states=WidgetStates(widgets=[*self.states.values(), *triggers]),
            page_script_hash=self.page_hash,
            fragment_id=fragment,
            is_auto_rerun=automatic,
            cached_message_hashes=list(self.cache),
            context_info=ContextInfo(timezone="UTC", locale="en-US", url=self.url, color_scheme="light"),
        )
        await self.line.send(BackMsg(rerun_script=state).SerializeToString())

    async def finished(self) -> None:
        """Read until a run has come to its end."""
        while (await self._next("script_finished")).script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        if exceptions := self.elements("exception"):
            raise WrongReply(exceptions[0].message)
        self._forget()

    async def _next(self, kind: str) -> ForwardMsg:
        while True:
            message: ForwardMsg = ForwardMsg.FromString(await self.line.recv(decode=False))
            self._receive(message)
            if message.WhichOneof("type") == kind:
                return message

    def _receive(self, message: ForwardMsg) -> None:
        path = tuple(message.metadata.delta_path)
        if message.ref_hash:
            message = self.cache[message.ref_hash].message
        if message.metadata.cacheable:
            self.cache[message.hash] = _Cached(message, self.runs)
        match message.WhichOneof("type"):
            case "new_session":
                self.id = message.new_session.initialize.session_id
                self.page_hash = message.new_session.page_script_hash
                self.oldest_cached = message.new_session.config.max_cached_message_age
                self.fragments = list(message.metadata.run.fragment_ids)
                if not self.fragments:
                    self.page.clear()
                    self.stop_timers()
            case "delta":
                self.page[path] = message.delta
                self.arrivals.append((time.perf_counter(), message.delta))
                if state := _state_of(message.delta.new_element, self.states):
                    self.states[state.id] = state
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun" if (fragment := message.auto_rerun.fragment_id) not in self.timers:
                self.timers[fragment] = asyncio.create_task(
                    self._repeat(fragment, message.auto_rerun.interval)
                )

    def _forget(self) -> None:
        """Drop the cached messages that have aged, and the states of widgets that have left the page."""
        self.runs += 1
        for name, cached in list(self.cache.items()):
            concerned = not self.fragments or cached.message.delta.fragment_id in self.fragments
            if concerned and self.runs - cached.used > self.oldest_cached:
                del self.cache[name]
        if not self.fragments:
            present = {_id_of(delta.new_element) for delta in self.page.values()}
            self.states = {widget: state for widget, state in self.states.items() if widget in present}

    async def _repeat(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self.rerun(fragment=fragment, automatic=True)

    def stop_timers(self) -> None:
        while self.timers:
            self.timers.popitem()[1].cancel()


@asynccontextmanager
async def opened(url: str, query: str = "") -> AsyncIterator[Session]:
    """A session whose first page has arrived."""
    async with connect(
        f"ws{url.removeprefix('http')}_stcore/stream",
        origin=Origin(url.rstrip("/")),
        subprotocols=[Subprotocol("streamlit")],
        proxy=None,
        # A browser neither pings nor gives up on a slow server.
        ping_interval=None,
        open_timeout=None,
        close_timeout=1,
        max_size=None,
        max_queue=None,
    ) as line:
        session = Session(line, url, query)
        try:
            await session.rerun()
            await session.finished()
            yield session
        finally:
            session.stop_timers()


def _id_of(element: Element) -> str:
    kind = element.WhichOneof("type")
    return getattr(getattr(element, kind), "id", "") if kind else ""


def _state_of(element: Element, known: dict[str, WidgetState]) -> WidgetState | None:
    """The state that a widget takes on arrival: the script's value if it set one, else a first default."""
    kind = element.WhichOneof("type")
    if kind not in ("checkbox", "slider", "selectbox", "button_group"):
        return None
    widget = getattr(element, kind)
    if widget.id in known and not widget.set_value:
        return None
    state = WidgetState(id=widget.id)
    if kind == "checkbox":
        state.bool_value = widget.value if widget.set_value else widget.default
    elif kind == "slider":
        state.double_array_value.data.extend(widget.value if widget.set_value else widget.default)
    elif kind == "selectbox":
        state.string_value = widget.raw_value if widget.set_value else widget.options[widget.default]
    else:
        defaults = [widget.options[index].content for index in widget.default]
        state.string_array_value.data.extend(widget.raw_values if widget.set_value else defaults)
    return state
