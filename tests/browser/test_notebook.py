"""The example notebook in a real JupyterLab, and converted to HTML."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from bayesviz import show
from bayesviz.paths import ROOT
from benchmarks.servers import Server
from tests.browser.driving import Visitor, along, drag, missing
from tests.oracles import sepal_scores

FITS = "(frame) => Math.abs(frame.offsetHeight - frame.contentDocument.body.offsetHeight) < 5"


@pytest.fixture
def environment(tmp_path):
    if not (find_spec("jupyterlab") and find_spec("nbconvert")):
        missing("No Jupyter. Add `--group notebook` to `uv run`.")
    shutil.copy(ROOT / "docs/example.ipynb", tmp_path)
    return {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT), "PATH": f"{sys.prefix}/bin:/usr/bin:/bin"}


def drag_a_prior(page):
    """Only the first picture follows, and each frame takes the height of what it holds."""
    frames = page.locator("iframe[srcdoc]")
    iris, own = (frames.nth(index).content_frame for index in range(2))
    expect(own.locator(".point")).to_have_count(80, timeout=60_000)
    before = own.locator("[data-score] strong").all_inner_texts()
    expect(iris.locator("[data-score] strong")).to_have_text(["120/150", "116/150"])
    slider = iris.get_by_role("slider", name="virginica")
    slider.scroll_into_view_if_needed()
    drag(page, along(slider, 0.35), along(slider, 0.8))
    assert float(slider.input_value()) > 0.7
    expect(iris.locator("[data-score] strong")).to_have_text(
        sepal_scores(round(float(slider.input_value()), 3))
    )
    expect(iris.locator(".bv-call code")).to_contain_text("bayesviz.show('iris', features=")
    assert own.locator("[data-score] strong").all_inner_texts() == before
    assert own.get_by_role("slider", name="rare").input_value() == "0.5"
    height = frames.first.bounding_box()["height"]
    iris.get_by_text("The fitted Gaussians").click()
    page.wait_for_function(
        f"(frame) => frame.offsetHeight > {height + 50}", arg=frames.first.element_handle()
    )
    page.wait_for_function(FITS, arg=frames.first.element_handle())


def test_a_prior_is_dragged_in_jupyterlab(browser, environment, tmp_path):
    options = [
        *(
            "--ip=127.0.0.1",
            "--port={port}",
            "--no-browser",
            "--allow-root",
            "--IdentityProvider.token=local",
        ),
        *(
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.expose_app_in_browser=True",
        ),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    # An output that this Jupyter did not make itself is not trusted.
    notebook = json.loads((tmp_path / "example.ipynb").read_text("utf-8"))
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": show()._repr_html_()}}
    notebook["cells"][1]["outputs"] = [output]
    (tmp_path / "example.ipynb").write_text(json.dumps(notebook))
    lab = Server(sys.executable, "-m", "jupyterlab", *options, cwd=tmp_path, **environment)
    lab.strict = False  # its log is Jupyter's own
    visitor = Visitor(browser, viewport={"width": 1500, "height": 2200})
    visitor.page.remove_listener("websocket", visitor.watch)
    with lab:
        page = visitor.page
        page.goto(f"{lab.url}lab/tree/example.ipynb?token=local")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        expect(page.get_by_text("147/150 training rows are right")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        drag_a_prior(page)
        expect(page.get_by_text("120/150 training rows are right")).to_be_hidden()
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    visitor.context.close()


def test_a_prior_is_dragged_in_the_notebook_saved_as_html(browser, environment, tmp_path):
    unlinked = [f"--HTMLExporter.{name}_url=data:," for name in ("mathjax", "require_js", "mermaid_js")]
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", *unlinked, "example.ipynb"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    visitor = Visitor(browser, offline=True)
    visitor.page.goto((tmp_path / "example.html").as_uri())
    drag_a_prior(visitor.page)
    assert not visitor.leave()
