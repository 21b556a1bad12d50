"""A browser that lags behind the server still shows, and reports, controls that the server has replaced."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Visitor, kind


class LaggingVisitor(Visitor):
    def __init__(self, browser):
        super().__init__(browser)
        self.held = None
        self.page.route_web_socket("**/_stcore/stream", self.connect)

    def connect(self, line):
        self.line = line
        line.connect_to_server().on_message(self.relay)

    def relay(self, frame):
        if self.held is None or kind(frame) == "file_urls_response":
            self.line.send(frame)
        else:
            self.held.append(frame)

    @contextmanager
    def lagging(self, gap_ms=0):
        """Holds back the server's messages. Given a gap between them, the page draws each on its own."""
        self.held = []
        yield
        while self.held:
            self.line.send(self.held.pop(0))
            if gap_ms:
                self.page.wait_for_timeout(gap_ms)
        self.held = None
        self.settle()

    @contextmanager
    def unseen_run(self):
        """Waits until the server has answered the block. The page shows nothing of it."""
        before = len(self.held)
        yield
        for _ in range(400):
            if "script_finished" in map(kind, self.held[before:]):
                return
            self.page.wait_for_timeout(50)
        pytest.fail("The server did not answer.")


@pytest.fixture
def visitor(browser, server):
    lagging = LaggingVisitor(browser)
    lagging.open(f"{server.url}?page=data")
    yield lagging
    assert not lagging.leave()


def test_a_click_straight_after_an_upload_keeps_the_new_table(visitor):
    page = visitor.page
    rows = "".join(f"{i},{i * i % 7},{'ab'[i % 2]}\n" for i in range(20))
    # The first replaces the sidebar's choice of Iris; the second, the first one's reading choices.
    for label in ["breed", "grade"]:
        with visitor.lagging():
            with visitor.unseen_run():
                visitor.upload(f"{label}.csv", f"x,y,{label}\n{rows}")
            with visitor.unseen_run():
                page.get_by_role("radio", name="Explore").click()
        assert (visitor.address.get("data"), visitor.address.get("page")) == ("upload", None)
        expect(page.get_by_role("combobox", name="Data")).to_have_value(f"{label}.csv")
        page.get_by_role("radio", name="Data").click()
        visitor.settle()


def test_a_click_straight_after_a_button_does_not_undo_it(visitor):
    page = visitor.page
    with visitor.lagging():
        with visitor.unseen_run():
            page.get_by_role("button", name="Explore this table").click()
        with visitor.unseen_run():
            page.get_by_text("sepal width", exact=True).click()
    assert visitor.address == {"features": "sepal_length,petal_length,petal_width"}


def test_the_clicker_still_works_after_a_page_that_arrived_bit_by_bit(visitor, server):
    visitor.open(f"{server.url}?page=lessons&lesson=1&step=5&reveal=1")
    # The next lesson's table takes the place of this one's line to Python, which is then mounted again.
    with visitor.lagging(gap_ms=30), visitor.unseen_run():
        visitor.page.keyboard.press("PageDown")
    visitor.page.keyboard.press("PageDown")
    expect(visitor.page.locator(".bv-answer")).to_be_visible()
    visitor.settle()
    assert (visitor.address["lesson"], visitor.address["reveal"]) == ("2", "1")
