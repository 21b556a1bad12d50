"""Groups, the nested search and a wide table, against scikit-learn and against our own plain search."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, StratifiedKFold, cross_val_predict

from bayesviz import core, progress
from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.ranking import nested_score, problem_of
from bayesviz.core.search.subsets import search
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.dataset import Dataset
from bayesviz.settings import DEFAULTS
from benchmarks.report import Row, best_seconds, duration, peak_megabytes, table

SKLEARN_SAMPLE, TIMES_SKLEARN, MOST_SEARCHES, MOST_TIMES_WIDE, MOST_MEGABYTES = 100, 300, 12, 3, 1000
WIDE = "250 rows x 750 features x 4 classes, both scores with shrinkage"


def run() -> list[Row]:
    memory = Row.of_memory(f"{WIDE}: peak memory", peak_megabytes(partial(_both_scores, 0.0)), MOST_MEGABYTES)
    return [_groups(), _nested(), _wide("QDA", 0.0), _wide("LDA", 1.0), memory]


def _groups() -> Row:
    X, y = bundled("wine").values, bundled("wine").codes
    groups = np.arange(len(y)) % 10
    ranking = core.rank_subsets(X, y, groups=groups)
    sample = np.random.default_rng(0).choice(len(ranking.subsets), SKLEARN_SAMPLE, replace=False)
    peer = QuadraticDiscriminantAnalysis(priors=np.bincount(y) / len(y), tol=0)
    same, times = 0, []
    for position in sample:
        start = time.perf_counter()
        decisions = cross_val_predict(
            peer, X[:, ranking.subsets[position]], y, groups=groups, cv=LeaveOneGroupOut()
        )
        times.append(time.perf_counter() - start)
        same += (decisions == y).sum() == ranking.correct[position]
    theirs = float(np.median(times)) * len(ranking.subsets)
    (ours,) = best_seconds(partial(core.rank_subsets, X, y, groups=groups))
    return Row(
        "Every Wine subset over 10 groups",
        duration(ours),
        f"scikit-learn, extrapolated from {SKLEARN_SAMPLE} subsets, {duration(theirs)}",
        f"{theirs / ours:,.0f}x faster; the same count on {same} of {SKLEARN_SAMPLE}",
        f"{TIMES_SKLEARN}x faster",
        bool(same == SKLEARN_SAMPLE and theirs / ours >= TIMES_SKLEARN),
    )


def _nested() -> Row:
    wine = Analysis(bundled("wine"), DEFAULTS)
    rows, rule = wine.fit.rows, wine.rule
    nested, plain = best_seconds(
        lambda: progress.run(nested_score(rows, rule)),
        lambda: progress.run(search(problem_of(rows, rule))),
    )
    result, target = f"{nested / plain:.1f} searches", f"{MOST_SEARCHES} searches"
    peer = f"our plain search, {duration(plain)}"
    return Row(
        "The nested search on Wine", duration(nested), peer, result, target, nested <= MOST_SEARCHES * plain
    )


def _wide_table() -> Dataset:
    generator, y = np.random.default_rng(0), np.arange(250) % 4
    X = generator.normal(size=(250, 750)) + generator.normal(size=(4, 750))[y] / 8
    names = tuple(f"x{j}" for j in range(750))
    return Dataset("wide", "class", tuple("ABCD"), y, names, X, names)


def _both_scores(pooling: float) -> tuple[int, int]:
    """On a new table each time, so that nothing is cached."""
    analysis = Analysis(_wide_table(), replace(DEFAULTS, pooling=pooling, shrinkage=0.2))
    assert analysis.held_out is not None
    return analysis.training.correct, analysis.held_out.correct


def _wide(model: str, pooling: float) -> Row:
    wide, peer = _wide_table(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.2)
    ours, theirs = best_seconds(
        partial(_both_scores, pooling),
        partial(cross_val_predict, peer, wide.values, wide.codes, cv=StratifiedKFold(10)),
        rounds=3,
    )
    return Row(
        f"{WIDE}, {model}",
        duration(ours),
        f"scikit-learn's 10-fold shrunk LDA, {duration(theirs)}",
        f"{ours / theirs:.2f} times the time",
        f"{MOST_TIMES_WIDE} times the time",
        ours <= MOST_TIMES_WIDE * theirs,
    )


if __name__ == "__main__":
    print(table(run()))
