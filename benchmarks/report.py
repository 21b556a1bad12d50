"""What every benchmark shares: how a figure is taken, and the table that it goes into."""

import math
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

VERDICTS = {True: "yes", False: "**no**", None: "n/a"}


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool | None  # None where there is no target, or the row was skipped

    @staticmethod
    def of_memory(work: str, megabytes: float, limit: int) -> "Row":
        used = f"{megabytes:,.0f} MB"
        return Row(work, used, "none", used, f"under {limit:,} MB", megabytes < limit)


def table(rows: Iterable[Row]) -> str:
    """The rows as a Markdown table."""
    lines = [("Work", "Ours", "Peer", "Result", "Target", "Met"), ("---",) * 6]
    lines += [(row.work, row.ours, row.peer, row.result, row.target, VERDICTS[row.met]) for row in rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def best_seconds(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's shortest time. The jobs alternate, so that a busy moment does not affect only one."""
    best = [math.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def peak_megabytes(job: Callable[[], object]) -> float:
    """The most resident memory of a fresh process that runs `job`, Python and its imports included."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_peak_bytes_after, job).result() / 1e6


def _peak_bytes_after(job: Callable[[], object]) -> int:
    job()
    if sys.platform == "linux":  # where getrusage would count the parent's peak as the child's
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
