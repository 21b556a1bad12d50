"""How soon one visitor sees the picture in Chromium, and what a slider costs the server, on Iris."""

from collections.abc import Callable
from contextlib import ExitStack
from statistics import median

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.apps import App, against_lean, comparison, serving
from benchmarks.report import Row, table
from benchmarks.servers import Server, launch_chromium
from benchmarks.tab import Tab, visiting

VISITS, CLICKS = 5, 16
FEATURE = "petal width"  # it is on an axis, so that every app must draw another map


def run() -> list[Row]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser, ExitStack() as stack:
        servers = {app: stack.enter_context(serving(app)) for app in App}
        prior, cpu = {}, {}
        for app, server in servers.items():
            prior[app], cpu[app] = _priors(browser, server)
        with ExitStack() as visits:
            tabs = {app: visits.enter_context(visiting(browser, servers[app].url)) for app in App}
            feature = _in_turns(lambda app: tabs[app].click(tabs[app].on_checkbox(FEATURE)), CLICKS)
        first_visit = _in_turns(lambda app: _first_visit(browser, servers[app]), VISITS)
    return [
        comparison("Prior change, input to paint, median", prior, 15),
        comparison("Ticking a feature, input to paint, median", feature, 2),
        against_lean("Ticking a feature", feature, 0.5),
        comparison("First visit, to a drawn map, median", first_visit, 1),
        against_lean("First visit", first_visit, 0.9),
        comparison("Server CPU per slider release, mean", cpu, 10),
    ]


def _in_turns(seconds: Callable[[App], float], count: int) -> dict[App, float]:
    """Each app's median time. The apps alternate, so that a busy moment does not affect only one."""
    rounds = [{app: seconds(app) for app in App} for _ in range(count)]
    return {app: median(each[app] for each in rounds) for app in App}


def _first_visit(browser: Browser, server: Server) -> float:
    with visiting(browser, server.url) as tab:
        return tab.frames()[0]


def _priors(browser: Browser, server: Server) -> tuple[float, float]:
    """The seconds to paint a new prior, and those of the server's CPU."""
    process = psutil.Process(server.process.pid)
    with visiting(browser, server.url) as tab:
        tab.click(tab.on_slider(0.6))  # to warm up
        before = _cpu_seconds(process)
        seconds = median(_move_prior(tab, turn) for turn in range(CLICKS))
        return seconds, (_cpu_seconds(process) - before) / CLICKS


def _move_prior(tab: Tab, turn: int) -> float:
    """A click on the slider's track, at a new place each time: a press, a change and a release in one."""
    before = tab.messages
    seconds = tab.click(tab.on_slider((0.55 if turn % 2 else 0.12) + 0.3 * turn / CLICKS))
    if tab.messages == before:
        raise RuntimeError("The release did not reach the server.")
    return seconds


def _cpu_seconds(process: psutil.Process) -> float:
    """The CPU time of all the server's threads, including its idle time between changes."""
    times = process.cpu_times()
    return times.user + times.system


if __name__ == "__main__":
    print(table(run()))
