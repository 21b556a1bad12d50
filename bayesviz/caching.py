"""Results and jobs, cached for each dataset. A cache is freed with its dataset, so no upload is kept."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache

from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.options import Formulas
from bayesviz.progress import Job, Steps
from bayesviz.settings import FIT, RULE

MOST_ENTRIES, MOST_CELLS = 256, 4_000_000
MOST_KEPT = 6  # finished jobs of one dataset
MOST_VARIANTS = 2
T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])
# It takes an Analysis and hashable arguments, and returns a function that starts the work.
JobFactory = Callable[..., Callable[[], Steps[T]]]


@dataclass
class _Store:
    """What is cached for one dataset.

    A variant or a job can be found while somebody refers to it, and the latest few are kept alive. Jobs are
    not stored with the results, because that cache could drop one that somebody is waiting for.
    """

    results: LRUCache[Hashable, Any]
    variants: WeakValueDictionary[Hashable, Dataset] = field(default_factory=WeakValueDictionary)
    latest_variants: deque[Dataset] = field(default_factory=lambda: deque(maxlen=MOST_VARIANTS))
    jobs: WeakValueDictionary[Hashable, Job[Any]] = field(default_factory=WeakValueDictionary)
    finished_jobs: deque[Job[Any]] = field(default_factory=lambda: deque(maxlen=MOST_KEPT))


_stores: WeakKeyDictionary[Dataset, _Store] = WeakKeyDictionary()
_lock = Lock()


def _store_of(dataset: Dataset) -> _Store:
    """Call this under the lock."""
    if dataset not in _stores:
        rows, columns, classes = dataset.size, len(dataset.columns), len(dataset.classes)
        cells_per_fit = rows * (columns + 2 * classes) + 4 * classes * columns**2
        _stores[dataset] = _Store(LRUCache(min(MOST_ENTRIES, max(4, MOST_CELLS // cells_per_fit))))
    return _stores[dataset]


def cached(*parts: str) -> Callable[[Function], Function]:
    """Cache a function of an Analysis and hashable arguments, keyed by these parts of the settings.

    The function sees only those parts, so it cannot depend on a setting that is missing from the key. Its
    result must not refer to the dataset, or the dataset would never be freed.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def lookup(analysis: Any, *arguments: Hashable) -> Any:
            narrowed, key = _keyed(function, parts, analysis, arguments)
            with _lock:
                cache = _store_of(analysis.dataset).results
                if key in cache:
                    return cache[key]
            # Outside the lock, so that one visitor's large fit does not make others wait.
            value = function(narrowed, *arguments)
            with _lock:
                cache[key] = value
            return value

        return cast(Function, lookup)

    return decorate


def variant(dataset: Dataset, label: str | None, formulas: Formulas) -> Dataset:
    """The same table with this class column and these formulas. Raises InputError if there is none.

    Without a label, it keeps the class column that the table was opened with, unless that was computed.
    """
    if label is None and dataset.prepared and dataset.label in dataset.prepared.original.names:
        label = dataset.chosen_label
    if (label, formulas) == (dataset.chosen_label, dataset.formulas):
        return dataset
    with _lock:
        store = _store_of(dataset)
        found = store.variants.get((label, formulas))
    if found is None:
        from bayesviz.datasets.roles import rebuild_dataset  # it loads the reader

        found = rebuild_dataset(dataset, label, formulas)
        with _lock:
            found = store.variants.setdefault((label, formulas), found)
            store.latest_variants.append(found)
    return found


def _keyed(
    function: Hashable, parts: tuple[str, ...], analysis: Any, arguments: Hashable
) -> tuple[Any, Hashable]:
    """The analysis with only these parts of its settings, and the cache key for the function's result."""
    settings = analysis.settings.only(*parts)
    return replace(analysis, settings=settings), (function, settings, arguments)


def long_job(factory: JobFactory[T]) -> Callable[..., Job[T]]:
    """Decorate a function that returns a way to start long work, so that it returns a shared Job.

    The job is keyed as by `cached(FIT, RULE)`. The work must not refer to the dataset.
    """
    return _finder(factory, (FIT, RULE), keep_finished=True)


def cached_job(*parts: str) -> Callable[[JobFactory[T]], Callable[..., Job[T]]]:
    """Like `long_job`, for work that is usually quick. The job is stored among the cached results."""
    return lambda factory: cached(*parts)(_finder(factory, parts, keep_finished=False))


def private_job(*parts: str) -> Callable[[JobFactory[T]], Callable[..., Job[T]]]:
    """Like `long_job`, for work on a visitor's own file. The job lives only while the caller keeps it."""
    return lambda factory: _finder(factory, parts, keep_finished=False)


def _finder(factory: JobFactory[T], parts: tuple[str, ...], keep_finished: bool) -> Callable[..., Job[T]]:
    @wraps(factory)
    def find(analysis: Any, *arguments: Hashable) -> Job[T]:
        narrowed, key = _keyed(factory, parts, analysis, arguments)
        with _lock:
            store = _store_of(analysis.dataset)
            job = store.jobs.get(key)
        job = job or Job(factory(narrowed, *arguments), store.finished_jobs.append if keep_finished else None)
        with _lock:
            return store.jobs.setdefault(key, job)

    return find
