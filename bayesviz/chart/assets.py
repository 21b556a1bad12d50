"""The files that a browser needs to draw."""

from importlib.util import find_spec
from pathlib import Path

from bayesviz.paths import PACKAGE

SCRIPTS = PACKAGE / "chart" / "js"
STYLE = PACKAGE / "chart" / "board.css"
# The plotly package carries plotly.js. Importing the package is slow, and nothing else of it is needed.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
