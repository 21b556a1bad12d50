"""Turn whatever a caller passes into checked arrays and options.

The labels of a pandas table or a dict are respected, without importing pandas. Plain arrays go by position.
"""

from collections.abc import Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.covariance import SHAPES, Recipe
from bayesviz.core.decision import Rule
from bayesviz.errors import InputError

ColumnLabels = tuple[Hashable, ...] | None

TEXT_KINDS = ("str", "object", "category")
LARGEST_COST = 1e300  # larger ones would add up to infinity


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype == object and hasattr(values, "isna"):  # pandas has a missing value of its own
            array = np.where(values.isna(), np.nan, array)
        # An unsafe cast would drop the imaginary part of a complex number without an error.
        return array.astype(np.float64, casting="safe" if np.iscomplexobj(array) else "unsafe", copy=False)
    except (TypeError, ValueError, OverflowError):
        kinds = getattr(values, "dtypes", ()) if hasattr(values, "columns") else ()
        texts = [j for j, kind in enumerate(kinds) if str(kind).startswith(TEXT_KINDS)]
        raise InputError("text_columns" if texts else "not_numbers", name=name, features=texts) from None


def training_table(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels, Ints]:
    """The rows (n, d), the sorted classes (K,), and each row's class as a position in that list (n,).

    Every cell is finite. A flat list is one feature.
    """
    rows = as_floats(X, "X")
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0:
        raise InputError("table_shape", shape=str(rows.shape))
    if not np.isfinite(rows).all():
        _refuse_cells(np.isnan(rows), "cell_missing")
        _refuse_cells(np.isinf(rows), "cell_infinite")
    classes, codes = encode_labels(y, len(rows))
    if len(classes) < 2:
        raise InputError("one_class", label=classes[0])
    return rows, classes, codes


def query_rows(X: Any, n_features: int, fitted_labels: ColumnLabels) -> Floats:
    """New rows as (n, d), with NaN allowed. A flat list is one row, or one column if d is 1."""
    if fitted_labels:
        X = _in_fitted_order(X, fitted_labels)
    try:
        rows = as_floats(X, "X")
        if rows.ndim < 2:
            rows = rows.reshape(-1, 1) if n_features == 1 else rows.reshape(1, -1)
        if rows.ndim != 2:
            raise InputError("table_shape", shape=str(rows.shape))
        if rows.shape[1] != n_features:
            raise InputError("feature_count", expected=n_features, found=rows.shape[1])
        _refuse_cells(np.isinf(rows), "cell_infinite")
    except InputError as error:
        raise error.with_names(feature_names(X)) from None
    return rows


def _in_fitted_order(X: Any, fitted: tuple[Hashable, ...]) -> Any:
    """Pick the fitted columns from a table, or from a Series that is one row, by their labels."""
    labels = column_labels(X)
    is_series = labels is None and hasattr(X, "loc")
    # With one feature a Series is a column, unless it names that feature.
    if is_series and (len(fitted) > 1 or (_are_names(fitted) and fitted[0] in X.index)):
        labels = tuple(X.index)
    if labels is None or labels == fitted:
        return X
    if absent := [str(label) for label in fitted if label not in labels]:
        # pandas numbers the columns of a plain array 0, 1, 2, and such a table goes by position.
        unlabelled = any(each == tuple(range(len(each))) for each in (labels, fitted))
        if unlabelled or _are_names(labels) != _are_names(fitted):
            return X
        raise InputError("column_absent", features=absent)
    if hasattr(type(X), "column_names"):
        return X.select(list(fitted))
    return X.loc[list(fitted)] if is_series else X[list(fitted)]


def column_labels(X: Any) -> ColumnLabels:
    """Those of a pandas, polars or Arrow table."""
    attribute = "column_names" if hasattr(type(X), "column_names") else "columns"
    return (tuple(getattr(X, attribute)) or None) if hasattr(type(X), attribute) else None


def feature_names(X: Any) -> ColumnLabels:
    """The labels, if they are text and so can stand in a message."""
    labels = column_labels(X)
    return labels if labels and _are_names(labels) else None


def _are_names(labels: tuple[Hashable, ...]) -> bool:
    return all(isinstance(label, str) for label in labels)


def _refuse_cells(bad: Bools, code: str) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise InputError(code, row=int(row) + 1, features=[int(column)])


