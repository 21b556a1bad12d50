"""Real Chromium against a real server on loopback."""

import os
import shutil

import pytest

from benchmarks.servers import Server, launch_chromium
from tests.browser.driving import Visitor


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            if os.environ.get("CI") or shutil.which("chromium"):
                raise
            pytest.skip("No browser. Put chromium on PATH, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def regular(browser):
    """One tab for many tests: with its scripts already compiled, a page opens three times as fast."""
    return Visitor(browser)


@pytest.fixture
def visit(browser, server, regular):
    """`visit("page=evaluate")` opens the dashboard in a new session, and gives a Visitor.

    A test's second visitor, like one with options or at another server, has a fresh browser profile.
    The test fails afterwards if a page showed a traceback, threw, or asked another host for anything.
    """
    visitors = []

    def open_page(query="", at=server, **context):
        visitors.append(Visitor(browser, **context) if visitors or context or at is not server else regular)
        visitors[-1].open(f"{at.url}?{query}" if query else at.url)
        return visitors[-1]

    yield open_page
    faults = [fault for visitor in visitors for fault in visitor.report()]
    for visitor in set(visitors) - {regular}:
        visitor.context.close()
    assert not faults
