"""The files that a browser needs to draw."""

import gzip
import json
import posixpath
import re
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from bayesviz.chart.plotly_script import script_for
from bayesviz.paths import PACKAGE
from bayesviz.text import LANGUAGES, Translator

SCRIPTS = PACKAGE / "chart" / "js"
STYLES = [
    PACKAGE / "chart" / f"{name}.css" for name in ("board", "controls", "evaluation", "lessons", "page")
]
PRESENTING = PACKAGE / "chart" / "present.css"
MATHS_FONT = "vendor/stix-two-math.woff2"  # in SCRIPTS. Brackets stretch only in such a font
# The plotly package carries plotly.js. Importing the package is slow, and nothing else of it is needed.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"


@cache
def gzipped_plotly(with_3d: bool = True) -> bytes:
    return gzip.compress(script_for(PLOTLY.read_text("utf-8"), with_3d).encode(), compresslevel=6, mtime=0)


def maths_font_face(address: str) -> str:
    return f'@font-face {{ font-family: "bayesviz maths"; src: url("{address}"); }}'


def browser_check(language: str) -> str:
    """A script for the head of a page."""
    check = (PACKAGE / "chart" / "browser_check.js").read_text("utf-8").rstrip(";\n")
    sentences = {each: Translator(each)("nav.old_browser") for each in LANGUAGES}
    return f"({check})({json.dumps(sentences)}, {json.dumps(language)});"


def modules(entry: str) -> dict[str, str]:
    """A script and all that it imports, by their paths in js/.

    A relative address means nothing in a data URL, so in the sources each becomes `bayesviz/<path>`.
    """
    sources, waiting = {}, [entry]

    def named(importer: str, found: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(importer), found[1])))
        return f'from "bayesviz/{waiting[-1]}"'

    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = re.sub(
                r'from "(\.[^"]+)"', partial(named, name), (SCRIPTS / name).read_text("utf-8")
            )
    return sources
