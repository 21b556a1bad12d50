"""Start the dashboard's server, for the `bayesviz` command."""

import os
import socket
import threading
import time
import webbrowser
from collections.abc import Callable

import streamlit as st

from bayesviz.chart.assets import gzipped_plotly
from bayesviz.core import InputError
from bayesviz.paths import ROOT
from bayesviz.session.state import Launch
from bayesviz.ui import state, streamlit_internals
from bayesviz.ui.server import base_path

USUAL_PORTS = range(8501, 8601)
EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(
    launch: Launch, host: str, port: int | None, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Blocks until the server is stopped. Every visitor starts from its settings.

    Once it is ready, `announce` is given its address.
    """
    state.launch = launch
    port = _free_port(host, USUAL_PORTS if port is None else [port])
    own = EVERY_INTERFACE.get(host, host)
    public = socket.gethostname() if host in EVERY_INTERFACE else _in_url(host)

    def when_ready() -> None:
        if _comes_up(own, port):
            scheme = "https" if st.get_option("server.sslCertFile") else "http"
            announce(f"{scheme}://{public}:{port}{base_path()}")
            if open_browser:
                webbrowser.open(f"{scheme}://{_in_url(own)}:{port}{base_path()}")

    for work in (gzipped_plotly, when_ready):
        threading.Thread(target=work, daemon=True).start()
    options = {
        "server.address": host,
        "server.port": port,
        "browser.serverAddress": public,  # otherwise Streamlit would look this machine's up
        "logger.hideWelcomeMessage": "true",  # its address lacks the final slash, which a proxy needs
        # The user's own Streamlit settings must not undo these.
        "server.headless": "true",
        "browser.gatherUsageStats": "false",
    }
    streamlit_internals.run(ROOT / "app.py", options)


def _free_port(host: str, ports: range | list[int]) -> int:
    for port in ports:
        try:
            socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ).close()
        except OSError as error:
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error.strerror)
        else:
            return port
    raise InputError("port_taken", host=host, port=ports[0], why=why)


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _comes_up(host: str, port: int) -> bool:
    for _ in range(600):
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return True
    return False
