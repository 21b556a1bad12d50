"""Frames a second while the mouse drags a prior in Chromium. Only frames with a new boundary count."""

import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.apps import BASELINES, App, of_baselines, serving
from benchmarks.report import Row, table
from benchmarks.servers import launch_chromium
from benchmarks.tab import visiting
from benchmarks.tables import random_csv

SECONDS, MOVES_A_SWEEP = 5, 40
ROWS, FEATURES = 50_000, 4
SMOOTH, FLUENT = 55, 30  # frames a second; the screen shows at most 60


@dataclass(frozen=True)
class Drag:
    rate: float
    messages: int

    def __str__(self) -> str:
        return f"{self.rate:.0f} frames/s, {self.messages or 'no'} server messages"


def run() -> list[Row]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        peers = {}
        for app in BASELINES:
            with serving(app) as server:
                peers[app] = _drag(browser, server.url)
        peer = of_baselines(lambda app: f"{app} {peers[app].rate:.0f} frames/s")
        with serving(App.OURS) as server:
            rows = [
                _row("the Iris map", _drag(browser, server.url), SMOOTH, peer),
                _row("the Iris map, CPU throttled 4 times", _drag(browser, server.url, throttle=4), FLUENT),
                _row("Iris pairs", _drag(browser, f"{server.url}?view=pairs"), FLUENT),
            ]
        with TemporaryDirectory() as folder:
            (path := Path(folder, "large.csv")).write_bytes(random_csv(ROWS, FEATURES))
            with serving(App.OURS, path) as server:
                large = _drag(browser, server.url)
    return [*rows, _row(f"the map of {ROWS:,} rows x {FEATURES} features", large, FLUENT)]


def _drag(browser: Browser, url: str, throttle: int = 1) -> Drag:
    """Take the slider by its handle, and sweep it to and fro."""
    with visiting(browser, url) as tab:
        page, handle, ends = tab.page, tab.on_slider(1 / 3), cycle([tab.on_slider(0.9), tab.on_slider(0.1)])
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
        page.mouse.move(*handle)
        before = tab.messages
        page.mouse.down()
        end = time.perf_counter() + SECONDS
        while time.perf_counter() < end:
            page.mouse.move(*next(ends), steps=MOVES_A_SWEEP)
        frames = sum(shown <= SECONDS for shown in tab.frames())
        drag = Drag(frames / SECONDS, tab.messages - before)
        page.mouse.up()
        tab.painted()
        if tab.messages == before:
            raise RuntimeError("Not even the release reached the server, so the slider was missed.")
        return drag


def _row(where: str, drag: Drag, least: int, peer: str = "none") -> Row:
    return Row(
        work=f"Prior drag on {where}",
        ours=str(drag),
        peer=peer,
        result=f"{drag.rate:.0f} frames/s",
        target=f"{least} frames/s, no server message",
        met=drag.rate >= least and not drag.messages,
    )


if __name__ == "__main__":
    print(table(run()))
