"""Gaussians and categories together. Within a class they are taken to be independent, so their logs add:

log p(x | k) = log N(measurements; μ_k, Σ_k) + Σ log P(level | k)
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.core.arrays import Floats, Ints, Labels
from bayesviz.core.categories import LevelTable, held_out_levels
from bayesviz.core.checks.holdout import Folds
from bayesviz.core.checks.inputs import check_densities, query_rows
from bayesviz.core.covariance import Recipe
from bayesviz.core.errors import InputError
from bayesviz.core.fast.many_rows import log_densities_in_steps
from bayesviz.core.fast.subsets.progress import Steps, to_the_end
from bayesviz.core.holdout import fold_by_fold
from bayesviz.core.model import Model, fitted, gaussians_of


@dataclass(frozen=True, eq=False)
class Classifier:
    model: Model  # of the measurements, of which there may be none
    tables: dict[int, LevelTable]  # of the categories, by column

    def log_likelihood(self, X: Floats) -> Floats:
        """(n, d) -> (n, K). A NaN cell was not measured."""
        return to_the_end(self.log_likelihood_in_steps(X))

    def log_likelihood_in_steps(self, X: Floats, nearest: Floats | None = None) -> Steps[Floats]:
        """`nearest` (n,) is filled with the measurements' least squared distance from a class."""
        measurements = np.delete(X, list(self.tables), axis=1) if self.tables else X
        rows, gaussians = query_rows(measurements, self.model.means.shape[1], None), gaussians_of(self.model)
        for gaussian in gaussians:
            _ = gaussian.log_peak  # factorised here, one to a step
            yield 0
        result = check_densities((yield from log_densities_in_steps(gaussians, rows, nearest)))
        for column, table in self.tables.items():
            result += table.log_likelihood(X[:, column])
        return result


@dataclass(frozen=True, eq=False)
class Design:
    """How to fit a table X (n, d) whose rows' classes are given by their positions in `classes`."""

    classes: Labels
    recipe: Recipe
    categories: tuple[int, ...] = ()  # the columns that hold levels
    smoothing: float = 1.0

    def on(self, columns: Sequence[int]) -> "Design":
        """The same for the table X[:, columns]."""
        return replace(self, categories=tuple(at for at, j in enumerate(columns) if j in self.categories))

    def measurements(self, X: Floats) -> Floats:
        return np.delete(X, self.categories, axis=1) if self.categories else X

    def fit(self, X: Floats, codes: Ints) -> Classifier:
        K = len(self.classes)
        if not (counts := np.bincount(codes, minlength=K)).all():
            raise InputError("class_absent", label=self.classes[counts.argmin()])
        model = Model(self.classes, counts, np.empty((K, 0)), np.empty((K, 0, 0)))
        if len(self.categories) < X.shape[1]:
            with self._numbering(X):
                model = fitted(self.measurements(X), self.classes[codes], self.recipe)
        return Classifier(
            model, {j: LevelTable.of(X[:, j], codes, K, self.smoothing) for j in self.categories}
        )

    def held_out(self, X: Floats, codes: Ints, folds: Folds) -> Floats:
        """(n, K) log-likelihoods, each row's from the fit to the rows outside its fold."""
        self.fit(X, codes)  # what cannot be fitted at all is refused as such
        return to_the_end(self.held_out_in_steps(X, codes, folds))

    def held_out_in_steps(self, X: Floats, codes: Ints, folds: Folds) -> Steps[Floats]:
        """The same, for a table that `fit` has accepted."""
        if len(self.categories) < X.shape[1]:
            with self._numbering(X):
                result = yield from fold_by_fold(
                    self.measurements(X), self.classes, codes, self.recipe, folds
                )
        else:
            folds.check_spare(self.classes, codes)
            result = np.zeros((len(X), len(self.classes)))
        for j in self.categories:
            result += held_out_levels(X[:, j], codes, len(self.classes), self.smoothing, folds)
        return result

    @contextmanager
    def _numbering(self, X: Floats) -> Iterator[None]:
        """A refusal then counts features among all columns, and not among the measurements."""
        try:
            yield
        except InputError as error:
            raise error.named([j for j in range(X.shape[1]) if j not in self.categories]) from None
