"""The way into the classifier: check the input, then take the plain path or a fast one.

The first half is the public interface. The second half does the work, also for the dashboard.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Bools, Floats, Ints, Labels
from bayesviz.core.checks.fit import check_gaussians, check_rows, flat_in_every_class, given_gaussians
from bayesviz.core.checks.folds import Folds
from bayesviz.core.checks.inputs import (
    ColumnLabels,
    check_densities,
    checked_recipe,
    checked_rule,
    column_labels,
    feature_names,
    query_rows,
    read_only,
    training_table,
)
from bayesviz.core.classifier import Classifier, Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.fast import downdate, fisher_axes, many_rows, shrunk_rows, wide, without_folds
from bayesviz.core.fast.gaussians import Diagonal, fast_fit, gaussians_with, knows, simplified
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.holdout import cross_validate
from bayesviz.errors import InputError
from bayesviz.progress import Steps, run

# A table is small if it has at most this many cells and columns. The plain path is then fast enough.
SMALL_CELLS, SMALL_COLUMNS = 4096, 30


def fit(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "full",
    pooling: float = 0.0,
    ddof: int = 0,
    shrinkage: float = 0.0,
    dimensions: int | None = None,
) -> Model:
    """Estimate each class's mean and covariance matrix (DHS 3.2; for pooling and shrinkage, ESL 4.3.1).

    Args:
        X: (n, d) measurements, a row for each sample.
        y: (n,) each row's class.
        covariance: "full", "diagonal" (naive Bayes) or "spherical".
        pooling: From 0, each class's own covariance (QDA), to 1, one for all classes (LDA).
        ddof: 0 divides by n, which is the maximum likelihood estimate, and 1 by n - 1.
        shrinkage: From 0 to 1, how far each covariance moves towards the pooled variances alone.
        dimensions: For LDA, use only this many of Fisher's axes (ESL 4.3.3). None uses them all.

    >>> model = fit([[0], [2], [4], [8]], ["A", "A", "B", "B"])
    >>> model.means.tolist(), model.covariances.tolist()
    ([[1.0], [6.0]], [[[1.0]], [[4.0]]])
    """
    recipe = checked_recipe(covariance, pooling, ddof, shrinkage, dimensions)
    try:
        rows, classes, codes = training_table(X, y)
        classifier = fit_classifier(Design(classes, recipe), rows, codes)
    except InputError as error:
        raise error.with_names(feature_names(X)) from None
    covariances = [g.variances if isinstance(g, Diagonal) else g.covariance for g in classifier.gaussians]
    return Model(classes, classifier.counts, classifier.means, np.array(covariances), column_labels(X))


def from_parameters(means: ArrayLike, covariances: ArrayLike, classes: ArrayLike | None = None) -> Model:
    """The classifier of Gaussians that are given and not fitted. Its default priors are equal (DHS 2.6).

    Args:
        means: (K, d), or (K,) in one dimension.
        covariances: (K, d, d), each symmetric and positive definite, or (K,) variances in one dimension.
        classes: (K,) names, which are sorted with their parameters. None is 0, 1, ...

    >>> from_parameters([10, 0], [36, 36]).posterior([4], priors=[0.8, 0.2]).round(4).tolist()
    [[0.7519, 0.2481]]
    """
    classes, means, covariances = given_gaussians(means, covariances, classes)
    return Model(classes, np.ones(len(classes), dtype=np.intp), means, covariances)


def leave_one_out(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "full",
    pooling: float = 0.0,
    ddof: int = 0,
    shrinkage: float = 0.0,
    groups: ArrayLike | None = None,
    dimensions: int | None = None,
) -> Floats:
    """log p(x_i | class) under the model fitted to every row but i, as (n, K) (ESL 7.10.1).

    Args:
        X: (n, d) measurements.
        y: (n,) each row's class.
        covariance: As for `fit`.
        pooling: As for `fit`.
        ddof: As for `fit`.
        shrinkage: As for `fit`.
        groups: (n,) labels. Rows with the same one, such as a patient's, are held out together.
        dimensions: As for `fit`. The axes are found again without each row.

    When class A is fitted without the third row, that row is more likely under B:

    >>> leave_one_out([[0], [1], [4], [5], [7], [9]], list("AAABBB")).argmax(axis=1).tolist()
    [0, 0, 1, 0, 1, 1]
    """
    recipe = checked_recipe(covariance, pooling, ddof, shrinkage, dimensions)
    try:
        rows, classes, codes = training_table(X, y)
        design = Design(classes, recipe)
        fit_classifier(design, rows, codes)  # a table that cannot be fitted at all gets that error first
        return run(hold_out(design, rows, codes, Folds.of(groups, len(rows))))
    except InputError as error:
        raise error.with_names(feature_names(X)) from None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted classifier that checks its input. Priors and costs are not part of it."""

    classes: Labels  # (K,) sorted
    counts: Ints  # (K,)
    means: Floats  # (K, d)
    _covariances: Floats  # diagonal matrices may be given by their diagonals (K, d), to save memory
    _features: ColumnLabels = None

    def __post_init__(self) -> None:
        for array in (self.classes, self.counts, self.means, self._covariances):
            array.flags.writeable = False

    @cached_property
    def covariances(self) -> Floats:
        """(K, d, d), whatever the shape. Built when first read, since a wide diagonal model needs none."""
        return read_only([gaussian.covariance for gaussian in self._classifier.gaussians])

    @cached_property
    def _classifier(self) -> Classifier:
        if self._covariances.ndim == 3 and self.means.shape[1] <= SMALL_COLUMNS:
            return Classifier(self.counts, tuple(map(Gaussian, self.means, self._covariances)))
        return Classifier(self.counts, gaussians_with(self.means, self._covariances))

    def __repr__(self) -> str:
        shown = ("classes", "counts", "means", "covariances")
        return f"Model({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.classes, self.counts, self.means, self._covariances, self._features)

    def log_likelihood(self, X: ArrayLike) -> Floats:
        """log p(x | class), as (n, K) (DHS 2.5.2; for missing features, DHS 2.10.1).

        Args:
            X: (n, d) new rows. A NaN cell was not measured, and is integrated out.

        >>> fit([[0], [2], [4], [8]], ["A", "A", "B", "B"]).log_likelihood([[3]]).round(3).tolist()
        [[-2.919, -2.737]]
        """
        rows = query_rows(X, self.means.shape[1], self._features)
        return run(log_likelihoods(self._classifier, rows))

    def posterior(self, X: ArrayLike, priors: ArrayLike | None = None) -> Floats:
        """P(class | x) by Bayes' rule, as (n, K) (DHS 2.1).

        Args:
            X: (n, d) new rows.
            priors: (K,) weights of 0 or more, which are normalised. None is the class frequencies.

        >>> fit([[0], [2], [4], [8]], ["A", "A", "B", "B"]).posterior([[3]], [3, 1]).round(3).tolist()
        [[0.714, 0.286]]
        """
        rule, log_likelihood = checked_rule(self.counts, priors, classes=self.classes), self.log_likelihood(X)
        if is_small(log_likelihood):
            return rule.posterior(log_likelihood)
        return many_rows.posterior(rule, log_likelihood)

    def predict(
        self, X: ArrayLike, priors: ArrayLike | None = None, costs: ArrayLike | None = None
    ) -> Labels:
        """The class of least expected cost, as (n,). A tie goes to the first class (DHS 2.2).

        Args:
            X: (n, d) new rows.
            priors: As for `posterior`.
            costs: (K, K), where costs[i][j] is that of deciding j when the truth is i. None is 1 per error.

        >>> model = fit([[0], [2], [4], [8]], ["A", "A", "B", "B"])
        >>> model.predict([[3]]).tolist(), model.predict([[3]], costs=[[0, 5], [1, 0]]).tolist()
        (['B'], ['A'])
        """
        rule = checked_rule(self.counts, priors, costs, classes=self.classes)
        return self.classes[rule.decide(self.log_likelihood(X))]


