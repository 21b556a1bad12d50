"""Fit one Gaussian to each class, and ask the classifier about new rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.core.arrays import Floats, Ints, Labels
from bayesviz.core.checks.fit import check_gaussians, check_rows
from bayesviz.core.checks.frozen import FrozenArrays
from bayesviz.core.checks.inputs import check_densities, query_rows, training_table
from bayesviz.core.checks.labels import Names, feature_names, in_class_order, naming_features
from bayesviz.core.checks.parameters import given_gaussians
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.decision import Rule
from bayesviz.core.fast import many_rows
from bayesviz.core.fast.gaussians import gaussians_with
from bayesviz.core.fast.spreads import Expanded, spreads_of
from bayesviz.core.gaussian import Gaussian


def fit(
    X: ArrayLike,
    y: ArrayLike,
    covariance: str = "full",
    pooling: float = 0.0,
    ddof: int = 0,
    shrinkage: float = 0.0,
) -> Model:
    """Estimate each class's mean and covariance matrix (DHS 3.2; for pooling and shrinkage, ESL 4.3.1).

    Args:
        X: (n, d) measurements, a row for each sample.
        y: (n,) each row's class.
        covariance: "full", "diagonal" (naive Bayes) or "spherical".
        pooling: From 0, each class's own covariance (QDA), to 1, one for all classes (LDA).
        ddof: 0 divides by n, which is the maximum likelihood estimate, and 1 by n - 1.
        shrinkage: From 0 to 1, how far each covariance moves towards the pooled variances alone.

    >>> model = fit([[0], [2], [4], [8]], ["A", "A", "B", "B"])
    >>> model.means.tolist(), model.covariances.tolist()
    ([[1.0], [6.0]], [[[1.0]], [[4.0]]])
    """
    return fitted(X, y, Recipe(covariance, pooling, ddof, shrinkage))


@naming_features
def fitted(X: ArrayLike, y: ArrayLike, recipe: Recipe) -> Model:
    rows, classes, codes = training_table(X, y)
    check_rows(rows, classes, codes, recipe)
    scatter = Scatter.of(rows, codes, len(classes))
    covariances = spreads_of(scatter, recipe)  # recipe.covariances(scatter), less a diagonal matrix's zeros
    check_gaussians(classes, scatter, covariances, recipe)
    return Model(classes, scatter.counts, scatter.means, covariances, feature_names(X))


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


def log_densities(gaussians: Sequence[Gaussian], rows: Floats) -> Floats:
    """(n, d) -> (n, K): each row under each Gaussian's marginal on the features that the row has."""
    result = np.empty((len(rows), len(gaussians)))
    for i, row in enumerate(rows):
        measured = np.flatnonzero(~np.isnan(row))
        result[i] = [gaussian.marginal(measured).log_density(row[measured]) for gaussian in gaussians]
    return result


@dataclass(frozen=True, eq=False)
class Model(FrozenArrays):
    """The fitted Gaussians. Priors and costs are not part of it, so they can never bend an ellipse."""

    classes: Labels  # (K,) sorted
    counts: Ints  # (K,)
    means: Floats  # (K, d)
    covariances: Expanded = Expanded()  # (K, d, d), whatever the shape  # noqa: RUF009
    _features: Names = field(default=None, repr=False)

    def log_likelihood(self, X: ArrayLike) -> Floats:
        """log p(x | class), as (n, K) (DHS 2.5.2; for missing features, DHS 2.10.1).

        Args:
            X: (n, d) new rows. A NaN cell was not measured, and is integrated out.

        >>> fit([[0], [2], [4], [8]], ["A", "A", "B", "B"]).log_likelihood([[3]]).round(3).tolist()
        [[-2.919, -2.737]]
        """
        rows = query_rows(X, self.means.shape[1], self._features)
        method = many_rows.log_densities if many_rows.applies(rows) else log_densities
        with np.errstate(over="ignore", invalid="ignore"):  # a row that far away is refused
            return check_densities(method(self._gaussians, rows))

    def posterior(self, X: ArrayLike, priors: ArrayLike | None = None) -> Floats:
        """P(class | x) by Bayes' rule, as (n, K) (DHS 2.1).

        Args:
            X: (n, d) new rows.
            priors: (K,) weights of 0 or more, which are normalised. None is the class frequencies.

        >>> fit([[0], [2], [4], [8]], ["A", "A", "B", "B"]).posterior([[3]], [3, 1]).round(3).tolist()
        [[0.714, 0.286]]
        """
        return many_rows.apply(self._rule(priors).posterior, self.log_likelihood(X))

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
        return self.classes[self._rule(priors, costs).decide(self.log_likelihood(X))]

    def _rule(self, priors: ArrayLike | None, costs: ArrayLike | None = None) -> Rule:
        return Rule.of(self.counts, *in_class_order(self.classes, priors=priors, costs=costs))

    @cached_property
    def _gaussians(self) -> tuple[Gaussian, ...]:
        return gaussians_with(self.means, Expanded.given(self))


def gaussians_of(model: Model) -> tuple[Gaussian, ...]:
    """Not a method, because Model's methods are public."""
    return model._gaussians
