"""What the board is sent. A scene changes with the fit; a result, which is tiny, changes with the priors."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import selection_caveat, table_caveats
from bayesviz.analysis.explanation import NEAR_MASS, explain
from bayesviz.analysis.planes import planes_of
from bayesviz.chart.picture import class_payload, drawn_rows, feature_payload, map_picture, pairs_picture
from bayesviz.core.arrays import Ints
from bayesviz.core.decision import Rule
from bayesviz.datasets.dataset import Dataset
from bayesviz.evaluation.score import Score
from bayesviz.lessons.course import in_lesson
from bayesviz.render.calibration import overconfidence_warning
from bayesviz.render.names import class_styles, model_title
from bayesviz.render.numbers import percent
from bayesviz.render.space import space_figure
from bayesviz.render.theme import Json, packed
from bayesviz.settings import FIT, RULE
from bayesviz.text import Translator

# Up to this many rows × classes, the browser gets every log-likelihood and scores follow the drag.
MOST_LIVE_CELLS = 200_000
MOST_HOVER_FEATURES = 8
CAPTION_SECTIONS = ("caption", "hint")


def browser_texts(t: Translator) -> dict[str, str]:
    """Those that every component has. Without the section `list`, it could not join sentences."""
    return t.section("browser") | t.sections("list")


def rule_payload(styles: Mapping[str, int], counts: Ints, rule: Rule, t: Translator) -> Json:
    """The part of a scene that the prior sliders need."""
    return {
        "text": browser_texts(t),
        "classes": class_payload(styles),
        "frequencies": (counts / counts.sum()).tolist(),
        "costs": None if rule.costs is None else rule.costs.tolist(),
        "reject": rule.reject,
        "rejectCost": rule.reject_cost,
    }


def shown_view(analysis: Analysis) -> str:
    return analysis.settings.view if len(analysis.measured) > 1 else "map"


def scene(analysis: Analysis, t: Translator) -> Json:
    view, fit, drawn = shown_view(analysis), analysis.fit, drawn_rows(analysis)
    flat = view != "3d" and analysis.measured
    picture = (pairs_picture if view == "pairs" else map_picture)(analysis, drawn, t) if flat else None
    features = [feature_payload(analysis, name, t) for name in analysis.features]
    hovered = analysis.columns.values(analysis.features[:MOST_HOVER_FEATURES])[fit.rows.numbers[drawn] - 1]
    for feature, values in zip(features, hovered.T, strict=False):
        feature["values"] = packed(values)
    return {
        **rule_payload(class_styles(analysis, t), fit.classifier.counts, analysis.rule, t),
        **about_table(analysis, t),
        **about_fit(analysis, t),
        "features": features,
        "rows": rows_payload(analysis, drawn),
        "picture": picture,
        "tables": tables_payload(analysis),
    }


def about_table(analysis: Analysis, t: Translator) -> Json:
    """The part of a scene that is the same for any features and any model."""
    later = analysis.settings.conceal
    return {
        "text": browser_texts(t)
        | t.sections(*CAPTION_SECTIONS)
        | (t.section("first_legend") if "prior" in later else {}),
        "classes": class_payload(class_styles(analysis, t)),
        "smoothing": analysis.settings.smoothing,
        "lastRow": len(analysis.dataset.codes),
        "nearMass": percent(NEAR_MASS),
        "locked": analysis.settings.lock,
        "conceal": later,
        "intro": None if in_lesson(analysis.settings) else intro(analysis.dataset, t),
    }


def about_fit(analysis: Analysis, t: Translator, offline: bool = False) -> Json:
    """What a scene says of its fit. An `offline` one offers nothing that needs a new fit."""
    unheld, too_sure = analysis.fit.holdout_problem, overconfidence_warning(analysis)
    return {
        "model": model_title(analysis, t),
        "dimensions": analysis.dimensions,
        "offersAxes": not offline and _can_keep_two_axes(analysis),
        "holdout": _holdout(analysis, t, offline),
        "holdoutProblem": unheld and t.say(unheld),
        "overconfidence": too_sure and t.say(too_sure),
    }


def tables_payload(analysis: Analysis) -> list[Json]:
    return [
        {"id": name, "levels": table.levels.tolist(), "probabilities": table.probabilities.tolist()}
        for name, table in analysis.fit.tables.items()
    ]


def _can_keep_two_axes(analysis: Analysis) -> bool:
    """Whether LDA on two axes would differ from the present classifier, and be that of Fisher's plane."""
    is_plain_lda = analysis.model_name == "lda" and not (analysis.settings.shrinkage or analysis.categories)
    return is_plain_lda and (analysis.dimensions or analysis.axis_count) > 2


