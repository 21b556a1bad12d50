"""The Explore page: a toolbar, the board, and the fitted model in numbers."""

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart.picture import toolbar_payload
from bayesviz.chart.scene import shown_view
from bayesviz.core import InputError
from bayesviz.text import Translator
from bayesviz.ui.components import listen, mount
from bayesviz.ui.fixes import offer_fixes
from bayesviz.ui.pages import details
from bayesviz.ui.state import current
from bayesviz.ui.waiting import finished


def board(analysis: Analysis, t: Translator, plain: bool = False) -> None:
    """A lesson's board is `plain`: it has no toolbar, and no folded sections below."""
    try:
        if not finished(analysis.fitting, "fit", t):
            listen()
            return
        drawn = current().scene()
    except InputError as problem:
        offer_fixes(problem.message, analysis, t)
        listen()
        return
    if not plain and "view" not in analysis.settings.lock and analysis.measured:
        mount("toolbar", "toolbar", toolbar_payload(analysis, shown_view(analysis), t))
    mount("board", "board", drawn)

    def follow() -> None:
        if not plain and "explain" not in analysis.settings.lock:
            details.draw(current().analysis() or analysis, t)

    listen(follow)
