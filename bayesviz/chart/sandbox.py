"""What the sandbox's scripts are sent. They work out its picture and its numbers from the settings."""

from bayesviz import settings as limits
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.sandbox import CLASS_NAMES, USUAL_SHAPES
from bayesviz.chart.fit import browser_texts, named_classes
from bayesviz.chart.records import SandboxRecord
from bayesviz.geometry.planes import contour_radius
from bayesviz.render.numbers import percent
from bayesviz.text import Translator


def sandbox_record(t: Translator) -> SandboxRecord:
    sections = t.sections("caption", "hint", "sandbox", "conic", "details")
    return {
        "text": browser_texts(t) | t.section("sandbox_board") | sections,
        "classes": named_classes({name: k for k, name in enumerate(CLASS_NAMES)}),
        "usual": USUAL_SHAPES,
        "nearMass": percent(NEAR_MASS),
        "nearRadii": [contour_radius(NEAR_MASS, d) for d in (1, 2)],
        "limits": {
            "sample": limits.LARGEST_SAMPLE,
            "edits": limits.MOST_EDITS,
            "farthest": limits.FARTHEST,
            "thinnest": limits.THINNEST,
            "mean": limits.LARGEST_MEAN,
            "variances": [limits.LEAST_VARIANCE, limits.LARGEST_VARIANCE],
            "correlation": limits.MOST_CORRELATION,
        },
    }
