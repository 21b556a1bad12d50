"""The command `bayesviz evaluate`, and what it prints. The JSON keys are public."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scores import (
    Evaluation,
    bayes_error_bound,
    bayes_error_job,
    compare_models,
    comparison_job,
    evaluate_leave_one_out,
    evaluations,
    evaluations_job,
    fitted_bayes_error,
    roc_areas,
)
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned, finite_or_none
from bayesviz.cli.inputs import about_file, open_fitted, open_table, suggested_flags
from bayesviz.progress import combine_jobs
from bayesviz.render.names import as_fitted, model_title, table_title
from bayesviz.render.numbers import number, probability
from bayesviz.render.scores import (
    bayes_error_lines,
    comparison_grid,
    confusion_grid,
    mistakes,
    score_remarks,
    summary_grid,
)
from bayesviz.text import Message, Translator

MOST_MISTAKES = 20


def main(request: Request, t: Translator) -> None:
    analysis = open_fitted(request, t)
    # Keeping the job alive keeps its results, even if the cache is too small for them.
    job = combine_jobs(
        evaluations_job(analysis, "json" in request.flags),
        comparison_job(analysis),
        bayes_error_job(analysis),
    )
    console.wait_for(job, "scores", t)
    found, problems = evaluations(analysis)
    console.print_notes(problems, t)
    with console.busy("fixes", t):
        flags = suggested_flags(request, analysis, t)
    if flags:
        console.print_notes([Message("cli.for_held_out", {"flags": flags})], t)
    if (path := request.flags.get("test")) is not None:
        from bayesviz.analysis.classification import evaluate_table, testing_job

        with about_file(path, second=True):
            with console.busy("reading", t):
                table = open_table(request, path, second=True)
            console.wait_for(_held := testing_job(analysis, table), "testing", t)
            found["test"] = evaluate_table(analysis, table)
        console.print_notes(found["test"].notes, t, table.name)
    if analysis.settings.test_where:
        from bayesviz.analysis.classification import evaluate_test_rows, testing_job

        console.wait_for(_held := testing_job(analysis, None), "testing", t)
        found["test"] = evaluate_test_rows(analysis)
        console.print_notes(found["test"].notes, t)
    if "json" in request.flags:
        with console.busy("report", t):
            text = console.json_text(_as_json(analysis, found))
        console.show_data(text)
    else:
        with console.busy("report", t):
            paragraphs = [list(lines) for lines in _as_text(analysis, found, t)]
        console.show_paragraphs(paragraphs)


def _as_json(analysis: Analysis, evaluations: Mapping[str, Evaluation]) -> dict[str, Any]:
    estimate = fitted_bayes_error(analysis)
    scheme = analysis.fit.rows.scheme
    single = evaluate_leave_one_out(analysis)
    scores = dict.fromkeys(("training", "held_out", "leave_one_out", "split"))
    for kind, evaluation in {**evaluations, **({"leave_one_out": single} if single else {})}.items():
        scores[kind] = _trial(evaluation) | (
            {"roc_area": roc_areas(evaluation)} if evaluation.kind == "held_out" else {}
        )
    if held_out := scores["held_out"]:
        held_out.update(scheme=scheme.kind, folds=scheme.count)
    return {
        "rows": analysis.training.rows,
        "skipped_rows": analysis.fit.rows.skipped.tolist(),
        "label": analysis.dataset.label,
        "features": analysis.features,
        "classes": analysis.classes,
        "priors": analysis.rule.priors.tolist(),
        "measured": analysis.measured,
        "means": analysis.fit.classifier.means.tolist(),
        **scores,
        "commonest_class": int(analysis.counts.max()),
        "models": {
            compared.name: {
                "parameters": compared.parameters,
                "training_correct": compared.training.correct if compared.training else None,
                "correct": compared.held_out.correct if compared.held_out else None,
                "rejected": compared.held_out.rejected if compared.held_out else None,
                "cost": compared.held_out.cost if compared.held_out else None,
            }
            for compared in compare_models(analysis)
        },
        "bayes_error": {"value": estimate.value, "uncertainty": estimate.uncertainty},
        "bhattacharyya_bound": bayes_error_bound(analysis),
    }


def _trial(evaluation: Evaluation) -> dict[str, Any]:
    score, wrong = evaluation.score, evaluation.score.wrong
    return {
        "rows": score.rows,
        "correct": score.correct,
        "rejected": score.rejected,
        "cost": score.cost,
        "interval": evaluation.interval,
        "weighted_accuracy": finite_or_none(score.weighted_accuracy),
        "confusion": score.confusion.tolist(),
        "recall": finite_or_none(score.recall),
        "precision": finite_or_none(score.precision),
        "wrong_rows": evaluation.numbers[wrong].tolist(),
        "wrong_posteriors": evaluation.posteriors(wrong).round(6).tolist(),
    }


def _as_text(
    analysis: Analysis, evaluations: Mapping[str, Evaluation], t: Translator
) -> Iterator[Iterable[str]]:
    """Paragraphs of lines."""
    title, model = table_title(analysis.dataset, t), model_title(analysis, t)
    yield [
        t(
            "cli.evaluated",
            table=title,
            model=model,
            rows=analysis.training.rows,
            label=analysis.dataset.label,
        )
    ]
    yield aligned(summary_grid(list(evaluations.values()), t))
    yield score_remarks(analysis, t)
    yield aligned(_classes(analysis, t))
    for evaluation in evaluations.values():
        name = t.say(evaluation.title)
        yield [
            t("cli.confusion", trial=name),
            *aligned(confusion_grid(evaluation.score, analysis.classes, t)),
        ]
        yield _mistakes(analysis, evaluation, t)
    if held_out := evaluations.get("held_out"):
        areas = [[t("scores.roc_area"), *map(probability, roc_areas(held_out))]]
        yield [
            t("cli.roc", how=analysis.fit.rows.scheme.describe("how")),
            *aligned([["", *analysis.classes], *areas]),
        ]
    models = compare_models(analysis)
    problems = [
        t("cli.in_file", name=model_title(r.analysis, t), text=r.problem) for r in models if r.problem
    ]
    yield [*aligned(comparison_grid(models, analysis, t)), *problems] if analysis.measured else []
    yield bayes_error_lines(analysis, t)


def _classes(analysis: Analysis, t: Translator) -> list[list[str]]:
    model = analysis.fit.classifier
    means = zip(analysis.measured, model.means.T.tolist(), strict=True)
    return [
        [t("cli.class"), *analysis.classes],
        [t("cli.rows"), *map(str, model.counts)],
        [t("cli.prior"), *map(probability, analysis.rule.priors)],
        *(
            [t("cli.mean", feature=as_fitted(analysis, name, name, t)), *map(number, values)]
            for name, values in means
        ),
        *(
            [
                t("cli.level", feature=name, level=analysis.columns.levels(name)[level]),
                *map(probability, shares),
            ]
            for name, table in analysis.fit.tables.items()
            for level, shares in zip(table.levels, table.probabilities.T, strict=True)
        ),
    ]


def _mistakes(analysis: Analysis, evaluation: Evaluation, t: Translator) -> list[str]:
    classes, count = analysis.classes, len(evaluation.score.wrong)
    grid = [[t(f"scores.{key}") for key in ("row", "true_class", "decision", "p_truth", "p_decision")]]
    for each in mistakes(evaluation, MOST_MISTAKES):
        shares = [probability(each.posteriors[k]) for k in (each.truth, each.decision)]
        grid.append([str(each.number), classes[each.truth], classes[each.decision], *shares])
    more = [t("cli.more_mistakes", count=count - MOST_MISTAKES)] if count > MOST_MISTAKES else []
    return [*aligned(grid, words=(1, 2)), *more] if count else []
