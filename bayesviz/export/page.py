"""The exported course itself."""

from markupsafe import Markup

from bayesviz.chart.assets import PRESENTING
from bayesviz.export.edition import Edition
from bayesviz.export.packing import whole_page
from bayesviz.export.recording import recording, without_repeats
from bayesviz.render.markup import tag


def export_html(edition: Edition) -> str:
    """Raises InputError if the table cannot be fitted, or is too large."""
    t, steps = edition.session.t, [step for lesson in edition.lessons for step in lesson.steps]
    tables = {
        edition.analysis.settings.data,
        *(str(step.parameters(side)["data"]) for step in steps for side in (0, 1)),
    }
    presenting = tag("style", Markup(PRESENTING.read_text("utf-8")), id="presenting", media="not all")
    body = presenting + tag("div", tag("p", t("export.no_script"), class_="bv-unstarted"), id="page")
    return whole_page(edition.page_title, body, "standalone", without_repeats(recording(edition)), tables, t)
