"""A browser that lags behind the server still shows, and reports, controls that the server has replaced."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.driving import Visitor, kind, next_frames


def ends_an_answer(frame):
    early = ForwardMsg.FromString(frame).script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return kind(frame) == "script_finished" and not early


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

    def deliver(self, count):
        """Lets through only the first of the held messages."""
        for _ in range(count):
            self.line.send(self.held.pop(0))

    @contextmanager
    def unseen_run(self):
        """Waits until the server has answered the block. The page shows nothing of it."""
        before = len(self.held)
        yield
        for _ in range(400):
            if any(map(ends_an_answer, self.held[before:])):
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


def test_the_answer_to_one_measurement_does_not_wipe_the_next(visitor, server):
    visitor.open(server.url)

    def measure(name, value):
        with visitor.unseen_run():
            visitor.page.locator(f".bv-measurements input[name={name}]").fill(value)
            visitor.page.keyboard.press("Tab")

    with visitor.lagging():
        measure("sepal_length", "6")
        first_answer = len(visitor.held)
        measure("sepal_width", "2.9")
        visitor.deliver(first_answer)
        expect(visitor.page.locator(".bv-terms")).to_be_visible()
        measure("petal_length", "4.9")
    assert visitor.address == {"point": "sepal_length:6,sepal_width:2.9,petal_length:4.9"}


def test_the_answer_to_one_slice_slider_does_not_pull_the_next_back(visitor, server):
    visitor.open(f"{server.url}?plane=slice")
    page = visitor.page

    def slide(name, value):
        with visitor.unseen_run():
            page.get_by_role("slider", name=name).fill(value)

    with visitor.lagging():
        slide("sepal length", "5")
        first_answer = len(visitor.held)
        slide("sepal width", "4")
        visitor.deliver(first_answer)
        next_frames(page, 10)
        slide("sepal length", "7")
    assert visitor.address["slice"] == "sepal_length:7,sepal_width:4"
