"""Maps at fixed priors, for chart/js/draw/figure_card.js."""

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import planes_of
from bayesviz.chart.picture import drawn_rows
from bayesviz.chart.scene import scene
from bayesviz.render.theme import Json, packed
from bayesviz.settings import FIT, RULE
from bayesviz.text import Translator


def still_map(analysis: Analysis, t: Translator) -> Json:
    whole, drawn, fit = scene(analysis, t), drawn_rows(analysis), analysis.fit
    # No score is worked out in the browser here, so it needs the drawn rows only.
    rows = {
        "truth": packed(fit.rows.codes[drawn], "i1"),
        "training": packed(fit.training[drawn]),
        "heldOut": None,
    }
    return {**whole, "rows": whole["rows"] | rows, "priors": analysis.rule.priors.tolist()}


def report_map(analysis: Analysis, t: Translator) -> Json | None:
    """Fisher's plane with the features as arrows, or with few features the map itself. Explore has no say."""
    if not analysis.measured:
        return None
    plain = Analysis(analysis.dataset, analysis.settings.only(FIT, RULE))
    plane = "fisher" if "fisher" in planes_of(plain) else "marginal"
    drawn = still_map(plain.with_settings(plane=plane, show=("arrows",), mass=(0.95,), lock=("explain",)), t)
    return {"text": drawn["text"], "map": drawn, "height": 400, "legend": True}
