"""The command `bayesviz report`, and what it prints. The JSON keys are public."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.analysis.report import Functions, Report
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned
from bayesviz.cli.inputs import check_not_the_table, open_fitted
from bayesviz.errors import InputError
from bayesviz.evaluation.discriminant import BoxM
from bayesviz.export.saving import save
from bayesviz.render.methods import methods
from bayesviz.render.report import ReportTables, results_csv
from bayesviz.text import Message, Translator

OF_AXES = (
    *("eigenvalues", "shares", "correlations", "wilks", "chi_square", "df", "p", "constants"),
    *("raw", "standardised", "structure", "centroids"),
)
WIDTH = 100


def main(request: Request, t: Translator) -> None:
    report = Report(analysis := open_fitted(request, t))
    paths = {flag: request.flags[flag] for flag in ("output", "rows") if flag in request.flags}
    for flag, path in paths.items():
        if not path:
            raise InputError("flag_needs_value", flag=f"--{flag}")
        check_not_the_table(path, request, analysis)
    with console.busy("report", t):
        if "rows" in paths:
            save(
                paths["rows"], "rows", "\ufeff" + results_csv(report)
            )  # the mark tells Excel that it is UTF-8
        if "output" in paths:
            from bayesviz.export.report import report_html

            save(paths["output"], "page", report_html(report, Translator(t.language, flags=False)))
        found, paragraphs = _as_json(report, t), [] if paths else list(_as_text(report, t))
    console.print_notes((Message(f"cli.wrote_{flag}", {"path": path}) for flag, path in paths.items()), t)
    if "json" in request.flags:
        console.show_json(found)
    elif paragraphs:
        console.show_paragraphs(paragraphs)


def _known(values: ArrayLike) -> Any:
    """JSON has no NaN and no infinity."""
    known = np.array(values, dtype=object)
    known[~np.isfinite(values)] = None
    return known.tolist()


def _as_json(report: Report, t: Translator) -> dict[str, Any]:
    analysis, statistics, canonical, scheme = (
        report.analysis,
        report.statistics,
        report.canonical,
        report.analysis.fit.rows.scheme,
    )
    functions, box_m, score = (
        statistics and report.functions,
        statistics and statistics.box_m,
        analysis.held_out,
    )
    return {
        "rows": analysis.training.rows,
        "label": analysis.dataset.label,
        "features": analysis.features,
        "measured": analysis.measured,
        "classes": analysis.classes,
        "counts": analysis.counts.tolist(),
        "priors": analysis.rule.priors.tolist(),
        "means": analysis.fit.classifier.means.tolist(),
        "deviations": statistics and _known(statistics.deviations),
        "univariate": statistics
        and {name: _known(values) for name, values in vars(statistics.univariate).items()},
        "canonical": canonical and {name: _known(getattr(canonical, name)) for name in OF_AXES},
        "box_m": vars(box_m) if isinstance(box_m, BoxM) else None,
        "classification_functions": _functions(functions) if isinstance(functions, Functions) else None,
        "training": {
            **{"correct": analysis.training.correct, "rejected": analysis.training.rejected},
            "confusion": analysis.training.confusion.tolist(),
        },
        "held_out": score
        and {
            **{
                "scheme": scheme.kind,
                "folds": scheme.count,
                "correct": score.correct,
                "rejected": score.rejected,
            },
            "confusion": score.confusion.tolist(),
        },
        "notes": [
            *map(t.say, report.caveats),
            *(table.about for table in ReportTables(report, t) if not table.index),
        ],
        "methods": methods(report, t),
    }


def _functions(functions: Functions) -> dict[str, Any]:
    return {
        "coefficients": functions.coefficients.tolist(),
        "constants": _known(functions.constants),
        "levels": {
            name: {level: logs.tolist() for level, logs in table.items()}
            for name, table in functions.levels.items()
        },
    }


def _as_text(report: Report, t: Translator) -> Iterator[list[str]]:
    """Paragraphs of lines."""

    def wrapped(text: str) -> list[str]:
        return (
            textwrap.wrap(text, WIDTH, break_on_hyphens=False) if t.language == "en" else [text]
        )  # Japanese wraps anywhere

    yield from (wrapped(t.say(caveat)) for caveat in report.caveats)
    for table in ReportTables(report, t):
        yield [table.title, *wrapped(table.about), *(aligned(table.grid()) if table.index else ())]
    yield [t("report.methods"), *wrapped(methods(report, t))]
