"""Long work in short steps, so that it can show its progress, be stopped, and be taken up again."""

import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

from bayesviz.analysis.memo import remembered
from bayesviz.core import InputError
from bayesviz.datasets.dataset import Dataset

T = TypeVar("T")
Steps = Generator[float, None, T]  # yields the share done, and returns the result

# A ranking can be far larger than the fits by which `remembered` measures its room.
MOST_JOBS = 6

_lock = Lock()


class Job(Generic[T]):
    """It moves only while somebody waits for it. Visitors who ask for the same thing share the work."""

    def __init__(self, start: Callable[[], Steps[T]]) -> None:
        self.share = 0.0
        self._start = start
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
        while not self.done:
            self._step()
        if self._problem:
            raise _afresh(self._problem)
        return self._result[0]

    def _step(self) -> None:
        with self._lock:
            try:
                self.share = self.share if self.done else next(self._steps)
            except StopIteration as finished:
                self._result.append(finished.value)
            except InputError as problem:
                self._problem = _afresh(problem)
            except BaseException:
                self._steps = self._start()  # a generator that has failed would pass for finished
                raise


def _afresh(problem: InputError) -> InputError:
    """A copy without the traceback, whose frames would keep the table alive."""
    return InputError(problem.code, **problem.fields)


def shared_job(table: Dataset, key: Hashable, prepare: Callable[[], Callable[[], Steps[T]]]) -> Job[T]:
    """The table's job under this key, or a new one. What `prepare` returns must not refer to `table`."""
    jobs: OrderedDict[Hashable, Job[Any]] = remembered(table, "jobs", OrderedDict)
    with _lock:
        job = jobs.get(key)
    fresh = job or Job(prepare())
    with _lock:
        job = jobs.setdefault(key, fresh)
        jobs.move_to_end(key)
        while len(jobs) > MOST_JOBS:
            jobs.popitem(last=False)
    return job