def is_small(X: Floats) -> bool:
    return X.size <= SMALL_CELLS and X.shape[1] <= SMALL_COLUMNS


def fit_classifier(design: Design, X: Floats, codes: Ints) -> Classifier:
    """As `design.fit`, but a table that gives no Gaussians raises InputError."""
    if not (counts := np.bincount(codes, minlength=len(design.classes))).all():
        raise InputError("class_absent", label=design.classes[counts.argmin()])
    if len(design.categories) == X.shape[1]:  # no measurements, so nothing to check
        return fast_fit(design, X, codes)
    # Fisher's axes need a covariance matrix that has passed the checks, so they come last.
    dimensions = _recipe_for(design, X).dimensions
    design = replace(design, recipe=replace(design.recipe, dimensions=None))
    try:
        check_rows(design.measurements(X), design.classes, codes, design.recipe)
        plain = is_small(X) or not knows(design.recipe)
        classifier = design.fit(X, codes) if plain else fast_fit(design, X, codes)
        check_gaussians(design.classes, classifier, design.recipe)
    except InputError as error:  # it numbers the measurements, and the caller numbers all columns
        raise error.with_names([j for j in range(X.shape[1]) if j not in design.categories]) from None
    return classifier.on_fisher_axes(dimensions) if dimensions else classifier


