"""What a picture says of itself: the plain thing first, and nothing of a layer that is hidden."""

import itertools
from collections.abc import Iterable

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.datasets.titles import feature_title
from bayesviz.figures.theme import Caption
from bayesviz.geometry.planes import Plane
from bayesviz.text import Translator
from bayesviz.wording.names import class_styles, model_title
from bayesviz.wording.numbers import percent

MOST_SPELLED = 3  # costs or hidden values. More are spelled out only in a saved figure


def caption_of(analysis: Analysis, sentences: Iterable[str], t: Translator, hint: str = "") -> Caption:
    """For a figure of decisions: it also names the costs and the threshold that shaped them."""
    settings, sentences, details = analysis.settings, list(sentences), []
    if settings.costs is not None:
        classes, costs = (
            list(class_styles(analysis, t)),
            np.reshape(settings.costs, (len(analysis.classes), -1)),
        )
        unusual = [
            t("caption.cost", truth=classes[i], decision=classes[j], cost=f"{costs[i, j]:.10g}")
            for i, j in itertools.product(range(len(classes)), repeat=2)
            if costs[i, j] != (i != j)
        ]
        if 0 < len(unusual) <= MOST_SPELLED:
            sentences.append(t("caption.costs", costs=unusual))
        elif unusual:
            sentences.append(t("caption.costs_many"))
            details.append(t("caption.cost_columns", classes=_all(classes, t)))
            for name, row in zip(classes, costs, strict=True):
                details.append(t("caption.cost_row", truth=name, costs=_all((f"{x:.10g}" for x in row), t)))
    if settings.reject:
        sentences.append(t("caption.reject", reject=f"{settings.reject:.10g}"))
    return Caption(t.sentences(sentences), hint, t.sentences(details))


def map_caption(analysis: Analysis, plane: Plane, t: Translator) -> Caption:
    if plane.kind == "slice":
        return _slice_caption(analysis, plane, t)
    if plane.fisher:
        share = percent(min(1.0, round(plane.fisher.shares.sum(), 9)))
        sentences = [
            t("caption.fisher", share=share, **_classifier(analysis, t) | {"count": len(analysis.measured)})
        ]
        sentences += [t("caption.fisher_categories"), _uses_all(analysis, t)] if analysis.categories else []
    elif len(plane.axes) == 1:
        sentences = _line_sentences(analysis, plane, t)
    elif plane.kind == "whole":
        sentences = [
            t("caption.whole" if _shows(analysis, "regions") else "caption.bare", **_classifier(analysis, t))
        ]
    else:
        sentences = [t("caption.marginal", **_classifier(analysis, t)), _uses_all(analysis, t)]
    return caption_of(analysis, sentences, t)


def shows_histogram(analysis: Analysis, plane: Plane) -> bool:
    """Not in a slice, whose curves are weighted for one level while the bars would count every row."""
    return "histogram" in analysis.settings.show and plane.kind != "slice"


def _line_sentences(analysis: Analysis, plane: Plane, t: Translator) -> list[str]:
    later = analysis.settings.conceal
    sentences = {
        "bars": shows_histogram(analysis, plane),
        "curves": _shows(analysis, "contours"),
        "line_regions": _shows(analysis, "regions") and "deciding" not in later,
        "line": "model" not in later and plane.kind == "whole",
        "line_marginal": plane.kind == "marginal",
    }
    found = [t(f"caption.{key}", **_classifier(analysis, t)) for key, applies in sentences.items() if applies]
    return found + [_uses_all(analysis, t)] * (plane.kind == "marginal")


def tables_caption(analysis: Analysis, t: Translator) -> Caption:
    sentence = t("caption.tables", smoothing=analysis.settings.smoothing)
    return caption_of(
        analysis, [sentence], t, "" if "explain" in analysis.settings.lock else t("hint.tables")
    )


def _slice_caption(analysis: Analysis, plane: Plane, t: Translator) -> Caption:
    def spelled(name: str, value: float) -> str:
        levels = analysis.columns.levels(name)
        written = levels[int(value)] if value in range(len(levels)) else f"{value:.10g}"
        return f"{feature_title(analysis.dataset, name, t)} = {written}"

    fixed = list(itertools.starmap(spelled, plane.fixed.items()))
    few = len(fixed) <= MOST_SPELLED
    sentences = [
        t(
            "caption.slice" if few else "caption.slice_many",
            fixed=fixed,
            hidden=len(fixed),
            **_classifier(analysis, t),
        ),
        *([t("caption.slice_points")] if _shows(analysis, "points") else []),
    ]
    clickable = _shows(analysis, "points") and "explain" not in analysis.settings.lock
    caption = caption_of(analysis, sentences, t, t("hint.slice") if clickable else "")
    details = [] if few else [t("caption.hidden_values", fixed=_all(fixed, t))]
    return Caption(caption.text, caption.hint, t.sentences([*details, caption.details]).strip())


def pairs_caption(analysis: Analysis, t: Translator) -> Caption:
    sentences = [t("caption.pairs", **_classifier(analysis, t))]
    sentences += [_uses_all(analysis, t)] if len(analysis.features) > 2 else []
    return caption_of(analysis, sentences, t, "" if "view" in analysis.settings.lock else t("hint.pairs"))


def space_caption(analysis: Analysis, plane: Plane, t: Translator) -> Caption:
    shape = "space" if len(plane.axes) == 3 else "hills"
    whole = plane.kind == "whole"
    fields = {**_classifier(analysis, t), "mass": f"{100 * max(analysis.settings.mass):g}%"}
    sentences = [t(f"caption.{shape}_{plane.kind}", **fields), *([] if whole else [_uses_all(analysis, t)])]
    if _shows(analysis, "contours"):
        sentences.append(t(f"caption.{shape}_contours", **fields))
    if _shows(analysis, "regions"):
        sentences.append(t(f"caption.{shape}_{'undecided' if analysis.settings.reject else 'regions'}"))
    return caption_of(analysis, sentences, t, t("hint.turn"))


def _classifier(analysis: Analysis, t: Translator) -> dict[str, object]:
    return {"model": model_title(analysis, t), "count": len(analysis.features)}


def _shows(analysis: Analysis, layer: str) -> bool:
    return layer not in analysis.settings.hide


def _uses_all(analysis: Analysis, t: Translator) -> str:
    key = "caption.rings_use_all" if _shows(analysis, "points") else "caption.scores_use_all"
    return t(key, count=len(analysis.features))


def _all(items: Iterable[str], t: Translator) -> str:
    """A list given to the translator is cut short."""
    return t("list.separator").join(items)
