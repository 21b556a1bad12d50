"""How good the classifier is: the numbers of the Evaluate page and of `bayesviz evaluate`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesviz import core
from bayesviz.analysis.analysis import Analysis, FitResult
from bayesviz.analysis.rows import Rows, Scheme, can_afford_leave_one_out
from bayesviz.caching import cached_job
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.evaluation.bayes_error import Estimate, bayes_error, bhattacharyya_bound
from bayesviz.evaluation.calibration import Band, Calibration
from bayesviz.evaluation.guessing import Guessing
from bayesviz.evaluation.roc import Roc, areas, log_odds, roc_curve
from bayesviz.evaluation.score import Score, interval_of, wilson_interval
from bayesviz.evaluation.split import stratified_split
from bayesviz.progress import Job, Steps, combine_jobs
from bayesviz.settings import FIT, RULE
from bayesviz.text import Message

if TYPE_CHECKING:
    from bayesviz.datasets.table import Table

TEST_SHARE = 0.3
SMALL_GAP = 0.01  # between two error rates


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Some rows, and how the classifier did on them."""

    kind: str  # "training", "held_out", "split" or "test"
    title: Message
    about: Message
    how: Message  # a phrase for a caption, such as "by leave-one-out"
    numbers: Ints  # (n,) the rows, as the user counts them
    log_likelihood: Floats  # (n, K)
    score: Score
    groups: Ints | None = None  # (n,)
    notes: tuple[Message, ...] = ()
    values: Floats | None = None  # (n, features) of test rows, as they are fitted
    caveats: tuple[Message, ...] = ()  # those of these rows alone. caveats.py gives them all
    table: "Table | None" = None  # a test table, whose rows `numbers` then counts

    @property
    def interval(self) -> tuple[float, float]:
        return interval_of(self.score.decisions == self.score.truth, self.groups)

    @property
    def named_notes(self) -> list[Message]:
        """Each says which rows it is about, since another table's row numbers may stand beside it."""
        name = self.table.name if self.table else self.title
        return [Message("cli.in_file", {"name": name, "text": note}) for note in self.notes]

    def posteriors(self, positions: Ints) -> Floats:
        return self.score.rule.posterior(self.log_likelihood[positions])

    def roc(self, k: int) -> Roc:
        return roc_curve(log_odds(self.log_likelihood, self.score.rule, k), self.score.truth == k)


def evaluations(analysis: Analysis) -> tuple[dict[str, Evaluation], list[Message]]:
    """Every possible evaluation of the fitted rows, by kind, and the reasons why others are impossible."""
    found = {each.kind: each for each in (_training(analysis), held_out_or_training(analysis))}
    problems = [analysis.fit.holdout_problem] if analysis.fit.holdout_problem else []
    try:
        found["split"] = evaluate_split(analysis)
    except core.InputError as cause:
        problems.append(core.InputError("split", cause=cause).message)
    return found, problems


def evaluations_job(analysis: Analysis, leave_one_out: bool = False) -> Job[None]:
    """The job behind `evaluations`. With groups, or if asked, it also covers `evaluate_leave_one_out`."""
    jobs: list[Job[Any]] = [analysis.fitting, _split_job(analysis)]
    if leave_one_out or analysis.columns.group:
        jobs.append(_leave_one_out_job(analysis))
    return combine_jobs(*jobs)


def _training(analysis: Analysis) -> Evaluation:
    fit, rows = analysis.fit, analysis.fit.rows
    words = Message("trial.training"), Message("evaluate.about_training"), Message("evaluate.how_training")
    return Evaluation("training", *words, rows.numbers, fit.training, analysis.training, rows.scheme.groups)


def held_out_or_training(analysis: Analysis) -> Evaluation:
    """The held-out rows, or where that is impossible the training rows."""
    if analysis.fit.held_out is None:
        return _training(analysis)
    return _held_out(analysis.fit.rows, analysis.fit.rows.scheme, analysis.fit.held_out, analysis.rule)


def calibration_of(analysis: Analysis, evaluation: Evaluation) -> Calibration:
    truth = evaluation.score.truth
    return Calibration.of(evaluation.log_likelihood, truth, analysis.counts, evaluation.groups)


def overconfidence(fit: FitResult) -> Band | None:
    """The held-out rows that show the posteriors to be too sure. None unless the evidence is clear."""
    return fit.calibration.overconfident if fit.calibration else None


def against_guessing(analysis: Analysis) -> Guessing:
    return Guessing.of(held_out_or_training(analysis).score, analysis.fit.design_effect)


def _held_out(rows: Rows, scheme: Scheme, log_likelihood: Floats, rule: Rule) -> Evaluation:
    words = scheme.describe("title"), scheme.describe("about"), scheme.describe("how")
    score = Score.of(log_likelihood, rows.codes, rule)
    return Evaluation("held_out", *words, rows.numbers, log_likelihood, score, rows.scheme.groups)


def evaluate_leave_one_out(analysis: Analysis) -> Evaluation | None:
    """Leave-one-out, whatever the scheme. None if it is impossible, or would take too long."""
    if (found := _leave_one_out_job(analysis).result()) is None:
        return None
    rows = analysis.fit.rows
    own = (Message("caveat.ungrouped", {"column": rows.scheme.column}),) if rows.scheme.is_grouped else ()
    return replace(_held_out(rows, Scheme(rows.codes), found, analysis.rule), caveats=own)


