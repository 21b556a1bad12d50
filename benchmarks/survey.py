"""Every command, Python call, page and tab once, on three tables, as a ratio to `evaluate` on that table."""

import asyncio
import itertools
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.apps import App, serving
from benchmarks.report import Row, duration, table
from benchmarks.session import Session, WrongReply, opened
from benchmarks.tables import survey_csv

TABLES = {"small": (300, 6, 3), "long": (100_000, 20, 5), "wide": (3_000, 100, 10)}  # rows, features, classes
LONGEST_WAIT, PATIENCE = 2, 15  # for a page's main result, and before the rest is left unfinished
OPTIONS = (
    "--pooling 1",
    "--covariance diagonal",
    "--shrinkage 0.2",
    "--pooling 1 --dimensions 1",
    "--folds 10",
    "--group tray",
    "--group tray --pooling 1 --dimensions 1",
    "--category soil --log x1",
    "--reject 0.9 --priors equal",
    "--compute ratio=x1/x2 --test-where x3>51",
    "--full",
)
COMMANDS = (
    *(f"evaluate table.csv {option}" for option in OPTIONS),
    "rank table.csv --json --top 5",
    "rank table.csv --stepwise",
    "report table.csv -o report.html --rows rows.csv",
    "fit table.csv -o model.json",
    "classify model.json table.csv",
    "export table.csv -o course.html",
)
CALLS = (
    "core.fit(X, y).posterior(X)",
    "core.leave_one_out(X, y)",
    "core.rank_subsets(X, y)",
    "bayesviz.sklearn.GaussianBayes().fit(X, y).predict(X)",
    "bayesviz.report(table)",
    "bayesviz.show(table)._repr_html_()",
)
TIMED_CALL = """import time, pandas, bayesviz.sklearn
from bayesviz import core
table = pandas.read_csv("table.csv")
X, y = table.filter(regex="^x"), table["species"]
start = time.perf_counter()
{}
print(time.perf_counter() - start)"""
# Each address, with words that its page holds once the main result is there.
PAGES = {
    "page=explore": "-board",
    "view=pairs": "-board",
    "view=3d": "-board",
    "plane=fisher": "-board",
    "plane=slice": "-board",
    "show=resamples": "-board",
    "page=subsets": "bv-ranking",
    "page=subsets&search=stepwise": "bv-steps",
    "page=evaluate": "bv-summary",
    "page=evaluate&tab=posteriors": "bv-lead",
    "page=evaluate&tab=class": "-roc",
    "page=evaluate&tab=models": "bv-rival",
    "page=evaluate&tab=bayes": "bv-lead",
    "page=evaluate&tab=report": "bv-lead",
    "page=data": "bv-table",
}


def run() -> list[Row]:
    """The slowest come first."""
    found: list[tuple[float, Row]] = []
    for name, shape in TABLES.items():
        with TemporaryDirectory() as folder:
            Path(folder, "table.csv").write_bytes(survey_csv(*shape))
            found += _survey(name, Path(folder))
    return [row for _, row in sorted(found, key=lambda each: -each[0])]


def _survey(name: str, folder: Path) -> Iterator[tuple[float, Row]]:
    peer = min(_command("evaluate table.csv", folder) for _ in range(2))

    def row(work: str, seconds: float, rest: str = "") -> tuple[float, Row]:
        target, met = (f"within {LONGEST_WAIT} s", seconds <= LONGEST_WAIT) if rest else ("none", None)
        cells = (
            duration(seconds) + rest,
            f"`evaluate`, {duration(peer)}",
            f"{seconds / peer:.1f} times the time",
        )
        return seconds / peer, Row(f"{name}: `{work}`", *cells, target, met)

    yield from (row(line, _command(line, folder)) for line in COMMANDS)
    yield from (row(code, float(_python(folder, "-c", TIMED_CALL.format(code)))) for code in CALLS)
    with serving(App.OURS, folder / "table.csv") as server:
        asyncio.run(_page(server.url, "page=data", PAGES["page=data"]))  # to warm up
        # Another seed makes another fit, so that no page gains from the one before.
        for seed, (query, words) in zip(itertools.count(1), PAGES.items()):
            first, whole = asyncio.run(_page(server.url, f"{query}&seed={seed}", words))
            yield row(f"?{query}", first, f", and all in {'over ' * (whole > PATIENCE)}{duration(whole)}")


def _command(line: str, folder: Path) -> float:
    start = time.perf_counter()
    _python(folder, "-m", "bayesviz", *line.split())
    return time.perf_counter() - start


def _python(folder: Path, *arguments: str) -> str:
    return subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, text=True, cwd=folder
    ).stdout


async def _page(url: str, query: str, words: str) -> tuple[float, float]:
    """The seconds until the page holds these words, and until it shows no more progress."""
    start = time.perf_counter()
    async with opened(url, query) as session:
        while session.elements("progress") and time.perf_counter() - start < PATIENCE:
            await session.finished()
        end = time.perf_counter()
        return _first_with(words, session, end) - start, end - start


def _first_with(words: str, session: Session, end: float) -> float:
    times = (at for at, delta in session.arrivals if words.encode() in delta.SerializeToString())
    if (first := next(times, None)) is None and not session.elements("progress"):
        raise WrongReply(f"the page at {session.query} has no {words}")
    return first or end


if __name__ == "__main__":
    print(table(run()))
