"""Respect the labels of a pandas table or a dict, without importing pandas.

Plain arrays go by position, and pass through untouched.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bayesviz.core.arrays import Labels
from bayesviz.core.errors import InputError

Columns = tuple[str, ...] | None


def column_names(X: Any) -> Columns:
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def in_fitted_order(X: Any, fitted: Columns) -> Any:
    given = column_names(X)
    if fitted is None or given in (None, fitted):
        return X
    if absent := [name for name in fitted if name not in X.columns]:
        raise InputError("column_absent", features=absent)
    return X[list(fitted)]


def in_class_order(values: Any, classes: Labels, name: str) -> Any:
    """Priors, or the rows and the columns of costs, keyed by class."""
    if not hasattr(values, "items"):
        return values
    # A DataFrame's items are its columns, but a row of costs belongs to a true class.
    entries = dict(values.iterrows() if hasattr(values, "iterrows") else values.items())
    keys = next((each for each in (classes.tolist(), range(len(classes))) if set(each) == set(entries)), None)
    if keys is None:
        raise InputError("class_keys", name=name, found=list(entries), classes=classes.tolist())
    return [in_class_order(entries[key], classes, name) for key in keys]


@contextmanager
def naming_columns(X: Any) -> Iterator[None]:
    """Within it, a refusal calls the columns of X by their names."""
    try:
        yield
    except InputError as error:
        raise error.named(column_names(X)) from None
