"""Start the dashboard's server, for the `bayesviz` command."""

import os
import socket
import threading
import time
import webbrowser

from bayesviz.chart.assets import gzipped_plotly
from bayesviz.core import InputError
from bayesviz.paths import ROOT
from bayesviz.session.state import Launch
from bayesviz.ui import state, streamlit_internals

USUAL_PORTS = range(8501, 8601)
EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(launch: Launch, host: str, port: int | None, open_browser: bool) -> None:
    """Blocks until the server is stopped. Every visitor starts from its settings."""
    state.launch = launch
    port = _free_port(host, USUAL_PORTS if port is None else [port])
    threading.Thread(target=gzipped_plotly, daemon=True).start()
    if open_browser:
        threading.Thread(
            target=_open_when_ready, args=(EVERY_INTERFACE.get(host, host), port), daemon=True
        ).start()
    options = {
        "server.address": host,
        "server.port": port,
        # Without a name to print, Streamlit would look this machine's up.
        "browser.serverAddress": socket.gethostname() if host in EVERY_INTERFACE else _in_url(host),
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


def _open_when_ready(host: str, port: int) -> None:
    for _ in range(300):
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(f"http://{_in_url(host)}:{port}")
            return
