"""The Evaluate page's curves: scores against a prior, the number of rows or shrinkage, and Q-Q plots."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scores import Evaluation, held_out_or_training
from bayesviz.caching import cached, cached_job, long_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.evaluation.curves import LearningCurve, PriorSweep, learning_curve, prior_sweep, quantile_pairs
from bayesviz.evaluation.roc import shares_of_the_rest
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, scale_progress
from bayesviz.settings import FIT, RULE
from bayesviz.text import Message

MOST_QUANTILES = 200
AMOUNTS = (0.0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def focus_class(analysis: Analysis) -> int:
    """The chosen class, or else the hardest one. It ignores the priors, so a slider cannot change it."""
    if analysis.settings.focus is not None:
        return analysis.classes.index(analysis.settings.focus)
    evaluation = held_out_or_training(analysis)
    return int(
        Score.of(
            evaluation.log_likelihood, evaluation.score.truth, checked_rule(analysis.counts)
        ).recall.argmin()
    )


def operating_point(evaluation: Evaluation, k: int) -> tuple[float, float]:
    """The false positive rate and the true positive rate of class k, under the present rule."""
    decided, positive = evaluation.score.decisions == k, evaluation.score.truth == k
    return float(decided[~positive].mean()), float(decided[positive].mean())


def sweep(analysis: Analysis, k: int) -> PriorSweep:
    return sweep_job(analysis, k).result()


@cached_job(FIT, RULE)
def sweep_job(analysis: Analysis, k: int) -> Callable[[], Steps[PriorSweep]]:
    evaluation = held_out_or_training(analysis)
    return partial(prior_sweep, evaluation.log_likelihood, evaluation.score.truth, analysis.rule, k)


def priors_with(analysis: Analysis, k: int, prior: float) -> list[float]:
    """Class k at this prior, and the others in their present ratios."""
    priors = (1 - prior) * shares_of_the_rest(analysis.rule.priors, k)
    priors[k] = prior
    return [float(f"{each:.6g}") for each in priors]


def learning_job(analysis: Analysis) -> Job[dict[str, LearningCurve]]:
    """A curve for each named model, whichever model is chosen."""
    return _learning(analysis.with_recipe(analysis.settings.recipe.as_model("qda")))


@long_job
def _learning(analysis: Analysis) -> Callable[[], Steps[dict[str, LearningCurve]]]:
    return partial(_learn, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts))


def _learn(rows: Rows, rule: Rule) -> Steps[dict[str, LearningCurve]]:
    curves: dict[str, LearningCurve] = {}
    for name in NAMED_MODELS:
        yield len(curves) / len(NAMED_MODELS)
        design = replace(rows.design, recipe=rows.design.recipe.as_model(name))
        curves[name] = learning_curve(
            rows.values, rows.codes, design, rule, rows.scheme.seed, rows.scheme.groups
        )
    return curves


def best_models(curves: Mapping[str, LearningCurve]) -> list[tuple[int, str]]:
    """The best model at each training size for which any model can be fitted."""
    accuracies = np.array([curve.mean_accuracy for curve in curves.values()]).T
    sizes, names = next(iter(curves.values())).sizes.tolist(), list(curves)
    pairs = zip(sizes, accuracies, strict=True)
    return [(size, names[np.nanargmax(row)]) for size, row in pairs if not np.isnan(row).all()]


@cached(FIT)
def quantiles(analysis: Analysis, k: int) -> tuple[Floats, Floats]:
    rows = analysis.fit.rows
    return quantile_pairs(analysis.gaussians[k], rows.X[rows.codes == k], MOST_QUANTILES)


def comparable_error(analysis: Analysis) -> float | None:
    """The held-out error as the Bayes error counts it: weighted by the priors, with no costs or rejection."""
    if analysis.fit.held_out is None:
        return None
    score = Score.of(analysis.fit.held_out, analysis.fit.rows.codes, Rule(analysis.rule.priors))
    return float(analysis.rule.priors @ (1 - score.recall))


@dataclass(frozen=True)
class ShrinkageCurve:
    """The number of correct rows for each amount of shrinkage. An amount that gives no score is absent."""

    training: dict[float, int]
    held_out: dict[float, int]
    rows: int
    how: Message  # how the rows were held out, which is the same for every amount


def shrinkage_job(analysis: Analysis) -> Job[ShrinkageCurve]:
    extra = () if analysis.settings.shrinkage in AMOUNTS else (analysis.settings.shrinkage,)
    return _shrinkage_job(analysis.with_settings(shrinkage=1.0), tuple(sorted((*AMOUNTS, *extra))))


@long_job
def _shrinkage_job(analysis: Analysis, amounts: tuple[float, ...]) -> Callable[[], Steps[ShrinkageCurve]]:
    return partial(
        _shrinkage_curve,
        analysis.complete_rows(analysis.features),
        analysis.rule_for(analysis.counts),
        amounts,
    )


def _shrinkage_curve(rows: Rows, rule: Rule, amounts: tuple[float, ...]) -> Steps[ShrinkageCurve]:
    curve = ShrinkageCurve({}, {}, len(rows.codes), rows.scheme.describe("how"))
    for done, amount in enumerate(amounts):
        start, middle, stop = ((done + part) / len(amounts) for part in (0, 0.3, 1))
        yield start
        design = replace(rows.design, recipe=replace(rows.design.recipe, shrinkage=amount))
        with suppress(InputError):
            classifier = fit_classifier(design, rows.values, rows.codes)
            training = yield from scale_progress(start, middle, log_likelihoods(classifier, rows.values))
            curve.training[amount] = Score.of(training, rows.codes, rule).correct
            held_out = yield from scale_progress(middle, stop, replace(rows, design=design).held_out())
            curve.held_out[amount] = Score.of(held_out, rows.codes, rule).correct
    return curve
