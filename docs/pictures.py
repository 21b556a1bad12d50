"""Make the pictures in docs/images from the running dashboard: `python -m docs.pictures`."""

import io
import math
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.servers import Server, launch_chromium
from benchmarks.tab import Tab, visiting

IMAGES = Path(__file__).parent / "images"
STILLS = {"explore.png": "row=84", "explore-ja.png": "priors=1,1,8&row=84&lang=ja"}
EXAMPLE = "page=sandbox&normals=0:1,2:1"
PETALS = "features=petal_length,petal_width"
FIGURES = {
    "equal-priors.png": [f"{EXAMPLE}&probe=0.5"],
    "unequal-priors.png": [f"{EXAMPLE}&shares=1,4"],
    "qda-lda.png": [PETALS, f"{PETALS}&pooling=1"],
}
FRAMES, FRAME_MS, WIDTH = 44, 80, 960


def main() -> None:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser, Server() as server:
        for name, query in STILLS.items():
            with visiting(browser, f"{server.url}?{query}") as tab:
                _screenshot(tab.page).save(IMAGES / name, optimize=True)
        for name, queries in FIGURES.items():
            panels = [_figure(browser, f"{server.url}?{query}") for query in queries]
            _side_by_side(panels).save(IMAGES / name, optimize=True)
        # The sepals overlap, so a prior moves their boundary far.
        with visiting(browser, f"{server.url}?features=sepal_length,sepal_width") as tab:
            _animate(tab, IMAGES / "drag.gif")


def _figure(browser: Browser, url: str) -> Image.Image:
    """The picture as the Save menu gives it, without its caption."""
    with visiting(browser, url) as tab:
        tab.page.locator(".bv-save > summary").first.click()
        tab.page.get_by_role("checkbox", name="with its caption").uncheck()
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name="As PNG").click()
        return Image.open(download.value.path()).convert("RGB")


def _side_by_side(panels: list[Image.Image]) -> Image.Image:
    width, height = max(panel.width for panel in panels), max(panel.height for panel in panels)
    row = Image.new("RGB", (width * len(panels), height), "white")
    for place, panel in enumerate(panels):
        row.paste(panel, (place * width, 0))
    row.thumbnail((700 * len(panels), height), Image.Resampling.LANCZOS)
    return row.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)


def _animate(tab: Tab, path: Path) -> None:
    """One swing of a prior, up and down and back, with the button held throughout."""
    mouse, frames = tab.page.mouse, []
    mouse.move(*tab.on_slider(0.36))
    mouse.down()
    for frame in range(FRAMES):
        swing = math.sin(2 * math.pi * frame / FRAMES)
        mouse.move(*tab.on_slider(0.36 + swing * (0.45 if swing > 0 else 0.22)))
        tab.page.wait_for_timeout(60)
        frames.append(_screenshot(tab.page).resize((WIDTH, WIDTH * 9 // 16), Image.Resampling.LANCZOS))
    # With one palette, a frame stores only what changed.
    palette = frames[FRAMES // 4].quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


def _screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    main()
