"""What all figures share. Text and background colours are added in the browser, which knows the theme."""

import base64
import html
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]

# Okabe and Ito's colour-blind-safe set comes first. The rest keep 30 classes apart, with the markers' help.
COLOURS = (
    "#0b7cc1", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#b3a900", "#7a5bd0",
    "#8c6244", "#e0356b", "#44aa99", "#6b8e23", "#aa4499", "#4a5fd9", "#f28e76", "#22c3d0",
    "#a83232", "#7fc241", "#b79ae8", "#c8862f", "#2d7d7d", "#ff66c4", "#5f7f9f", "#d9b75f",
    "#2f8a35", "#9c27d9", "#8fb8a0", "#ff5533", "#94506e", "#a6a68a",
)  # fmt: skip
MARKERS = (
    ("circle", "●"), ("triangle-up", "▲"), ("square", "■"), ("diamond", "◆"),
    ("triangle-down", "▼"), ("cross", "✚"), ("star", "★"),
)  # fmt: skip
NEUTRAL = "#8a93a3"
ACCENT = "#5b6bd0"
ROSE = "#e0356b"
INK = "ink"  # the text's colour, which only the browser knows


class Packed(TypedDict):
    dtype: str
    bdata: str


class ClassStyle(TypedDict):
    colour: str
    symbol: str
    glyph: str


class FigureRecord(TypedDict):
    data: list[Json]
    layout: Json
    caption: dict[str, str]
    height: int


@dataclass(frozen=True)
class Caption:
    text: str
    hint: str = ""  # what the user can do with the picture. A saved figure leaves it out
    details: str = ""  # what the page shows beside the picture. A saved figure adds it


@dataclass(frozen=True)
class Figure:
    data: list[Json]
    layout: Json
    caption: Caption
    height: int = 360

    def payload(self) -> FigureRecord:
        return {
            "data": self.data,
            "layout": self.layout,
            "caption": vars(self.caption),
            "height": self.height,
        }


def class_style(index: int) -> ClassStyle:
    symbol, glyph = MARKERS[index % len(MARKERS)]
    return {"colour": COLOURS[index], "symbol": symbol, "glyph": glyph}


def plain(text: str) -> str:
    """Escape a user's text, in which Plotly would otherwise read HTML tags and %{...} templates."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shortened(text: str, most: int = 28) -> str:
    """Cut from the middle, since long names often differ only at the end."""
    return text if len(text) <= most else f"{text[: most - 10]}…{text[-9:]}"


def packed(values: ArrayLike, dtype: str = "f8") -> Packed:
    """An array in the compact form that plotly.js reads, and chart/js/arrays.js too."""
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    return {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode()}


def axis(title: str, **options: Any) -> Json:
    return {"title": {"text": plain(title)}, **options}


def line(
    name: str, x: ArrayLike, y: ArrayLike, colour: str = ACCENT, dash: str = "solid", **options: object
) -> Json:
    """With `symbol`, every point gets that marker."""
    symbol = options.pop("symbol", None)
    shade = NEUTRAL if colour == INK else colour
    return {
        "type": "scatter",
        "mode": "lines+markers" if symbol else "lines",
        "name": plain(name),
        "x": packed(x),
        "y": packed(y),
        "line": {"color": shade, "width": 2.5, "dash": dash},
        "marker": {"color": shade, "size": 8, "symbol": symbol or "circle"},
        "cliponaxis": False,
        "hovertemplate": "%{x}, %{y:.1%}",
        **({"meta": INK} if colour == INK else {}),
        **options,
    }


def diagonal(name: str, end: float) -> Json:
    thin = {"color": NEUTRAL, "width": 1.5, "dash": "dot"}
    return line(name, [0, end], [0, end], line=thin, hovertemplate=None, hoverinfo="skip")


def share_axis(title: str, **options: object) -> Json:
    return axis(title, tickformat=".3~%", **options)


def frame(x: Json, y: Json) -> Json:
    """A line chart's layout. Zoom is off, because a drag on a phone must scroll the page."""
    title = {"standoff": 8}
    return {
        "xaxis": {**x, "title": x["title"] | title, "fixedrange": True, "ticklabelstandoff": 4},
        "yaxis": {**y, "title": y["title"] | title, "fixedrange": True, "ticklabelstandoff": 4},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "margin": {"l": 56, "r": 20, "t": 12, "b": 48},
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
    }
