"""Long work as a generator, which yields the share done and returns the result."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


def within(start: float, stop: float, steps: Steps[Result]) -> Steps[Result]:
    """Run a part of a job, and report its progress from 0 to 1 as going from `start` to `stop`."""
    while True:
        try:
            share = next(steps)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        yield min(start + (stop - start) * share, stop)


def to_the_end(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        result: Result = finished.value
        return result
