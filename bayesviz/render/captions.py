"""What a figure that Python makes says of itself. chart/js/scene/captions.js has those of the board."""

import itertools
from collections.abc import Iterable

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.render.names import class_styles
from bayesviz.render.theme import Caption
from bayesviz.text import Translator

MOST_SPELLED = 3  # costs. More are given as a matrix


def caption_of(analysis: Analysis, sentences: Iterable[str], t: Translator, hint: str = "") -> Caption:
    """For a figure of decisions: it also names the costs and the threshold that shaped them."""
    settings, sentences, details = analysis.settings, list(sentences), []
    if settings.costs is not None:
        classes = list(class_styles(analysis, t))
        costs = np.reshape(settings.costs, (len(analysis.classes), -1))
        unusual = [
            t("caption.cost", truth=classes[i], decision=classes[j], cost=f"{costs[i, j]:.10g}")
            for i, j in itertools.product(range(len(classes)), repeat=2)
            if costs[i, j] != (i != j)
        ]
        sentences += [t("caption.by_costs")] if unusual else []
        if 0 < len(unusual) <= MOST_SPELLED:
            details.append(t("caption.costs", costs=unusual))
        elif unusual:
            details.append(t("caption.cost_columns", classes=t.listed(classes)))
            for name, row in zip(classes, costs, strict=True):
                details.append(t("caption.cost_row", truth=name, costs=t.listed(f"{x:.10g}" for x in row)))
    sentences += rejection_sentences(settings.reject, settings.reject_cost, t)
    return Caption(t.sentences(sentences), hint, t.sentences(details))


def rejection_sentences(threshold: float | None, cost: float | None, t: Translator) -> list[str]:
    if cost is not None:
        return [t("caption.reject_cost", cost=f"{cost:.10g}")]
    return [t("caption.reject", reject=f"{threshold:.10g}")] if threshold else []
