"""What adding one feature to the present choice, or dropping one from it, would do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.caching import long_job
from bayesviz.core import InputError
from bayesviz.core.decision import Rule
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job, Steps, scale_progress
from bayesviz.settings import Names
from bayesviz.text import Message

LIGHT_WORK = 1e9  # multiplications, roughly


@dataclass(frozen=True)
class Choice:
    features: Names
    correct: int = 0  # when held out
    cost: float = 0.0
    problem: Message | None = None  # why there is no score


@dataclass(frozen=True)
class AddOrDrop:
    present: Choice
    toggled: dict[str, Choice]  # by the feature that is added or dropped, best first
    rows: int


def is_light(analysis: Analysis, candidates: Names) -> bool:
    """Whether all the choices take a moment only."""
    d, K, n = len(analysis.features), len(analysis.classes), len(analysis.codes)
    scheme = analysis.complete_rows(candidates).scheme
    fits = scheme.count if scheme.dealt or scheme.column or analysis.settings.shrinkage else 1
    return len(candidates) * K * (n + 10 * d * fits) * d * (d + 50) < LIGHT_WORK


def add_or_drop_job(analysis: Analysis, candidates: Names) -> Job[AddOrDrop]:
    """Scored on the same rows as the ranking of these candidates, which include the chosen features."""
    return _plan(analysis.but(features=candidates), analysis.features)


@long_job
def _plan(analysis: Analysis, chosen: Names) -> Callable[[], Steps[AddOrDrop]]:
    candidates, rule = analysis.features, analysis.rule_for(analysis.counts)
    rows = analysis.complete_rows(candidates)
    score = partial(_score, rows, rule)
    return partial(_add_or_drop, score, candidates, chosen, rule, len(rows.codes))


def _add_or_drop(
    score: Callable[[Names], Steps[Choice]], candidates: Names, chosen: Names, rule: Rule, rows: int
) -> Steps[AddOrDrop]:
    each_share, toggled = 1 / (len(candidates) + 1), {}
    present = yield from scale_progress(0, each_share, score(chosen))
    for done, name in enumerate(candidates, 1):
        yield done * each_share
        kept = set(chosen) ^ {name}
        steps = score(tuple(each for each in candidates if each in kept))
        toggled[name] = yield from scale_progress(done * each_share, min((done + 1) * each_share, 1), steps)

    def loss(name: str) -> tuple[bool, float]:
        choice = toggled[name]
        return choice.problem is not None, -choice.correct if rule.costs is None else choice.cost

    return AddOrDrop(present, {name: toggled[name] for name in sorted(toggled, key=loss)}, rows)


def _score(rows: Rows, rule: Rule, names: Names) -> Steps[Choice]:
    if not names:
        return Choice(names, problem=Message("subsets.nothing_left"))
    columns = [rows.features.index(name) for name in names]
    chosen = replace(
        rows, features=names, values=rows.values[:, columns], design=rows.design.for_columns(columns)
    )
    try:
        chosen.fit()
        score = Score.of((yield from chosen.held_out()), rows.codes, rule)
    except InputError as problem:
        return Choice(names, problem=problem.message)
    return Choice(names, score.correct, score.cost)
