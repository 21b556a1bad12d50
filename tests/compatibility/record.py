"""Record what version 0.1.0 gives: `python tests/compatibility/record.py CHECKOUT`, of commit 72bd602.

The record is never made from later code.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import cases


def main(checkout):
    sys.path.insert(0, str(checkout))
    from playwright.sync_api import sync_playwright

    from bayesviz import core
    from benchmarks.servers import Server, launch_chromium
    from tests.browser.driving import Visitor

    assert Path(core.__file__).is_relative_to(checkout)
    record = {code: cases.run_call(code) for code in cases.CALLS}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        cases.write_tables(Path(folder))
        record |= {line: cases.run_command(line) for line in cases.COMMANDS}
        with sync_playwright() as playwright, Server(cwd=checkout) as server:
            visitor = Visitor(launch_chromium(playwright, program="chromium-headless-shell"))
            for query in cases.LINKS:
                visitor.open(f"{server.url}?{query}")
                record[f"?{query}"] = visitor.page.evaluate(cases.SHOWN)
            for line, query in cases.SERVERS.items():
                command = [sys.executable, "-m", "bayesviz", *line.split()]
                with Server(*command, cwd=folder, PYTHONPATH=checkout) as serving:
                    visitor.open(f"{serving.url}?{query}")
                    record[line] = visitor.page.evaluate(cases.SHOWN)
    lines = (
        f"{json.dumps(case)}: {json.dumps(result, ensure_ascii=False)}" for case, result in record.items()
    )
    cases.RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
