"""Fit a Gaussian to each class, and find how likely a new row is under each (DHS 2.5, 3.2).

A row is classified in three steps:

    classifier = Design(classes, Recipe()).fit(X, codes)
    log_likelihood = classifier.log_likelihood(new_rows)  # log p(x | k), for each row and class
    decisions = Rule(priors).decide(log_likelihood)  # Bayes' rule, in decision.py

The priors are the user's choice. By default they are each class's share of the training rows.

Most features are measurements, and one Gaussian describes them together. Others are categories. Within a
class, each category is taken to be independent of all other features, so the logs add:

    log p(x | k) = log N(measurements; μ_k, Σ_k) + the sum over the categories of log P(level | k)

X holds both kinds as floats, with a category's level as its number. The code here assumes usable input, such
as enough rows in every class and no blanks in training. model.py checks that first. For a large table it
takes a faster path to the same answers.

There are n rows, d features and K classes. DHS is Duda, Hart and Stork, Pattern Classification, and ESL is
Hastie, Tibshirani and Friedman, The Elements of Statistical Learning.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.core.arrays import Floats, Ints, Labels
from bayesviz.core.categories import LevelTable
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.gaussian import Gaussian


@dataclass(frozen=True, eq=False)
class Classifier:
    """What fitting has learnt about each class."""

    counts: Ints  # (K,) training rows of each class
    gaussians: Sequence[Gaussian]  # one for each class, over the measurements
    tables: dict[int, LevelTable] = field(default_factory=dict)  # one for each category, by its column

    @property
    def means(self) -> Floats:
        return np.array([gaussian.mean for gaussian in self.gaussians])

    def log_likelihood(self, X: Floats) -> Floats:
        """log p(x | k) for each row x and class k. (n, d) -> (n, K). A NaN cell was not measured."""
        category_columns = list(self.tables)
        measurements = np.delete(X, category_columns, axis=1)
        complete = ~np.isnan(measurements).any(axis=1)
        result = np.empty((len(X), len(self.gaussians)))
        for k, gaussian in enumerate(self.gaussians):
            result[complete, k] = gaussian.log_density(measurements[complete])
            for i in np.flatnonzero(~complete):  # such a row is judged on the features it has (DHS 2.10.1)
                measured = np.flatnonzero(~np.isnan(measurements[i]))
                result[i, k] = gaussian.marginal(measured).log_density(measurements[i, measured])
        for column, table in self.tables.items():
            result += table.log_likelihood(X[:, column])
        return result

    def on_fisher_axes(self, count: int) -> "Classifier":
        """LDA on its first Fisher axes, which is called reduced-rank LDA (ESL 4.3.3). Only the means move.

        Once the shared covariance is whitened, Fisher's axes are the principal directions of the means. Each
        mean is projected onto the first few, so the other directions no longer help to decide.
        """
        shared, shares = self.gaussians[0], self.counts / self.counts.sum()
        centre = shares @ self.means  # the mean of all rows
        offsets = (self.means - centre) @ shared.whitener.T
        _, _, directions = np.linalg.svd(np.sqrt(shares)[:, None] * offsets, full_matrices=False)
        axes = directions[:count]
        means = centre + offsets @ axes.T @ axes @ shared.inverse_whitener.T
        return replace(self, gaussians=tuple(Gaussian(mean, shared.covariance) for mean in means))


@dataclass(frozen=True, eq=False)
class Design:
    """A classifier before it is fitted: its classes, its options, and which columns are categories."""

    classes: Labels  # (K,)
    recipe: Recipe
    categories: tuple[int, ...] = ()  # column numbers
    smoothing: float = 1.0  # of the categories' counts

    def fit(self, X: Floats, codes: Ints) -> Classifier:
        """X is (n, d), with no blanks. `codes` (n,) holds each row's class as its position in `classes`."""
        K = len(self.classes)
        scatter = Scatter.of(self.measurements(X), codes, K)
        covariances = self.recipe.covariances(scatter)
        gaussians = tuple(Gaussian(scatter.means[k], covariances[k]) for k in range(K))
        tables = {j: LevelTable.of(X[:, j], codes, K, self.smoothing) for j in self.categories}
        classifier = Classifier(scatter.counts, gaussians, tables)
        return classifier.on_fisher_axes(self.recipe.dimensions) if self.recipe.dimensions else classifier

    def measurements(self, X: Floats) -> Floats:
        """The columns of X that are not categories."""
        return np.delete(X, self.categories, axis=1) if self.categories else X

    def for_columns(self, columns: Sequence[int]) -> "Design":
        """The same design for the table X[:, columns]."""
        categories = tuple(new for new, old in enumerate(columns) if old in self.categories)
        return replace(self, categories=categories)
