"""The command `bayesviz evaluate`, and what it prints. The JSON keys are public."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scores import (
    Trial,
    error_bound,
    least_error,
    least_error_job,
    rivals,
    rivals_job,
    roc_areas,
    single_rows_trial,
    trials,
    trials_job,
)
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned, known
from bayesviz.cli.inputs import about_file, open_fitted, open_table, suggested_flags
from bayesviz.progress import together
from bayesviz.render.names import as_fitted, model_title, table_title
from bayesviz.render.numbers import number, probability
from bayesviz.render.scores import (
    confusion_grid,
    least_error_lines,
    mistakes,
    rivals_grid,
    score_remarks,
    summary_grid,
)
from bayesviz.text import Message, Translator

MOST_MISTAKES = 20


def main(request: Request, t: Translator) -> None:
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
            text = console.json_text(_as_json(analysis, found))
        console.show_data(text)
    else:
        with console.busy("report", t):
            paragraphs = [list(lines) for lines in _as_text(analysis, found, t)]
        console.show_paragraphs(paragraphs)


def _as_json(analysis: Analysis, trials: Mapping[str, Trial]) -> dict[str, Any]:
    estimate, scheme, single = least_error(analysis), analysis.fit.rows.scheme, single_rows_trial(analysis)
    scores = dict.fromkeys(("training", "held_out", "leave_one_out", "split"))
    for kind, trial in {**trials, **({"leave_one_out": single} if single else {})}.items():
        scores[kind] = _trial(trial) | ({"roc_area": roc_areas(trial)} if trial.kind == "held_out" else {})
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
            rival.name: {
                "parameters": rival.parameters,
                "training_correct": rival.training.correct if rival.training else None,
                "correct": rival.held_out.correct if rival.held_out else None,
                "rejected": rival.held_out.rejected if rival.held_out else None,
                "cost": rival.held_out.cost if rival.held_out else None,
            }
            for rival in rivals(analysis)
        },
        "bayes_error": {"value": estimate.value, "uncertainty": estimate.uncertainty},
        "bhattacharyya_bound": error_bound(analysis),
    }


def _trial(trial: Trial) -> dict[str, Any]:
    score, wrong = trial.score, trial.score.wrong
    return {
        "rows": score.rows,
        "correct": score.correct,
        "rejected": score.rejected,
        "cost": score.cost,
        "interval": trial.interval,
        "weighted_accuracy": known(score.weighted_accuracy),
        "confusion": score.confusion.tolist(),
        "recall": list(map(known, score.recall)),
        "precision": list(map(known, score.precision)),
        "wrong_rows": trial.numbers[wrong].tolist(),
        "wrong_posteriors": trial.posteriors(wrong).round(6).tolist(),
    }


def _as_text(analysis: Analysis, trials: Mapping[str, Trial], t: Translator) -> Iterator[Iterable[str]]:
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
    yield aligned(summary_grid(list(trials.values()), t))
    yield score_remarks(analysis, t)
    yield aligned(_classes(analysis, t))
    for trial in trials.values():
        name = t.say(trial.title)
        yield [t("cli.confusion", trial=name), *aligned(confusion_grid(trial.score, analysis.classes, t))]
        yield _mistakes(analysis, trial, t)
    if held_out := trials.get("held_out"):
        areas = [[t("scores.roc_area"), *map(probability, roc_areas(held_out))]]
        yield [
            t("cli.roc", how=analysis.fit.rows.scheme.words("how")),
            *aligned([["", *analysis.classes], *areas]),
        ]
    compared = rivals(analysis)
    problems = [
        t("cli.in_file", name=model_title(r.analysis, t), text=r.problem) for r in compared if r.problem
    ]
    yield [*aligned(rivals_grid(compared, analysis, t)), *problems] if analysis.measured else []
    yield least_error_lines(analysis, t)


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


def _mistakes(analysis: Analysis, trial: Trial, t: Translator) -> list[str]:
    classes, count = analysis.classes, len(trial.score.wrong)
    grid = [[t(f"scores.{key}") for key in ("row", "true_class", "decision", "p_truth", "p_decision")]]
    for each in mistakes(trial, MOST_MISTAKES):
        shares = [probability(each.posteriors[k]) for k in (each.truth, each.decision)]
        grid.append([str(each.number), classes[each.truth], classes[each.decision], *shares])
    more = [t("cli.more_mistakes", count=count - MOST_MISTAKES)] if count > MOST_MISTAKES else []
    return [*aligned(grid, words=(1, 2)), *more] if count else []
