"""A class that opens the link at once, with empty caches, and one such visit on a slow connection."""

import asyncio
import random
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Browser, Page, Request, sync_playwright

from benchmarks.apps import App, against_lean, serving
from benchmarks.report import Row, table
from benchmarks.servers import Server, launch_chromium
from benchmarks.session import WrongReply, opened
from benchmarks.tab import visiting
from benchmarks.visitors import visitor_of

APPS = (App.OURS, App.LEAN)
VISITORS, SECONDS, CONNECTIONS = 100, 10, 6  # a browser opens six connections to one host
MOST_REQUESTS, MOST_BYTES = 45, 2_300_000
SLOW = {"offline": False, "latency": 40, "downloadThroughput": 5e6 / 8, "uploadThroughput": 5e6 / 8}
SLOW_VISITS = 3


def run() -> list[Row]:
    with ExitStack() as stack:
        servers = {app: stack.enter_context(serving(app)) for app in APPS}
        servers[App.LEAN].strict = False  # a baseline that breaks under the load is a result
        with sync_playwright() as playwright, launch_chromium(playwright) as browser:
            files = {app: _files(browser, servers[app]) for app in APPS}
            rounds = [{app: _slow_visit(browser, servers[app]) for app in APPS} for _ in range(SLOW_VISITS)]
        waits, cpu = {}, {}
        for app, server in servers.items():
            before = server.cpu_seconds()
            waits[app] = float(np.percentile(asyncio.run(_arrive(app, server, list(files[app]))), 95))
            cpu[app] = (server.cpu_seconds() - before) / VISITORS
    slow = {app: median(each[app] for each in rounds) for app in APPS}
    return [
        against_lean(
            f"{VISITORS} visitors arrive within {SECONDS} s: files and first picture, p95", waits, 0.1
        ),
        against_lean("Server CPU for one such visit", cpu, 0.5),
        _size(files),
        against_lean("A first visit at 5 Mbit/s and 40 ms, median", slow, 0.4),
    ]


def _files(browser: Browser, server: Server) -> dict[str, int]:
    """The paths that a first visit in Chromium asks for, and the bytes that each takes."""
    requests: list[Request] = []
    with visiting(
        browser, server.url, lambda page: page.on("requestfinished", lambda each: requests.append(each))
    ):
        sent = (each for each in requests if each.url.startswith("http"))
        return {urlsplit(each.url).path: each.sizes()["responseBodySize"] for each in sent}


def _size(files: dict[App, dict[str, int]]) -> Row:
    ours, lean = (f"{len(files[app])} requests, {sum(files[app].values()) / 1e6:.2f} MB" for app in APPS)
    is_met = len(files[App.OURS]) <= MOST_REQUESTS and sum(files[App.OURS].values()) <= MOST_BYTES
    target = f"at most {MOST_REQUESTS} and {MOST_BYTES / 1e6} MB"
    return Row("Requests and bytes of a first visit", ours, f"{App.LEAN} {lean}", ours, target, is_met)


def _slow_visit(browser: Browser, server: Server) -> float:
    def throttle(page: Page) -> None:
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", SLOW)

    with visiting(browser, server.url, throttle) as tab:
        return tab.frames()[0]


async def _arrive(app: App, server: Server, paths: list[str]) -> list[float]:
    """Each visitor's wait. All stay connected until the last one has a picture."""
    everybody = asyncio.Barrier(VISITORS)

    async def visit(seed: int) -> float:
        await asyncio.sleep(random.Random(seed).uniform(0, SECONDS))
        start, waiting = time.perf_counter(), iter(paths)
        await asyncio.gather(*(_fetch(server.port, waiting) for _ in range(CONNECTIONS)))
        async with opened(server.url) as session:
            visitor_of(app, session, seed).shown()  # it fails if there is no picture
            seconds = time.perf_counter() - start
            await everybody.wait()
        return seconds

    return await asyncio.gather(*map(visit, range(VISITORS)))


async def _fetch(port: int, paths: Iterator[str]) -> None:
    """By hand, since an HTTP library would take more of the two cores than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 20)
    for path in paths:
        writer.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAccept-Encoding: gzip\r\n\r\n".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200") or not (
            length := re.search(rb"(?i)content-length: (\d+)", head)
        ):
            raise WrongReply(f"{path} gave {head[:40]!r}")
        await reader.readexactly(int(length[1]))
    writer.close()


if __name__ == "__main__":
    print(table(run()))
