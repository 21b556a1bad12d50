"""Suggest changes of settings for a model that cannot be fitted. Each is tried before it is offered."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.caching import cached
from bayesviz.settings import FIT, RULE, Names, Settings
from bayesviz.text import Message

MOST_FIXES, MOST_ALTERNATIVES, MOST_ATTEMPTS = 3, 3, 25  # the attempts are counted for each first step
MOST_NUMBERED_CLASSES = 10
SHRINKAGE = 0.2  # one fixed amount, since the best of several would be optimistic
LARGE = 10**9  # rows × classes × features². Above this a fit takes seconds, so stop at the first fix


@dataclass(frozen=True)
class Fix:
    steps: list[Message]
    change: dict[str, Any]
    held_out: tuple[int, int] | None  # correct and rows, as the page will show them after the change


@cached(FIT, RULE)
def suggested_fixes(analysis: Analysis) -> list[Fix]:
    """Best first. The best fix keeps the most classes, and then gets the most rows right."""
    has_many_classes = len(analysis.classes) > MOST_NUMBERED_CLASSES
    if has_many_classes and _has_lone_class(analysis) and suggested_split(analysis):
        return []  # it is a measurement, and leaving out its rare values would not mend that
    rows, d = analysis.dataset.size, len(analysis.features)
    scored: dict[Settings, Fix] = {}
    fitting: list[Settings] = []
    for first in _steps(analysis):
        for each in islice(_paths(first, set()), MOST_ATTEMPTS):
            if each.fit_error is None:
                simplest = _simplest(each, analysis.settings)
                scored[simplest.settings] = _fix(analysis, simplest)
                break
            if _fits(each):
                fitting.append(each.settings)
        if scored and rows * len(analysis.classes) * d * d > LARGE:
            break
    best = sorted(scored, key=lambda each: (len(each.omit), -(scored[each].held_out or (0, 0))[0]))
    # Shrinkage alone keeps every class and feature, so it is always offered if it works.
    shrunk, fits = analysis.with_settings(shrinkage=SHRINKAGE).settings, _fits(analysis)
    offered = set(sorted(best, key=lambda each: each != shrunk)[:MOST_FIXES])
    fixes = [scored[each] for each in best if each in offered]
    # A training score is better than none, unless a class of one row makes it meaningless.
    fitting = [each for each in fitting if Analysis(analysis.dataset, each).counts.min() > 1]
    unscored = [] if fits else [shrunk] if shrunk in fitting else [] if scored else fitting[:1]
    last = [_fix(analysis, Analysis(analysis.dataset, settings)) for settings in unscored]
    return fixes[: MOST_FIXES - len(last)] + last


def _has_lone_class(analysis: Analysis) -> bool:
    return 1 in np.bincount(analysis.codes[analysis.dataset.samples(analysis.codes >= 0)])


def class_split(analysis: Analysis) -> tuple[str, str] | None:
    """For a class column that may really be a measurement: the name and the formula of its median split."""
    dataset = analysis.dataset
    if not dataset.table or dataset.table[dataset.label].kind != "number":
        return None

    from bayesviz.datasets.formulas.examples import median_split  # it loads the reader

    return median_split(dataset.table, dataset.label)


def suggested_split(analysis: Analysis) -> tuple[str, str] | None:
    """The same, if the trouble is that a class has too few rows."""
    problem = analysis.fit_error
    is_small = problem and problem.fields.get("cause", problem).code in ("too_few_rows", "holdout_single")
    return class_split(analysis) if is_small else None


def _fits(analysis: Analysis) -> bool:
    return analysis.fit_error is None or analysis.fit_error.code.startswith("holdout")


def _simplest(fixed: Analysis, original: Settings) -> Analysis:
    """Undo each change that later changes have made unnecessary."""
    for name in ("omit", "features", "covariance", "pooling", "shrinkage"):
        if (undone := fixed.with_settings(**{name: getattr(original, name)})).fit_error is None:
            fixed = undone
    return fixed


def _paths(analysis: Analysis, seen: set[Settings]) -> Iterator[Analysis]:
    """Every sequence of changes, depth first, since fixing one error often reveals another."""
    if analysis.settings not in seen:
        seen.add(analysis.settings)
        yield analysis
        for each in _steps(analysis):
            yield from _paths(each, seen)


def _steps(analysis: Analysis) -> Iterator[Analysis]:
    """Each single change that could fix the error, the smallest first."""
    if (problem := analysis.fit_error) is None:
        return
    in_fold = "cause" in problem.fields  # holding out failed, so fix the error of that fold
    problem = problem.fields.get("cause", problem)
    settings, code, blamed = analysis.settings, problem.code, problem.fields.get("features", [])
    if code == "no_features":
        yield analysis.with_settings(features=None)
    if code == "not_positive":
        yield analysis.with_settings(log=tuple(name for name in settings.log if name not in blamed))
    lacks_rank = code.startswith(("too_few_rows", "dependent"))
    lacks_width = lacks_rank or code == "constant_in_class"
    if (lacks_width or (in_fold and code.startswith("constant"))) and not settings.shrinkage:
        yield analysis.with_settings(shrinkage=SHRINKAGE)
    if code.startswith("dependent"):  # dropping any one will do. The last is most likely the derived one
        groups = [[name] for name in blamed[::-1][:MOST_ALTERNATIVES]]
    else:
        groups = [[*blamed, *_flat_features(analysis)] if code.startswith("constant") else blamed]
    for group in [problem.fields.get("blank"), *groups]:  # without the blank features, skipped rows come back
        if group and (kept := tuple(name for name in analysis.features if name not in group)):
            yield analysis.with_settings(features=kept)
    if code in ("too_few_rows", "constant_in_class", "dependent") and settings.pooling < 1:
        yield analysis.with_settings(pooling=1.0)
    if lacks_rank and settings.covariance == "full" and not settings.dimensions:
        yield analysis.with_settings(covariance="diagonal")
    if "label" in problem.fields and code != "dependent":
        fewest = problem.fields.get("needs", int(code == "holdout_single"))
        small = zip(analysis.classes, analysis.counts, strict=True) if fewest else []
        omit = dict.fromkeys([problem.fields["label"], *(name for name, count in small if count <= fewest)])
        if len(analysis.classes) - len(omit) >= 2:
            yield analysis.with_settings(omit=(*settings.omit, *omit))


def _flat_features(analysis: Analysis) -> Names:
    """The features that are constant, or would be without one row. An error names only some of them."""
    rows = analysis.complete_rows(analysis.features)
    by_class = (rows.X[rows.codes == k] for k in range(len(analysis.classes)))
    odd = np.array([(np.median(X, axis=0) != X).sum(axis=0) for X in by_class])
    flat = (odd.sum(axis=0) if analysis.settings.pooling else odd.min(axis=0)) <= 1
    if analysis.settings.shrinkage:  # shrinkage can handle the others
        flat = odd.sum(axis=0) == 0
    return () if flat.all() else tuple(np.array(analysis.measured)[flat].tolist())


def _fix(analysis: Analysis, after: Analysis) -> Fix:
    before, fixed = analysis.settings, after.settings
    dropped = [name for name in analysis.features if name not in after.features]
    omitted = fixed.omit[len(before.omit) :]
    words = {
        "features": Message("fix.drop", {"features": dropped}) if dropped else Message("fix.usual"),
        "log": Message("fix.no_log", {"features": [name for name in before.log if name not in fixed.log]}),
        "shrinkage": Message("fix.shrink", {"shrinkage": fixed.shrinkage}),
        "pooling": Message("fix.pool" if fixed.covariance == "full" else "fix.pool_variances"),
        "covariance": Message("fix.naive"),
        "omit": Message("fix.omit", {"count": len(omitted), "labels": omitted}),
    }
    change = {name: getattr(fixed, name) for name in words if getattr(fixed, name) != getattr(before, name)}
    steps = [words[name] for name in change]
    if "omit" in change:
        kept = before.for_classes(analysis.classes, after.classes)
        change |= {name: value for name in ("priors", "costs") if (value := getattr(kept, name))}
    score = analysis.with_settings(**change).held_out
    return Fix(steps, change, (score.correct, score.rows) if score else None)
