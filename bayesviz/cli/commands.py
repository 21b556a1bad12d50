"""Run a command. Each imports what it needs only when it runs, so that the others start quickly."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from bayesviz.analysis.analysis import Analysis
from bayesviz.cli import console
from bayesviz.cli.arguments import Request, help_text, parse, translator
from bayesviz.cli.inputs import (
    about_file,
    check_not_the_table,
    is_classifier_file,
    open_analysis,
    open_classifier,
    open_fitted,
    open_scored,
    open_table,
)
from bayesviz.core import InputError
from bayesviz.export.saving import save
from bayesviz.progress import Job
from bayesviz.settings import names_in
from bayesviz.text import BOM, Message, Translator
from bayesviz.version import VERSION

if TYPE_CHECKING:
    from bayesviz.analysis.classification import Classified
    from bayesviz.session.state import Launch

LOOPBACK = "127.0.0.1"


def run(argv: Sequence[str]) -> bool:
    """False if the input was refused."""
    console.prepare()
    t = translator(argv)
    try:
        request = parse(argv)
        if "help" in request.flags:
            console.show(help_text(request, t))
        elif "version" in request.flags:
            console.show(f"bayesviz {VERSION}\n")
        else:
            action = ACTIONS.get(request.command) or import_module(f"bayesviz.cli.{request.command}").main
            action(request, t)
    except InputError as problem:
        console.print_notes([problem.message], t, "bayesviz")
        return False
    except MemoryError:
        console.print_notes([Message("cli.no_memory")], t, "bayesviz")
        return False
    return True


def _serve(request: Request, t: Translator) -> None:
    if usual := os.environ.get("STREAMLIT_SERVER_PORT"):
        request = replace(request, flags={"port": usual, **request.flags})
    port = request.integer("port", 1, 65535)
    launch = _launch(request, open_analysis(request, t), t)

    from bayesviz.ui.launch import serve

    def announce(address: str) -> None:
        console.show(t("cli.serving", address=address) + "\n")

    serve(launch, request.flags.get("host") or LOOPBACK, port, "no-browser" not in request.flags, announce)


def _launch(request: Request, analysis: Analysis, t: Translator) -> "Launch":
    from bayesviz.session.state import Launch

    launch = Launch(analysis.settings, None if analysis.dataset.bundled else analysis.dataset)
    if not request.lessons:
        return launch

    from bayesviz.lessons.loading import load_course

    course = load_course(request.lessons)
    console.print_notes((warning for lesson in course.own for warning in lesson.warnings), t)
    return replace(launch, course=course)


def _classify(request: Request, t: Translator) -> None:
    from bayesviz.render.classification import classified_csv

    classified = (_classify_new_rows if len(request.words) > 1 else _classify_own_rows)(request, t)
    console.print_notes(classified.notes, t, classified.table.name)
    console.wait_for(writing := Job(partial(classified_csv, classified)), "writing", t)
    mark = BOM if "bom" in request.flags else ""
    console.show_data(mark + writing.result())


def _classify_own_rows(request: Request, t: Translator) -> "Classified":
    from bayesviz.analysis.classification import classify_own_rows, own_rows_job

    if not request.words or is_classifier_file(request.words[0]):
        raise InputError("classify_words")
    analysis = open_fitted(request, t)
    if analysis.unclassified.any():
        console.wait_for(own_rows_job(analysis), "classify", t)
    return classify_own_rows(analysis)


def _classify_new_rows(request: Request, t: Translator) -> "Classified":
    from bayesviz.analysis.classification import classify

    pipeline, rule = open_classifier(request, t)
    with about_file(request.words[1], second=True):
        with console.busy("reading", t):
            table = open_table(request, request.words[1], second=True)
        console.wait_for(_held := pipeline.likelihoods_job(table), "classify", t)
        return classify(pipeline, rule, table)


def _export(request: Request, t: Translator) -> None:
    path = request.flags.get("output")
    if not path:
        raise InputError("export_output")
    analysis = open_scored(request, t)
    check_not_the_table(path, request, analysis)

    from bayesviz.export.contents import CourseExport
    from bayesviz.export.course import exporting
    from bayesviz.export.excerpt import includable
    from bayesviz.session.changes import started

    title, text, include = (request.flags.get(flag, "") for flag in ("title", "text", "include"))
    export = CourseExport(
        started(_launch(request, analysis, t)), title, text, include=names_in(include, "include")
    )
    console.wait_for(page := Job(partial(exporting, export)), "exporting", t)
    save(path, "page", page.result())
    unheld = (
        Message("cli.step_unheld", {"name": lesson.name, "step": step})
        for lesson, step in export.steps_without_picture
    )
    locked = [Message("cli.lessons_locked")] if request.lessons and "pages" in analysis.settings.lock else []
    no_score = filter(None, [analysis.fit.holdout_problem])
    written = Message("cli.exported", {"path": path})
    leaves_out = not (include or analysis.dataset.bundled) and includable(analysis)
    contents = [*export.private_contents, *([Message("cli.can_include")] if leaves_out else [])]
    console.print_notes([*no_score, *export.missing_features, *unheld, *locked, written, *contents], t)


def _fit(request: Request, t: Translator) -> None:
    from bayesviz.analysis.saved import check_savable, saved_text

    if not (path := request.flags.get("output")):
        raise InputError("fit_output")
    analysis = open_scored(request, t)
    save(path, "classifier", saved_text(analysis))
    console.print_notes(
        [
            *filter(None, [analysis.fit.holdout_problem]),
            Message("cli.saved", {"path": path}),
            *check_savable(analysis),
        ],
        t,
    )


# evaluate, rank and report have modules of their own.
ACTIONS = {
    "serve": _serve,
    "fit": _fit,
    "classify": _classify,
    "export": _export,
}
