"""Plotly's script as our pages load it, and its licence.

The script is slow to start, so a bundle that we know is edited. Any other is served as it is.
"""

import hashlib
import re
from importlib.metadata import files
from itertools import pairwise

# The SHA-256 of each plotly.min.js on which the edits were tested. To add one, run all tests with it here.
KNOWN_BUNDLES = {"4b29097454a18212a93c807946f475714bbc18c54cada8ae062589156330013f"}  # of plotly 7.3.0

# The bundle wraps each module in a function that runs it when first called. Its last lines call them all.
_MODULE = re.compile(r"var ([\w$]+)=[\w$]+\(\((?:[\w$]+,[\w$]+)?\)=>\{")
_START_ALL = re.compile(r"\.register\(\[(?:[\w$]+\(\),){20,}[\w$]+\(\)\]\)")
_KIND = re.compile(r'moduleType:"trace",name:"(\w+)"')
_FACTORY, _END = ' : this, () => {\n"use strict";var Plotly=(()=>{', "return Plotly;\n}));"
# Words that identify the two largest libraries, which are half of the script.
_STREET_MAPS, _THREE_D = "maplibre", "gl_plot3d:"
_LIBRARY_LENGTH = 400_000  # Plotly's own modules may have those words too, but are far shorter


def script_for(bundle: str, with_3d: bool) -> str:
    if hashlib.sha256(bundle.encode()).hexdigest() not in KNOWN_BUNDLES:
        return bundle
    unused = [_STREET_MAPS] if with_3d else [_STREET_MAPS, _THREE_D]
    return _parsed_once(_without(unused, _started_on_demand(bundle)))


def licence_of(bundle: str) -> str:
    """The package's licence, and the notices in the bundle: Plotly's own, and those of its libraries."""
    texts = [file.read_text("utf-8") for file in files("plotly") or () if file.name == "LICENSE.txt"]
    notices = re.findall(r"\A/\*.*?\*/|^/\*!.*?\*/$", bundle, re.DOTALL | re.MULTILINE)
    return "\n".join([*texts, *notices])


def _started_on_demand(bundle: str) -> str:
    """No kind of trace starts until draw/plot.js registers it from `Plotly.kinds`."""
    starts = {}
    for kind in _KIND.finditer(bundle):
        # The module that names a kind is the last to begin before the name.
        if modules := _MODULE.findall(bundle, max(0, kind.start() - 20_000), kind.start()):
            starts[kind[1]] = modules[-1]
    table = ",".join(f"{kind}:{module}" for kind, module in starts.items())
    return _START_ALL.sub(f".kinds={{{table}}}", bundle)


def _without(libraries: list[str], bundle: str) -> str:
    """Their modules are emptied. That is safe because they start only on demand."""
    for module, following in reversed(list(pairwise(_MODULE.finditer(bundle)))):
        body = bundle[module.end() : following.start()]
        if len(body) > _LIBRARY_LENGTH and body.endswith("});") and any(word in body for word in libraries):
            bundle = bundle[: module.end()] + "});" + bundle[following.start() :]
    return bundle


def _parsed_once(bundle: str) -> str:
    """A browser skims a function and parses it again when it is called, unless it stands in brackets."""
    eager = ' : this, (function () {\n"use strict";var Plotly=(function(){'
    return bundle.replace(_FACTORY, eager).replace(_END, "return Plotly;\n})));")
