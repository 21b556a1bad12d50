"""The sandbox's rule written out, as a problem sheet asks for it."""

import itertools
from dataclasses import dataclass

import numpy as np

from bayesviz.analysis.sandbox import Sandbox
from bayesviz.evaluation.outcomes import thresholds
from bayesviz.geometry.boundary import boundary, conic_name, discriminant, loss_weights
from bayesviz.text import Translator
from bayesviz.wording.equations import equation, latex, polynomial, weighted_sum
from bayesviz.wording.numbers import number

THRESHOLD_DIGITS = 7


@dataclass(frozen=True)
class Written:
    about: str
    lines: list[str]


def _log_weights(sandbox: Sandbox) -> list[float] | None:
    """Those that decide in place of the log priors, if any do."""
    weights = loss_weights(sandbox.rule)
    return None if weights is None else (sandbox.rule.log_priors + np.log(weights)).tolist()


def discriminants(sandbox: Sandbox, t: Translator) -> Written:
    rule, weighted = sandbox.rule, _log_weights(sandbox)
    parts = zip(sandbox.classes, sandbox.gaussians, weighted or rule.log_priors, rule.priors, strict=True)
    lines = [f"g_{name}(x) = {polynomial(discriminant(g, w))}" for name, g, w, prior in parts if prior > 0]
    if weighted is None and rule.costs is not None:
        for name, costs in zip(sandbox.classes, rule.costs.T * (rule.priors > 0), strict=True):
            terms = [(cost, f"exp(g_{each}(x))") for cost, each in zip(costs, sandbox.classes, strict=True)]
            lines.append(f"r_{name}(x) = {weighted_sum(terms)}")
    about = "priors" if rule.costs is None else "losses" if weighted else "risks"
    return Written(t(f"sandbox.discriminants_{about}"), lines)


def boundaries(sandbox: Sandbox, t: Translator) -> Written:
    rule, weights = sandbox.rule, _log_weights(sandbox)
    lines = []
    for i, j in itertools.combinations(np.flatnonzero(rule.priors).tolist() if weights else [], 2):
        assert weights is not None
        g = boundary(sandbox.gaussians[i], sandbox.gaussians[j], weights[i] - weights[j])
        if g.quadratic.any() or g.linear.any():
            lines.append(f"g_{sandbox.classes[i]} = g_{sandbox.classes[j]}: {equation(g)}")
    sentences = {
        "sandbox.boundaries" if weights else "sandbox.boundaries_risks": True,
        "details.boundaries_hidden": len(lines) > 1,
        "sandbox.boundaries_reject": rule.reject,
    }
    return Written(t.sentences(t(key) for key in sentences if sentences[key]), lines)


def summary(sandbox: Sandbox, t: Translator) -> list[str]:
    """What the boundary is, in a line or two beside the picture."""
    if len(sandbox.columns) == 1:
        places = [
            number(0 if abs(x) < 1e-7 * _spread(sandbox) else x, THRESHOLD_DIGITS)
            for x in thresholds(sandbox.gaussians, sandbox.rule)
        ]
        return [
            t("sandbox.thresholds", count=len(places), places=places) if places else t("sandbox.no_boundary")
        ]
    if len(sandbox.classes) > 2 or not sandbox.rule.priors.all() or not (weights := _log_weights(sandbox)):
        return []
    arguments = (sandbox.gaussians[0], sandbox.gaussians[1], weights[0] - weights[1])
    if (curve := conic_name(*arguments)) == "nowhere":
        return [t("sandbox.no_boundary")]
    return [t("sandbox.boundary", curve=t(f"conic.{curve}")), equation(boundary(*arguments))]


def _spread(sandbox: Sandbox) -> float:
    return float(min(gaussian.covariance[0, 0] for gaussian in sandbox.gaussians) ** 0.5)


def as_latex(lines: list[str]) -> str:
    rows = (
        latex(line).replace(": ", r" &\iff ") if ": " in line else latex(line).replace(" = ", " &= ")
        for line in lines
    )
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