def encode_labels(y: ArrayLike, n_rows: int) -> tuple[Labels, Ints]:
    try:
        labels = np.asarray(y)
    except ValueError:
        raise InputError("label_kinds") from None
    if labels.shape != (n_rows,):
        raise InputError("label_count", rows=n_rows, shape=str(labels.shape))
    try:
        # In an array of texts, numpy turns NaN into the text "nan". So look at the original labels.
        given = np.asarray(y, dtype=object) if labels.dtype.kind in "UO" else labels
        isna = getattr(y, "isna", None)
        missing = np.asarray(isna()) if isna else (given != given) | np.equal(given, np.array(None))
        if missing.any():
            raise InputError("label_missing", row=int(missing.argmax()) + 1)
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError:
        raise InputError("label_kinds") from None
    return classes, codes


def check_densities(log_likelihood: Floats) -> Floats:
    if not np.isfinite(log_likelihood).all():
        raise InputError("too_far", row=int(np.isfinite(log_likelihood).all(axis=1).argmin()) + 1)
    return log_likelihood


def checked_recipe(
    covariance: str, pooling: float, ddof: int, shrinkage: float, dimensions: int | None
) -> Recipe:
    if not isinstance(covariance, str) or covariance not in SHAPES:
        raise InputError("covariance", value=str(covariance))
    for name, share in (("pooling", pooling), ("shrinkage", shrinkage)):
        if not is_share(share):
            raise InputError(name, value=str(share))
    if not isinstance(ddof, Real) or ddof not in (0, 1):
        raise InputError("ddof", value=str(ddof))
    if dimensions is not None:
        if not isinstance(dimensions, Integral) or isinstance(dimensions, bool) or dimensions < 1:
            raise InputError("dimensions", value=str(dimensions))
        if (covariance, pooling) != ("full", 1):
            raise InputError("dimensions_need_lda")
    return Recipe(covariance, pooling, ddof, shrinkage, dimensions)


def checked_rule(
    counts: Ints,
    priors: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    reject: float | None = None,
    reject_cost: float | None = None,
    classes: Labels | None = None,
) -> Rule:
    """Priors are normalised, and default to the class frequencies. A flat list of costs goes row by row.

    If `classes` is given, the priors and the costs may be keyed by class.
    """
    K = len(counts)
    if classes is not None and (priors is not None or costs is not None):
        priors, costs = in_class_order(priors, classes, "priors"), in_class_order(costs, classes, "costs")
    weights = as_floats(counts if priors is None else priors, "priors")
    if weights.shape != (K,) or not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise InputError("priors", classes=K)
    weights = weights / weights.max()  # so that their sum cannot overflow
    matrix = None
    if costs is not None:
        matrix = as_floats(costs, "costs")
        if matrix.shape not in ((K, K), (K * K,)) or not (np.abs(matrix) <= LARGEST_COST).all():
            raise InputError("costs", classes=K)
        matrix = matrix.reshape(K, K)
    if reject is not None and not is_share(reject):
        raise InputError("reject", value=str(reject))
    if reject_cost is not None and not (isinstance(reject_cost, Real) and 0 <= reject_cost <= LARGEST_COST):
        raise InputError("reject_cost", value=str(reject_cost))
    if reject is not None and reject_cost is not None:
        raise InputError("reject_twice")
    return Rule(weights / weights.sum(), matrix, reject, reject_cost)


def in_class_order(values: Any, classes: Labels, name: str) -> Any:
    """Priors or costs that are keyed by class, as lists in the order of `classes`."""
    if not hasattr(values, "items"):
        return values
    # A DataFrame's items are its columns, but a row of costs belongs to a true class.
    entries = dict(values.iterrows() if hasattr(values, "iterrows") else values.items())
    keys = next((each for each in (classes.tolist(), range(len(classes))) if set(each) == set(entries)), None)
    if keys is None:
        raise InputError("class_keys", name=name, found=list(entries), classes=classes.tolist())
    return [in_class_order(entries[key], classes, name) for key in keys]


def is_share(value: object) -> bool:
    """Whether it is a number from 0 to 1."""
    return isinstance(value, Real) and 0 <= float(value) <= 1


def read_only(array: ArrayLike) -> NDArray[Any]:
    """A copy that cannot be changed, so that a result is safe to share."""
    copy = np.array(array)
    copy.flags.writeable = False
    return copy
