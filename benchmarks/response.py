"""How soon one visitor sees the picture in Chromium, and what a slider costs the server, on Iris."""

from collections.abc import Callable
from contextlib import ExitStack
from statistics import median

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
            picture = _picture_changes(tabs[App.OURS])
        first_visit = _in_turns(lambda app: _first_visit(browser, servers[app]), VISITS)
    return [
        comparison("Prior change, input to paint, median", prior, 15),
        comparison("Ticking a feature, input to paint, median", feature, 2),
        against_lean("Ticking a feature", feature, 0.4),
        *(
            against_lean(f"Changing the {name}", feature | {App.OURS: own}, 0.2)
            for name, own in picture.items()
        ),
        comparison("First visit, to a drawn map, median", first_visit, 1),
        against_lean("First visit", first_visit, 0.9),
        comparison("Server CPU per slider release, mean", cpu, 10),
    ]


def _in_turns(seconds: Callable[[App], float], count: int) -> dict[App, float]:
    """Each app's median time. The apps alternate, so that a busy moment does not affect only one."""
    rounds = [{app: seconds(app) for app in App} for _ in range(count)]
    return {app: median(each[app] for each in rounds) for app in App}


def _picture_changes(tab: Tab) -> dict[str, float]:
    """The baselines have no such controls. Any change costs them what ticking a feature does."""
    axis = tab.page.get_by_role("combobox", name="x axis")
    axes = median(tab.choose(axis, ("sepal width", "sepal length")[turn % 2]) for turn in range(CLICKS))
    views = {name: tab.on_button(name) for name in ("Pairs", "Map")}
    rounds = [[tab.click(place) for place in views.values()] for _ in range(CLICKS // 2)]
    pairs, map_ = map(median, zip(*rounds, strict=True))
    return {"axes": axes, "view to Pairs": pairs, "view to the map": map_}


def _first_visit(browser: Browser, server: Server) -> float:
    with visiting(browser, server.url) as tab:
        return tab.frames()[0]


def _priors(browser: Browser, server: Server) -> tuple[float, float]:
    """The seconds to paint a new prior, and those of the server's CPU."""
    with visiting(browser, server.url) as tab:
        tab.click(tab.on_slider(0.6))  # to warm up
        before = server.cpu_seconds()
        seconds = median(_move_prior(tab, turn) for turn in range(CLICKS))
        return seconds, (server.cpu_seconds() - before) / CLICKS


def _move_prior(tab: Tab, turn: int) -> float:
    """A click on the slider's track, at a new place each time: a press, a change and a release in one."""
    before = tab.messages
    seconds = tab.click(tab.on_slider((0.55 if turn % 2 else 0.12) + 0.3 * turn / CLICKS))
    if tab.messages == before:
        raise RuntimeError("The release did not reach the server.")
    return seconds


if __name__ == "__main__":
    print(table(run()))
