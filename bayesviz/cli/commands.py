"""What each command does. Each imports its own machinery, so that none waits for another's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bayesviz.analysis.classifier import Analysis
from bayesviz.cli import console
from bayesviz.cli.arguments import SETTINGS, Request, help_text, parse, translator
from bayesviz.cli.inputs import about_file, open_analysis, open_classifier, open_fitted, open_table
from bayesviz.cli.suggestions import suggested_flags
from bayesviz.core import InputError
from bayesviz.export.saving import save
from bayesviz.progress import Job, together
from bayesviz.text import Message, Translator

if TYPE_CHECKING:
    from bayesviz.session import Launch

LOOPBACK = "127.0.0.1"


def run(argv: Sequence[str]) -> bool:
    """False if the input was refused."""
    console.prepare()
    t = translator(argv)
    try:
        request = parse(argv)
        if "help" in request.flags:
            console.show(help_text(request, t))
        else:
            given = [word.partition("=")[0] for word in argv]
            twice = [flag for flag, shape in SETTINGS.items() if shape == "A,B" and given.count(flag) > 1]
            console.tell((Message("cli.flag_twice", {"flag": flag}) for flag in twice), t)
            ACTIONS[request.command](request, t)
    except InputError as problem:
        console.tell([problem.message], t, "bayesviz")
        return False
    except MemoryError:
        console.tell([Message("cli.no_memory")], t, "bayesviz")
        return False
    return True


def _serve(request: Request, t: Translator) -> None:
    port = request.whole("port", 1, 65535)
    launch = _launch(request, open_analysis(request, t))

    from bayesviz.ui.launch import serve

    serve(launch, request.flags.get("host") or LOOPBACK, port, "no-browser" not in request.flags)


def _launch(request: Request, analysis: Analysis) -> "Launch":
    from bayesviz.session import Launch

    launch = Launch(analysis.settings, None if analysis.dataset.bundled else analysis.dataset)
    if not request.lessons:
        return launch

    from bayesviz.lessons.loading import load_course

    return replace(launch, course=load_course(request.lessons))


def _evaluate(request: Request, t: Translator) -> None:
    from bayesviz.analysis.trials import least_error_job, rivals_job, trials, trials_job
    from bayesviz.cli.evaluation_report import as_json, as_text

    analysis = open_fitted(request, t)
    # Holding a job keeps its results for the report, however little room the cache has.
    job = together(
        trials_job(analysis, "json" in request.flags), rivals_job(analysis), least_error_job(analysis)
    )
    console.wait_for(job, "scores", t)
    found, problems = trials(analysis)
    console.tell(problems, t)
    with console.busy("fixes", t):
        flags = suggested_flags(request, analysis, t)
    if flags:
        console.tell([Message("cli.for_held_out", {"flags": flags})], t)
    if (path := request.flags.get("test")) is not None:
        from bayesviz.analysis.classification import table_trial, testing_job

        with about_file(path, second=True):
            with console.busy("reading", t):
                table = open_table(request, path, second=True)
            console.wait_for(_held := testing_job(analysis, table), "testing", t)
            found["test"] = table_trial(analysis, table)
        console.tell(found["test"].notes, t, table.name)
    if analysis.settings.test_where:
        from bayesviz.analysis.classification import marked_trial, testing_job

        console.wait_for(_held := testing_job(analysis, None), "testing", t)
        found["test"] = marked_trial(analysis)
        console.tell(found["test"].notes, t)
    if "json" in request.flags:
        with console.busy("report", t):
            text = console.json_text(as_json(analysis, found))
        console.show_data(text)
    else:
        with console.busy("report", t):
            paragraphs = [list(lines) for lines in as_text(analysis, found, t)]
        console.show_paragraphs(paragraphs)


def _rank(request: Request, t: Translator) -> None:
    from bayesviz.analysis.ranking import ranking_job
    from bayesviz.analysis.selection import selection_job
    from bayesviz.cli.ranking_report import as_json, as_text, selection_json

    top = request.whole("top", 1, 10**9)
    analysis = open_analysis(request, t)
    job = ranking_job(analysis, analysis.features)
    console.wait_for(job, "ranking", t)
    ranked = job.result()
    console.tell(ranked.table.notes, t)
    nested, after = "nested" in request.flags, None
    if nested:
        console.wait_for(selection := selection_job(analysis, analysis.features), "selection", t)
        try:
            after = selection.result()
        except InputError as problem:
            console.tell([problem.message], t)
    if "json" in request.flags:
        console.show_json(
            as_json(ranked, top, t) | ({"after_selection": selection_json(after)} if nested else {})
        )
    else:
        console.show_paragraphs(as_text(analysis, ranked, after, top, t))


def _classify(request: Request, t: Translator) -> None:
    from bayesviz.analysis.classification import classify

    if len(request.words) < 2:
        raise InputError("classify_words")
    trained, rule = open_classifier(request, t)
    with about_file(request.words[1], second=True):
        with console.busy("reading", t):
            table = open_table(request, request.words[1], second=True)
        console.wait_for(_held := trained.likelihoods_job(table), "classify", t)
        classified = classify(trained, rule, table)
    console.tell(classified.notes, t, table.name)
    console.wait_for(writing := Job(classified.csv), "writing", t)
    mark = "\ufeff" if "bom" in request.flags else ""  # it tells Excel that the text is UTF-8
    console.show_data(mark + writing.result())


def _export(request: Request, t: Translator) -> None:
    path = request.flags.get("output")
    if not path:
        raise InputError("export_output")
    analysis = open_fitted(request, t)
    _spare_the_table(path, request, analysis)

    from bayesviz.export.edition import Edition
    from bayesviz.export.page import export_html
    from bayesviz.session import Session

    edition = Edition(
        Session(_launch(request, analysis)), request.flags.get("title", ""), request.flags.get("text", "")
    )
    with console.busy("exporting", t):
        page = export_html(edition)
    save(path, "page", page)
    unheld = (
        Message("cli.step_unheld", {"name": lesson.name, "step": step})
        for lesson, step in edition.unheld_steps
    )
    locked = [Message("cli.lessons_locked")] if request.lessons and "pages" in analysis.settings.lock else []
    console.tell([*unheld, *locked, Message("cli.exported", {"path": path}), *edition.further_rows], t)


def _report(request: Request, t: Translator) -> None:
    from bayesviz.analysis.report import Report
    from bayesviz.cli.discriminant_report import as_json, as_text
    from bayesviz.wording.report_tables import results_csv

    report = Report(analysis := open_fitted(request, t))
    paths = {flag: request.flags[flag] for flag in ("output", "rows") if flag in request.flags}
    for flag, path in paths.items():
        if not path:
            raise InputError("flag_needs_value", flag=f"--{flag}")
        _spare_the_table(path, request, analysis)
    with console.busy("report", t):
        if "rows" in paths:
            save(
                paths["rows"], "rows", "\ufeff" + results_csv(report)
            )  # the mark tells Excel that it is UTF-8
        if "output" in paths:
            from bayesviz.export.report import report_html

            save(paths["output"], "page", report_html(report, Translator(t.language, flags=False)))
        found, paragraphs = as_json(report, t), [] if paths else list(as_text(report, t))
    console.tell((Message(f"cli.wrote_{flag}", {"path": path}) for flag, path in paths.items()), t)
    if "json" in request.flags:
        console.show_json(found)
    elif paragraphs:
        console.show_paragraphs(paragraphs)


def _fit(request: Request, t: Translator) -> None:
    from bayesviz.analysis.saved import saved_text

    if not (path := request.flags.get("output")):
        raise InputError("fit_output")
    analysis = open_fitted(request, t)
    save(path, "classifier", saved_text(analysis))
    console.tell([*filter(None, [analysis.fit.holdout_problem]), Message("cli.saved", {"path": path})], t)


def _spare_the_table(path: str, request: Request, analysis: Analysis) -> None:
    if not analysis.dataset.bundled and os.path.exists(path) and os.path.samefile(path, request.words[0]):
        raise InputError("export_over_table", path=path)


ACTIONS = {
    "serve": _serve,
    "evaluate": _evaluate,
    "rank": _rank,
    "report": _report,
    "fit": _fit,
    "classify": _classify,
    "export": _export,
}
