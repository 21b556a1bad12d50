"""Plain, slow versions of the classifier, built on SciPy, for the real one to be compared with."""

import itertools
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
from scipy.linalg import eigh
from scipy.special import log_softmax, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.metrics import log_loss

IRIS_X, IRIS_Y = load_iris(return_X_y=True)
NINE_MODELS = list(itertools.product(["full", "diagonal", "spherical"], [0.0, 0.5, 1.0]))


def plain_fit(X, y, covariance="full", pooling=0.0, ddof=0, shrinkage=0.0, dimensions=None):
    groups = [X[y == label] for label in np.unique(y)]
    own = [np.atleast_2d(np.cov(group.T, ddof=ddof)) if len(group) > 1 else 0 for group in groups]
    pooled = sum((len(g) - ddof) * c for g, c in zip(groups, own, strict=True)) / (
        len(X) - ddof * len(groups)
    )
    target = np.diag(np.diag(pooled))
    mixed = [(1 - shrinkage) * ((1 - pooling) * c + pooling * pooled) + shrinkage * target for c in own]
    if covariance == "diagonal":
        mixed = [np.diag(np.diag(c)) for c in mixed]
    if covariance == "spherical":
        mixed = [np.trace(c) / len(c) * np.eye(len(c)) for c in mixed]
    means = np.array([group.mean(axis=0) for group in groups])
    if dimensions:
        offsets = means - X.mean(axis=0)
        between = offsets.T @ np.diag(list(map(len, groups))) @ offsets
        axes = eigh(between, mixed[0])[1][:, ::-1][:, : int(dimensions)]
        means = X.mean(axis=0) + offsets @ axes @ axes.T @ mixed[0]
    return list(means), mixed


def plain_log_likelihood(X, y, points, *model):
    pairs = zip(*plain_fit(X, y, *model), strict=True)
    return np.column_stack([multivariate_normal(m, c).logpdf(points) for m, c in pairs])


def plain_leave_one_out(X, y, *model):
    rest = [np.arange(len(X)) != i for i in range(len(X))]
    return np.vstack([plain_log_likelihood(X[keep], y[keep], X[~keep], *model) for keep in rest])


def plain_mixed(X, y, points, *model, categories=(), smoothing=1.0):
    """Categories hold levels. A feature that varies in no class is left out, as in a fold with shrinkage."""
    labels = np.unique(y)
    total = np.zeros((len(points), len(labels)))
    varied = [j for j in range(X.shape[1]) if any(len(set(X[y == label, j])) > 1 for label in labels)]
    if measured := [j for j in varied if j not in categories]:
        total += plain_log_likelihood(X[:, measured], y, points[:, measured], *model)
    for j, (i, point), (k, label) in itertools.product(categories, enumerate(points), enumerate(labels)):
        if point[j] in X[:, j]:
            own = X[y == label, j].tolist()
            total[i, k] += np.log(
                (own.count(point[j]) + smoothing) / (len(own) + smoothing * len(set(X[:, j])))
            )
    return total


def plain_held_out(X, y, folds, *model, **categories):
    """`folds` None holds out single rows."""
    folds = np.arange(len(X)) if folds is None else np.asarray(folds)
    result = np.empty((len(X), len(set(y))))
    for out in (folds == fold for fold in np.unique(folds)):
        result[out] = plain_mixed(X[~out], y[~out], X[out], *model, **categories)
    return result


def plain_posterior(log_likelihood, priors):
    with np.errstate(divide="ignore"):
        return softmax(log_likelihood + np.log(priors), axis=1)


def plain_log_loss(log_likelihood, y, priors):
    """scikit-learn clips a posterior at 2e-16, so SciPy stands in where one is that small."""
    logs = log_softmax(log_likelihood + np.log(priors), axis=1)
    own = logs[np.arange(len(y)), y]
    return log_loss(y, np.exp(logs), labels=range(len(priors))) if own.min() > -35 else -own.mean()


def plain_decide(log_likelihood, priors, costs=None, reject=None, reject_cost=None):
    posterior = plain_posterior(log_likelihood, priors)
    decisions = posterior.argmax(axis=1) if costs is None else (posterior @ np.array(costs)).argmin(axis=1)
    if reject_cost is not None:
        risks = 1 - posterior if costs is None else posterior @ np.array(costs)
        return np.where(risks.min(axis=1) > reject_cost, -1, decisions)
    return np.where(posterior.max(axis=1) < (reject or 0), -1, decisions)


def random_table(seed, d=None):
    """Two to four correlated classes of unequal size, shuffled."""
    rng = np.random.default_rng(seed)
    d = d or int(rng.integers(1, 6))
    sizes = rng.integers(d + 5, d + 20, size=rng.integers(2, 5))
    X = np.vstack(
        [
            rng.normal(size=(n, d)) @ (np.eye(d) + 0.4 * rng.normal(size=(d, d))) + rng.normal(size=d)
            for n in sizes
        ]
    )
    order = rng.permutation(len(X))
    return X[order], np.repeat(np.arange(len(sizes)), sizes)[order]


def by_hand(part, whole):
    """A percentage to one decimal, with a half rounded up, in exact arithmetic."""
    return f"{(Decimal(100 * part) / whole).quantize(Decimal('0.1'), ROUND_HALF_UP)}%"


def sepal_scores(prior):
    """Iris's training and held-out scores on the sepals, at this prior of virginica."""
    priors, X = [(1 - prior) / 2, (1 - prior) / 2, prior], IRIS_X[:, :2]
    likelihoods = plain_log_likelihood(X, IRIS_Y, X), plain_leave_one_out(X, IRIS_Y)
    return [f"{(plain_decide(each, priors) == IRIS_Y).sum()}/150" for each in likelihoods]


def plain_wilks(X, y):
    """|W| / |T|."""
    X = X / X.std(axis=0)
    within = np.vstack([X[y == k] - X[y == k].mean(axis=0) for k in np.unique(y)])
    total = X - X.mean(axis=0)
    return np.linalg.det(within.T @ within) / np.linalg.det(total.T @ total)
