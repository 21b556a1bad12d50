"""How long an export and a notebook's first picture take, beside `evaluate`, and how large a cell is."""

import subprocess
import sys
import tempfile
from pathlib import Path

import bayesviz
from benchmarks.report import Row, best_seconds, duration, table

ROUNDS, MOST_TIMES, MOST_BYTES = 3, 5, 4_000_000
# A notebook has imported pandas already, so the clock starts after that.
FIRST_SHOW = """import pandas, time
start = time.perf_counter()
import bayesviz
bayesviz.show("wine")._repr_html_()
print(time.perf_counter() - start)"""


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        evaluate, export = best_seconds(
            lambda: _python("-m", "bayesviz", "evaluate", "wine"),
            lambda: _python("-m", "bayesviz", "export", "wine", "-o", str(Path(folder, "wine.html"))),
            rounds=ROUNDS,
        )
    show = min(float(_python("-c", FIRST_SHOW)) for _ in range(ROUNDS))
    return [
        _wait("`bayesviz export wine`", export, evaluate),
        _wait('The first `bayesviz.show("wine")`', show, evaluate),
        *map(_cell, ("wine", "breast_cancer")),
    ]


def _python(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def _wait(work: str, seconds: float, evaluate: float) -> Row:
    peer, times = f"`bayesviz evaluate wine`, {duration(evaluate)}", seconds / evaluate
    result = f"{times:.1f} times the time"
    return Row(work, duration(seconds), peer, result, f"at most {MOST_TIMES}", times <= MOST_TIMES)


def _cell(name: str) -> Row:
    size = sys.getsizeof(bayesviz.show(name)._repr_html_())
    written = f"{size / 1e6:.1f} MB"
    return Row(f"A notebook cell of {name}", written, "none", written, "at most 4 MB", size <= MOST_BYTES)


if __name__ == "__main__":
    print(table(run()))
