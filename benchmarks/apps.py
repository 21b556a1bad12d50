"""The three apps under comparison, and the row that compares them."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import Row, duration
from benchmarks.servers import Server

BASELINE_SCRIPT = Path(__file__).parent / "baselines" / "app.py"


class App(StrEnum):
    OURS = "bayesviz"
    BASELINE = "baseline"
    LEAN = "lean baseline"


BASELINES = (App.BASELINE, App.LEAN)


@contextmanager
def serving(app: App, *arguments: str | Path, **environment: str) -> Iterator[Server]:
    """Serve an app with an empty home and working folder, since Streamlit reads settings from both.

    Ours then has the settings that it ships with, and the baselines have Streamlit's defaults.
    """
    if app is App.OURS:
        command: list[str | Path] = [*Server.BAYESVIZ]
    else:
        command = [sys.executable, "-m", "streamlit", "run", BASELINE_SCRIPT, "--server.port={port}"]
        command += [
            "--server.address=127.0.0.1",
            "--server.headless=true",
            "--browser.gatherUsageStats=false",
        ]
        command += ["--", "--lean"] if app is App.LEAN else []
    with (
        TemporaryDirectory() as empty,
        Server(*command, *arguments, cwd=Path(empty), HOME=empty, **environment) as server,
    ):
        yield server


def comparison(work: str, seconds: Mapping[App, float], times: int) -> Row:
    """Ours may take at most 1/`times` of the baseline's seconds."""
    ours = seconds[App.OURS]
    return Row(
        work=work,
        ours=duration(ours),
        peer=of_baselines(lambda app: f"{app} {duration(seconds[app])}"),
        result=of_baselines(lambda app: f"{share(ours, seconds[app])} the {app}'s"),
        target="no more than the baseline's" if times == 1 else f"at most 1/{times} of the baseline's",
        met=ours * times <= seconds[App.BASELINE],
    )


def against_lean(work: str, seconds: Mapping[App, float], most: float) -> Row:
    """Ours may take at most that share of the lean baseline's seconds."""
    ours, lean = seconds[App.OURS], seconds[App.LEAN]
    return Row(
        work=f"{work}, against the {App.LEAN}",
        ours=duration(ours),
        peer=f"{App.LEAN} {duration(lean)}",
        result=f"{ours / lean:.2f}x the {App.LEAN}'s",
        target=f"at most {most}x the {App.LEAN}'s",
        met=ours <= most * lean,
    )


def of_baselines(words: Callable[[App], str]) -> str:
    return "; ".join(map(words, BASELINES))


def share(ours: float, theirs: float) -> str:
    """Such as "1/12.5 of" or "0.93x"."""
    times = theirs / ours
    return f"{1 / times:.2f}x" if times < 1.5 else f"1/{times:,.{1 if times < 100 else 0}f} of"
