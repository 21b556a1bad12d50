"""A session's answers for each choice that an exported file offers. chart/js/hosts/stored.js reads them."""

from dataclasses import replace

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.explanation import NEAR_MASS
from bayesviz.analysis.planes import chosen_axes, map_plane, marginal_plane, pair_features
from bayesviz.chart.picture import feature_payload, gaussian_payload, style
from bayesviz.core.errors import InputError
from bayesviz.export.plan import export_plan
from bayesviz.figures.captions import map_caption, pairs_caption
from bayesviz.figures.theme import Json, packed
from bayesviz.geometry.contours import contour_radius
from bayesviz.geometry.planes import extent, useful_decimals
from bayesviz.session import Launch, Session
from bayesviz.settings import ABOUT, SERVED
from bayesviz.text import Translator
from bayesviz.wording.names import axis_label, feature_label, model_title

# These parts of a scene are the same for every fit, and those after them are not.
COMMON = ("text", "classes", "costs", "reject", "nearMass", "lastRow", "intro")
OF_EACH_FIT = ("frequencies", "rows", "tables", "caption", "holdout", "holdoutProblem")


def recording(analysis: Analysis, t: Translator) -> Json:
    plan, dataset, settings = export_plan(analysis), analysis.dataset, analysis.settings
    # The file is an Explore page with all its controls, wherever it was made.
    opening = replace(settings, page="explore", lock=(), view="map", data=SERVED, lang=t.language)
    # A table of its own has a cache of its own, so these fits do not push out the visitors'.
    session = Session(Launch(opening, replace(dataset)))
    scene = session.scene(offline=True)
    names = [name for name in dataset.names if name in {*plan.switches, *analysis.features}]
    own_plane = settings.plane != "marginal"
    return {
        **{key: scene[key] for key in COMMON},
        "words": {**t.section("export"), "plane": t(f"explore.plane_{settings.plane}")},
        "nearRadii": [contour_radius(NEAR_MASS, d + 1) for d in range(len(names))],
        "style": style(settings),
        "columns": [
            {
                **feature_payload(analysis, name, t),
                "name": feature_label(analysis, name, t),
                "label": axis_label(analysis, name, t),
                "switchable": name in plan.switches,
                "values": packed(analysis.columns.values((name,))),
            }
            for name in names
        ],
        "truth": packed(analysis.codes, "i1"),
        "subsets": plan.subsets,
        "models": [
            {
                "title": model_title(analysis.under(recipe), t),
                "fits": [_fit(session.after({**vars(recipe), "features": each})) for each in plan.subsets],
            }
            for recipe in plan.recipes
        ],
        "start": {
            "subset": [set(each) for each in plan.subsets].index(set(analysis.features)),
            "model": plan.recipes.index(settings.recipe),
            "view": "pairs" if settings.view == "pairs" else "plane" if own_plane else "map",
            **{name: getattr(settings, name) for name, about in ABOUT.items() if about.live},
        },
    }


def _fit(session: Session) -> Json:
    """The page draws any marginal from the Gaussians. A slice or Fisher's plane is recorded whole."""
    try:
        scene = session.scene(offline=True)
    except InputError as problem:
        return {"problem": session.t.say(problem.message)}
    analysis, picture, t = session.analysis(), scene["picture"], session.t
    assert analysis is not None
    axes, whole = chosen_axes(analysis, 2), marginal_plane(analysis, analysis.measured)
    recorded = {
        **{key: scene[key] for key in OF_EACH_FIT},
        "measured": analysis.measured,
        "gaussians": [gaussian_payload(gaussian) for gaussian in analysis.gaussians],
        "axes": axes,
    }
    if picture is None:  # categories alone
        return recorded
    plane = map_plane(analysis)
    return {
        **recorded,
        "scales": [
            {"range": extent(whole, i), "decimals": useful_decimals(values)}
            for i, values in enumerate(whole.points.T)
        ],
        "pairs": pair_features(analysis),
        "captions": {
            "map": vars(map_caption(analysis, marginal_plane(analysis, axes), t)),
            "pairs": vars(pairs_caption(analysis, t)),
        },
        "histogram": picture.get("histogram"),
        "plane": picture if plane.kind in ("slice", "fisher") else None,
        "projection": plane.fisher
        and {"origin": plane.fisher.origin.tolist(), "axes": plane.fisher.axes.T.tolist()},
    }