@cached_job(FIT)
def _leave_one_out_job(analysis: Analysis) -> Callable[[], Steps[Floats | None]]:
    return partial(_leave_one_out, analysis.fitting)


def _leave_one_out(fitting: Job[FitResult]) -> Steps[Floats | None]:
    fit = yield from fitting.steps()
    rows, (n, d) = fit.rows, fit.rows.X.shape
    if rows.scheme.kind == "leave_one_out":
        return fit.held_out
    if can_afford_leave_one_out(n, len(rows.classes), d, rows.design.recipe):
        with suppress(core.InputError):
            return (yield from replace(rows, scheme=Scheme(rows.codes)).held_out())
    return None


def evaluate_split(analysis: Analysis) -> Evaluation:
    """Fit to a seeded share of every class, and score the rest under the same priors."""
    rows, (test, log_likelihood) = analysis.fit.rows, _split_job(analysis).result()
    score, scheme = Score.of(log_likelihood, rows.codes[test], analysis.rule), rows.scheme.for_rows(test)
    title, about = Message("trial.split"), Message("evaluate.about_split", {"seed": scheme.seed})
    if scheme.column:  # whole groups seldom split exactly 70 to 30
        groups = rows.scheme.units
        fields = {"seed": scheme.seed, "groups": groups, "fitted": groups - scheme.units}
        title = Message("trial.split_groups", {"column": scheme.column})
        about = Message("evaluate.about_split_groups", fields)
    return Evaluation("split", title, about, about, rows.numbers[test], log_likelihood, score, scheme.groups)


@cached_job(FIT)
def _split_job(analysis: Analysis) -> Callable[[], Steps[tuple[Bools, Floats]]]:
    return partial(_split, analysis.complete_rows(analysis.features))


def _split(rows: Rows) -> Steps[tuple[Bools, Floats]]:
    """The test rows, and their log-likelihoods."""
    test = stratified_split(rows.codes, TEST_SHARE, rows.scheme.seed, rows.scheme.groups)
    if not test.any():
        raise core.InputError("nothing_to_spare")
    try:
        classifier = fit_classifier(rows.design, rows.values[~test], rows.codes[~test])
        return test, (yield from log_likelihoods(classifier, rows.values[test]))
    except core.InputError as error:
        raise error.with_names(rows.features, rows.classes, rows.numbers[test].tolist()) from None


def roc_areas(evaluation: Evaluation) -> list[float]:
    """The area under the ROC curve of each class against the rest."""
    return areas(evaluation.log_likelihood, evaluation.score.rule, evaluation.score.truth)


def parameter_count(analysis: Analysis) -> int:
    """Known even where the model cannot be fitted."""
    rows, K, d = analysis.complete_rows(analysis.features), len(analysis.classes), len(analysis.measured)
    of_levels = sum(K * (len(np.unique(rows.values[:, at])) - 1) for at in rows.design.categories)
    return of_levels + (analysis.settings.recipe.parameter_count(K, d) if d else 0)


def fitted_bayes_error(analysis: Analysis) -> Estimate:
    """The Bayes error of the fitted model. Costs and the reject option play no part in it."""
    return bayes_error_job(analysis).result()


@cached_job(FIT, RULE)
def bayes_error_job(analysis: Analysis) -> Callable[[], Steps[Estimate]]:
    return partial(_bayes_error, analysis.fitting, analysis.rule_for(analysis.counts).priors)


def _bayes_error(fitting: Job[FitResult], priors: Floats) -> Steps[Estimate]:
    fit = yield from fitting.steps()
    tables = [table.probabilities for table in fit.tables.values()]
    return (yield from bayes_error(fit.classifier.gaussians, priors, tables))


def comparable_error(fit: FitResult, priors: Floats) -> float | None:
    """The held-out error as the Bayes error counts it: weighted by the priors, with no costs or rejection."""
    if fit.held_out is None:
        return None
    return Score.of(fit.held_out, fit.rows.codes, Rule(priors)).weighted_error


def contradicts_bayes_error(analysis: Analysis, error: float) -> bool:
    """Whether all of the `comparable_error`'s 95% interval is over twice the Bayes error, or under half."""
    # A weighted score is as uncertain as a plain one on fewer rows (Kish).
    rows = int(analysis.counts.sum())
    effect = analysis.fit.design_effect * rows * float((analysis.rule.priors**2 / analysis.counts).sum())
    low, high = wilson_interval(error * rows, rows, effect)
    bayes = fitted_bayes_error(analysis).value
    return low > 2 * bayes + SMALL_GAP or high < bayes / 2 - SMALL_GAP


def bayes_error_bound(analysis: Analysis) -> float | None:
    """The Bhattacharyya bound, which exists for two Gaussians only."""
    if len(analysis.classes) != 2 or analysis.categories:
        return None
    return bhattacharyya_bound(analysis.gaussians[0], analysis.gaussians[1], analysis.rule.priors)
