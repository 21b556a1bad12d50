"""Many features and classes: posteriors with blank cells, and `evaluate` with diagonal covariances."""

import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import multivariate_normal

from bayesviz import core
from bayesviz.cli import main
from bayesviz.core.arrays import Floats
from benchmarks.report import Row, best_seconds, duration, peak_megabytes, table

CLASSES, FEATURES, NEW_ROWS, BLANK, CHECKED_ROWS = 30, 200, 2000, 0.02, 5
TIMES_COMPLETE = {"full": 20, "diagonal": 3}
WIDE_ROWS, WIDE_FEATURES, TIMES_IRIS, MOST_MEGABYTES = 300, 999, 10, 500


def run() -> list[Row]:
    return [*map(_blanks, TIMES_COMPLETE), *_evaluate()]


def _blanks(shape: str) -> Row:
    generator, y = np.random.default_rng(0), np.arange(CLASSES * 2 * FEATURES) % CLASSES
    mixing = np.eye(FEATURES) + generator.normal(size=(FEATURES, FEATURES)) / (2 * np.sqrt(FEATURES))
    X = generator.normal(size=(len(y) + NEW_ROWS, FEATURES)) @ mixing
    model, complete = core.fit(X[NEW_ROWS:], y, shape), X[:NEW_ROWS]
    holed = np.where(generator.random(complete.shape) < BLANK, np.nan, complete)
    expected = [_scipy_posterior(model, row) for row in holed[:CHECKED_ROWS]]
    agree = np.allclose(model.posterior(holed)[:CHECKED_ROWS], expected, rtol=0, atol=1e-9)
    ours, peer = best_seconds(partial(model.posterior, holed), partial(model.posterior, complete))
    return Row(
        work=f"Posteriors of {NEW_ROWS:,} rows x {FEATURES} features x {CLASSES} classes, {shape}, "
        f"{BLANK:.0%} of cells blank",
        ours=duration(ours),
        peer=f"ours on complete rows, {duration(peer)}",
        result=f"{ours / peer:.1f}x the time" + ("" if agree else ", but SciPy's posteriors differ"),
        target=f"at most {TIMES_COMPLETE[shape]}x",
        met=agree and ours / peer <= TIMES_COMPLETE[shape],
    )


def _scipy_posterior(model: core.Model, row: Floats) -> Floats:
    """The classes are equally large, so the priors cancel."""
    has, pairs = ~np.isnan(row), zip(model.means, model.covariances, strict=True)
    return np.asarray(
        softmax([multivariate_normal(m[has], c[has][:, has]).logpdf(row[has]) for m, c in pairs])
    )


def _evaluate() -> list[Row]:
    with TemporaryDirectory() as folder:
        path = _write_table(Path(folder))
        ours, peer = best_seconds(partial(_command, path), partial(_command, "iris"), rounds=3)
        megabytes = peak_megabytes(partial(_in_this_process, path))
    work = (
        f"`evaluate --covariance diagonal`, {WIDE_ROWS} rows x {WIDE_FEATURES} features x {CLASSES} classes"
    )
    return [
        Row(
            work=work,
            ours=duration(ours),
            peer=f"the same command on Iris, {duration(peer)}",
            result=f"{ours / peer:.1f}x the time",
            target=f"at most {TIMES_IRIS}x",
            met=ours / peer <= TIMES_IRIS,
        ),
        Row.of_memory(f"{work}: peak memory", megabytes, MOST_MEGABYTES),
    ]


def _write_table(folder: Path) -> str:
    generator, y = np.random.default_rng(0), np.arange(WIDE_ROWS) % CLASSES
    X = (
        generator.normal(size=(WIDE_ROWS, WIDE_FEATURES))
        + generator.normal(size=(CLASSES, WIDE_FEATURES))[y] / 3
    )
    frame = pd.DataFrame(X.round(2), columns=[f"x{j + 1}" for j in range(WIDE_FEATURES)])
    frame.assign(species=[f"kind_{k}" for k in y]).to_csv(folder / "wide.csv", index=False)
    return str(folder / "wide.csv")


def _words(data: str) -> list[str]:
    return ["evaluate", data, "--covariance", "diagonal"]


def _command(data: str) -> None:
    subprocess.run([sys.executable, "-m", "bayesviz", *_words(data)], capture_output=True, check=True)


def _in_this_process(data: str) -> None:
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        status = main(_words(data))
    assert status == 0


if __name__ == "__main__":
    print(table(run()))
