"""Long work in short steps, so that it can show its progress, be stopped, and be taken up again."""

import time
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, wraps
from threading import Lock
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from bayesviz.caching.results import cached, keyed
from bayesviz.core import InputError
from bayesviz.core.fast.subsets.progress import Steps, within
from bayesviz.datasets.dataset import Dataset
from bayesviz.settings import FIT, RULE

T = TypeVar("T")
Plan = Callable[..., Callable[[], Steps[T]]]  # from an Analysis and hashable arguments, how to start the work

MOST_KEPT = 6


class Job(Generic[T]):
    """It moves only while somebody waits for it. Visitors who ask for the same thing share the work."""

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
        while not self.done:
            self._step()
        if self._problem:
            raise _afresh(self._problem)
        return self._result[0]

    def steps(self) -> Steps[T]:
        """The same, as a part of another job."""
        while not self.done:
            yield self.share
            self._step()
        return self.result()

    def _step(self) -> None:
        with self._lock:
            if self.done:
                return
            try:
                self.share = next(self._steps)
            except StopIteration as finished:
                self._result.append(finished.value)
            except InputError as problem:
                self._problem = _afresh(problem)
            except BaseException:
                self._steps = self._start()  # a generator that has failed would pass for finished
                raise
            if self.done and self._when_done:
                self._when_done(self)


def _afresh(problem: InputError) -> InputError:
    """A copy without the traceback, whose frames would keep the table alive."""
    return InputError(problem.code, **problem.fields)


@dataclass
class _Shelf:
    """A job is found for as long as somebody holds it. The shelf itself holds the last few to finish."""

    jobs: WeakValueDictionary[Hashable, Job[Any]] = field(default_factory=WeakValueDictionary)
    finished: deque[Job[Any]] = field(default_factory=lambda: deque(maxlen=MOST_KEPT))


# Not with the results, whose cache would drop a job that somebody is still waiting for.
_shelves: WeakKeyDictionary[Dataset, _Shelf] = WeakKeyDictionary()
_joined: WeakValueDictionary[tuple[Job[Any], ...], Job[None]] = WeakValueDictionary()
_lock = Lock()


def shared_job(plan: Plan[T]) -> Callable[..., Job[T]]:
    """Like `cached(FIT, RULE)`, for a function that says how to start long work. It then gives the job.

    What it returns must not refer to the table.
    """
    return _finder(plan, (FIT, RULE), shelved=True)


def cached_job(*parts: str) -> Callable[[Plan[T]], Callable[..., Job[T]]]:
    """The same for work that is mostly quick, and so is kept among the many results."""
    return lambda plan: cached(*parts)(_finder(plan, parts, shelved=False))


def held_job(*parts: str) -> Callable[[Plan[T]], Callable[..., Job[T]]]:
    """The same for work on a visitor's own file. Only its holder keeps it, so it may refer to any table."""
    return lambda plan: _finder(plan, parts, shelved=False)


def _finder(plan: Plan[T], parts: tuple[str, ...], shelved: bool) -> Callable[..., Job[T]]:
    @wraps(plan)
    def find(analysis: Any, *arguments: Hashable) -> Job[T]:
        narrowed, key = keyed(plan, parts, analysis, arguments)
        with _lock:
            shelf = _shelves.setdefault(analysis.dataset, _Shelf())
            job = shelf.jobs.get(key)
        job = job or Job(plan(narrowed, *arguments), shelf.finished.append if shelved else None)
        with _lock:
            return shelf.jobs.setdefault(key, job)

    return find


def together(*jobs: Job[Any]) -> Job[None]:
    """One job that does, and holds, all of these. Each keeps its result or its refusal for whoever asks."""
    with _lock:
        return _joined.setdefault(jobs, Job(partial(_in_turn, jobs)))


def _in_turn(jobs: tuple[Job[Any], ...]) -> Steps[None]:
    left = [job for job in dict.fromkeys(jobs) if not job.done]
    for place, job in enumerate(left):
        with suppress(InputError):
            yield from within(place / len(left), (place + 1) / len(left), job.steps())
