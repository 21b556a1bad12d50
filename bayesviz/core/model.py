"""Fit one Gaussian per class, and ask it about new rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats, Ints, Labels, encode_labels, frozen, query_rows, training_rows
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.decision import Rule
from bayesviz.core.diagnosis import check_columns, check_counts, check_covariances
from bayesviz.core.errors import InputError
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.labelled import Columns, column_names, in_class_order, in_fitted_order, naming_columns

BLOCK_ROWS = 16_384  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Model:
    """The fitted Gaussians. Priors and costs are not part of it, so they can never bend an ellipse."""

    classes: Labels  # (K,) sorted
    counts: Ints  # (K,)
    means: Floats  # (K, d)
    covariances: Floats  # (K, d, d)
    _columns: Columns = field(default=None, repr=False)  # their names, if X had any

    def __post_init__(self) -> None:
        for name in ("classes", "counts", "means", "covariances"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.classes, self.counts, self.means, self.covariances, self._columns)

    @cached_property
    def _gaussians(self) -> tuple[Gaussian, ...]:
        return tuple(map(Gaussian, self.means, self.covariances))

    def log_likelihood(self, X: ArrayLike) -> Floats:
        """log p(x | class), (n, d) -> (n, K). A NaN cell was not measured, and is marginalised."""
        return self._in_blocks(X, lambda log_likelihood: log_likelihood)

    def posterior(self, X: ArrayLike, priors: ArrayLike | None = None) -> Floats:
        """P(class | x), (n, d) -> (n, K). Priors are any non-negative weights; None is the frequencies."""
        return self._in_blocks(X, self._rule(priors).posterior)

    def predict(
        self, X: ArrayLike, priors: ArrayLike | None = None, costs: ArrayLike | None = None
    ) -> Labels:
        """The label of least expected cost, (n, d) -> (n,). A tie goes to the first class."""
        return self.classes[self._rule(priors, costs).decide(self.log_likelihood(X))]

    def _rule(self, priors: ArrayLike | None, costs: ArrayLike | None = None) -> Rule:
        priors = in_class_order(priors, self.classes, "priors")
        return Rule.of(self.counts, priors, in_class_order(costs, self.classes, "costs"))

    def _in_blocks(self, X: ArrayLike, finish: Callable[[Floats], Floats]) -> Floats:
        """finish(log-likelihoods), (n, K), worked out while each block of rows is still in the cache."""
        X = in_fitted_order(X, self._columns)
        with naming_columns(X):
            rows = query_rows(X, self.means.shape[1])
        result = np.empty((len(rows), len(self.classes)), order="F")
        for where, measured, marginals in measured_blocks(rows, self._gaussians):
            with np.errstate(over="ignore", invalid="ignore"):
                block = np.array([gaussian.log_density(measured) for gaussian in marginals]).T
            if not np.isfinite(block).all():
                far = np.arange(len(rows))[where][~np.isfinite(block).all(axis=1)]
                raise InputError("too_far", row=int(far[0]) + 1)
            result[where] = finish(block)
        return result


def fit(X: ArrayLike, y: ArrayLike, covariance: str = "full", pooling: float = 0.0, ddof: int = 0) -> Model:
    """Fit a Gaussian to each class of the rows X (n, d) with labels y (n,).

    `covariance` is "full", "diagonal" or "spherical". Each class uses (1 - pooling) times its own
    covariance plus `pooling` times the pooled one. `ddof` 0 divides by n, and 1 by n - 1.
    """
    recipe = Recipe(covariance, pooling, ddof)
    with naming_columns(X):
        rows = training_rows(X)
        classes, codes = encode_labels(y, len(rows))
        check_counts(classes, np.bincount(codes), rows.shape[1], recipe)
        check_columns(rows)
        scatter = Scatter.of(rows, codes, len(classes))
        covariances = recipe.covariances(scatter)
        check_covariances(classes, scatter.means, covariances, recipe)
    return Model(classes, scatter.counts, scatter.means, covariances, column_names(X))


def gaussians_of(model: Model) -> tuple[Gaussian, ...]:
    """The model's classes as Gaussians. Not a method, because Model's methods are public."""
    return model._gaussians


def measured_blocks(
    rows: Floats, gaussians: Sequence[Gaussian]
) -> Iterator[tuple[slice | Ints, Floats, Sequence[Gaussian]]]:
    """Split rows into blocks that have the same features measured.

    Yields where a block's rows are, their measured cells, and each Gaussian's marginal on those features.
    """
    missing = np.isnan(rows)
    if not missing.any():
        for start in range(0, len(rows), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            yield block, np.asfortranarray(rows[block]), gaussians
        return
    patterns, group, sizes = np.unique(missing, axis=0, return_inverse=True, return_counts=True)
    groups = np.split(np.argsort(group.ravel(), kind="stable"), np.cumsum(sizes)[:-1])
    for pattern, where in zip(patterns, groups, strict=True):
        keep = np.flatnonzero(~pattern)
        yield where, rows[np.ix_(where, keep)], [gaussian.marginal(keep) for gaussian in gaussians]
