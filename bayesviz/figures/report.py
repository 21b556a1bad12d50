"""The report's tables as HTML, and its histogram of the first canonical scores."""

import numpy as np
from markupsafe import Markup

from bayesviz.analysis.report import Report
from bayesviz.figures import markup
from bayesviz.figures.lines import frame
from bayesviz.figures.theme import Caption, Figure, axis, class_style, plain
from bayesviz.text import Translator
from bayesviz.wording.names import class_styles
from bayesviz.wording.report_tables import Sheet

BINS, PATTERNS = 36, ("", "/", ".", "\\", "x", "-", "|")
LEGEND_LINE = 24


def sheet_body(sheet: Sheet, t: Translator, most: int | None = None) -> list[Markup]:
    """All but its title. A table that could not be worked out says why."""
    if not sheet.index:
        return [markup.tag("p", sheet.about, class_="bv-warning")]
    header, *rows = sheet.grid(most)
    more = (
        [t("report.first_rows", shown=len(rows), count=len(sheet.index))]
        if len(rows) < len(sheet.index)
        else []
    )
    return [markup.note(t.sentences([sheet.about, *more])), markup.table(header, rows)]


def scores_figure(report: Report, t: Translator) -> Figure | None:
    if (canonical := report.canonical) is None:
        return None
    rows = report.analysis.fit.rows
    scores = canonical.scores(rows.X)[:, 0]
    edges = np.histogram_bin_edges(scores, min(BINS, 3 + len(scores) // 4))
    data = [
        {
            "type": "bar",
            "name": plain(name),
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": np.histogram(scores[rows.codes == k], edges)[0].tolist(),
            # Patterns keep the classes apart on a printer without colour.
            "marker": {
                "color": class_style(style)["colour"],
                "pattern": {"shape": PATTERNS[style % len(PATTERNS)], "size": 5, "fillmode": "overlay"},
            },
            "hoverinfo": "skip",
        }
        for k, (name, style) in enumerate(class_styles(report.analysis, t).items())
    ]
    layout = frame(axis(t("report.axis", index=1)), axis(t("report.label_rows")))
    # Paper cannot scroll a legend, and long names take a line each.
    room = LEGEND_LINE * len(data)
    legend = layout["legend"] | {"traceorder": "normal", "maxheight": room + 2 * LEGEND_LINE}
    layout |= {"barmode": "stack", "bargap": 0.04, "legend": legend}
    return Figure(data, layout, Caption(t("report.scores_caption")), 270 + room)
