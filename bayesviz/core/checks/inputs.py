"""Turn whatever a caller passes into checked arrays."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.labels import Names, in_fitted_order, naming_features
from bayesviz.core.errors import InputError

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
        kinds = getattr(values, "dtypes", None) if hasattr(values, "columns") else None
        texts = (
            [] if kinds is None else [j for j, kind in enumerate(kinds) if str(kind).startswith(TEXT_KINDS)]
        )
        raise InputError("text_columns" if texts else "not_numbers", name=name, features=texts) from None


def training_table(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels, Ints]:
    """The rows (n, d), the sorted classes (K,), and each row's position among those (n,).

    Every cell is finite. A flat list is one feature.
    """
    rows = as_floats(X, "X")
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0:
        raise InputError("table_shape", shape=str(rows.shape))
    _refuse_cells(np.isnan(rows), "cell_missing")
    _refuse_cells(np.isinf(rows), "cell_infinite")
    classes, codes = encode_labels(y, len(rows))
    if len(classes) < 2:
        raise InputError("one_class", label=classes[0])
    return rows, classes, codes


def query_rows(X: ArrayLike, n_features: int, fitted_names: Names) -> Floats:
    """(n, d), NaN allowed. A flat list is one row, or one column if the model has a single feature."""
    return _query_rows(in_fitted_order(X, fitted_names), n_features)


@naming_features
def _query_rows(X: ArrayLike, n_features: int) -> Floats:
    rows = as_floats(X, "X")
    if rows.ndim < 2:
        rows = rows.reshape(-1, 1) if n_features == 1 else rows.reshape(1, -1)
    if rows.ndim != 2:
        raise InputError("table_shape", shape=str(rows.shape))
    if rows.shape[1] != n_features:
        raise InputError("feature_count", expected=n_features, found=rows.shape[1])
    _refuse_cells(np.isinf(rows), "cell_infinite")
    return rows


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
        # Among texts, numpy turns a NaN into the text "nan", so look at the labels as they were given.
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


def checked_priors(priors: ArrayLike, K: int) -> Floats:
    """Scaled to at most 1, so that their sum cannot overflow."""
    weights = as_floats(priors, "priors")
    if weights.shape != (K,) or not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise InputError("priors", classes=K)
    return weights / float(weights.max())


def checked_costs(costs: ArrayLike | None, K: int) -> Floats | None:
    """A flat list goes row by row."""
    if costs is None:
        return None
    matrix = as_floats(costs, "costs")
    if matrix.shape not in ((K, K), (K * K,)) or not (np.abs(matrix) <= LARGEST_COST).all():
        raise InputError("costs", classes=K)
    return matrix.reshape(K, K)


def checked_threshold(reject: float | None) -> float | None:
    if reject is not None and not is_share(reject):
        raise InputError("reject", value=str(reject))
    return reject


def is_share(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1
