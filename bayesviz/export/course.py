"""The exported course, with all its answers recorded. chart/js/offline/types.js describes the records."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.chart import sandbox as sandbox_chart
from bayesviz.chart.assets import PRESENTING
from bayesviz.chart.lesson import disease_payload
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.export.contents import CourseExport
from bayesviz.export.fits import fit_record, ranking_record, table_record
from bayesviz.export.packing import standalone_page
from bayesviz.export.steps import in_each_language, lesson_record
from bayesviz.render.markup import tag
from bayesviz.render.names import table_title
from bayesviz.render.theme import Json
from bayesviz.settings import CONTROLS, DEFAULTS, SETTING_INFO, Reset, encode
from bayesviz.text import Translator

SECTIONS = ("nav", "sidebar", "explore", "details", "sandbox", "share", "export", "lessons", "model", "shape")
ERRORS = ("priors", "costs", "reject_twice", "unknown_column", "unknown_row", "no_features", "no_points")
SHORTEST_SHARED = 80  # characters


def recording(export: CourseExport) -> Json:
    analysis, choices = export.analysis, export.fit_choices
    models = [analysis.with_recipe(recipe) for recipe in choices.recipes]
    fits = [model.with_settings(features=subset) for model in models for subset in choices.subsets]
    # Only the exported fit has its resamples recorded.
    fits = [each if _is_same_fit(each, analysis) else each.with_settings(show=()) for each in fits]
    ranked = models if "subsets" in export.pages and choices.tickable else []
    return {
        "settings": {name: _about(name) for name in SETTING_INFO},
        "start": encode(export.start),
        "own": encode(analysis.settings),
        "pages": export.pages,
        "cell": export.cell and asdict(export.cell),
        "heading": {"title": export.title, "text": export.text},
        "choices": {
            "controls": CONTROLS,
            "models": {name: [recipe.covariance, recipe.pooling] for name, recipe in NAMED_MODELS.items()},
            "recipes": [[recipe.covariance, recipe.pooling] for recipe in choices.recipes],
            "subsets": choices.subsets,
        },
        "sandbox": sandbox_chart.choices(),
        "words": in_each_language(lambda t: _words(export, t)),
        "table": {
            "about": in_each_language(lambda t: table_record(analysis, choices.tickable, t)),
            "fits": [in_each_language(partial(fit_record, each)) for each in fits],
            "rankings": [
                in_each_language(partial(ranking_record, each, choices.tickable, None)) for each in ranked
            ],
        },
        "lessons": list(map(lesson_record, export.lessons)),
    }


def _is_same_fit(one: Analysis, other: Analysis) -> bool:
    return one.settings.recipe == other.settings.recipe and set(one.features) == set(other.features)


def _about(name: str) -> Json:
    about = SETTING_INFO[name]
    return {
        "usual": getattr(DEFAULTS, name),
        "grammar": about.parse.grammar,
        "ofStep": about.reset <= Reset.STEP,
        "part": about.part,
        "live": about.live,
        "error": about.error,
    }


def _words(export: CourseExport, t: Translator) -> Json:
    codes, errors = {*ERRORS, *(about.error for about in SETTING_INFO.values())}, t.section("error")
    return {
        "text": t.sections(*SECTIONS, "conic", "list")
        | {f"error.{code}": errors[code] for code in sorted(codes)},
        "table": table_title(export.analysis.dataset, t),
        "sandbox": sandbox_chart.constants(t),
        "disease": disease_payload(0, t),
    }


def deduplicated_json(contents: Json) -> str:
    """JSON of a list of parts, with the whole last. {"$": i} stands for part i, so each is there once."""
    places: dict[str, int] = {}

    def shared(value: Any) -> Any:
        if isinstance(value, dict):
            value = {key: shared(each) for key, each in value.items()}
        elif isinstance(value, list | tuple) and not all(isinstance(each, int | float) for each in value):
            value = list(map(shared, value))
        text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
        return {"$": places.setdefault(text, len(places))} if len(text) >= SHORTEST_SHARED else value

    shared(contents)
    return f"[{','.join(places)}]"


def export_html(export: CourseExport) -> str:
    """Raises InputError if the table cannot be fitted, or is too large."""
    t, steps = export.session.t, [step for lesson in export.lessons for step in lesson.steps]
    tables = {
        export.analysis.settings.data,
        *(str(step.parameters(side)["data"]) for step in steps for side in (0, 1)),
    }
    presenting = tag("style", Markup(PRESENTING.read_text("utf-8")), id="presenting", media="not all")
    body = presenting + tag("div", tag("p", t("export.no_script"), class_="bv-unstarted"), id="page")
    return standalone_page(
        export.page_title, body, "standalone", deduplicated_json(recording(export)), tables, t
    )
