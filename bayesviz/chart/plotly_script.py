"""Plotly's script as our pages load it: each kind of trace starts only when a figure has one.

As shipped it starts nearly fifty kinds, which takes a third of a first visit.
"""

import re

# The bundle wraps each module in a function that runs it when first called. Its last lines call them all.
_START_ALL = re.compile(r"\.register\(\[(?:[\w$]+\(\),){20,}[\w$]+\(\)\]\)")
_MODULE = re.compile(r"var ([\w$]+)=[\w$]+\(\([\w$]+,[\w$]+\)=>\{")
_KIND = re.compile(r'moduleType:"trace",name:"(\w+)"')


def on_demand(bundle: str) -> str:
    """With `Plotly.kinds` for draw/plot.js to register. A bundle that is built otherwise stays as it is."""
    starts = {}
    for kind in _KIND.finditer(bundle):
        # The module that names a kind is the last to begin before the name.
        if modules := _MODULE.findall(bundle, max(0, kind.start() - 20_000), kind.start()):
            starts[kind[1]] = modules[-1]
    table = ",".join(f"{kind}:{module}" for kind, module in starts.items())
    changed, count = _START_ALL.subn(f".kinds={{{table}}}", bundle)
    return changed if count == 1 and "scatter" in starts else bundle
