"""Use the dashboard's pages as a visitor does."""

import os
import time
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
NEXT_FRAME = "new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 25))"

# Each look comes after a frame, so a slow browser has had its turn to resize and redraw.
LOOKS_BUSY = f"""async () => {{
    await {NEXT_FRAME};
    const board = document.querySelector(".bv-board");
    return Boolean(
        !document.querySelector("[data-test-script-state=notRunning] .st-key-link, #page > main")
        || document.querySelector("html:not([data-bv-link=idle]), #root .bv-scores[data-moving]")
        || document.querySelector("#root .bv-scores[data-source]:not([data-source=core])")
        || (document.querySelector(".st-key-board") && !board)
        || document.getAnimations().some(({{effect}}) => effect.target?.tagName === "DETAILS")
        || (board && board.dataset.stamp !== document.documentElement.dataset.bvStamp)
    );
}}"""


def missing(advice):
    """A browser that is not installed fails a test in CI, and skips it elsewhere."""
    (pytest.fail if os.environ.get("CI") or os.environ.get("BROWSER_REQUIRED") else pytest.skip)(advice)


def kind(frame):
    """Of a message from the server."""
    return ForwardMsg.FromString(frame).WhichOneof("type")


class Visitor:
    def __init__(self, browser, **options):
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        self.context.set_default_timeout(20_000)
        self.page = self.context.new_page()
        self.faults, self.requests, self.sent = [], [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        # A page looks idle until the server starts its run, so only the line shows that an answer is due.
        self.awaited = []
        self.page.on("websocket", self.watch)

    def watch(self, line):
        line.on("framesent", self.note_sent)
        line.on("framereceived", self.note_received)

    def note_sent(self, frame):
        self.sent.append(frame)
        message = BackMsg.FromString(frame)
        request = message.rerun_script
        # The server may drop a timer's request, or the board's, whose own wait shows in `data-bv-link`.
        from_board = any(widget.HasField("json_trigger_value") for widget in request.widget_states.widgets)
        if message.HasField("rerun_script") and not request.is_auto_rerun and not from_board:
            self.awaited = ["new_session", "script_finished"]  # how every run begins and ends

    def note_received(self, frame):
        if self.awaited and kind(frame) == self.awaited[0]:
            self.awaited.pop(0)

    def open(self, url):
        self.page.goto(url)
        self.settle()

    def settle(self, looks=4):
        """Wait until the server has answered everything, and the board, if any, has drawn the answer."""
        quiet, deadline = 0, time.monotonic() + 30
        while quiet < looks:
            assert time.monotonic() < deadline, f"The page never came to rest. Still due: {self.awaited}"
            quiet = 0 if self.page.evaluate(LOOKS_BUSY) or self.awaited else quiet + 1

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def expect_scores(self, training, held_out):
        expect(self.page.locator("[data-score] strong")).to_have_text([training, held_out])

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def choose(self, label, option):
        """In a select box: the browser's own, or one of Streamlit's."""
        box = self.page.get_by_role("combobox", name=label)
        if box.evaluate("box => box.tagName") == "SELECT":
            box.select_option(label=option)
        else:
            box.click()
            self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def click_text(self, text):
        """A page of the navigation, a view, a checkbox or a folded section."""
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def enter(self, box, text):
        box.fill(text)
        box.press("Enter")
        self.settle()

    def click_at(self, x, y, panel=0):
        """A place in the picture, in its axes' units."""
        self.page.mouse.click(*on_screen(plots(self.page)[panel], x, y))
        self.settle()

    def upload(self, name, text, index=0):
        """Hands over a file, and does not wait for the answer."""
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        self.page.locator("input[type=file]").nth(index).set_input_files(file)

    def report(self):
        """What went wrong since the last report."""
        faults = self.faults + self.page.get_by_test_id("stException").all_inner_texts()
        local = ("http://127.0.0.1:", "blob:", "data:", "file:")
        faults += [url for url in self.requests if not url.startswith(local)]
        self.faults, self.requests = [], []
        return faults

    def leave(self):
        faults = self.report()
        self.context.close()
        return faults


def state(page):
    """What is drawn, in the axes' units where it can be, and the numbers beside it."""
    return (
        [box.input_value() for box in page.locator(".bv-priors [type=text]").all()],
        page.locator(".bv-score strong").all_inner_texts(),
        page.evaluate("[...document.querySelector('.bv-graph').data[0].x].map((x) => x.toPrecision(9))"),
        [rings.get_attribute("d").count("M") for rings in page.locator(".bv-wrong").all()],
        page.locator(".bv-answer").count(),
    )


def shown(page):
    """The same, with the words around the picture."""
    parts = "legend, .bv-terms, .bv-lesson, .bv-fork, .bv-sheet, .bv-area figcaption, .bv-ranking"
    return state(page), page.locator(f".bv-{parts}").all_text_contents()


def saved(visitor, kind):
    visitor.page.locator(".bv-save > summary").first.click()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name=f"As {kind}").click()
    return download.value.path().read_bytes()


def saved_words(visitor):
    return "".join(ElementTree.fromstring(saved(visitor, "SVG")).itertext())


def drag(page, start, end, steps=8, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    if release:
        page.mouse.up()


def next_frames(page, count=4):
    """Unlike a fixed pause, this is long enough on any machine."""
    for _ in range(count):
        page.evaluate(NEXT_FRAME)


def along(locator, share):
    """The point at that share of an element's width."""
    box = locator.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def plots(page):
    """Each of Plotly's subplots: its box on the screen, and the ranges that it shows."""
    return page.evaluate(
        """() => {
        const graph = document.querySelector(".bv-area .bv-graph");
        return graph.data.map(({xaxis, yaxis}) => ({
            ...graph.querySelector(`.drag[data-subplot=${xaxis}${yaxis}]`).getBoundingClientRect().toJSON(),
            xRange: graph.layout[xaxis.replace("x", "xaxis")].range,
            yRange: graph.layout[yaxis.replace("y", "yaxis")].range,
        }));
    }"""
    )


def on_screen(plot, x, y):
    (left, right), (bottom, top) = plot["xRange"], plot["yRange"]
    return (
        plot["x"] + plot["width"] * (x - left) / (right - left),
        plot["y"] + plot["height"] * (top - y) / (top - bottom),
    )
