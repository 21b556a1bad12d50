"""The classifier as a scikit-learn estimator, for pipelines, searches and comparisons with other models."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from bayesviz import core
from bayesviz.core.arrays import Floats, Labels
from bayesviz.core.checks.inputs import checked_rule

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError('This needs scikit-learn 1.6 or later. Install "bayesviz[sklearn]".') from error


class GaussianBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The Gaussian Bayes classifier. The defaults give QDA, and `pooling=1` gives LDA.

    The first five arguments are those of `bayesviz.core.fit`, and the last two those of `Model.predict`.
    The priors may also be "equal".
    A row to be classified may have blanks, which are integrated out. A training row may not.
    """

    def __init__(
        self,
        covariance: str = "full",
        pooling: float = 0.0,
        ddof: int = 0,
        shrinkage: float = 0.0,
        dimensions: int | None = None,
        priors: ArrayLike | None = None,
        costs: ArrayLike | None = None,
    ) -> None:
        self.covariance = covariance
        self.pooling = pooling
        self.ddof = ddof
        self.shrinkage = shrinkage
        self.dimensions = dimensions
        self.priors = priors
        self.costs = costs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        # If this fit fails, an earlier one must not go on answering under the new columns.
        for name in ("_model", "classes_", "means_"):
            if hasattr(self, name):
                delattr(self, name)
        rows, labels = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(labels)
        try:
            model = core.fit(
                rows, labels, self.covariance, self.pooling, self.ddof, self.shrinkage, self.dimensions
            )
        except core.InputError as error:
            raise error.with_names(getattr(self, "feature_names_in_", None)) from None
        is_equal = isinstance(self.priors, str) and self.priors == "equal"
        priors = np.ones(len(model.classes)) if is_equal else self.priors
        self._rule = checked_rule(model.counts, priors, self.costs, classes=model.classes)
        self._model = model
        self.classes_, self.means_ = model.classes, model.means
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def covariances_(self) -> Floats:
        """(K, d, d), whatever the shape."""
        check_is_fitted(self)
        return self._model.covariances

    def predict(self, X: ArrayLike) -> Labels:
        """The class of least expected cost. With costs, that need not be the most probable one."""
        log_likelihood = self._log_likelihood(X)
        return self.classes_[self._rule.decide(log_likelihood)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        log_posterior: Floats = log_softmax(self._log_likelihood(X) + self._rule.log_priors, axis=1)
        return log_posterior

    def _log_likelihood(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._model.log_likelihood(validate_data(self, X, reset=False, ensure_all_finite="allow-nan"))
