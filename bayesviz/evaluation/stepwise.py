"""Stepwise selection by Wilks' lambda, as SPSS and SAS have it.

Λ(S) = |W| / |T| on the features S, for the scatter W within the classes and the total scatter T. A feature j
multiplies Λ(S) by λ = w / t, where w and t are the parts of W_jj and T_jj that S does not explain.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.covariance import Scatter
from bayesviz.evaluation.discriminant import (
    LEAST_TOLERANCE,
    FTest,
    partial_f,
    partial_lambdas,
    scaled_scatters,
)

Columns = tuple[int, ...]


@dataclass(frozen=True)
class Step:
    column: int
    action: str  # "enter" or "remove"
    test: FTest
    wilks: float  # after the step
    chosen: Columns  # the same, in the table's order


@dataclass(frozen=True)
class Stepwise:
    steps: list[Step]
    stopped: str  # "settled", "cycle" or "unfit"

    @property
    def chosen(self) -> Columns:
        return self.steps[-1].chosen if self.steps else ()


def stepwise(scatter: Scatter, enter: float, remove: float, can_fit: Callable[[Columns], bool]) -> Stepwise:
    """`enter` and `remove` are p-values. It stops before a set of columns that the model cannot fit."""
    found = _select(scatter, enter, remove)
    entered = tuple(sorted({step.column for step in found.steps}))
    if entered and not can_fit(entered):  # otherwise every part of them can be fitted too
        for count, step in enumerate(found.steps):
            if step.action == "enter" and not can_fit(step.chosen):
                return Stepwise(found.steps[:count], "unfit")
    return found


def _select(scatter: Scatter, enter: float, remove: float) -> Stepwise:
    within, total = scaled_scatters(scatter)
    K, n = len(scatter.counts), int(scatter.counts.sum())
    steps: list[Step] = []
    chosen: list[int] = []
    seen: set[Columns] = {()}
    wilks = 1.0
    while True:
        if chosen and (weakest := _weakest(within, total, chosen, n, K))[2].p > remove:
            (column, ratio, test), action = weakest, "remove"
            chosen.remove(column)
            wilks /= ratio
        elif (strongest := _strongest(within, total, chosen, n, K)) and strongest[2].p < enter:
            (column, ratio, test), action = strongest, "enter"
            chosen.append(column)
            wilks *= ratio
        else:
            return Stepwise(steps, "settled")
        steps.append(Step(column, action, test, wilks, tuple(sorted(chosen))))
        if steps[-1].chosen in seen:
            return Stepwise(steps, "cycle")
        seen.add(steps[-1].chosen)


def _weakest(within: Floats, total: Floats, chosen: list[int], n: int, K: int) -> tuple[int, float, FTest]:
    """The chosen column that adds least to the other chosen ones, with its λ."""
    ratios = partial_lambdas(*(each[np.ix_(chosen, chosen)] for each in (within, total)))
    at, df = int(ratios.argmax()), (K - 1, n - K - len(chosen) + 1)
    return chosen[at], float(ratios[at]), FTest.of(float(partial_f(ratios, df)[at]), df)


def _strongest(
    within: Floats, total: Floats, chosen: list[int], n: int, K: int
) -> tuple[int, float, FTest] | None:
    """The column that would add most, with its λ. None if no other can enter."""
    w, t = (_unexplained(each, chosen) for each in (within, total))
    # W has 1 on its diagonal, so w is also the tolerance.
    can_enter, df = np.flatnonzero(w >= LEAST_TOLERANCE), (K - 1, n - K - len(chosen))
    if not len(can_enter) or df[1] < 1:
        return None
    ratios = w[can_enter] / t[can_enter]
    at = int(ratios.argmin())
    return int(can_enter[at]), float(ratios[at]), FTest.of(float(partial_f(ratios, df)[at]), df)


def _unexplained(matrix: Floats, chosen: list[int]) -> Floats:
    """(d,) what is left of each diagonal entry after regression on the chosen columns."""
    rows = matrix[chosen]
    left: Floats = np.diag(matrix) - (rows * np.linalg.solve(rows[:, chosen], rows)).sum(axis=0)
    return left
