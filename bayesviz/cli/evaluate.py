"""The command `bayesviz evaluate`, and what it prints. The JSON keys are public."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bayesviz.analysis import scores
from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.comparison import compare_models, comparison_job
from bayesviz.analysis.ids import row_names
from bayesviz.analysis.scored_rows import HELD_OUT, ScoredRows
from bayesviz.analysis.scores import Evaluation
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned, finite_or_none, wrapped
from bayesviz.cli.inputs import open_scored, score_test, suggested_flags
from bayesviz.progress import Job, combine_jobs
from bayesviz.render.calibration import calibration_sentence, calibration_warning
from bayesviz.render.names import as_fitted, model_title, table_title
from bayesviz.render.numbers import number, probability
from bayesviz.render.scores import (
    NOTHING,
    bayes_error_lines,
    comparison_grid,
    confusion_grid,
    mistakes,
    score_remarks,
    summary_grid,
    wrong_rows,
)
from bayesviz.text import Message, Translator

MOST_MISTAKES = 20
MOST_CLASSES = 5  # a larger confusion matrix does not fit on the screen with the scores
UNSEEN = ("held_out", "test")
Lines = Iterable[str]  # of one paragraph


def main(request: Request, t: Translator) -> None:
    as_json, in_full = "json" in request.flags, "full" in request.flags
    analysis = open_scored(request, t, shows_caveats=not as_json)
    more: list[Job[Any]] = (
        [comparison_job(analysis), scores.bayes_error_job(analysis)] if as_json or in_full else []
    )
    # Keeping the job alive keeps its results, even if the cache is too small for them.
    console.wait_for(_held := combine_jobs(scores.evaluations_job(analysis, as_json), *more), "scores", t)
    found, problems = scores.evaluations(analysis)
    if not more:
        found.pop("split", None)
        problems = [problem for problem in problems if problem == analysis.fit.holdout_problem]
    console.print_notes(problems, t)
    with console.busy("fixes", t):
        flags = suggested_flags(analysis, t)
    if flags:
        console.print_notes([Message("cli.for_held_out", {"flags": flags})], t)
    scored = [HELD_OUT]
    if "test" in request.flags or analysis.settings.test_where:
        found["test"] = score_test(request, analysis, t, shows_caveats=not as_json)
        scored.append(ScoredRows("test", found["test"].table))
    with console.busy("report", t):
        if as_json:
            text = console.json_text(_as_json(analysis, found, t))
        else:
            rest = _details(analysis, found, scored, t) if in_full else _overview(analysis, found, t)
            text = console.paragraphs_text([*_result(analysis, found, t), *rest])
    (console.show_data if as_json else console.show)(text)


def _as_json(analysis: Analysis, evaluations: Mapping[str, Evaluation], t: Translator) -> dict[str, Any]:
    estimate = scores.fitted_bayes_error(analysis)
    scheme = analysis.fit.rows.scheme
    single = scores.evaluate_leave_one_out(analysis)
    trials = dict.fromkeys(("training", "held_out", "leave_one_out", "split"))
    every = {**evaluations, **({"leave_one_out": single} if single else {})}
    for kind, evaluation in every.items():
        posteriors = _posteriors(analysis, evaluation) if evaluation.kind in UNSEEN else {}
        trials[kind] = _trial(evaluation) | posteriors
    if held_out := trials["held_out"]:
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
        **trials,
        "commonest_class": int(analysis.counts.max()),
        "models": {
            compared.name: {
                "parameters": compared.parameters,
                "training_correct": compared.training.correct if compared.training else None,
                **{name: getattr(compared.unseen, name, None) for name in ("correct", "rejected", "cost")},
                "log_loss": compared.log_loss,
            }
            for compared in compare_models(analysis)
        },
        "bayes_error": {"value": estimate.value, "uncertainty": estimate.uncertainty},
        "bhattacharyya_bound": scores.bayes_error_bound(analysis),
        "caveats": {kind: list(map(t.say, caveats(analysis, [each]))) for kind, each in every.items()},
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


def _posteriors(analysis: Analysis, evaluation: Evaluation) -> dict[str, Any]:
    calibration = scores.calibration_of(analysis, evaluation)
    return {
        "roc_area": finite_or_none(scores.roc_areas(evaluation)),
        "log_loss": calibration.log_loss,
        "brier": calibration.brier,
        "sure": {name: getattr(calibration.sure, name) for name in ("rows", "wrong", "expected_wrong")},
    }


def _result(analysis: Analysis, evaluations: Mapping[str, Evaluation], t: Translator) -> Iterator[Lines]:
    title, model = table_title(analysis.dataset, t), model_title(analysis, t)
    fields = {"rows": analysis.training.rows, "label": analysis.dataset.label}
    yield [t("cli.evaluated", table=title, model=model, **fields)]
    yield aligned(summary_grid(list(evaluations.values()), t))
    for caveat in caveats(analysis, evaluations.values()):
        yield wrapped(t.say(caveat), t)
    remarks = score_remarks(analysis, t)
    if (fairest := _fairest(evaluations)).kind in UNSEEN:
        calibration = scores.calibration_of(analysis, fairest)
        remarks.append(calibration_sentence(calibration, fairest, t))
        remarks += [t.say(too_sure)] if (too_sure := calibration_warning(analysis, calibration)) else []
        remarks += [t("posteriors.own_priors")] if analysis.settings.priors else []
    yield wrapped(t.sentences(remarks), t)


def _fairest(evaluations: Mapping[str, Evaluation]) -> Evaluation:
    return next(evaluations[kind] for kind in ("test", "held_out", "training") if kind in evaluations)


def _overview(analysis: Analysis, evaluations: Mapping[str, Evaluation], t: Translator) -> Iterator[Lines]:
    """What else fits on one screen."""
    if len(analysis.classes) <= MOST_CLASSES:
        yield _confusion(analysis, _fairest(evaluations), t)
    else:
        yield wrapped(t("cli.large_confusion", count=len(analysis.classes)), t)
    yield [t("cli.see_full")]


def _details(
    analysis: Analysis, evaluations: Mapping[str, Evaluation], scored: Sequence[ScoredRows], t: Translator
) -> Iterator[Lines]:
    yield aligned(_classes(analysis, t))
    for evaluation in evaluations.values():
        yield _confusion(analysis, evaluation, t)
        yield _mistakes(analysis, evaluation, t)
    for evaluation in (each for each in evaluations.values() if each.kind in UNSEEN):
        areas = [probability(area) if area == area else NOTHING for area in scores.roc_areas(evaluation)]
        grid = [["", *analysis.classes], [t("scores.roc_area"), *areas]]
        yield [t("cli.roc", how=evaluation.how), *aligned(grid)]
    for rows in scored if analysis.measured else []:
        models = compare_models(analysis, rows)
        problems = [
            t("cli.in_file", name=model_title(r.analysis, t), text=r.problem) for r in models if r.problem
        ]
        yield [*aligned(comparison_grid(models, analysis, rows.kind, t)), *problems]
    yield bayes_error_lines(analysis, t)


def _confusion(analysis: Analysis, evaluation: Evaluation, t: Translator) -> list[str]:
    grid = confusion_grid(evaluation.score, analysis.classes, t)
    return [t("cli.confusion", trial=evaluation.title), *aligned(grid)]


def _classes(analysis: Analysis, t: Translator) -> list[list[str]]:
    model = analysis.fit.classifier
    grid = [
        [t("cli.class"), *analysis.classes],
        [t("cli.rows"), *map(str, model.counts)],
        [t("cli.prior"), *map(probability, analysis.rule.priors)],
    ]
    for name, means in zip(analysis.measured, model.means.T.tolist(), strict=True):
        grid.append([t("cli.mean", feature=as_fitted(analysis.columns, name, name, t)), *map(number, means)])
    for name, table in analysis.fit.tables.items():
        for level, shares in zip(table.levels, table.probabilities.T, strict=True):
            title = t("cli.level", feature=name, level=analysis.columns.levels(name)[level])
            grid.append([title, *map(probability, shares)])
    return grid


def _mistakes(analysis: Analysis, evaluation: Evaluation, t: Translator) -> list[str]:
    classes, count = analysis.classes, len(wrong_rows(evaluation))
    grid = [[t(f"scores.{key}") for key in ("row", "true_class", "decision", "p_truth", "p_decision")]]
    wrong = mistakes(evaluation, MOST_MISTAKES)
    ids = row_names(analysis, [each.number for each in wrong], evaluation.table)
    for each, by_id in zip(wrong, ids, strict=True):
        name = t.say(by_id) if by_id else str(each.number)
        shares = [probability(each.posteriors[k]) for k in (each.truth, each.decision)]
        grid.append([name, classes[each.truth], classes[each.decision], *shares])
    more = [t("cli.more_mistakes", count=count - MOST_MISTAKES)] if count > MOST_MISTAKES else []
    return [*aligned(grid, words=(1, 2)), *more] if count else []