def _holdout(analysis: Analysis, t: Translator, offline: bool) -> Json:
    """What the score panel says of the held-out score."""
    rows, settings = analysis.fit.rows, analysis.settings
    notes = list(map(t.say, rows.scheme.notes))
    if condition := settings.keep_where:
        notes.append(t("scheme.kept", condition=condition))
    if condition := settings.test_where:
        notes.append(t("scheme.set_aside", count=int(analysis.dataset.is_test.sum()), condition=condition))
    offer, column = None, analysis.columns.suggested_group
    if column and not (offline or in_lesson(settings) or "table" in settings.lock):
        offer = {"text": t("scheme.use_group", column=column), "change": {"group": column}}
    return {
        "title": t.say(rows.scheme.describe("card")),
        "note": t.sentences([*notes, *map(t.say, table_caveats(analysis, rows))]),
        "offer": offer,
        "designEffect": analysis.fit.design_effect,
    }


def intro(dataset: Dataset, t: Translator) -> str:
    """The sentence above the picture, for a student who is new to the topic."""
    as_bundled = dataset.bundled and not dataset.prepared
    return t.get(f"intro.{dataset.name}", t("intro.any")) if as_bundled else t("intro.any")


def drawn_first(drawn: Ints, count: int) -> Ints:
    """The order in which rows are sent, so that one index serves the points and the log-likelihoods."""
    return np.concatenate([drawn, np.delete(np.arange(count), drawn)])


def rows_payload(analysis: Analysis, drawn: Ints) -> Json:
    fit = analysis.fit
    live = fit.training.size <= MOST_LIVE_CELLS
    sent = drawn_first(drawn, len(fit.training)) if live else drawn
    return {
        "total": len(fit.training),
        "numbers": packed(fit.rows.numbers[drawn], "i4"),
        "truth": packed(fit.rows.codes[sent], "i1"),
        "training": packed(fit.training[sent]),
        "heldOut": packed(fit.held_out[sent]) if live and fit.held_out is not None else None,
    }


def result(analysis: Analysis, t: Translator) -> Json:
    """Python's results for the present priors. They replace what the browser worked out during the drag."""
    explanation = explain(analysis)
    solid = shown_view(analysis) == "3d"
    selection = analysis.held_out and selection_caveat(analysis, waits=False)
    return {
        "priors": analysis.rule.priors.tolist(),
        "scores": {
            "training": _tally(analysis.training),
            "heldOut": _tally(analysis.held_out),
            "changed": analysis.changed,
        },
        "selection": selection and t.say(selection),
        "row": analysis.settings.row,
        "explanation": explanation and _camel_case(asdict(explanation)),
        "figure": space_figure(analysis, drawn_rows(analysis), t).payload() if solid else None,
    }


def _tally(score: Score | None) -> Json | None:
    if score is None:
        return None
    counts = {"correct": score.correct, "rejected": score.rejected, "cost": score.cost}
    return {**counts, "confusion": score.confusion.tolist()}


def _camel_case(fields: Json) -> Json:
    return {name[0] + name.title().replace("_", "")[1:]: value for name, value in fields.items()}


def static_map(analysis: Analysis, t: Translator) -> Json:
    whole, drawn, fit = scene(analysis, t), drawn_rows(analysis), analysis.fit
    # A report passes its map on, so it names no group, and no level that only unused rows have.
    whole |= {"holdout": None, "holdoutProblem": None}
    for feature in whole["features"]:
        if table := fit.tables.get(feature["id"]):
            feature["levels"] = [
                name if at in table.levels else "" for at, name in enumerate(feature["levels"])
            ]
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
    drawn = static_map(plain.with_settings(plane=plane, show=("arrows",), mass=(0.95,), lock=("explain",)), t)
    return {"text": drawn["text"], "map": drawn, "height": 400, "legend": True}
