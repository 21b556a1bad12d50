"""Plotly's script as our pages load it. As shipped, it is slow to start.

Each change leaves a bundle that is built otherwise as it is.
"""

import re
from itertools import pairwise

# The bundle wraps each module in a function that runs it when first called. Its last lines call them all.
_MODULE = re.compile(r"var ([\w$]+)=[\w$]+\(\((?:[\w$]+,[\w$]+)?\)=>\{")
_START_ALL = re.compile(r"\.register\(\[(?:[\w$]+\(\),){20,}[\w$]+\(\)\]\)")
_KIND = re.compile(r'moduleType:"trace",name:"(\w+)"')
_FACTORY, _END = ' : this, () => {\n"use strict";var Plotly=(()=>{', "return Plotly;\n}));"
# Words in the two largest libraries, which are half of the script.
STREET_MAPS, THREE_D = "maplibre", "gl_plot3d:"
_LIBRARY_LENGTH = 400_000  # Plotly's own modules, which may have those words too, are far shorter


def lightened(bundle: str, with_3d: bool) -> str:
    unused = [STREET_MAPS] if with_3d else [STREET_MAPS, THREE_D]
    return parsed_once(without(unused, on_demand(bundle)))


def on_demand(bundle: str) -> str:
    """No kind of trace starts until draw/plot.js registers it from `Plotly.kinds`."""
    starts = {}
    for kind in _KIND.finditer(bundle):
        # The module that names a kind is the last to begin before the name.
        if modules := _MODULE.findall(bundle, max(0, kind.start() - 20_000), kind.start()):
            starts[kind[1]] = modules[-1]
    table = ",".join(f"{kind}:{module}" for kind, module in starts.items())
    changed, count = _START_ALL.subn(f".kinds={{{table}}}", bundle)
    return changed if count == 1 and "scatter" in starts else bundle


def without(libraries: list[str], bundle: str) -> str:
    """Their modules can be empty, so long as they start only on demand."""
    if ".kinds={" not in bundle:
        return bundle
    for module, following in reversed(list(pairwise(_MODULE.finditer(bundle)))):
        body = bundle[module.end() : following.start()]
        if len(body) > _LIBRARY_LENGTH and body.endswith("});") and any(word in body for word in libraries):
            bundle = bundle[: module.end()] + "});" + bundle[following.start() :]
    return bundle


def parsed_once(bundle: str) -> str:
    """A browser skims a function and parses it again when it is called, unless it stands in brackets."""
    if _FACTORY not in bundle or _END not in bundle:
        return bundle
    eager = ' : this, (function () {\n"use strict";var Plotly=(function(){'
    return bundle.replace(_FACTORY, eager).replace(_END, "return Plotly;\n})));")
