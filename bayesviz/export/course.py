"""The exported course, with all its answers recorded. chart/js/offline/types.js describes the records."""

import json
from functools import partial
from itertools import product
from typing import Any

from markupsafe import Markup

from bayesviz.analysis.caveats import selection_caveat
from bayesviz.analysis.selection import selection_job
from bayesviz.chart import sandbox as sandbox_chart
from bayesviz.chart.assets import PRESENTING
from bayesviz.chart.lesson import disease_payload
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.datasets.formulas.syntax import split_definitions
from bayesviz.datasets.prepared import with_sources
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.fits import FitRecorder, in_each_language, ranking_record, table_record
from bayesviz.export.packing import standalone_page
from bayesviz.export.steps import lesson_record
from bayesviz.progress import Steps, combine_jobs, run, scale_progress
from bayesviz.render.markup import tag
from bayesviz.render.names import table_title
from bayesviz.render.theme import Json
from bayesviz.settings import CONTROLS, DEFAULTS, SETTING_INFO, Reset, encode
from bayesviz.text import Translator

SECTIONS = ("nav", "sidebar", "explore", "details", "sandbox", "share", "export", "lessons", "model", "shape")
ERRORS = ("priors", "costs", "reject_twice", "unknown_column", "unknown_row", "no_features", "no_points")
SHORTEST_SHARED = 80  # characters
LESSON_AS_FITS = 40  # for the share of the work that is done


def recording(export: CourseExport) -> Steps[Json]:
    analysis, choices = export.analysis, export.fit_choices
    models = [analysis.with_recipe(recipe) for recipe in choices.recipes]
    wanted = list(product(models, choices.subsets))
    recorder, fits, lessons = FitRecorder(analysis), [], []
    work = len(wanted) + LESSON_AS_FITS * len(export.lessons)
    for model, subset in wanted:
        # Only the exported fit has its resamples recorded.
        is_own = model.settings.recipe == analysis.settings.recipe and set(subset) == set(analysis.features)
        fitted = model.with_settings(features=subset, show=model.settings.show if is_own else ())
        fits.append(recorder.record(fitted, exact=is_own))
        yield len(fits) / work
    for lesson in export.lessons:
        lessons.append(lesson_record(lesson))
        yield (len(fits) + LESSON_AS_FITS * len(lessons)) / work
    if job := selection_job(export.whole):
        yield from scale_progress(1, 1, combine_jobs(job).steps())
    selection = selection_caveat(export.whole)
    # A bundled table still has the features that the search did not pick.
    earlier = None if analysis.dataset.bundled else selection
    ranked = models if "subsets" in export.pages and choices.tickable else []
    return {
        "settings": {name: _about(name) for name in SETTING_INFO},
        "start": encode(export.start),
        "own": encode(analysis.settings),
        "pages": export.pages,
        "cell": export.cell and _call(export, export.cell),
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
            "about": in_each_language(lambda t: table_record(analysis, choices.tickable, selection, t)),
            "fits": fits,
            "rankings": [
                in_each_language(partial(ranking_record, each, choices.tickable, None, earlier))
                for each in ranked
            ],
        },
        "lessons": lessons,
    }


def _call(export: CourseExport, cell: Cell) -> Json:
    """What chart/js/offline/call.js needs. It cannot write a whole call if an argument must stay private."""
    whole, in_file = export.whole, export.analysis
    dataset, usual = whole.dataset, in_file.columns.default_features
    private = ("keep_where", "test_where", "count", "omit", "searched")
    is_whole = all(getattr(whole.settings, name) == getattr(in_file.settings, name) for name in private)
    is_whole = is_whole and not cell.has_reading_options
    needed = with_sources([*usual, dataset.label, *in_file.columns.reserved], dataset.computed)
    definitions = zip(split_definitions(whole.settings.compute), dataset.computed, strict=True)
    return {
        "table": cell.table,
        "settings": cell.settings,
        "isWhole": is_whole,
        "usual": None if usual == whole.columns.default_features and not whole.settings.drop else usual,
        "compute": "; ".join(text for text, column in definitions if is_whole and column.name in needed)
        or None,
        "independent": [
            name for name in whole.settings.unused if name in (*dataset.subjects, *dataset.sites)
        ],
    }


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
        | {"caveat.picked": t("caveat.picked"), "caveat.edited_pick": t("caveat.edited_pick")}
        | {f"error.{code}": errors[code] for code in sorted(codes)},
        "table": table_title(export.analysis.dataset, t),
        "sandbox": sandbox_chart.constants(t),
        "disease": disease_payload(0, t),
    }


def deduplicated_json(contents: Json) -> str:
    """JSON of a list of parts, with the whole last. {"$": i} stands for part i, so each is there once."""
    places: dict[str, int] = {}
    known: dict[int, Any] = {}  # by identity, so that a part that fits share is read once
    as_json = json.JSONEncoder(allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode

    def shared(value: Any) -> Any:
        is_short = isinstance(value, str) and len(value) < SHORTEST_SHARED
        if is_short or not isinstance(value, dict | list | tuple | str):
            return value
        if id(value) not in known:
            part = value
            if isinstance(value, dict):
                part = {key: shared(each) for key, each in value.items()}
            elif not isinstance(value, str) and any(isinstance(each, dict) for each in value):
                part = list(map(shared, value))
            if len(text := as_json(part)) >= SHORTEST_SHARED:
                part = {"$": places.setdefault(text, len(places))}
            known[id(value)] = part
        return known[id(value)]

    shared(contents)
    return f"[{','.join(places)}]"


def export_html(export: CourseExport) -> str:
    return run(exporting(export))


def exporting(export: CourseExport) -> Steps[str]:
    """Raises InputError if the table cannot be fitted, or is too large."""
    contents = deduplicated_json((yield from recording(export)))
    t, steps = export.session.t, [step for lesson in export.lessons for step in lesson.steps]
    tables = {
        export.analysis.settings.data,
        *(str(step.parameters(side)["data"]) for step in steps for side in (0, 1)),
    }
    presenting = tag("style", Markup(PRESENTING.read_text("utf-8")), id="presenting", media="not all")
    body = presenting + tag("div", tag("p", t("export.no_script"), class_="bv-unstarted"), id="page")
    return standalone_page(export.page_title, body, "standalone", contents, tables, t)
