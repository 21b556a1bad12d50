"""Scores as tables of text, the same on the Evaluate page and in the terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.scores import (
    ComparedModel,
    Evaluation,
    bayes_error_bound,
    evaluate_leave_one_out,
    fitted_bayes_error,
    held_out_or_training,
)
from bayesviz.core.decision import Rule
from bayesviz.evaluation.bayes_error import Estimate
from bayesviz.evaluation.score import Score
from bayesviz.render.names import class_styles, plain_model_title
from bayesviz.render.numbers import fraction, number, percent
from bayesviz.text import Translator

NOTHING = "–"
FINEST_PERCENT = 1e-6
Grid = list[list[str]]  # the first row is the header


@dataclass(frozen=True)
class Mistake:
    number: int
    truth: int
    decision: int
    posteriors: list[float]


def mistakes(evaluation: Evaluation, most: int) -> list[Mistake]:
    wrong, score = evaluation.score.wrong[:most], evaluation.score
    columns = (
        evaluation.numbers[wrong],
        score.truth[wrong],
        score.decisions[wrong],
        evaluation.posteriors(wrong),
    )
    return [Mistake(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def interval_text(interval: tuple[float, float], t: Translator) -> str:
    return t("scores.range", low=percent(interval[0]), high=percent(interval[1]))


def summary_grid(evaluations: Sequence[Evaluation], t: Translator) -> Grid:
    extras = _extras(evaluations[0].score.rule)
    grid = [
        [t(f"scores.{key}") for key in ("scored_on", "correct", "accuracy", "interval", "weighted", *extras)]
    ]
    for evaluation in evaluations:
        score = evaluation.score
        interval = interval_text(evaluation.interval, t)
        shares = [percent(score.correct / score.rows), interval, percent(score.weighted_accuracy)]
        grid.append([t.say(evaluation.title), _count(score), *shares, *_extra_cells(score, extras)])
    return grid


def commonest_class(analysis: Analysis, t: Translator) -> tuple[str, int]:
    """The commonest class's title, and how many rows always guessing it gets right."""
    counts = analysis.counts
    return list(class_styles(analysis, t))[counts.argmax()], int(counts.max())


def score_remarks(analysis: Analysis, t: Translator) -> list[str]:
    """Sentences that compare the held-out score with simple baselines."""
    (name, count), held_out, rule = commonest_class(analysis, t), analysis.held_out, analysis.rule
    rows = int(analysis.counts.sum())
    lines = [t("scores.commonest", name=name, score=fraction(count, rows), share=percent(count / rows))]
    # With costs or rejection, the count of right rows is not what the rule aims at.
    if (
        held_out
        and rule.costs is None
        and not rule.reject
        and held_out_or_training(analysis).interval[0] <= count / rows
    ):
        lines.append(t("scores.no_better" if held_out.correct <= count else "scores.not_clearly_better"))
    if analysis.settings.group and (single := evaluate_leave_one_out(analysis)) and held_out:
        key = (
            "scores.single_rows_flatter" if single.score.correct > held_out.correct else "scores.single_rows"
        )
        lines.append(t(key, score=_count(single.score), column=analysis.settings.group))
    return lines


def held_out_sentence(analysis: Analysis, t: Translator) -> str:
    """For an analysis that has a held-out score."""
    scheme = analysis.fit.rows.scheme
    opening = t("report.held_out", scheme=scheme.describe("title"), about=scheme.describe("about"))
    return evaluation_sentence(opening, held_out_or_training(analysis), t)


def evaluation_sentence(opening: str, evaluation: Evaluation, t: Translator) -> str:
    """The score as a sentence, followed by the rejected rows and the cost if there are any."""
    score, interval = evaluation.score, interval_text(evaluation.interval, t)
    share = percent(score.correct / score.rows)
    said = [t("report.score", opening=opening, score=_count(score), share=share, range=interval)]
    if score.rejected:
        said.append(t("report.undecided", count=score.rejected, wrong=len(score.wrong)))
    if score.rule.costs is not None:
        said.append(t("report.cost", cost=number(score.cost, 6)))
    return t.sentences(said)


def confusion_grid(score: Score, classes: Sequence[str], t: Translator) -> Grid:
    """A row for each true class, then one for the precision."""
    K = len(classes)
    rejected = [int((score.truth == k).sum() - score.confusion[k].sum()) for k in range(K)]
    extra = [t("scores.rejected")] if score.rule.reject else []
    grid = [[t("scores.true_class"), *classes, *extra, t("scores.recall")]]
    for k, name in enumerate(classes):
        counts = [*score.confusion[k].tolist(), *([rejected[k]] if extra else [])]
        grid.append([name, *map(str, counts), percent(score.recall[k])])
    return [*grid, [t("scores.precision"), *map(percent, score.precision), *[""] * (len(extra) + 1)]]


def comparison_grid(models: Sequence[ComparedModel], analysis: Analysis, t: Translator) -> Grid:
    extras = _extras(analysis.rule_for(analysis.counts))
    held_out = t.say(analysis.complete_rows(analysis.features).scheme.describe("title"))
    grid = [[t("scores.model"), t("scores.parameters"), t("trial.training"), held_out]]
    grid[0] += [t(f"scores.held_out_{key}") for key in extras]
    for compared in models:
        scores = [
            _count(compared.training),
            _count(compared.held_out),
            *_extra_cells(compared.held_out, extras),
        ]
        grid.append([plain_model_title(compared.analysis, t), f"{compared.parameters:,}", *scores])
    return grid


def bayes_error_lines(analysis: Analysis, t: Translator) -> list[str]:
    estimate, bound = fitted_bayes_error(analysis), bayes_error_bound(analysis)
    value, margin = with_margin(estimate)
    lines = [t(f"bayes.{estimate.method}", value=value, margin=margin)]
    if bound is not None:
        lines.append(t("bayes.bound", value=_fine_percent(bound)))
    return [*lines, t("bayes.only_if_tables" if analysis.categories else "bayes.only_if")]


def with_margin(estimate: Estimate) -> tuple[str, str]:
    """The estimate and its margin in per cent, to the margin's first digit. The margin is rounded up."""
    value, margin = 100 * estimate.value, 100 * estimate.uncertainty
    if estimate.method == "exact":
        return _fine_percent(estimate.value), ""
    step = max(margin, value / 1000, FINEST_PERCENT)
    places = max(1, -math.floor(math.log10(step)))
    margin = max(1, math.ceil(margin * 10**places)) / 10**places
    return f"{value:.{places}f}%", f"{margin:.{places}f}%"


def _fine_percent(share: float) -> str:
    return f"{number(100 * share)}%"


def _count(score: Score | None) -> str:
    return fraction(score.correct, score.rows) if score else NOTHING


def _extras(rule: Rule) -> list[str]:
    return ["rejected"] * bool(rule.reject) + ["cost"] * (rule.costs is not None)


def _extra_cells(score: Score | None, extras: Sequence[str]) -> list[str]:
    return [number(getattr(score, name), 6) if score else NOTHING for name in extras]
