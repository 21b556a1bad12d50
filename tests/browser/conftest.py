"""Real Chromium against a real server on loopback."""

import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from bayesviz.cli import main
from benchmarks.servers import Server, launch_chromium
from tests.browser.driving import Visitor, missing
from tests.lessons.test_files import CELLAR

# The headless build is the same engine without a window to set up for each visitor.
PROGRAM = "chromium-headless-shell" if shutil.which("chromium-headless-shell") else "chromium"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        chromium = launch_chromium(playwright, program=PROGRAM)
    except Error:
        if shutil.which(PROGRAM):
            raise
        missing("No browser. Put chromium on PATH, or run `playwright install chromium`.")
    yield chromium
    chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def regulars(browser):
    """Tabs for many tests: with its scripts already compiled, a page opens three times as fast."""
    return [Visitor(browser), Visitor(browser)]


@pytest.fixture
def visit(browser, server, regulars):
    """`visit("page=evaluate")` opens the dashboard in a new session, and gives a Visitor.

    No two visitors of a test share a browser profile, and `fresh` or any option gives an unused one.
    The test fails afterwards if a page showed a traceback, threw, or asked another host for anything.
    """
    visitors, free = [], list(regulars)

    def open_page(query="", at=server, color_scheme="light", fresh=False, **options):
        visitor = Visitor(browser, **options) if fresh or options or not free else free.pop(0)
        visitors.append(visitor)
        visitor.page.emulate_media(color_scheme=color_scheme)
        visitor.open(f"{at.url}?{query}" if query else at.url)
        return visitor

    yield open_page
    faults = [fault for visitor in visitors for fault in visitor.report()]
    for visitor in visitors:
        if visitor in regulars:
            visitor.page.goto("about:blank")  # or it would keep calling a server that has stopped
        else:
            visitor.context.close()
    assert not faults


@pytest.fixture(scope="session")
def course_file(tmp_path_factory):
    """Iris, with the built-in lessons and a teacher's."""
    path = tmp_path_factory.mktemp("site") / "bayes" / "week 3" / "course.html"
    path.parent.mkdir(parents=True)
    assert main(["export", "--lessons", str(CELLAR), "-o", str(path)]) == 0
    return path


@pytest.fixture
def offline(browser):
    """A visitor with no network, who must get by on the file alone."""
    visitor = Visitor(browser, offline=True)
    yield visitor
    assert not [url for url in visitor.requests if not url.startswith(("data:", "blob:", "file:"))]
    assert not visitor.leave()
