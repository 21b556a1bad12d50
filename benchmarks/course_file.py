"""The exported Iris course: its size, and how soon it draws beside a first visit to the server."""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from bayesviz.session.changes import started
from benchmarks.apps import App, serving
from benchmarks.report import Row, duration, table
from benchmarks.servers import launch_chromium
from benchmarks.tab import visiting

VISITS, MOST_BYTES, MOST_SHARE = 7, 3_000_000, 0.5


def run() -> list[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        launch_chromium(playwright) as browser,
        serving(App.OURS) as server,
    ):
        size = (path := Path(folder, "iris.html")).write_bytes(export_html(CourseExport(started())).encode())
        seconds: dict[str, list[float]] = {path.as_uri(): [], server.url: []}
        for _ in range(1 + VISITS):  # the first warms the server up
            for url, taken in seconds.items():
                with visiting(browser, url) as tab:
                    taken.append(tab.frames()[0])
    file, served = (median(taken[1:]) for taken in seconds.values())
    written, share = f"{size / 1e6:.2f} MB", file / served
    return [
        Row("The exported Iris course", written, "none", written, "at most 3 MB", size <= MOST_BYTES),
        Row(
            "The exported file, to a drawn map, median",
            duration(file),
            f"a first visit to our server, {duration(served)}",
            f"{share:.2f} times the time",
            f"at most {MOST_SHARE}",
            share <= MOST_SHARE,
        ),
    ]


if __name__ == "__main__":
    print(table(run()))
