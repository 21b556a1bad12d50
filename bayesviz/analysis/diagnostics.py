"""The curves of the Evaluate page: against a prior, against the number of rows, against the Gaussian."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from bayesviz.analysis.evaluation import Trial, fairest_trial
from bayesviz.analysis.jobs import Job, Steps, shared_job
from bayesviz.analysis.memo import remembered
from bayesviz.analysis.study import Rows, Study
from bayesviz.core.arrays import Floats
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.core.curves import LearningCurve, PriorSweep, learning_curve, prior_sweep, quantile_pairs
from bayesviz.core.decision import Rule
from bayesviz.core.metrics import shares_of_the_rest
from bayesviz.core.score import Score

MOST_QUANTILES = 200


def focus_class(study: Study) -> int:
    """The chosen class, or else the hardest at the data's own priors, so that a slider cannot change it."""
    if study.settings.focus is not None:
        return study.classes.index(study.settings.focus)
    trial = fairest_trial(study)
    return int(Score.of(trial.log_likelihood, trial.score.truth, Rule.of(study.counts)).recall.argmin())


def operating_point(trial: Trial, k: int) -> tuple[float, float]:
    """The shares of the other classes' rows, and of class k's, that are decided as k."""
    decided, positive = trial.score.decisions == k, trial.score.truth == k
    return float(decided[~positive].mean()), float(decided[positive].mean())


def sweep(study: Study, k: int) -> PriorSweep:
    trial, settings = fairest_trial(study), study.settings
    key = ("sweep", k, study.features, settings.recipe, settings.priors, settings.costs, settings.reject)
    return remembered(
        study.table, key, lambda: prior_sweep(trial.log_likelihood, trial.score.truth, study.rule, k)
    )


def priors_with(study: Study, k: int, prior: float) -> list[float]:
    """Class k at this prior, and the others in their present ratios."""
    priors = (1 - prior) * shares_of_the_rest(study.rule.priors, k)
    priors[k] = prior
    return [float(f"{each:.6g}") for each in priors]


def learning_job(study: Study) -> Job[dict[str, LearningCurve]]:
    """A curve for each named model, whichever model is chosen."""
    settings = replace(study.settings, covariance="full", pooling=0.0)

    def prepare() -> Callable[[], Steps[dict[str, LearningCurve]]]:
        rows = study.complete_rows(study.features)
        return partial(_learn, rows, study.rule_for(np.bincount(rows.codes)), settings.ddof, settings.seed)

    return shared_job(replace(study, settings=settings), ("learning", study.features, settings.seed), prepare)


def _learn(rows: Rows, rule: Rule, ddof: int, seed: int) -> Steps[dict[str, LearningCurve]]:
    curves: dict[str, LearningCurve] = {}
    for name, recipe in NAMED_MODELS.items():
        yield len(curves) / len(NAMED_MODELS)
        curves[name] = learning_curve(rows.X, rows.codes, replace(recipe, ddof=ddof), rule, seed)
    return curves


def leaders(curves: Mapping[str, LearningCurve]) -> list[tuple[int, str]]:
    """The model that is ahead, at each number of rows to which any can be fitted."""
    accuracies = np.array([curve.mean_accuracy for curve in curves.values()]).T
    sizes, names = next(iter(curves.values())).sizes.tolist(), list(curves)
    pairs = zip(sizes, accuracies, strict=True)
    return [(size, names[np.nanargmax(row)]) for size, row in pairs if not np.isnan(row).all()]


def quantiles(study: Study, k: int) -> tuple[Floats, Floats]:
    rows, key = study.fit.rows, ("quantiles", k, study.features, study.settings.recipe)
    return remembered(
        study.table, key, lambda: quantile_pairs(study.gaussians[k], rows.X[rows.codes == k], MOST_QUANTILES)
    )


def comparable_error(study: Study) -> float | None:
    """The held-out error as the Bayes error counts it: weighted by the priors, with no costs or rejection."""
    if study.fit.held_out is None:
        return None
    score = Score.of(study.fit.held_out, study.fit.rows.codes, Rule(study.rule.priors))
    return float(study.rule.priors @ (1 - score.recall))
