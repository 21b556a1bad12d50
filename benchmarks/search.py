"""How long other visitors wait while one runs a long subset search, against their wait without it."""

import asyncio

from benchmarks.apps import App, serving
from benchmarks.crowd import Waits, gathered, keep_changing
from benchmarks.report import Row, duration, table
from benchmarks.session import Session, WrongReply, opened
from benchmarks.tables import random_csv
from benchmarks.visitors import open_page, send, upload

VISITORS, SECONDS = 30, 30
ROWS, FEATURES = 2_000, 16  # about the largest search that tries every subset
LONGEST_P95 = 0.5  # seconds


def run() -> list[Row]:
    with serving(App.OURS) as server:
        alone = asyncio.run(_others(server.url))
    with serving(App.OURS) as server:
        beside = asyncio.run(_others_beside_a_search(server.url))
    return [
        Row(
            work=f"{VISITORS} visitors while one ranks subsets of {ROWS:,} rows x {FEATURES} features: p95",
            ours=f"{beside}, longest {duration(max(beside.seconds))}",
            peer=f"ours without the search, {alone}, longest {duration(max(alone.seconds))}",
            result=f"{beside.p95 / alone.p95:.1f}x the time",
            target=f"under {duration(LONGEST_P95)}, and no error",
            met=beside.p95 < LONGEST_P95 and beside.faultless,
        )
    ]


async def _others(url: str) -> Waits:
    async with gathered(App.OURS, url, VISITORS) as visitors:
        return await keep_changing(visitors, SECONDS)


async def _others_beside_a_search(url: str) -> Waits:
    async with gathered(App.OURS, url, VISITORS) as visitors, opened(url) as searcher:
        async with asyncio.timeout(60):
            await upload(searcher, random_csv(ROWS, FEATURES))
            await open_page(searcher, "Feature subsets")
        shares: list[int] = []
        async with asyncio.TaskGroup() as tasks:
            searching = tasks.create_task(_keep_searching(searcher, shares))
            waits = await keep_changing(visitors, SECONDS)
            searching.cancel()
    if len(set(shares)) < 2:
        raise WrongReply("the search made no progress")
    return waits


async def _keep_searching(session: Session, shares: list[int]) -> None:
    """Notes the progress bar's readings. When a search ends, new priors start the next."""
    while True:
        if not session.elements("progress"):
            raise WrongReply("the search was too short to show a progress bar")
        while bars := session.elements("progress"):
            shares.append(bars[0].value)
            await session.finished()
        await send(session, priors=[1, 1, 1 + len(shares) / 1000])


if __name__ == "__main__":
    print(table(run()))
