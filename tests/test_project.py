"""The shape of the project: which way imports run, what it needs, and that the manual's code works."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import fields
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bayesviz.cli import main
from bayesviz.settings import Settings
from tests.imports import imports

ROOT = Path(__file__).parents[1]
LAYERS = [
    "version", "paths", "lazy", "parsing", "text", "errors", "progress", "core", "sklearn", "geometry",
    "evaluation", "datasets", "settings", "caching", "analysis", "render", "lessons", "chart", "session",
    "export", "notebook", "ui", "cli", "__main__",
]  # fmt: skip
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    paths = [*ROOT.glob(f"bayesviz/{layer}.py"), *ROOT.glob(f"bayesviz/{layer}/**/*.py")]
    assert paths
    for path in paths:
        for package, *rest in (name.split(".") for name in imports(path)):
            if package == "bayesviz":
                assert LAYERS.index(rest[0]) <= LAYERS.index(layer), path
            assert package != "streamlit" or layer == "ui", path
            assert package != "sklearn" or layer == "sklearn", path
            assert package != "scipy" or path.name in (
                "discriminant.py",
                "normality.py",
                "sklearn.py",
                "binary_child.py",
            ), path


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("bayesviz/**/*.py")
    }
    graph = {
        module: {each for name in imports(path) for each in (name, name.rpartition(".")[0]) if each in paths}
        for module, path in paths.items()
    }
    assert "bayesviz.datasets.table" in graph["bayesviz.datasets.dataset"]  # even an import for types counts
    TopologicalSorter(graph).prepare()  # its CycleError names the circle


def test_every_file_has_a_layer_and_the_manual_lists_them_in_order():
    tops = {path.relative_to(ROOT).parts[1].removesuffix(".py") for path in ROOT.glob("bayesviz/**/*.py")}
    assert tops == {"__init__", *LAYERS}
    table = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Layers")[1].split("\n## ")[0]
    listed = re.findall(r"`(\w+)", " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)))
    assert [name for name in reversed(listed) if name in LAYERS] == LAYERS[:-1]


def test_what_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    packages = {
        re.split("[<>=]", line)[0]
        for line in project["dependencies"] + project["optional-dependencies"]["sklearn"]
    }
    owners = packages_distributions()
    declared = {module for module in owners if packages & {name.lower() for name in owners[module]}}
    paths = [ROOT / "app.py", *ROOT.glob("bayesviz/**/*.py")]
    imported = {name.split(".")[0] for path in paths for name in imports(path)}
    assert imported - sys.stdlib_module_names - {"bayesviz"} <= declared


def test_the_core_loads_only_numpy_and_the_standard_library():
    code = "import sys; old = set(sys.modules); import bayesviz.core; print(*set(sys.modules) - old)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=ROOT
    )
    packages = {name.split(".")[0] for name in loaded.stdout.split() if not name.startswith("_")}
    assert packages - sys.stdlib_module_names - {"cython_runtime"} == {"bayesviz", "numpy"}


def test_the_requirements_pin_every_declared_package_within_its_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    pins = list(map(Requirement, lines))  # it refuses a line that names an index
    assert all(not pin.url and str(pin.specifier).startswith("==") for pin in pins)
    for wanted in map(Requirement, [*project["dependencies"], "pytest"]):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted


def blocks(language):
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [(page.name, block) for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize(("page", "code"), blocks("python"), ids=[page for page, _ in blocks("python")])
def test_python_examples_print_what_their_comments_say(capsys, monkeypatch, page, code):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    said = re.findall(r"^\s*print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert said
    assert capsys.readouterr().out.splitlines() == said


def test_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("flowers.csv", "new.csv", "test.csv"):
        Path(name).write_bytes((ROOT / "data/iris.csv").read_bytes())
    monkeypatch.setattr("bayesviz.ui.launch.serve", lambda *_: None)  # tests/ui starts real servers
    pattern = re.compile(r'^(?:\w+=\S+ )?bayesviz ((?:"[^"]*"|[^>#\n])*)', re.MULTILINE)
    Path("docs").mkdir()
    for table in ROOT.glob("docs/*.csv"):
        shutil.copy(table, "docs")
    lines = [line for _, block in blocks("sh") for line in pattern.findall(block)]
    assert len(lines) > 4
    assert [line for line in lines if main(shlex.split(line)) != 0] == []


def test_the_reference_names_every_parameter_of_the_address():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
