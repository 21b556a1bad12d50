"""Make the pictures in docs/images from the running dashboard: `python -m docs.pictures`."""

import io
import math
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.servers import Server, launch_chromium
from benchmarks.tab import Tab, visiting

IMAGES = Path(__file__).parent / "images"
STILLS = {"explore.png": "row=84", "explore-ja.png": "priors=1,1,8&row=84&lang=ja"}
FRAMES, FRAME_MS, WIDTH = 44, 80, 960


def main() -> None:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser, Server() as server:
        for name, query in STILLS.items():
            with visiting(browser, f"{server.url}?{query}") as tab:
                _screenshot(tab.page).save(IMAGES / name, optimize=True)
        # The sepals overlap, so a prior moves their boundary far.
        with visiting(browser, f"{server.url}?features=sepal_length,sepal_width") as tab:
            _animate(tab, IMAGES / "drag.gif")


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
