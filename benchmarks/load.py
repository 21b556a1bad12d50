"""A class of 100 on one server, as real WebSocket sessions, against both baselines."""

import asyncio
from dataclasses import replace

from benchmarks.apps import App, comparison, of_baselines, serving
from benchmarks.crowd import PAUSE, Waits, gathered, keep_changing
from benchmarks.report import Row, table

VISITORS, SECONDS, TIMES_FASTER = 100, 40, 100


def run() -> list[Row]:
    waits = {app: _measure(app) for app in App}
    ours = waits[App.OURS]
    work = (
        f"{VISITORS} visitors, each changing something every {PAUSE[0]} to {PAUSE[1]} s for {SECONDS} s: p95"
    )
    row = comparison(work, {app: waits[app].p95 for app in App}, TIMES_FASTER)
    return [
        replace(
            row,
            ours=str(ours),
            peer=of_baselines(lambda app: f"{app} {waits[app]}"),
            target=f"{row.target}, and no error",
            met=row.met and ours.faultless,
        )
    ]


def _measure(app: App) -> Waits:
    async def visit(url: str) -> Waits:
        async with gathered(app, url, VISITORS) as visitors:
            return await keep_changing(visitors, SECONDS)

    with serving(app) as server:
        server.strict = app is App.OURS  # a baseline that breaks under the load is a result
        return asyncio.run(visit(server.url))


if __name__ == "__main__":
    print(table(run()))
