"""The exported course, with all its answers recorded. records.py describes them."""

import json
from itertools import product
from typing import Any

from markupsafe import Markup

from bayesviz.analysis.caveats import selection_caveat
from bayesviz.analysis.selection import selection_job
from bayesviz.chart.assets import PRESENTING
from bayesviz.chart.lesson import disease_record
from bayesviz.chart.sandbox import sandbox_record
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.datasets.formulas.syntax import split_definitions
from bayesviz.datasets.prepared import with_sources
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.fits import TableRecorder, in_each_language
from bayesviz.export.packing import Page, standalone_page
from bayesviz.export.records import Call, Contents, SettingRecord, Words
from bayesviz.export.steps import lesson_record
from bayesviz.lessons.markdown import has_formula
from bayesviz.progress import Steps, combine_jobs, run, scale_progress
from bayesviz.render.markup import tag
from bayesviz.render.names import table_title
from bayesviz.settings import DEFAULTS, SETTING_INFO, Reset, encode
from bayesviz.text import Translator, catalogue

SECTIONS = ("nav", "sidebar", "sandbox", "share", "export", "lessons", "model", "shape", "list")
ERRORS = ("priors", "costs", "reject_twice", "unknown_column", "unknown_row", "no_features", "sample_sizes")
SHORTEST_SHARED = 80  # characters
LESSON_AS_FITS = 40  # for the share of the work that is done


def recording(export: CourseExport) -> Steps[Contents]:
    analysis, choices = export.analysis, export.fit_choices
    if job := selection_job(export.whole):
        yield from scale_progress(0, 0, combine_jobs(job).steps())
    selection = selection_caveat(export.whole)
    models = [analysis.with_recipe(recipe) for recipe in choices.recipes]
    wanted = list(product(models, choices.subsets))
    recorder, lessons = TableRecorder(analysis, choices.tickable, selection), []
    work = len(wanted) + LESSON_AS_FITS * len(export.lessons)
    for done, (model, subset) in enumerate(wanted, 1):
        # Only the exported fit has its resamples recorded.
        is_own = model.settings.recipe == analysis.settings.recipe and set(subset) == set(analysis.features)
        fitted = model.with_settings(features=subset, show=model.settings.show if is_own else ())
        recorder.add_fit(fitted, exact=is_own)
        yield done / work
    for lesson in export.lessons:
        lessons.append(lesson_record(lesson))
        yield (len(wanted) + LESSON_AS_FITS * len(lessons)) / work
    for model in models if "subsets" in export.pages and choices.tickable else []:
        # A bundled table still has the features that the search did not pick.
        recorder.add_ranking(model, choices.tickable, None, None if analysis.dataset.bundled else selection)
    return {
        "settings": setting_records(),
        "start": encode(export.start),
        "own": encode(analysis.settings),
        "pages": export.pages,
        "cell": _call(export, export.cell) if export.cell else None,
        "title": export.title,
        "question": export.text,
        "models": {name: (recipe.covariance, recipe.pooling) for name, recipe in NAMED_MODELS.items()},
        "recipes": [(recipe.covariance, recipe.pooling) for recipe in choices.recipes],
        "subsets": choices.subsets,
        "words": in_each_language(lambda t: _words(export, t)),
        "table": recorder.tables,
        "lessons": lessons,
    }


def _call(export: CourseExport, cell: Cell) -> Call:
    """What chart/js/offline/call.js needs. It cannot write a whole call if an argument must stay private."""
    whole, in_file = export.whole, export.analysis
    dataset, usual = whole.dataset, in_file.columns.default_features
    private = ("keep_where", "test_where", "count", "omit", "searched")
    is_whole = all(getattr(whole.settings, name) == getattr(in_file.settings, name) for name in private)
    is_whole = is_whole and cell.table is not None and not cell.has_reading_options
    needed = with_sources([*usual, dataset.label, *in_file.columns.reserved], dataset.computed)
    definitions = zip(split_definitions(whole.settings.compute), dataset.computed, strict=True)
    return {
        "table": cell.table if is_whole else None,
        "settings": cell.settings,
        "usual": None if usual == whole.columns.default_features and not whole.settings.drop else usual,
        "compute": "; ".join(text for text, column in definitions if is_whole and column.name in needed)
        or None,
        "independent": [
            name for name in whole.settings.unused if name in (*dataset.subjects, *dataset.sites)
        ],
    }


def setting_records() -> dict[str, SettingRecord]:
    return {
        name: {
            "usual": getattr(DEFAULTS, name),
            "grammar": about.parse.grammar,
            "ofStep": about.reset <= Reset.STEP,
            "part": about.part,
            "live": about.live,
            "error": about.error,
        }
        for name, about in SETTING_INFO.items()
    }


def _words(export: CourseExport, t: Translator) -> Words:
    codes = sorted({*ERRORS, *(about.error for about in SETTING_INFO.values())})
    keys = ["caveat.picked", "caveat.edited_pick", *(f"error.{code}" for code in codes)]
    return {
        "text": t.sections(*SECTIONS) | {key: catalogue(t.language)[key] for key in keys},
        "table": table_title(export.analysis.dataset, t),
        "sandbox": sandbox_record(t),
        "disease": disease_record(t),
    }


def deduplicated_json(contents: object) -> str:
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
            elif _holds_records(value):
                part = list(map(shared, value))
            if len(text := as_json(part)) >= SHORTEST_SHARED:
                part = {"$": places.setdefault(text, len(places))}
            known[id(value)] = part
        return known[id(value)]

    shared(contents)
    return f"[{','.join(places)}]"


def _holds_records(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list | tuple) and any(map(_holds_records, value)))


def export_html(export: CourseExport) -> str:
    return run(exporting(export))


def exporting(export: CourseExport) -> Steps[str]:
    """Raises InputError if the table cannot be fitted, or is too large."""
    contents, t = (yield from recording(export)), export.state.t
    sides = [side for lesson in contents["lessons"] for step in lesson["steps"] for side in step]
    tables = [contents["table"], *(side["table"] for side in sides if side["table"])]
    steps = [step for lesson in export.lessons for step in lesson.steps]
    texts = (text for step in steps for words in step.texts.values() for text in words.values())
    presenting = tag("style", Markup(PRESENTING.read_text("utf-8")), id="presenting", media="not all")
    page = Page(
        export.page_title,
        presenting + tag("div", tag("p", t("export.no_script"), class_="bv-unstarted"), id="page"),
        script="offline/start.js",
        contents=deduplicated_json(contents),
        tables={
            export.analysis.settings.data,
            *(step.parameters(side)["data"] for step in steps for side in (0, 1)),
        },
        has_formulas=any(map(has_formula, texts)),
        has_3d=any(table[t.language]["figure3d"] for table in tables),
    )
    return standalone_page(page, t)
