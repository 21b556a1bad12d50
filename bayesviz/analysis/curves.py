"""The Evaluate page's curves: scores against a prior or the number of rows, and Q-Q plots."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scored_rows import ScoredRows
from bayesviz.analysis.scores import Evaluation, held_out_or_training
from bayesviz.caching import cached, long_job, private_job
from bayesviz.core.arrays import Floats
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.core.decision import Rule
from bayesviz.evaluation.curves import LearningCurve, PriorSweep, learning_curve, prior_sweep, quantile_pairs
from bayesviz.evaluation.normality import Mardia
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps
from bayesviz.settings import FIT, RULE

MOST_QUANTILES = 200


def focus_class(analysis: Analysis) -> int:
    """The chosen class, or else the hardest one. It ignores the priors, so a slider cannot change it."""
    if analysis.settings.focus is not None:
        return analysis.classes.index(analysis.settings.focus)
    evaluation = held_out_or_training(analysis)
    score = Score.of(evaluation.log_likelihood, evaluation.score.truth, checked_rule(analysis.counts))
    return int(score.recall.argmin())


def operating_point(evaluation: Evaluation, k: int) -> tuple[float, float]:
    """The false positive rate and the true positive rate of class k, under the present rule."""
    decided, positive = evaluation.score.decisions == k, evaluation.score.truth == k
    return float(decided[~positive].mean()), float(decided[positive].mean())


@private_job(FIT, RULE)
def sweep_job(analysis: Analysis, rows: ScoredRows, k: int) -> Callable[[], Steps[PriorSweep]]:
    evaluation = rows.evaluate(analysis)
    return partial(prior_sweep, evaluation.log_likelihood, evaluation.score.truth, analysis.rule, k)


def learning_job(analysis: Analysis) -> Job[dict[str, LearningCurve]]:
    """A curve for each named model, whichever model is chosen."""
    return _learning(analysis.with_recipe(analysis.settings.recipe.as_model("qda")))


@long_job
def _learning(analysis: Analysis) -> Callable[[], Steps[dict[str, LearningCurve]]]:
    return partial(_learn, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts))


def _learn(rows: Rows, rule: Rule) -> Steps[dict[str, LearningCurve]]:
    curves: dict[str, LearningCurve] = {}
    seed, groups = rows.scheme.seed, rows.scheme.groups
    for name in NAMED_MODELS:
        yield len(curves) / len(NAMED_MODELS)
        design = replace(rows.design, recipe=rows.design.recipe.as_model(name))
        curves[name] = learning_curve(rows.values, rows.codes, design, rule, seed, groups)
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


@cached(FIT)
def mardia(analysis: Analysis, k: int) -> Mardia:
    return Mardia.of(analysis.fit.scatter, k)
