"""Other classifiers on the same rows: the named models, and every amount of shrinkage or number of axes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scored_rows import HELD_OUT, ScoredRows
from bayesviz.analysis.scores import Evaluation, calibration_of, parameter_count
from bayesviz.caching import long_job, private_job
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats, Ints
from bayesviz.core.covariance import NAMED_MODELS, Recipe
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.evaluation.calibration import Calibration
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, combine_jobs, scale_progress
from bayesviz.settings import FIT, RULE
from bayesviz.text import Message

AMOUNTS = (0.0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True, eq=False)
class ComparedModel:
    """One of the named models, on the same features and under the same priors and costs."""

    name: str
    analysis: Analysis
    parameters: int
    training: Score | None = None  # None if it cannot be fitted
    unseen: Score | None = None  # on the held-out rows, or on the test rows
    log_loss: float | None = None  # on those rows too
    problem: Message | None = None  # why either score is missing
    caveats: Sequence[Message] = ()  # of `unseen`


def _named_models(analysis: Analysis) -> dict[str, Analysis]:
    return {name: analysis.with_recipe(analysis.settings.recipe.as_model(name)) for name in NAMED_MODELS}


def comparison_job(analysis: Analysis, rows: ScoredRows = HELD_OUT) -> Job[None]:
    """The job behind `compare_models`."""
    return combine_jobs(*(rows.job(other) for other in _named_models(analysis).values()))


def compare_models(analysis: Analysis, rows: ScoredRows = HELD_OUT) -> list[ComparedModel]:
    return [_compared(name, other, rows) for name, other in _named_models(analysis).items()]


def _compared(name: str, analysis: Analysis, rows: ScoredRows) -> ComparedModel:
    found = ComparedModel(name, analysis, parameter_count(analysis))
    try:
        found = replace(found, training=analysis.training)
        evaluation = rows.evaluate(analysis)
    except InputError as error:
        return replace(found, problem=error.message)
    if evaluation.kind == "training":
        return replace(found, problem=analysis.fit.holdout_problem)
    log_loss = calibration_of(analysis, evaluation).log_loss
    return replace(found, unseen=evaluation.score, log_loss=log_loss, caveats=caveats(analysis, [evaluation]))


@dataclass(frozen=True)
class CurvePoint:
    correct: int
    rows: int
    log_loss: float


@dataclass(frozen=True)
class ScoreCurve:
    """The scores for each value of one option of the fit. A value that gives no score is absent."""

    option: str
    points: dict[str, dict[float, CurvePoint]]  # for "training", "held_out" and "test"
    how: Message  # how the rows were held out, which is the same for every value


def shrinkage_job(analysis: Analysis, test: ScoredRows | None) -> Job[ScoreCurve]:
    amounts = tuple(sorted({*AMOUNTS, analysis.settings.shrinkage}))
    return _curve_job(analysis.with_settings(shrinkage=1.0), "shrinkage", amounts, test)


def dimensions_job(analysis: Analysis, test: ScoredRows | None) -> Job[ScoreCurve]:
    """For LDA, whichever model is chosen."""
    lda = analysis.with_recipe(analysis.settings.recipe.as_model("lda")).with_settings(dimensions=1)
    return _curve_job(lda, "dimensions", tuple(range(1, analysis.axis_count + 1)), test)


def _curve_job(
    analysis: Analysis, option: str, values: tuple[float, ...], test: ScoredRows | None
) -> Job[ScoreCurve]:
    """A test table is one visitor's own, so a curve that has it is not kept for the others."""
    return (_private_curve if test else _shared_curve)(analysis, option, values, test)


def _start_curve(
    analysis: Analysis, option: str, values: tuple[float, ...], test: ScoredRows | None
) -> Callable[[], Steps[ScoreCurve]]:
    rows, rule = analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts)
    return partial(_curve, rows, rule, option, values, test.job(analysis) if test else None)


_shared_curve, _private_curve = long_job(_start_curve), private_job(FIT, RULE)(_start_curve)


def _curve(
    rows: Rows, rule: Rule, option: str, values: tuple[float, ...], testing: Job[Evaluation] | None
) -> Steps[ScoreCurve]:
    test = None
    with suppress(InputError):  # the Scores tab says why they cannot be scored
        test = (yield from scale_progress(0, 0, testing.steps())) if testing else None
    curve = ScoreCurve(option, {"training": {}, "held_out": {}, "test": {}}, rows.scheme.describe("how"))

    def point(log_likelihood: Floats, truth: Ints) -> CurvePoint:
        log_loss = Calibration.of(log_likelihood, truth, np.bincount(rows.codes)).log_loss
        return CurvePoint(Score.of(log_likelihood, truth, rule).correct, len(truth), log_loss)

    for done, value in enumerate(values):
        start, middle, stop = ((done + part) / len(values) for part in (0, 0.3, 1))
        yield start
        design = replace(rows.design, recipe=Recipe(**{**vars(rows.design.recipe), option: value}))
        with suppress(InputError):
            classifier = fit_classifier(design, rows.values, rows.codes)
            found = yield from scale_progress(start, middle, log_likelihoods(classifier, rows.values))
            curve.points["training"][value] = point(found, rows.codes)
            if test and test.values is not None:
                found = yield from scale_progress(middle, middle, log_likelihoods(classifier, test.values))
                curve.points["test"][value] = point(found, test.score.truth)
            found = yield from scale_progress(middle, stop, replace(rows, design=design).held_out())
            curve.points["held_out"][value] = point(found, rows.codes)
    return curve
