"""Run every benchmark, or those named, and print the hardware, the versions and one Markdown table."""

import argparse
import platform
import sys
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.report import Row, duration, table
from benchmarks.servers import launch_chromium

IN_CHROMIUM = ("drag", "response", "arrival", "course_file")
NAMES = (
    *IN_CHROMIUM,
    "exporting",
    "load",
    "search",
    "memory",
    "posteriors",
    "subsets",
    "real_tables",
    "wide_tables",
    "reading",
    "survey",
)
PACKAGES = ("bayesviz", "streamlit", "plotly", "numpy", "pandas", "scikit-learn")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(NAMES)}")
    print(f"Hardware: {_hardware()}\n\nVersions: {_versions(any(name in IN_CHROMIUM for name in names))}\n")
    rows: list[Row] = []
    try:
        for name in names:
            start = time.perf_counter()
            rows += import_module(f"benchmarks.{name}").run()
            print(f"{name} took {duration(time.perf_counter() - start)}", file=sys.stderr)
    finally:  # if a benchmark fails, still print the earlier results
        print(table(rows))
    return int(any(row.met is not None and not row.met for row in rows))


def _hardware() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(models, platform.processor() or platform.machine())
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {psutil.cpu_count()} logical cores, {memory:.0f} GB, {platform.system()}"


def _versions(with_chromium: bool) -> str:
    versions = [f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in PACKAGES)]
    if with_chromium:
        with sync_playwright() as playwright, launch_chromium(playwright) as browser:
            versions.append(f"headless Chromium {browser.version}")
    return ", ".join(versions)


if __name__ == "__main__":
    sys.exit(main())
