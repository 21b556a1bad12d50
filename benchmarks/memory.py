"""Whether the server's resident memory levels off, over many changes and over many visitors.

It levels off if, from the second quarter of the run to the last, its median grows by less than an allowance
for each step between. The first quarter is left for imports and caches.
"""

import asyncio
from collections.abc import Callable, Coroutine
from statistics import median

import psutil

from benchmarks.apps import App, serving
from benchmarks.crowd import gathered
from benchmarks.report import Row, table
from benchmarks.session import opened
from benchmarks.tables import random_csv
from benchmarks.visitors import OurVisitor, open_page, upload

CHANGES, STAYING, BYTES_A_CHANGE = 1_000, 10, 10_000  # less than half of one scene
# Memory rises and falls by about 50 MB as garbage is collected, so each quarter needs many visitors.
VISITORS, CHANGES_A_VISIT, BYTES_A_VISITOR = 400, 5, 100_000  # a fifth of one upload
ROWS, FEATURES = 10_000, 6
# Streamlit keeps a departed visitor's session for 120 s by default, which is much of this run.
SESSION_SECONDS = 2
LONGEST_RUN = 600

Sample = Callable[[], None]


def run() -> list[Row]:
    visits = (
        f"{VISITORS} visitors who come, upload {ROWS:,} rows, make {CHANGES_A_VISIT} changes and go"
        f" (`server.disconnectedSessionTTL` shortened to {SESSION_SECONDS} s)"
    )
    return [
        _row(f"{CHANGES:,} changes", _resident_bytes(_change), "change", BYTES_A_CHANGE),
        _row(visits, _resident_bytes(_come_and_go), "visitor", BYTES_A_VISITOR),
    ]


def _resident_bytes(work: Callable[[str, Sample], Coroutine[None, None, None]]) -> list[int]:
    samples: list[int] = []
    with serving(App.OURS, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(SESSION_SECONDS)) as server:
        process = psutil.Process(server.process.pid)
        steps = work(server.url, lambda: samples.append(process.memory_info().rss))
        asyncio.run(asyncio.wait_for(steps, LONGEST_RUN))
    return samples


async def _change(url: str, sample: Sample) -> None:
    async with gathered(App.OURS, url, STAYING) as visitors:
        for step in range(CHANGES):
            await visitors[step % STAYING].change()
            sample()


async def _come_and_go(url: str, sample: Sample) -> None:
    for seed in range(VISITORS):
        async with opened(url) as session:
            await upload(session, random_csv(ROWS, FEATURES, seed))
            await open_page(session, "Explore")
            visitor = OurVisitor(session, seed)
            await visitor.change_prior()  # or they would be the table's own frequencies
            for _ in range(CHANGES_A_VISIT - 1):
                await visitor.change()
        sample()


def _row(work: str, samples: list[int], step: str, allowance: int) -> Row:
    quarter = len(samples) // 4
    medians = [median(samples[index * quarter : (index + 1) * quarter]) for index in range(4)]
    growth = (medians[3] - medians[1]) / (2 * quarter)
    by_quarter = ", ".join(f"{each / 1e6:.0f}" for each in medians)
    return Row(
        work=f"Server memory over {work}",
        ours=f"{by_quarter} MB by quarter, peak {max(samples) / 1e6:.0f} MB",
        peer="none",
        result=f"{growth / 1000:+,.1f} kB a {step} from the second quarter to the last",
        target=f"levels off: under {allowance / 1000:.0f} kB a {step}",
        met=growth < allowance,
    )


if __name__ == "__main__":
    print(table(run()))
