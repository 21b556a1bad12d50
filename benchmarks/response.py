"""How soon one visitor sees the picture in Chromium, and what a slider costs the server, on Iris."""

from dataclasses import dataclass
from statistics import median

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.apps import App, comparison, serving
from benchmarks.report import Row, table
from benchmarks.servers import launch_chromium
from benchmarks.tab import Tab, visiting

VISITS, CLICKS = 5, 16
FEATURE = "petal width"  # it is on an axis, so that every app must draw another map


@dataclass(frozen=True)
class Seconds:
    prior: float
    feature: float
    first_visit: float
    cpu: float


def run() -> list[Row]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        taken = {app: _measure(browser, app) for app in App}
    return [
        comparison("Prior change, input to paint, median", {app: taken[app].prior for app in App}, 15),
        comparison("Ticking a feature, input to paint, median", {app: taken[app].feature for app in App}, 2),
        comparison("First visit, to a drawn map, median", {app: taken[app].first_visit for app in App}, 1),
        comparison("Server CPU per slider release, mean", {app: taken[app].cpu for app in App}, 10),
    ]


def _measure(browser: Browser, app: App) -> Seconds:
    with serving(app) as server:
        process = psutil.Process(server.process.pid)
        with visiting(browser, server.url) as tab:
            tab.click(tab.on_slider(0.6))  # to warm up
            before = _cpu_seconds(process)
            priors = [_move_prior(tab, turn) for turn in range(CLICKS)]
            cpu = (_cpu_seconds(process) - before) / CLICKS
            features = [tab.click(tab.on_checkbox(FEATURE)) for _ in range(CLICKS)]
        visits = []
        for _ in range(VISITS):
            with visiting(browser, server.url) as tab:
                visits.append(tab.frames()[0])
    return Seconds(median(priors), median(features), median(visits), cpu)


def _move_prior(tab: Tab, turn: int) -> float:
    """A click on the slider's track, at a new place each time: a press, a change and a release in one."""
    before = tab.messages
    seconds = tab.click(tab.on_slider((0.55 if turn % 2 else 0.12) + 0.3 * turn / CLICKS))
    if tab.messages == before:
        raise RuntimeError("The release did not reach the server.")
    return seconds


def _cpu_seconds(process: psutil.Process) -> float:
    """Of all its threads. What the server spends while idle between releases is not taken off."""
    times = process.cpu_times()
    return times.user + times.system


if __name__ == "__main__":
    print(table(run()))
