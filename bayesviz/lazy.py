"""An attribute that is computed when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """Like functools.cached_property, but without its lock, which in Python 3.11 all instances share."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            raise AttributeError(self.compute.__name__)
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value
