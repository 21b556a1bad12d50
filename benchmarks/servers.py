"""Start and stop servers on the loopback interface, and a Chromium to visit them with."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Self

import psutil

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
START_SECONDS = 60


def launch_chromium(playwright: "Playwright", *flags: str, program: str = "chromium") -> "Browser":
    """That program on PATH, or else Playwright's own Chromium."""
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(
        executable_path=shutil.which(program), args=[*quiet, "--enable-unsafe-swiftshader", *flags]
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """`streamlit run app.py` by default. In another command, "{port}" stands for the port.

    It runs inside a `with` block, which fails if the server printed a traceback, unless `strict` is off.
    """

    STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.port={port}")
    BAYESVIZ = (sys.executable, "-m", "bayesviz", "serve", "--no-browser", "--port", "{port}")
    strict = True

    def __init__(self, *command: str | Path, cwd: Path = ROOT, path: str = "", **environment: str) -> None:
        self.port, self.cwd, self.environment = free_port(), cwd, environment
        self.command = [str(word).replace("{port}", str(self.port)) for word in command or self.STREAMLIT]
        self.url = f"http://127.0.0.1:{self.port}/{path}"
        self.output = ""  # what the server printed, once it has stopped

    def __enter__(self) -> Self:
        self.log = tempfile.TemporaryFile("w+")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("STREAMLIT_")}
        self.process = subprocess.Popen(
            self.command, cwd=self.cwd, env=inherited | self.environment, stdout=self.log, stderr=self.log
        )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"The server did not start:\n{self.output}")

    def cpu_seconds(self) -> float:
        """The CPU time of all its threads so far."""
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.log.seek(0)
        self.output = self.log.read()
        self.log.close()
        if self.strict and "Traceback" in self.output:
            raise RuntimeError(f"The server printed a traceback:\n{self.output}")
