"""A Chromium tab on one of the apps, used with the mouse and watched by probe.js."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, ViewportSize

PROBE = Path(__file__).with_name("probe.js")
SLIDERS = ".bv-prior input[type=range], [data-testid=stSlider] [role=group]"
WINDOW = ViewportSize(width=1280, height=720)
QUIET_MS = 300
AT_REST = f"""() => probe.frames.length
    && performance.now() - probe.frames.at(-1) > {QUIET_MS}
    && document.querySelector("[data-test-script-state=notRunning], #page")
    && !document.querySelector("[data-bv-link=waiting]")"""
CHOOSE = """(box, label) => {
    dispatchEvent(new PointerEvent("pointerdown"));
    box.selectedIndex = [...box.options].findIndex((option) => option.text.includes(label));
    box.dispatchEvent(new Event("change", { bubbles: true }));
}"""


class Tab:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.messages = 0  # WebSocket frames sent
        page.on("websocket", lambda line: line.on("framesent", self._count))

    def _count(self, _: bytes | str) -> None:
        self.messages += 1

    def frames(self) -> list[float]:
        """When each new picture showed, in seconds since the mouse was last pressed or the visit began."""
        return list(self.page.evaluate("probe.frames.map((time) => (time - probe.pressed) / 1000)"))

    def painted(self) -> float:
        """Wait for a new picture and for the app to come to rest. Gives the time of the last picture."""
        self.page.wait_for_function(AT_REST, polling=100)
        self.page.evaluate("probe.watching = false")  # or a waiting tab would slow the one that is measured
        return self.frames()[-1]

    def on_slider(self, share: float) -> tuple[float, float]:
        """The place that lies this far along the second class's slider."""
        box = self.page.locator(SLIDERS).nth(1).bounding_box()
        assert box is not None
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def on_checkbox(self, label: str) -> tuple[float, float]:
        return _middle(self.page.get_by_test_id("stCheckbox").get_by_text(label))

    def on_button(self, name: str) -> tuple[float, float]:
        return _middle(self.page.get_by_role("button", name=name, exact=True))

    def choose(self, box: Locator, label: str) -> float:
        """The seconds from a choice in one of the browser's own select boxes to the finished picture."""
        box.evaluate(CHOOSE, label)
        return self.painted()

    def click(self, place: tuple[float, float]) -> float:
        """The seconds from the press to the finished picture."""
        self.page.mouse.move(*place)
        self.page.wait_for_timeout(50)
        self.page.mouse.click(*place)
        return self.painted()


def _middle(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@contextmanager
def visiting(browser: Browser, url: str, prepare: Callable[[Page], None] | None = None) -> Iterator[Tab]:
    """A tab that began with an empty cache, and has drawn its first picture."""
    with browser.new_context(viewport=WINDOW) as context:
        context.add_init_script(path=PROBE)
        tab = Tab(context.new_page())
        if prepare:
            prepare(tab.page)
        tab.page.goto(url, wait_until="commit")
        tab.painted()
        yield tab
