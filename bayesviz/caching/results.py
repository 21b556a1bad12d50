"""A small cache for each table. It is freed with the table, so an upload never outlives its visitor."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from bayesviz.datasets.dataset import Dataset

MOST_ENTRIES, MOST_CELLS = 256, 4_000_000
Function = TypeVar("Function", bound=Callable[..., Any])

_caches: WeakKeyDictionary[Dataset, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_lock = Lock()


def cached(*parts: str) -> Callable[[Function], Function]:
    """For a function of an Analysis and hashable arguments, which depends on these parts of the settings.

    It is shown no other setting, so no key can go stale. Its result must not refer to the table.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def lookup(analysis: Any, *arguments: Hashable) -> Any:
            narrowed, key = keyed(function, parts, analysis, arguments)
            with _lock:
                if (cache := _caches.get(analysis.dataset)) is None:
                    cache = _caches[analysis.dataset] = LRUCache(_room(analysis.dataset))
                if key in cache:
                    return cache[key]
            # Unlocked: one visitor's large fit must not hold up others.
            value = function(narrowed, *arguments)
            with _lock:
                cache[key] = value
            return value

        return cast(Function, lookup)

    return decorate


def keyed(
    function: Hashable, parts: tuple[str, ...], analysis: Any, arguments: Hashable
) -> tuple[Any, Hashable]:
    """The analysis with only these parts of its settings, and the key of the function's result for it."""
    settings = analysis.settings.only(*parts)
    return replace(analysis, settings=settings), (function, settings, arguments)


def _room(dataset: Dataset) -> int:
    (rows, columns), classes = dataset.values.shape, len(dataset.classes)
    cells_per_fit = rows * (columns + 2 * classes) + 4 * classes * columns**2
    return int(min(MOST_ENTRIES, max(4, MOST_CELLS // cells_per_fit)))
