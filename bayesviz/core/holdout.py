"""Cross-validation: judge each row by a classifier that was fitted without it (ESL 7.10.1).

A classifier does too well on the rows that it was fitted to. So the rows are divided into folds, and each
fold is held out in turn. If every row is a fold of its own, this is called leave-one-out.

The held-out score then counts the rows that are decided rightly. A rejected row is neither right nor wrong.
The priors are those of the rule, and are the same in every fold:

    right = Rule(priors).decide(cross_validate(design.fit, X, codes, folds)) == codes
"""

from collections.abc import Callable

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.classifier import Classifier


def cross_validate(fit: Callable[[Floats, Ints], Classifier], X: Floats, codes: Ints, folds: Ints) -> Floats:
    """(n, K): each row's log p(x | k), under the classifier that `fit` makes from the other folds.

    `fit` is a function such as `Design.fit`, and `folds` (n,) holds each row's fold.
    """
    result = np.empty((len(X), codes.max() + 1))
    for fold in np.unique(folds):
        held_out = folds == fold
        classifier = fit(X[~held_out], codes[~held_out])
        result[held_out] = classifier.log_likelihood(X[held_out])
    return result
