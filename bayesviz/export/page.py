"""The exported file itself."""

import base64
import gzip
import html
import json
from functools import cache
from pathlib import Path
from string import Template

from bayesviz.chart.assets import PRESENTING, STYLES, browser_check, gzipped_plotly, modules
from bayesviz.export.edition import Edition
from bayesviz.export.notices import notices
from bayesviz.export.recording import recording, without_repeats

FOLDER = Path(__file__).parent


def export_html(edition: Edition) -> str:
    """Raises InputError if the table cannot be fitted, or is too large."""
    t = edition.session.t
    return Template((FOLDER / "page.html").read_text("utf-8")).substitute(
        lang=t.language,
        title=html.escape(edition.page_title),
        check=browser_check(t.language),
        style="".join(path.read_text("utf-8") for path in [*STYLES, FOLDER / "page.css"]),
        presenting=PRESENTING.read_text("utf-8"),
        no_script=html.escape(t("export.no_script")),
        licences=html.escape(t("export.licences")),
        notices=notices(edition),
        contents=_packed(without_repeats(recording(edition))),
        modules=_packed_modules(),
        plotly=base64.b64encode(gzipped_plotly()).decode(),
        start=(FOLDER / "start.js").read_text("utf-8"),
    )


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()


@cache
def _packed_modules() -> str:
    return _packed(json.dumps(modules("hosts/standalone.js"), ensure_ascii=False))
