"""Leave-one-out QDA on all 8,191 subsets of Wine, against scikit-learn and R, and the search's memory."""

import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from bayesviz import core
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.search.subsets import MOST_EXHAUSTIVE_FEATURES, WORK_BUDGET
from bayesviz.datasets.bundled import bundled
from bayesviz.datasets.options import MAX_CLASSES
from benchmarks.report import Row, best_seconds, duration, peak_megabytes, table

WORK = "Leave-one-out of every Wine subset"
SKLEARN_SAMPLE = 12
TIMES_SKLEARN, TIMES_R, MOST_MEGABYTES = 5000, 30, 500


def run() -> list[Row]:
    wine = bundled("wine")
    return [
        _against_sklearn(wine.values, wine.codes),
        _against_r(wine.values, wine.codes),
        _on_one_axis(),
        *_memory(),
    ]


def _on_one_axis() -> Row:
    """With --json, so that neither repeats the search inside folds."""
    command = [sys.executable, "-m", "bayesviz", "rank", "wine", "--pooling", "1", "--json", "--top", "20"]
    runs = (
        partial(subprocess.run, command + more, check=True, capture_output=True)
        for more in (["--dimensions", "1"], [])
    )
    ours, plain = best_seconds(*runs)
    work, peer = "`rank wine --pooling 1 --dimensions 1`", f"without `--dimensions`, {duration(plain)}"
    return Row(
        work, duration(ours), peer, f"{ours / plain:.1f} times the time", "at most 3", ours <= 3 * plain
    )


def _against_sklearn(X: Floats, y: Ints) -> Row:
    ranking = core.rank_subsets(X, y)
    sample = np.random.default_rng(0).choice(len(ranking.subsets), SKLEARN_SAMPLE, replace=False)
    # Priors are given, since scikit-learn would otherwise estimate them again in every fold.
    peer = QuadraticDiscriminantAnalysis(priors=np.bincount(y) / len(y), tol=0)
    counts, times = [], []
    for position in sample:
        start = time.perf_counter()
        decisions = cross_val_predict(peer, X[:, ranking.subsets[position]], y, cv=LeaveOneOut())
        times.append(time.perf_counter() - start)
        counts.append((decisions == y).sum())
    theirs = float(np.median(times)) * len(ranking.subsets)
    (ours,) = best_seconds(partial(core.rank_subsets, X, y))
    name = f"scikit-learn, extrapolated from {SKLEARN_SAMPLE} subsets"
    return _speed_row(name, ours, theirs, ranking.correct[sample] == counts, TIMES_SKLEARN)


def _against_r(X: Floats, y: Ints) -> Row:
    name = "R `MASS::qda(CV=TRUE)`"
    if not _has_r():
        print("Skipping the comparison with R: it needs Rscript and the package MASS.", file=sys.stderr)
        return Row(WORK, "", name, "skipped: R or MASS is not installed", f"{TIMES_R}x faster", None)
    ranking = core.rank_subsets(X, y, ddof=1)  # R divides by n - 1
    theirs, counts = _run_r(X, y, ranking.subsets)
    (ours,) = best_seconds(partial(core.rank_subsets, X, y, ddof=1))
    return _speed_row(name, ours, theirs, ranking.correct == counts, TIMES_R)


def _has_r() -> bool:
    if shutil.which("Rscript") is None:
        return False
    return subprocess.run(["Rscript", "-e", "library(MASS)"], capture_output=True).returncode == 0


def _run_r(X: Floats, y: Ints, subsets: Sequence[Sequence[int]]) -> tuple[float, list[int]]:
    """The seconds that R spends in its loop, and each subset's correct count."""
    with TemporaryDirectory() as folder:
        rows, listing = Path(folder, "table.csv"), Path(folder, "subsets.txt")
        np.savetxt(rows, np.column_stack([X, y]), delimiter=",")
        listing.write_text("".join(" ".join(str(j + 1) for j in subset) + "\n" for subset in subsets))
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(rows), str(listing)]
        seconds, *counts = subprocess.check_output(command, text=True).split()
    return float(seconds), [int(count) for count in counts]


def _speed_row(peer: str, ours: float, theirs: float, same: Bools, target: int) -> Row:
    return Row(
        work=WORK,
        ours=duration(ours),
        peer=f"{peer}, {duration(theirs)}",
        result=f"{theirs / ours:,.0f}x faster; the same count on {same.sum():,} of {len(same):,}",
        target=f"{target:,}x faster",
        met=bool(same.all()) and theirs / ours >= target,
    )


def _memory() -> list[Row]:
    """Peak memory at two limits of the budget: the most subsets, and the most classes."""
    rows = []
    for d, K in [(MOST_EXHAUSTIVE_FEATURES, 2), (16, MAX_CLASSES)]:
        n = WORK_BUDGET // ((2**d - 1) * K)
        # Thirty classes of so few rows can only be fitted with pooling.
        megabytes = peak_megabytes(partial(_rank_random_table, n, d, K, 0.0 if K == 2 else 0.5))
        work = f"Every subset of {d} features, {n} rows, {K} classes: peak memory"
        rows.append(Row.of_memory(work, megabytes, MOST_MEGABYTES))
    return rows


def _rank_random_table(n: int, d: int, K: int, pooling: float) -> None:
    generator, y = np.random.default_rng(0), np.arange(n) % K
    X = generator.normal(size=(K, d))[y] / 2 + generator.normal(size=(n, d))
    assert len(core.rank_subsets(X, y, pooling=pooling).subsets) == 2**d - 1


if __name__ == "__main__":
    print(table(run()))
