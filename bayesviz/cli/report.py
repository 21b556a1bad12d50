"""The command `bayesviz report`, and what it prints. The JSON keys are public."""

from collections.abc import Iterator
from typing import Any

from bayesviz.analysis.ids import id_columns
from bayesviz.analysis.report import Functions, Report, Statistics
from bayesviz.analysis.scores import Evaluation
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned, finite_or_none, wrapped
from bayesviz.cli.inputs import check_not_the_table, open_scored, score_test
from bayesviz.errors import InputError
from bayesviz.evaluation.discriminant import BoxM, FeatureTests
from bayesviz.evaluation.score import Score
from bayesviz.export.saving import save
from bayesviz.render.methods import findings, methods, report_warnings, result_sentences
from bayesviz.render.report import ReportTables
from bayesviz.render.row_results import results_csv
from bayesviz.text import BOM, Message, Translator

OF_AXES = (
    *("eigenvalues", "shares", "correlations", "wilks", "chi_square", "df", "p", "constants"),
    *("raw", "standardised", "structure", "centroids"),
)


def main(request: Request, t: Translator) -> None:
    paths = {flag: request.flags[flag] for flag in ("output", "rows") if flag in request.flags}
    as_text = not (paths or "json" in request.flags)
    analysis = open_scored(request, t, shows_caveats=as_text)
    report = Report(analysis, score_test(request, analysis, t, as_text) if "test" in request.flags else None)
    for flag, path in paths.items():
        if not path:
            raise InputError("flag_needs_value", flag=f"--{flag}")
        check_not_the_table(path, request, analysis)
    with console.busy("report", t):
        if "rows" in paths:
            save(paths["rows"], "rows", BOM + results_csv(report))
        if "output" in paths:
            from bayesviz.export.report import report_html

            save(paths["output"], "page", report_html(report, Translator(t.language, flags=False)))
        found = _as_json(report, t) if "json" in request.flags else None
        paragraphs = list(_as_text(report, t)) if as_text else []
    console.print_notes((Message(f"cli.wrote_{flag}", {"path": path}) for flag, path in paths.items()), t)
    if "rows" in paths and (ids := id_columns(analysis)):
        console.print_notes([Message("report.holds_ids", {"columns": ids})], t)
    if found:
        console.show_json(found)
    elif paragraphs:
        console.show_paragraphs(paragraphs)


def _as_json(report: Report, t: Translator) -> dict[str, Any]:
    analysis = report.analysis
    statistics = report.statistics
    canonical = report.canonical
    scheme = report.analysis.fit.rows.scheme
    functions = statistics and report.functions
    box_m = statistics and statistics.box_m
    score = analysis.held_out
    return {
        "rows": analysis.training.rows,
        "label": analysis.dataset.label,
        "features": analysis.features,
        "measured": analysis.measured,
        "classes": analysis.classes,
        "counts": analysis.counts.tolist(),
        "priors": analysis.rule.priors.tolist(),
        "means": analysis.fit.scatter.means.tolist(),
        "deviations": statistics and finite_or_none(statistics.deviations),
        "univariate": statistics and _feature_tests(statistics.univariate),
        "to_remove": statistics and statistics.to_remove and _feature_tests(statistics.to_remove),
        "normality": statistics and _normality(statistics),
        "covariances": report.covariances and finite_or_none(report.covariances[0]),
        "pooled_covariance": report.covariances and finite_or_none(report.covariances[1]),
        "linear_rule": report.linear_rule and {"a": report.linear_rule.a.tolist(), "m": report.linear_rule.m},
        "canonical": canonical and {name: finite_or_none(getattr(canonical, name)) for name in OF_AXES},
        "box_m": _box_m(box_m) if isinstance(box_m, BoxM) else None,
        "distances": canonical and finite_or_none(canonical.distances),
        "wilks_test": report.wilks_test and vars(report.wilks_test),
        "classification_functions": _functions(functions) if isinstance(functions, Functions) else None,
        "training": _counts(analysis.training),
        "held_out": score and {"scheme": scheme.kind, "folds": scheme.count, **_counts(score)},
        "test": _counts(report.test.score) if isinstance(report.test, Evaluation) else None,
        "notes": [
            *map(t.say, report.caveats),
            *(table.about for table in ReportTables(report, t) if not table.index),
            *map(t.say, findings(report)),
        ],
        "methods": methods(report, t),
    }


def _feature_tests(tests: FeatureTests) -> dict[str, Any]:
    return {name: finite_or_none(values) for name, values in vars(tests).items()}


def _normality(statistics: Statistics) -> dict[str, Any]:
    mardia = {name: [vars(each)[name] for each in statistics.mardia] for name in vars(statistics.mardia[0])}
    found: dict[str, Any] = {"shapiro_w": statistics.shapiro_w, "shapiro_p": statistics.shapiro_p, **mardia}
    return {name: finite_or_none(values) for name, values in found.items()}


def _box_m(box_m: BoxM) -> dict[str, Any]:
    test = box_m.f_test
    own = {name: getattr(box_m, name) for name in ("m", "chi_square", "df", "p", "log_determinants")}
    return own | {"F": finite_or_none(test.F), "df_F": test.df, "p_F": finite_or_none(test.p)}


def _counts(score: Score) -> dict[str, Any]:
    return {"correct": score.correct, "rejected": score.rejected, "confusion": score.confusion.tolist()}


def _functions(functions: Functions) -> dict[str, Any]:
    return {
        "coefficients": functions.coefficients.tolist(),
        "constants": finite_or_none(functions.constants),
        "levels": {
            name: {level: logs.tolist() for level, logs in table.items()}
            for name, table in functions.levels.items()
        },
    }


def _as_text(report: Report, t: Translator) -> Iterator[list[str]]:
    """Paragraphs of lines."""
    opening = [*result_sentences(report, t), *map(t.say, report_warnings(report))]
    yield from (wrapped(text, t) for text in opening)
    for table in ReportTables(report, t):
        yield [
            table.title,
            *wrapped(t.sentences(table.description), t),
            *(aligned(table.grid()) if table.index else ()),
        ]
    yield [t("report.methods"), *wrapped(methods(report, t), t)]
