"""The licences and credit that an exported file must carry."""

from collections.abc import Container

from markupsafe import Markup

from bayesviz.chart.assets import PLOTLY, SCRIPTS
from bayesviz.chart.plotly_script import licence_of
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.paths import ROOT
from bayesviz.render.markup import tag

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


def notices(tables: Container[str], has_formulas: bool) -> Markup:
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
