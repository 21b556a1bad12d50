"""A page that works alone, with its styles, scripts and licences packed into it."""

import base64
import gzip
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from markupsafe import Markup, escape

from bayesviz.chart.assets import (
    MATHS_FONT,
    PLOTLY,
    SCRIPTS,
    STYLES,
    browser_check,
    bundle,
    gzipped_plotly,
    maths_font_face,
)
from bayesviz.chart.plotly_script import licence_of
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.paths import ROOT
from bayesviz.render.markup import tag
from bayesviz.text import Translator

FOLDER = Path(__file__).parent
UCI = (
    " UCI Machine Learning Repository, https://doi.org/10.24432/{}."
    " CC BY 4.0, https://creativecommons.org/licenses/by/4.0/. The columns are renamed."
)
CREDITS = {
    "iris": "Iris: R. A. Fisher (1936), from Edgar Anderson’s measurements." + UCI.format("C56C76"),
    "wine": "Wine: S. Aeberhard and M. Forina." + UCI.format("C5PC7J"),
    "breast_cancer": "Breast Cancer Wisconsin (Diagnostic): W. Wolberg, W. Street and O. Mangasarian."
    + UCI.format("C5DW2B"),
    "penguins": "Penguins: Palmer Station LTER, published by A. Horst, A. Hill and K. Gorman."
    " CC0 1.0, https://creativecommons.org/publicdomain/zero/1.0/.",
}


@dataclass(frozen=True)
class Page:
    title: str
    body: Markup
    script: str  # a module of chart/js/, whose `start` is called with the contents
    contents: str
    tables: Container[str | None]  # the bundled ones among these are credited
    has_formulas: bool = False
    has_3d: bool = False


def standalone_page(page: Page, t: Translator) -> str:
    styles = [path.read_text("utf-8") for path in [*STYLES, FOLDER / "page.css"]]
    if page.has_formulas:
        font = base64.b64encode((SCRIPTS / MATHS_FONT).read_bytes()).decode()
        styles.append(maths_font_face(f"data:font/woff2;base64,{font}"))
    start = Markup((FOLDER / "start.js").read_text("utf-8"))
    return Template((FOLDER / "page.html").read_text("utf-8")).substitute(
        lang=t.language,
        title=escape(page.title),
        check=browser_check(t.language),
        style="".join(styles),
        body=page.body,
        licences=escape(t("export.licences")),
        notices=notices(page.tables, page.has_formulas),
        start=tag("script", start, data_damaged=t("export.damaged"), data_failed=t("export.failed")),
        packed=_packed(page),
    )


def _packed(page: Page) -> str:
    plotly = gzipped_plotly(page.has_3d)
    parts = {"contents": _gzipped(page.contents), "program": _program(page.script), "plotly": plotly}
    elements = (
        f'<script type="text/plain" id="{name}">{base64.b64encode(part).decode()}</script>'
        for name, part in parts.items()
    )
    return "\n".join(["<!-- Each of these is gzipped, and then in base64. -->", *elements])


def _gzipped(text: str) -> bytes:
    return gzip.compress(text.encode(errors="replace"), 6, mtime=0)


@cache
def _program(entry: str) -> bytes:
    return _gzipped(f'{bundle(entry)}\nstartBayesviz(bundled["{entry}"]);')


def notices(tables: Container[str | None], has_formulas: bool) -> Markup:
    licences = {
        "bayesviz": (ROOT / "LICENSE").read_text("utf-8"),
        "Plotly": licence_of(PLOTLY.read_text("utf-8")),
        "lean-qr": (SCRIPTS / "vendor" / "lean-qr.LICENSE").read_text("utf-8"),
    }
    if has_formulas:
        licences["STIX Two Math"] = (SCRIPTS / "vendor" / "stix-two-math.LICENSE").read_text("utf-8")
    credits = (tag("p", CREDITS[name]) for name in BUNDLED if name in tables)
    return Markup().join(
        [*credits, *(tag("h2", name) + tag("pre", text, tabindex=0) for name, text in licences.items())]
    )
