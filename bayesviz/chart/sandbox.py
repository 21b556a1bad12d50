"""What the sandbox's board is sent."""

import math
from dataclasses import replace

import numpy as np

from bayesviz import settings as limits
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.chart.picture import gaussian_payload, style
from bayesviz.chart.scene import rule_payload
from bayesviz.evaluation.outcomes import error_rates, risk_of
from bayesviz.figures.captions import caption_of
from bayesviz.figures.theme import Json, packed
from bayesviz.geometry.contours import contour_radius
from bayesviz.text import Translator
from bayesviz.wording.decision_rule import as_latex, boundaries, discriminants, summary
from bayesviz.wording.equations import split_at_terms, variable
from bayesviz.wording.names import class_styles, model_title
from bayesviz.wording.numbers import fraction, percent

USUAL_HALF = 7.0  # of the frame around 0 that the presets are made for
ROUND_HALVES = (1, 1.5, 2, 3, 5, 7, 10)
MOST_STRETCH = 5  # if one axis needs this many times the other's range, each gets a scale of its own


def scene(sandbox: Sandbox, t: Translator) -> Json:
    settings, (table, numbers) = sandbox.settings, sandbox.sample
    problem, flat = sandbox.fit_problem(), len(sandbox.columns) == 2
    panel: Json = {
        "x": 0,
        "y": 1 if flat else None,
        "gaussians": list(map(gaussian_payload, sandbox.gaussians)),
    }
    caption = [t("sandbox.caption" if flat else "sandbox.caption_line")]
    hints = [t("hint.handles" if flat else "hint.handles_line")]
    hints += [t("hint.points")] if len(numbers) and "table" not in settings.lock else []
    if problem is None:
        panel["fitted"] = [gaussian_payload(g) for g in sandbox.analysis.gaussians]
        caption.append(
            t("sandbox.caption_fitted", model=model_title(sandbox.analysis, t), count=len(numbers))
        )
    elif len(numbers):
        caption.append(t.say(problem.message))
    ranges, equal_scales = frame(sandbox)
    axes = [
        {
            "id": name,
            "title": variable(i),
            "range": ranges[i],
            "decimals": 2 - math.floor(math.log10((ranges[i][1] - ranges[i][0]) / 2)),
            "values": packed(table.values[:, i]),
        }
        for i, name in enumerate(sandbox.columns)
    ]
    # A circle must look like one. Links that were made with other layers and masses in them show these.
    shown = replace(
        limits.DEFAULTS, show=("equal_scales",) * equal_scales + ("error",), sigmas=settings.sigmas
    )
    equal = np.ones(len(sandbox.classes), dtype=np.intp)
    return {
        **rule_payload(class_styles(sandbox.analysis, t), equal, sandbox.rule, t),
        "features": [{"id": axis["id"], "title": axis["title"], "values": axis["values"]} for axis in axes],
        "rows": {
            "total": len(numbers),
            "numbers": packed(numbers, "i4"),
            "truth": packed(table.codes, "i1"),
            "training": packed(sandbox.log_likelihood(table.values)),
            "heldOut": None,
        },
        "picture": {
            "kind": "whole" if flat else "line",
            "axes": axes,
            "panels": [panel],
            "caption": vars(caption_of(sandbox.analysis, caption, t, t.sentences(hints))),
            **style(shown),
            "dashed": None if problem else "fitted",
            "handles": True,
        },
        "text": t.section("browser") | t.section("sandbox_board"),
        "locked": settings.lock,
        "conceal": settings.conceal,
        "lastRow": 0,
        "nearMass": percent(NEAR_MASS),
        "sandbox": _edits(sandbox),
    }


def _edits(sandbox: Sandbox) -> Json:
    return {
        "shapes": sandbox.shapes,
        "normals": sandbox.normals,
        **{name: getattr(sandbox.settings, name) for name in ("sample", "added", "removed")},
        "nearRadii": [contour_radius(NEAR_MASS, d) for d in (1, 2)],
        "limits": {
            "edits": limits.MOST_EDITS,
            "farthest": limits.FARTHEST,
            "thinnest": limits.THINNEST,
            "mean": limits.LARGEST_MEAN,
            "variances": [limits.LEAST_VARIANCE, limits.LARGEST_VARIANCE],
            "correlation": limits.MOST_CORRELATION,
        },
    }


def frame(sandbox: Sandbox) -> tuple[list[list[float]], bool]:
    """Each axis's range, and whether both have one scale. It moves in steps, so most drags leave it still."""
    means = np.array([gaussian.mean for gaussian in sandbox.gaussians])
    radius = max((*sandbox.settings.sigmas, 2.45 if len(sandbox.columns) == 2 else 3))
    reach = radius * np.sqrt([np.diag(gaussian.covariance) for gaussian in sandbox.gaussians])
    ends = np.vstack([means - reach, means + reach, sandbox.sample[0].values])
    centres, halves = (ends.max(axis=0) + ends.min(axis=0)) / 2, np.ptp(ends, axis=0) / 2
    if np.abs(ends).max() <= USUAL_HALF and halves.max() >= USUAL_HALF / 2.5:
        return [[-USUAL_HALF, USUAL_HALF]] * len(halves), True
    equal_scales = bool(halves.max() <= MOST_STRETCH * halves.min())
    ranges = []
    for centre, needed in zip(centres.tolist(), halves.tolist(), strict=True):
        needed = 1.12 * (float(halves.max()) if equal_scales else needed)
        unit = 10.0 ** math.floor(math.log10(needed))
        half = next(unit * factor for factor in ROUND_HALVES if unit * factor >= needed)
        centre = half / 5 * round(5 * centre / half)
        ranges.append([centre - half, centre + half])
    return ranges, equal_scales


def result(sandbox: Sandbox, t: Translator) -> Json:
    rule, notes, fitted = sandbox.rule, summary(sandbox, t), None
    if sandbox.fit_problem() is None:
        analysis, shares = sandbox.analysis, sandbox.fitted_outcomes
        scores = (analysis.training, analysis.held_out)
        fitted = {
            "error": float(rule.priors @ error_rates(shares)),
            "risk": risk_of(shares, rule),
            "scores": [fraction(score.correct, score.rows) if score else "–" for score in scores],
        }
        if not np.allclose(rule.priors, analysis.counts / analysis.counts.sum(), atol=0.02):
            notes.append(t("sandbox.other_shares"))
    written = [discriminants(sandbox, t), boundaries(sandbox, t)]
    return {
        "priors": rule.priors.tolist(),
        "sandbox": {
            "bayesError": sandbox.bayes_error,
            "bound": sandbox.bound,
            "outcomes": sandbox.outcomes.tolist(),
            "fitted": fitted,
            "probe": sandbox.probe,
            "notes": list(map(split_at_terms, notes)),
            "written": [
                {"about": each.about, "lines": list(map(split_at_terms, each.lines))} for each in written
            ],
            "latex": as_latex([line for each in written for line in each.lines]),
        },
    }
