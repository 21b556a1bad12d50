"""Long work that reports its progress and can be stopped.

Such work is written as a generator. It yields the share that is done, from 0 to 1, and returns its result.
`run` does it all at once. A `Job` does it a little at a time, so that a page can show a progress bar.
"""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Lock
from typing import Any, Generic, TextIO, TypeVar
from weakref import WeakValueDictionary

from bayesviz.errors import InputError

T = TypeVar("T")
Steps = Generator[float, None, T]


def scale_progress(start: float, stop: float, steps: Steps[T]) -> Steps[T]:
    """Run one part of a larger job. Its progress from 0 to 1 is reported as going from `start` to `stop`."""
    while True:
        try:
            share = next(steps)
        except StopIteration as finished:
            result: T = finished.value
            return result
        yield min(start + (stop - start) * share, stop)


def run(steps: Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        result: T = finished.value
        return result


class Job(Generic[T]):
    """Long work that advances only while somebody waits for it. Several visitors can share one job."""

    def __init__(
        self, start: Callable[[], Steps[T]], when_done: Callable[["Job[T]"], None] | None = None
    ) -> None:
        self.share = 0.0
        self._start, self._when_done = start, when_done
        self._steps = start()
        self._result: list[T] = []
        self._problem: InputError | None = None
        self._lock = Lock()

    @property
    def done(self) -> bool:
        return bool(self._result or self._problem)

    def advance(self, seconds: float) -> bool:
        """Work for about this long, and say whether the job is done."""
        end = time.monotonic() + seconds
        while not self.done:
            self._step()
            if time.monotonic() >= end:
                break
        return self.done

    def result(self) -> T:
        return run(self.steps())

    def steps(self) -> Steps[T]:
        """Run this job as a part of another one."""
        while not self.done:
            yield self.share
            self._step()
        if self._problem:
            raise self._problem.with_names()  # a copy, so that tracebacks do not pile up
        return self._result[0]

    def _step(self) -> None:
        with self._lock:
            if self.done:
                return
            try:
                self.share = next(self._steps)
            except StopIteration as finished:
                self._result.append(finished.value)
            except InputError as problem:
                # a copy without the traceback, which would keep the table alive.
                self._problem = problem.with_names()
            except BaseException:
                self._steps = self._start()  # a failed generator would look as if it had finished
                raise
            if self.done and self._when_done:
                self._when_done(self)


@contextmanager
def status_line(stream: TextIO) -> Iterator[Callable[[str], None]]:
    """Gives a function that writes a line over the last one. At the end, the line is wiped."""
    last = ""

    def write(line: str) -> None:
        nonlocal last
        print(last := line, end="\r", file=stream, flush=True)

    try:
        yield write
    finally:
        if last:
            wide = sum(not character.isascii() for character in last)  # these may take two columns
            write(" " * (len(last) + wide))


def wait_showing(job: Job[Any], words: Callable[[float], str], stream: TextIO, pause: float) -> None:
    """Finish the job, and write its progress after each pause."""
    with status_line(stream) as write:
        while not job.advance(pause):
            write(words(job.share))


_joined: WeakValueDictionary[tuple[Job[Any], ...], Job[None]] = WeakValueDictionary()
_lock = Lock()


def combine_jobs(*jobs: Job[Any]) -> Job[None]:
    """One job that runs all of these and keeps them alive. Each keeps its own result or error."""
    with _lock:
        return _joined.setdefault(jobs, Job(partial(_in_turn, jobs)))


def _in_turn(jobs: tuple[Job[Any], ...]) -> Steps[None]:
    left = [job for job in dict.fromkeys(jobs) if not job.done]
    for place, job in enumerate(left):
        with suppress(InputError):
            yield from scale_progress(place / len(left), (place + 1) / len(left), job.steps())
