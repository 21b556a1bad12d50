"""The scripts that touch no page, run in Node. Without Node these tests are skipped, except in CI."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from bayesviz.chart.assets import SCRIPTS, bundle
from tests.browser.driving import missing

WITHOUT_A_PAGE = [
    *(path for folder in ("maths", "scene") for path in sorted(SCRIPTS.glob(f"{folder}/*.js"))),
    *(SCRIPTS / f"offline/{name}.js" for name in ("session", "completion")),
]
# Every module's names become global. Each line of input is a function and its arguments.
SERVE = """
for (const names of Object.values(bundled)) Object.assign(globalThis, names);
const written = (_, part) =>
    part?.bdata !== undefined ? Array.from(unpack(part)) : ArrayBuffer.isView(part) ? Array.from(part) : part;
require("readline").createInterface({input: process.stdin}).on("line", (line) => {
    const [code, ...given] = JSON.parse(line);
    try {
        console.log(JSON.stringify({value: (0, eval)(code)(...given) ?? null}, written));
    } catch (error) {
        console.log(JSON.stringify({error: error.stack}));
    }
});"""


@pytest.fixture(scope="session")
def js(tmp_path_factory):
    """`js("(a, b) => a + b", 1, 2)` gives 3."""
    version = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    if not version or int(version[1:].split(".")[0]) < 20:
        missing("No Node. Put version 20 or later on PATH.")
    program = tmp_path_factory.mktemp("node") / "scripts.cjs"
    program.write_text(
        bundle(*(path.relative_to(SCRIPTS).as_posix() for path in WITHOUT_A_PAGE)) + SERVE, "utf-8"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", program], encoding="utf-8", **pipes) as node:

        def call(code, *arguments):
            print(json.dumps([code, *arguments], default=np.ndarray.tolist), file=node.stdin, flush=True)
            answer = json.loads(node.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer["value"]

        yield call
