"""The core's numbers for the sandbox. chart/js/controls/sandbox_scene.js makes a picture of them."""

from bayesviz import settings as limits
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.sandbox import CLASS_NAMES, USUAL_SHAPES, Sandbox
from bayesviz.chart.picture import class_payload, gaussian_payload
from bayesviz.chart.scene import CAPTION_SECTIONS, browser_texts
from bayesviz.evaluation.outcomes import thresholds
from bayesviz.geometry.planes import contour_radius
from bayesviz.render.names import class_styles, model_title
from bayesviz.render.numbers import percent
from bayesviz.render.theme import Json, packed
from bayesviz.text import Translator


def constants(t: Translator) -> Json:
    """The part of a scene that no setting changes."""
    return {
        "text": browser_texts(t)
        | t.section("sandbox_board")
        | t.sections(*CAPTION_SECTIONS, "sandbox", "conic", "details"),
        "nearMass": percent(NEAR_MASS),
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


def choices() -> Json:
    """What chart/js/controls/sandbox_settings.js needs beside the texts."""
    return {"classes": class_payload({name: k for k, name in enumerate(CLASS_NAMES)}), "usual": USUAL_SHAPES}


def scene(sandbox: Sandbox, t: Translator) -> Json:
    settings, (table, numbers), problem = sandbox.settings, sandbox.sample, sandbox.fit_problem()
    rule = sandbox.rule
    return {
        **constants(t),
        **{name: getattr(settings, name) for name in ("sample", "added", "removed", "sigmas", "conceal")},
        "locked": settings.lock,
        "classes": class_payload(class_styles(sandbox.analysis, t)),
        "costs": None if rule.costs is None else rule.costs.tolist(),
        "reject": rule.reject,
        "rejectCost": rule.reject_cost,
        "shapes": sandbox.shapes,
        "normals": sandbox.normals,
        "numbers": packed(numbers, "i4"),
        "truth": packed(table.codes, "i1"),
        "columns": list(map(packed, table.values.T)),
        "model": model_title(sandbox.analysis, t),
        "fitted": None if problem else list(map(gaussian_payload, sandbox.analysis.gaussians)),
        "problem": problem and t.say(problem.message),
    }


def result(sandbox: Sandbox) -> Json:
    fitted = None
    if sandbox.fit_problem() is None:
        scores = (sandbox.analysis.training, sandbox.analysis.held_out)
        correct = [score and score.correct for score in scores]
        fitted = {"outcomes": sandbox.fitted_outcomes.tolist(), "correct": correct}
    return {
        "priors": sandbox.rule.priors.tolist(),
        "sandbox": {
            "bayesError": sandbox.bayes_error,
            "bound": sandbox.bound,
            "outcomes": sandbox.outcomes.tolist(),
            "thresholds": thresholds(sandbox.gaussians, sandbox.rule) if len(sandbox.columns) == 1 else None,
            "fitted": fitted,
            "probe": sandbox.probe,
        },
    }
