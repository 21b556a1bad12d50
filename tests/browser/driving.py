"""Use the dashboard's pages as a visitor does."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, browser, **options):
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        self.context.set_default_timeout(20_000)
        self.page = self.context.new_page()
        self.faults, self.requests, self.sent = [], [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda line: line.on("framesent", lambda frame: self.sent.append(frame)))

    def open(self, url):
        self.page.goto(url)
        self.settle()

    def settle(self, calm=150):
        """Wait until the server has answered everything, and the board, if any, has drawn the answer."""
        quiet = """(calm) => {
            const board = document.querySelector(".bv-board");
            const busy = !document.querySelector("[data-test-script-state=notRunning] .st-key-link")
                || document.querySelector("html:not([data-bv-link=idle]), .bv-scores:not([data-source=core])")
                || (document.querySelector(".st-key-board") && !board)
                || (board && board.dataset.stamp !== document.documentElement.dataset.bvStamp);
            window.quietSince = busy ? undefined : (window.quietSince ?? performance.now());
            return performance.now() - window.quietSince >= calm;
        }"""
        self.page.evaluate("window.quietSince = undefined")
        self.page.wait_for_function(quiet, arg=calm, polling=25, timeout=30_000)

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def expect_scores(self, training, held_out):
        expect(self.page.locator("[data-score] strong")).to_have_text([training, held_out])

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def choose(self, label, option):
        """In one of Streamlit's select boxes."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def click_text(self, text):
        """A page of the navigation, a view, a checkbox or a folded section."""
        self.page.get_by_text(text, exact=True).first.click()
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


def drag(page, start, end, steps=8, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    if release:
        page.mouse.up()


def along(locator, share):
    """The point at that share of an element's width."""
    box = locator.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def plots(page):
    """Each of Plotly's subplots: its box on the screen, and the ranges that it shows."""
    return page.evaluate(
        """() => {
        const graph = document.querySelector(".bv-stage .bv-graph");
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
