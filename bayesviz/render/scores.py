"""Scores as tables of text, the same on the Evaluate page and in the terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.comparison import ComparedModel
from bayesviz.analysis.scores import (
    Evaluation,
    against_guessing,
    bayes_error_bound,
    comparable_error,
    contradicts_bayes_error,
    evaluate_leave_one_out,
    fitted_bayes_error,
    held_out_or_training,
)
from bayesviz.core.arrays import Ints
from bayesviz.core.decision import Rule
from bayesviz.evaluation.bayes_error import Estimate
from bayesviz.evaluation.score import Score
from bayesviz.render.names import class_styles, model_title, plain_model_title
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


def wrong_rows(evaluation: Evaluation) -> Ints:
    """The position of each wrong row's first wrong sample. Without a count, a row is one sample."""
    wrong = evaluation.score.wrong
    return np.asarray(wrong[np.sort(np.unique(evaluation.numbers[wrong], return_index=True)[1])])


def mistakes(evaluation: Evaluation, most: int) -> list[Mistake]:
    wrong, score = wrong_rows(evaluation)[:most], evaluation.score
    columns = (
        evaluation.numbers[wrong],
        score.truth[wrong],
        score.decisions[wrong],
        evaluation.posteriors(wrong),
    )
    return [Mistake(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def interval_text(interval: tuple[float, float], t: Translator) -> str:
    return t("scores.range", low=percent(interval[0]), high=percent(interval[1]))


def weighting_matters(evaluations: Sequence[Evaluation]) -> bool:
    """Whether any accuracy reads differently when it is weighted by the priors."""
    scores = (evaluation.score for evaluation in evaluations)
    return any(
        percent(each.weighted_accuracy) not in (percent(each.correct / each.rows), NOTHING) for each in scores
    )


def summary_grid(evaluations: Sequence[Evaluation], t: Translator) -> Grid:
    extras, weighted = _extras(evaluations[0].score.rule), weighting_matters(evaluations)
    keys = ("scored_on", "correct", "accuracy", "interval", *["weighted"] * weighted, *extras)
    grid = [[t(f"scores.{key}") for key in keys]]
    for evaluation in evaluations:
        score = evaluation.score
        shares = [percent(score.correct / score.rows), interval_text(evaluation.interval, t)]
        shares += [percent(score.weighted_accuracy)] * weighted
        grid.append([t.say(evaluation.title), _count(score), *shares, *_extra_cells(score, extras)])
    return grid


def guess_text(risk: float, rule: Rule, t: Translator) -> str:
    """How well a guess or a classifier does, given its expected cost for each row."""
    if rule.costs is None:
        return t("browser.guess_right", share=percent(1 - risk))
    return t("browser.guess_cost", cost=number(risk, 3))


def _guessing_remarks(analysis: Analysis, t: Translator) -> list[str]:
    guessing, rule, counts = against_guessing(analysis), analysis.rule, analysis.counts
    name = list(class_styles(analysis, t))[guessing.decision]
    if rule.costs is None and np.allclose(rule.priors, counts / counts.sum()):
        score, share = fraction(counts.max(), counts.sum()), percent(1 - guessing.risk)
        lines = [t("scores.commonest", name=name, score=score, share=share)]
    else:
        lines = [t("scores.best_guess", name=name, score=guess_text(guessing.risk, rule, t))]
        if analysis.held_out and not rule.rejects:
            lines.append(t("scores.against_guess", score=guess_text(guessing.classifier_risk, rule, t)))
    return [*lines, t(f"scores.{guessing.doubt}")] if analysis.held_out and guessing.doubt else lines


def score_remarks(analysis: Analysis, t: Translator) -> list[str]:
    """Sentences that compare the held-out score with simple baselines."""
    lines, held_out = _guessing_remarks(analysis, t), analysis.held_out
    column = analysis.fit.rows.scheme.column
    if column and (single := evaluate_leave_one_out(analysis)) and held_out:
        key = (
            "scores.single_rows_flatter" if single.score.correct > held_out.correct else "scores.single_rows"
        )
        lines.append(t(key, score=_count(single.score), column=column))
    return lines


def score_sentences(analysis: Analysis, t: Translator) -> list[str]:
    """The model and its scores, where no picture shows them."""
    model, score = model_title(analysis, t), _count(analysis.training)
    training = t("report.training_score", model=model, features=analysis.features, score=score)
    held_out = [held_out_sentence(analysis, t)] if analysis.held_out else []
    return [training, *held_out, *map(t.say, caveats(analysis, [held_out_or_training(analysis)]))]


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
    if score.rule.has_costs:
        said.append(t("report.cost", cost=number(score.cost, 6)))
    return t.sentences(said)


def confusion_grid(score: Score, classes: Sequence[str], t: Translator) -> Grid:
    """A row for each true class, then one for the precision."""
    rejected = (score.counts - score.confusion.sum(axis=1)).tolist()
    extra = [t("scores.rejected")] if score.rule.rejects else []
    grid = [[t("scores.true_class"), *classes, *extra, t("scores.recall")]]
    for k, name in enumerate(classes):
        counts = [*score.confusion[k].tolist(), *([rejected[k]] if extra else [])]
        grid.append([name, *map(str, counts), percent(score.recall[k])])
    return [*grid, [t("scores.precision"), *map(percent, score.precision), *[""] * (len(extra) + 1)]]


def comparison_grid(models: Sequence[ComparedModel], analysis: Analysis, kind: str, t: Translator) -> Grid:
    """`kind` names the rows that the columns after the training score are about."""
    extras = _extras(analysis.rule_for(analysis.counts))
    scheme = analysis.complete_rows(analysis.features).scheme
    unseen = t("trial.test") if kind == "test" else t.say(scheme.describe("title"))
    grid = [[t("scores.model"), t("scores.parameters"), t("trial.training"), unseen]]
    grid[0] += [t(f"scores.on_{kind}", name=t(f"scores.{key}")) for key in ("log_loss", *extras)]
    for compared in models:
        scores = [
            _count(compared.training),
            _count(compared.unseen),
            NOTHING if compared.log_loss is None else number(compared.log_loss, 3, zeros=True),
            *_extra_cells(compared.unseen, extras),
        ]
        grid.append([plain_model_title(compared.analysis, t), f"{compared.parameters:,}", *scores])
    return grid


def bayes_error_lines(analysis: Analysis, t: Translator) -> list[str]:
    """The first is the one to remember. If the rows contradict the Bayes error, it says that."""
    estimate, bound, seen = (
        fitted_bayes_error(analysis),
        bayes_error_bound(analysis),
        comparable_error(analysis.fit, analysis.rule.priors),
    )
    value, margin = with_margin(estimate)
    lines = [t(f"bayes.{estimate.method}", value=value, margin=margin)]
    if bound is not None and 100 * bound >= FINEST_PERCENT:
        lines.append(t("bayes.bound", value=_fine_percent(bound)))
    lines.append(t("bayes.only_if_tables" if analysis.categories else "bayes.only_if"))
    if seen is not None and contradicts_bayes_error(analysis, seen):
        why = t("bayes.far_above" if seen > estimate.value else "bayes.far_below")
        lines = [t("bayes.contradicted", value=percent(seen)), why, *lines]
    elif seen is not None:
        lines.append(t("bayes.seen", value=percent(seen)))
    return lines if analysis.rule.is_plain else [*lines, t("bayes.no_costs")]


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
    return ["rejected"] * rule.rejects + ["cost"] * rule.has_costs


def _extra_cells(score: Score | None, extras: Sequence[str]) -> list[str]:
    return [number(getattr(score, name), 6) if score else NOTHING for name in extras]
