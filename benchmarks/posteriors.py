"""Posteriors of many points under Iris's QDA, against scikit-learn's `predict_proba`."""

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz import core
from bayesviz.datasets.bundled import bundled
from benchmarks.report import Row, best_seconds, duration, table

SIZES = [(250_000, 2), (1_000_000, 4)]
TIMES_FASTER = 3


def run() -> list[Row]:
    return [_compare(n, d) for n, d in SIZES]


def _compare(n: int, d: int) -> Row:
    iris = bundled("iris")
    X, y = iris.values[:, -d:], iris.codes
    points = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), size=(n, d))
    model, peer = core.fit(X, y), QuadraticDiscriminantAnalysis(tol=0).fit(X, y)
    agree = np.allclose(model.posterior(points), peer.predict_proba(points), rtol=0, atol=1e-9)
    ours, theirs = best_seconds(lambda: model.posterior(points), lambda: peer.predict_proba(points))
    return Row(
        work=f"Posteriors of {n:,} points, {d} features",
        ours=duration(ours),
        peer=f"scikit-learn QDA, {duration(theirs)}",
        result=f"{theirs / ours:.1f}x faster" + ("" if agree else ", but the posteriors differ"),
        target=f"{TIMES_FASTER}x faster",
        met=agree and theirs / ours >= TIMES_FASTER,
    )


if __name__ == "__main__":
    print(table(run()))
