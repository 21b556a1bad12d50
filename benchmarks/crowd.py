"""Many visitors at once, each changing something every few seconds, and how long they wait."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import numpy as np
from websockets.exceptions import ConnectionClosed

from benchmarks.apps import App
from benchmarks.report import duration
from benchmarks.session import WrongReply, opened
from benchmarks.visitors import Visitor, visitor_of

PAUSE = (2, 5)  # seconds from one of a visitor's changes to the next
GRACE = 5  # seconds for which answers are awaited after the last change
LONGEST_ARRIVAL = 60


@dataclass
class Waits:
    """A change that failed or was never answered is among `seconds`, with the time that it had waited."""

    seconds: list[float] = field(default_factory=list)
    unanswered: int = 0
    errors: list[str] = field(default_factory=list)

    @property
    def p95(self) -> float:
        return float(np.percentile(self.seconds, 95))

    @property
    def faultless(self) -> bool:
        return not (self.unanswered or self.errors)

    def __str__(self) -> str:
        facts = [f"median {duration(float(np.median(self.seconds)))}", f"{len(self.seconds):,} changes"]
        facts += [f"{self.unanswered} unanswered, which count as lower bounds"] if self.unanswered else []
        facts += [f"{len(self.errors)} errors, such as: {self.errors[0]}" if self.errors else "no error"]
        return f"{'' if self.faultless else 'at least '}{duration(self.p95)} ({', '.join(facts)})"


@asynccontextmanager
async def gathered(app: App, url: str, count: int) -> AsyncIterator[list[Visitor]]:
    """They arrive one after another, so that every visitor has a page before anything is timed."""
    async with AsyncExitStack() as stack:
        visitors = []
        for seed in range(count):
            async with asyncio.timeout(LONGEST_ARRIVAL):
                visitors.append(visitor_of(app, await stack.enter_async_context(opened(url)), seed))
        try:
            yield visitors
        finally:
            for visitor in visitors:  # an overloaded server would be slow to close each connection
                visitor.session.line.transport.abort()


async def keep_changing(visitors: Sequence[Visitor], seconds: float) -> Waits:
    """Nobody makes a change while the last is unanswered, which spares an app that has fallen behind."""
    waits, end = Waits(), time.perf_counter() + seconds
    await asyncio.gather(*(_change_until(end, each, seed, waits) for seed, each in enumerate(visitors)))
    return waits


async def _change_until(end: float, visitor: Visitor, seed: int, waits: Waits) -> None:
    pauses = random.Random(f"pauses {seed}")
    due = time.perf_counter() + pauses.random() * pauses.uniform(*PAUSE)
    while due < end:
        await asyncio.sleep(due - time.perf_counter())
        start = time.perf_counter()
        try:
            async with asyncio.timeout(end + GRACE - start):
                await visitor.change()
        except TimeoutError:
            waits.unanswered += 1
            return
        except (WrongReply, ConnectionClosed) as error:
            waits.errors.append(str(error))
            return
        finally:
            waits.seconds.append(time.perf_counter() - start)
        due = max(start + pauses.uniform(*PAUSE), time.perf_counter())
