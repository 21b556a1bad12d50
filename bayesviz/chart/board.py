"""What goes with the record of a fit: the answer for the present priors, or the settings of a still map."""

from dataclasses import replace

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import selection_caveat
from bayesviz.analysis.explanation import explained_values, far_from_every_class, fitted_point
from bayesviz.analysis.ids import row_names
from bayesviz.analysis.planes import chosen_axes
from bayesviz.chart import records
from bayesviz.chart.fit import MOST_HELD, MOST_POINTS, fit_record, row_order
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.evaluation.score import Score
from bayesviz.render.space import space_figure
from bayesviz.render.theme import Json
from bayesviz.settings import FIT, PICTURE, RULE
from bayesviz.text import Translator


def board_answer(analysis: Analysis, t: Translator) -> records.BoardAnswer:
    """Its scores replace what the browser counted during the drag."""
    selection = selection_caveat(analysis, waits=False) if analysis.held_out else None
    return {
        "scores": {
            "training": _tally(analysis.training),
            "heldOut": _tally(analysis.held_out) if analysis.held_out else None,
            "changed": analysis.changed,
        },
        "selection": t.say(selection) if selection else None,
        "row": _explained_row(analysis, t),
        "densities": _densities(analysis) if len(analysis.features) > MOST_HELD else None,
        "figure": space_record(analysis, t),
    }


def _tally(score: Score) -> records.Tally:
    confusion = score.confusion.tolist()
    return {"correct": score.correct, "rejected": score.rejected, "cost": score.cost, "confusion": confusion}


def _explained_row(analysis: Analysis, t: Translator) -> records.ExplainedRow | None:
    if (row := analysis.settings.row) is None:
        return None
    truth, [name] = int(analysis.codes[row - 1]), row_names(analysis, [row])
    return {
        "values": explained_values(analysis),
        "truth": None if truth == NO_CLASS else truth,
        "id": t.say(name) if name else None,
    }


def _densities(analysis: Analysis) -> records.Densities | None:
    """None if the point lies too far away to have any."""
    values = analysis.fit.rows.design.measurements(fitted_point(analysis))
    keep = np.flatnonzero(~np.isnan(values[0]))
    point, marginals = values[:, keep], [gaussian.marginal(keep) for gaussian in analysis.gaussians]
    with np.errstate(over="ignore"):
        squared = np.concatenate([gaussian.squared_distance(point) for gaussian in marginals])
    if not np.isfinite(squared).all():
        return None
    return {
        "dimensions": len(keep),
        "distances": np.sqrt(squared).tolist(),
        "logDeterminants": [gaussian.log_determinant for gaussian in marginals],
        "logDensities": [float(gaussian.log_density(point)[0]) for gaussian in marginals],
        "far": bool(far_from_every_class(squared.min(keepdims=True), np.array([len(keep)]))[0]),
    }


def shows_space(analysis: Analysis) -> bool:
    return analysis.settings.view == "3d" and len(analysis.measured) > 1


def space_record(analysis: Analysis, t: Translator) -> records.SpaceFigure | None:
    """The 3-D figure, if that is the view. Python makes it whole, so it holds for these settings alone."""
    if not shows_space(analysis):
        return None
    figure = space_figure(analysis, row_order(analysis.fit)[:MOST_POINTS], t)
    return {**figure.payload(), "axes": chosen_axes(analysis, 3)}


def still_map(analysis: Analysis, t: Translator) -> records.StillMap:
    """It may be passed on, so it names no group and no level."""
    fit = fit_record(analysis, t, still=True)
    fit["words"] |= {"heldOutTitle": "", "heldOutNote": "", "heldOutProblem": None, "suggestedGroup": None}
    fit["model"]["usual"] = {}  # they may be a row's own
    for column in fit["columns"]:
        column["levels"] = None
    settings = analysis.settings.only(RULE, PICTURE)
    return {"fit": fit, "settings": vars(settings), "priors": analysis.rule.priors.tolist()}


def report_map(analysis: Analysis, t: Translator) -> Json | None:
    """Fisher's plane with the features as arrows, or with few features the map itself. Explore has no say."""
    if not analysis.measured:
        return None
    settings = replace(analysis.settings.only(FIT, RULE), plane="fisher", show=("arrows",), mass=(0.95,))
    return {"map": still_map(Analysis(analysis.dataset, settings), t), "height": 400, "legend": True}
