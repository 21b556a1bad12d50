"""The scores against the amount of shrinkage."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.caching import long_job
from bayesviz.core import InputError
from bayesviz.core.decision import Rule
from bayesviz.core.model import fit_classifier, log_likelihoods
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, scale_progress
from bayesviz.text import Message

AMOUNTS = (0.0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class ShrinkageCurve:
    """Correct rows by amount. One at which there is no such score is absent."""

    training: dict[float, int]
    held_out: dict[float, int]
    rows: int
    how: Message  # the rows were held out, alike for every amount


def shrinkage_job(analysis: Analysis) -> Job[ShrinkageCurve]:
    extra = () if analysis.settings.shrinkage in AMOUNTS else (analysis.settings.shrinkage,)
    return _plan(analysis.but(shrinkage=1.0), tuple(sorted((*AMOUNTS, *extra))))


@long_job
def _plan(analysis: Analysis, amounts: tuple[float, ...]) -> Callable[[], Steps[ShrinkageCurve]]:
    return partial(
        _scores, analysis.complete_rows(analysis.features), analysis.rule_for(analysis.counts), amounts
    )


def _scores(rows: Rows, rule: Rule, amounts: tuple[float, ...]) -> Steps[ShrinkageCurve]:
    curve = ShrinkageCurve({}, {}, len(rows.codes), rows.scheme.words("how"))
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
