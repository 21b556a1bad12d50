"""The shape of the scripts: their layers, their types, and how they are joined."""

import re

import pytest

from bayesviz.chart import assets
from bayesviz.chart.assets import SCRIPTS, bundle
from tests.chart.typescript import DECLARATIONS, declarations

LAYERS = [
    "vendor", "records.js", "types.js", "arrays.js", "format.js", "maths", "equations.js", "scene", "dom.js",
    "draw", "controls", "hosts", "offline",
]  # fmt: skip
OWN = [path for path in SCRIPTS.rglob("*.js") if path.parent.name != "vendor"]


def layer_of(path):
    return LAYERS.index(path.resolve().relative_to(SCRIPTS.resolve()).parts[0])


def test_imports_run_one_way_even_those_of_types():
    imported = [
        (path, path.parent / target)
        for path in OWN
        for target in re.findall(r'(?:from |import\()"(\.[^"]+)"', path.read_text("utf-8"))
    ]
    assert len(imported) > 200
    assert [pair for pair in imported if layer_of(pair[1]) > layer_of(pair[0])] == []


def test_the_declared_types_are_pythons():
    assert DECLARATIONS.read_text("utf-8") == declarations(), "Run: python -m tests.chart.typescript"


@pytest.mark.parametrize(
    "line",
    [
        "export let count = 0;",
        "export default 1;",
        "export function* each() {}",
        'export * from "./other.js";',
        'export { one } from "./other.js";',
        'import * as all from "./other.js";',
        'import "./other.js";',
        "export const [first, second] = [1, 2];",
    ],
)
def test_what_cannot_be_joined_is_refused(monkeypatch, tmp_path, line):
    monkeypatch.setattr(assets, "SCRIPTS", tmp_path)
    (tmp_path / "entry.js").write_text(f"const own = 1;\n{line}\n")
    with pytest.raises(SyntaxError, match=re.escape(line)):
        bundle("entry.js")


def test_an_async_function_is_exported(monkeypatch, tmp_path):
    monkeypatch.setattr(assets, "SCRIPTS", tmp_path)
    (tmp_path / "entry.js").write_text("export async function load() {}\n")
    assert "return { load }" in bundle("entry.js")
