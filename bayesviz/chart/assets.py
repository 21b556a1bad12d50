"""The files that a browser needs to draw."""

import gzip
import json
import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

from bayesviz.chart.plotly_script import script_for
from bayesviz.paths import PACKAGE
from bayesviz.text import LANGUAGES, Translator

SCRIPTS = PACKAGE / "chart" / "js"
STYLES = [
    PACKAGE / "chart" / f"{name}.css"
    for name in ("board", "controls", "evaluation", "lessons", "page", "report")
]
PRESENTING = PACKAGE / "chart" / "present.css"
MATHS_FONT = "vendor/stix-two-math.woff2"  # in SCRIPTS. Brackets stretch only in such a font
# The plotly package carries plotly.js. Importing the package is slow, and nothing else of it is needed.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
# The only forms of import and export that the scripts use.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";', re.MULTILINE)
_DECLARED = re.compile(
    r"^export (?=(?:class|const|function|async function) (?:(\w+)\b|\{([\w\s,]*)\}))", re.MULTILINE
)
_LISTED = re.compile(r"export ?\{([^}]*)\};")
# Comments that begin a line are a quarter of what would be sent.
_COMMENT = re.compile(r"^ *(?:/\*\*.*?\*/\n?|// [^\n]*\n)", re.MULTILINE | re.DOTALL)
_OTHER = re.compile(r"^\s*(?:import|export)\b.*", re.MULTILINE)


@cache
def gzipped_plotly(with_3d: bool = True) -> bytes:
    return gzip.compress(script_for(PLOTLY.read_text("utf-8"), with_3d).encode(), mtime=0)


def maths_font_face(address: str) -> str:
    return f'@font-face {{ font-family: "bayesviz maths"; src: url("{address}"); }}'


def browser_check(language: str) -> str:
    """A script for the head of a page."""
    check = (PACKAGE / "chart" / "browser_check.js").read_text("utf-8").rstrip(";\n")
    sentences = {each: Translator(each)("nav.old_browser") for each in LANGUAGES}
    return f"({check})({json.dumps(sentences)}, {json.dumps(language)});"


def modules(*entries: str) -> list[str]:
    """These scripts and all that they import, by their paths in js/. Each comes after what it imports."""
    imports: dict[str, list[str]] = {}
    waiting = list(entries)
    while waiting:
        if (name := waiting.pop()) not in imports:
            found = _IMPORT.finditer((SCRIPTS / name).read_text("utf-8"))
            imports[name] = [_imported(name, each) for each in found]
            waiting += imports[name]
    return list(TopologicalSorter(imports).static_order())


def bundle(*entries: str) -> str:
    """Those modules as one script, which keeps what each exports in `bundled[path]`.

    An import needs an address, and a course site allows none that lies within a page.
    """
    parts = (f'bundled["{name}"] = (() => {{\n{_function_body(name)}\n}})();' for name in modules(*entries))
    return "\n".join(["const bundled = {};", *parts])


def _imported(importer: str, found: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), found[2]))


def _function_body(name: str) -> str:
    """The module, with its imports as constants and its exports as what it returns."""
    source = _COMMENT.sub("", (SCRIPTS / name).read_text("utf-8"))
    exported = [single or several for single, several in _DECLARED.findall(source)]
    exported += [re.sub(r"(\w+) as (\w+)", r"\2: \1", names) for names in _LISTED.findall(source)]
    source = _IMPORT.sub(
        lambda found: f'const {found[1].replace(" as ", ": ")} = bundled["{_imported(name, found)}"];', source
    )
    source = _DECLARED.sub("", _LISTED.sub("", source))
    if other := _OTHER.search(source):
        raise SyntaxError(f"{name} cannot be joined with the others, because of: {other[0].strip()}")
    return f"{source}\nreturn {{ {', '.join(exported)} }};"
