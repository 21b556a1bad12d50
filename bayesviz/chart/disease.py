"""What the rare disease's picture is sent. chart/js/controls/disease.js draws it."""

from bayesviz.chart.scene import browser_texts
from bayesviz.render.theme import Json, class_style
from bayesviz.settings import MOST_RECORDS
from bayesviz.text import Translator

ILL, HEALTHY = 3, 0  # places in the palette


def disease_payload(reveal: int, t: Translator) -> Json:
    return {
        "text": browser_texts(t) | t.sections("disease"),
        "most": MOST_RECORDS,
        "styles": {"ill": class_style(ILL), "healthy": class_style(HEALTHY)},
        "reveal": reveal,
    }
