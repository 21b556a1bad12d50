"""A prior dragged with the mouse in Chromium: frames a second with a new boundary, and what one costs."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.apps import BASELINES, App, of_baselines, serving
from benchmarks.frame_cost import FLOOR, frame_seconds
from benchmarks.mouse import sweep
from benchmarks.report import Row, table
from benchmarks.servers import free_port, launch_chromium
from benchmarks.tab import visiting
from benchmarks.tables import random_csv

SECONDS, DEBUGGING_PORT = 5, free_port()
ROWS, FEATURES = 50_000, 4
SMOOTH, FLUENT = 55, 30  # frames a second; the screen shows at most 60


@dataclass(frozen=True)
class Drag:
    rate: float
    messages: int

    def __str__(self) -> str:
        return f"{self.rate:.0f} frames/s, {self.messages or 'no'} server messages"


def run() -> list[Row]:
    flag = f"--remote-debugging-port={DEBUGGING_PORT}"
    with sync_playwright() as playwright, launch_chromium(playwright, flag) as browser:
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
            pages = [FLOOR, server.url, f"{server.url}?view=pairs"]
            floor, of_map, of_pairs = frame_seconds(browser, DEBUGGING_PORT, pages)
        with TemporaryDirectory() as folder:
            (path := Path(folder, "large.csv")).write_bytes(random_csv(ROWS, FEATURES))
            with serving(App.OURS, path) as server:
                large = _drag(browser, server.url)
    return [
        *rows,
        _row(f"the map of {ROWS:,} rows x {FEATURES} features", large, FLUENT),
        _cost_row("the Iris map", of_map, floor, 1.6),
        _cost_row("Iris pairs", of_pairs, floor, 2.2),
    ]


def _drag(browser: Browser, url: str, throttle: int = 1) -> Drag:
    """Press the slider's handle, and move it back and forth."""
    with visiting(browser, url) as tab:
        page, (left, y), (right, _) = tab.page, tab.on_slider(0.1), tab.on_slider(0.9)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
        page.mouse.move(*tab.on_slider(1 / 3))
        before = tab.messages
        page.mouse.down()
        sweep(page, DEBUGGING_PORT, left, right, y, SECONDS)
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


def _cost_row(where: str, seconds: float, floor: float, most: float) -> Row:
    return Row(
        work=f"Main-thread time per frame of a prior drag on {where}",
        ours=f"{1000 * seconds:.1f} ms",
        peer=f"floor page {1000 * floor:.1f} ms",
        result=f"{seconds / floor:.2f}x the floor's",
        target=f"at most {most}x the floor's",
        met=seconds <= most * floor,
    )


if __name__ == "__main__":
    print(table(run()))