def _recipe_for(design: Design, X: Floats) -> Recipe:
    return design.recipe.for_table(len(design.classes), X.shape[1] - len(design.categories))


def log_likelihoods(classifier: Classifier, X: Floats, nearest: Floats | None = None) -> Steps[Floats]:
    """As `classifier.log_likelihood`, but a row that is too far away for floating point raises InputError.

    If `nearest` (n,) is given, it is filled with each row's squared distance from its nearest class.
    """
    # The plain path factorises a matrix for every row that has a blank.
    if nearest is None and is_small(X) and np.isnan(X).any(axis=1).sum() <= 1:
        with np.errstate(over="ignore", invalid="ignore"):
            return check_densities(classifier.log_likelihood(X))
    gaussians = list(map(simplified, classifier.gaussians))
    for gaussian in gaussians:
        _ = gaussian.log_peak  # factorising takes time, so each matrix gets a step of its own
        yield 0
    measurements = np.delete(X, list(classifier.tables), axis=1) if classifier.tables else X
    result = check_densities((yield from many_rows.log_densities(gaussians, measurements, nearest)))
    for column, table in classifier.tables.items():
        result += table.log_likelihood(X[:, column])
    return result


def hold_out(design: Design, X: Floats, codes: Ints, folds: Folds) -> Steps[Floats]:
    """As `cross_validate`, for a table that `fit_classifier` accepts. An error names the fold at fault."""
    folds.check_classes_remain(design.classes, codes)
    result = yield from _held_out_by_shortcut(design, X, codes, folds)
    if result is None:
        if is_small(X):
            # If this fails, the loop below finds the fold at fault.
            with suppress(InputError), np.errstate(over="ignore", invalid="ignore"):
                plain = cross_validate(partial(fit_classifier, design), X, codes, folds.numbers)
                return check_densities(plain)
        result = np.full((len(X), len(design.classes)), np.nan)
    for fold in np.unique(folds.numbers[np.isnan(result).any(axis=1)]).tolist():
        yield fold / folds.count
        out = folds.numbers == fold
        try:
            result[out] = _refit(design, X, codes, out)
        except InputError as cause:
            raise folds.error(fold, cause) from None
    return result


def _held_out_by_shortcut(design: Design, X: Floats, codes: Ints, folds: Folds) -> Steps[Floats | None]:
    """None if no shortcut applies. A row is NaN if the shortcut would lose too many digits on it."""
    rows, recipe, K = design.measurements(X), _recipe_for(design, X), len(design.classes)
    if not knows(replace(recipe, dimensions=None)):
        return None
    if rows.size == 0:
        result = np.zeros((len(X), K))
    elif not (folds.single or is_small(X)) and without_folds.applies(rows, K):
        result = yield from without_folds.held_out(rows, codes, recipe, folds)
    elif recipe.dimensions:
        if not folds.single:
            return None
        result = yield from fisher_axes.held_out(rows, codes, recipe)
    elif folds.single and (downdate.applies(recipe) or recipe.covariance != "full"):
        result = yield from downdate.held_out(rows, codes, recipe)
    elif wide.applies(rows, recipe):
        result = yield from wide.held_out(rows, codes, recipe, folds)
    elif folds.single:
        result = yield from shrunk_rows.held_out(rows, codes, recipe)
    else:
        return None
    for j in design.categories:
        result += downdate.held_out_levels(X[:, j], codes, K, design.smoothing, folds)
    return result


def _refit(design: Design, X: Floats, codes: Ints, out: Bools) -> Floats:
    """The log-likelihoods of the rows that are `out`, under the classifier fitted to the others."""
    columns = list(range(X.shape[1]))
    # Shrinkage needs a measurement to vary within some class. If it no longer does, it is left out.
    if design.recipe.shrinkage and (flat := flat_in_every_class(X[~out], codes[~out])).any():
        columns = [j for j in columns if j in design.categories or not flat[j]]
        design, X = design.for_columns(columns), X[:, columns]
    try:
        return run(log_likelihoods(fit_classifier(design, X[~out], codes[~out]), X[out]))
    except InputError as error:
        raise error.with_names(columns) from None
