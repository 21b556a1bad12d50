"""Compare a classifier with the best guess that looks at no feature, under the same priors and costs.

chart/js/maths/guessing.js repeats this in the browser, so that the warning follows a drag.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesviz.core.decision import TIE, Rule
from bayesviz.evaluation.score import Z_95, Score


@dataclass(frozen=True)
class Guessing:
    """A risk is a row's expected cost under the priors. Without costs, it is the error rate."""

    decision: int  # the class that is best to guess
    risk: float
    classifier_risk: float
    doubt: str | None  # "worse", "no_better", "not_clearly_better", or None if it is clearly better

    @staticmethod
    def of(score: Score, effect: float = 1.0) -> "Guessing":
        """`effect` is the design effect of the rows' groups. Every class must have a row."""
        priors, costs = score.rule.priors, score.rule.cost_matrix
        decision = int(Rule(priors, score.rule.costs).decide(np.zeros(len(priors))))
        risk = float(priors @ costs[:, decision])

        counts, scale = score.counts, float(np.abs(costs).max()) or 1.0
        shares = score.confusion / counts[:, None]
        means = (shares * costs).sum(axis=1)
        variances = (shares * ((costs - means[:, None]) / scale) ** 2).sum(axis=1)  # scaled, or they overflow
        classifier_risk = float(priors @ means)
        margin = Z_95 * scale * math.sqrt(effect * (priors**2 * variances / counts).sum())

        gain, tie = risk - classifier_risk, TIE * abs(risk)
        doubts = {"worse": gain < -tie, "no_better": gain <= tie, "not_clearly_better": gain <= tie + margin}
        doubt = next((name for name, holds in doubts.items() if holds), None)
        # A classifier that may leave rows undecided cannot be compared with a guess at every row.
        return Guessing(decision, risk, classifier_risk, None if score.rule.rejects else doubt)
