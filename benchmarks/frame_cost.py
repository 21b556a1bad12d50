"""The main thread's CPU time for a frame of a drag, beside that of a bare page with a slider."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.mouse import sweep
from benchmarks.tab import WINDOW

FLOOR = (Path(__file__).parent / "baselines" / "floor.html").as_uri()
ROUNDS, SECONDS = 5, 2
# probe.js is left out, since reading the whole picture would be a good part of what is measured.
COUNT_FRAMES = """(slider) => {
    const count = { frames: 0, on: true };
    let last = slider.value;
    const look = () => {
        if (slider.value !== last) count.frames++;
        last = slider.value;
        if (count.on) requestAnimationFrame(look);
    };
    look();
    return count;
}"""


def frame_seconds(browser: Browser, port: int, urls: Sequence[str]) -> list[float]:
    """For each page, the median of several drags. They take turns, after one drag each to warm up."""
    with ExitStack() as stack:
        pages = [stack.enter_context(browser.new_context(viewport=WINDOW)).new_page() for _ in urls]
        for page, url in zip(pages, urls, strict=True):
            page.goto(url)
            page.locator("canvas" if url == FLOOR else ".bv-board[data-stamp]").wait_for()
        rounds = [[_drag(page, port) for page in pages] for _ in range(1 + ROUNDS)]
    return [median(each) for each in zip(*rounds[1:], strict=True)]


def _drag(page: Page, port: int) -> float:
    slider = page.locator("input[type=range]").nth(0 if page.url == FLOOR else 1)
    box = slider.bounding_box()
    assert box is not None
    left, right = (box["x"] + share * box["width"] for share in (0.1, 0.9))
    y = box["y"] + box["height"] / 2
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    page.mouse.move(left, y)
    page.mouse.down()
    count, before = slider.evaluate_handle(COUNT_FRAMES), busy()
    sweep(page, port, left, right, y, SECONDS)
    seconds = busy() - before
    frames = int(count.evaluate("(count) => Object.assign(count, { on: false }).frames"))
    page.mouse.up()
    page.wait_for_timeout(500)  # wait for the reply, or it would count towards the next page
    tools.detach()
    return seconds / frames
