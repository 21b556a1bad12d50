"""How good the classifier is: the numbers of the Evaluate page and of `bayesviz evaluate`."""

from dataclasses import dataclass, replace

import numpy as np

from bayesviz import core
from bayesviz.analysis.memo import remembered
from bayesviz.analysis.study import Study
from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.bayes_error import Estimate, bayes_error, bhattacharyya_bound
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.core.metrics import Roc, log_odds, roc_curve, stratified_split
from bayesviz.core.score import Score
from bayesviz.text import Message

TEST_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Trial:
    """Some rows, and how the classifier did on them."""

    kind: str  # "training", "leave_one_out", "split" or "test"
    numbers: Ints  # (n,) the rows, as the user counts them
    log_likelihood: Floats  # (n, K)
    score: Score
    notes: tuple[Message, ...] = ()

    def posteriors(self, positions: Ints) -> Floats:
        return self.score.rule.posterior(self.log_likelihood[positions])

    def roc(self, k: int) -> Roc:
        return roc_curve(log_odds(self.log_likelihood, self.score.rule, k), self.score.truth == k)


def trials(study: Study) -> tuple[dict[str, Trial], list[Message]]:
    """Every way of scoring that the table itself allows, by kind, and why it does not allow the others."""
    found = {trial.kind: trial for trial in (_training(study), fairest_trial(study))}
    problems = [study.fit.holdout_problem] if study.fit.holdout_problem else []
    try:
        found["split"] = split_trial(study)
    except core.InputError as cause:
        problems.append(core.InputError("split", cause=cause).message)
    return found, problems


def _training(study: Study) -> Trial:
    return Trial("training", study.fit.rows.numbers, study.fit.training, study.training)


def fairest_trial(study: Study) -> Trial:
    """Leave-one-out, or where that is impossible the training rows."""
    if study.fit.held_out is None or study.held_out is None:
        return _training(study)
    return Trial("leave_one_out", study.fit.rows.numbers, study.fit.held_out, study.held_out)


def split_trial(study: Study) -> Trial:
    """Fit to a seeded share of every class, and score the rest under the same priors."""
    rows, settings = study.fit.rows, study.settings

    def compute() -> tuple[Ints, Floats]:
        test = stratified_split(rows.codes, TEST_SHARE, settings.seed)
        try:
            model = core.fit(
                rows.X[~test], rows.codes[~test], settings.covariance, settings.pooling, settings.ddof
            )
            return np.flatnonzero(test), model.log_likelihood(rows.X[test])
        except core.InputError as error:
            raise error.named(study.features, study.classes, rows.numbers[test].tolist()) from None

    key = ("split", study.features, settings.recipe, settings.seed)
    test, log_likelihood = remembered(study.table, key, compute)
    score = Score.of(log_likelihood, rows.codes[test], study.rule)
    return Trial("split", rows.numbers[test], log_likelihood, score)


def roc_areas(trial: Trial) -> list[float]:
    """Of each class against the rest."""
    return [trial.roc(k).area for k in range(len(trial.score.confusion))]


@dataclass(frozen=True, eq=False)
class Rival:
    """One of the named models, on the same features and under the same priors and costs."""

    name: str
    study: Study
    parameters: int
    training: Score | None  # None if it cannot be fitted
    held_out: Score | None
    problem: Message | None  # why either score is missing


def rivals(study: Study) -> list[Rival]:
    found = []
    for name, recipe in NAMED_MODELS.items():
        settings = replace(study.settings, covariance=recipe.shape, pooling=recipe.pooling)
        other = study if settings == study.settings else Study(study.dataset, settings)
        count = recipe.parameter_count(len(study.classes), len(study.features))
        try:
            found.append(Rival(name, other, count, other.training, other.held_out, other.fit.holdout_problem))
        except core.InputError as error:
            found.append(Rival(name, other, count, None, None, error.message))
    return found


def least_error(study: Study) -> Estimate:
    """The Bayes error of the fitted Gaussians. Costs and the reject option play no part in it."""
    key = ("bayes_error", study.features, study.settings.recipe, study.settings.priors)
    return remembered(study.table, key, lambda: bayes_error(study.gaussians, study.rule.priors))


def error_bound(study: Study) -> float | None:
    """The Bhattacharyya bound, which exists for two classes only."""
    if len(study.classes) != 2:
        return None
    return bhattacharyya_bound(study.gaussians[0], study.gaussians[1], study.rule.priors)
