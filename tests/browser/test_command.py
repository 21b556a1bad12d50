"""The `bayesviz` command, run away from the checkout. BAYESVIZ_COMMAND names an installed copy to try."""

import json
import os
import subprocess
import sys

from bayesviz.version import VERSION
from benchmarks.servers import Server

COMMAND = (
    [os.environ["BAYESVIZ_COMMAND"]]
    if "BAYESVIZ_COMMAND" in os.environ
    else [sys.executable, "-m", "bayesviz"]
)


def run(folder, *arguments):
    return subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True, timeout=60)


def test_it_serves_the_page_and_refuses_a_taken_port(visit, tmp_path):
    with Server(*COMMAND, "--no-browser", "--port", "{port}", "--pooling", "1", cwd=tmp_path) as server:
        visitor = visit(at=server)
        visitor.expect_scores("147/150", "147/150")
        visitor.choose("Model", "QDA")
        visitor.page.reload()
        visitor.expect_scores("147/150", "146/150")
        second = run(tmp_path, "--no-browser", "--port", str(server.port))
    assert second.returncode == 2
    assert "Choose another with --port" in second.stderr
    assert f"http://127.0.0.1:{server.port}" in server.output
    assert not list(tmp_path.iterdir())


def test_it_evaluates_and_exports(tmp_path, offline):
    assert json.loads(run(tmp_path, "evaluate", "--json").stdout)["training"]["correct"] == 147
    assert run(tmp_path, "export", "-o", "iris.html").returncode == 0
    offline.open((tmp_path / "iris.html").as_uri())
    offline.expect_scores("147/150", "146/150")


def test_it_gives_its_version(tmp_path):
    assert run(tmp_path, "--version").stdout == f"bayesviz {VERSION}\n"
