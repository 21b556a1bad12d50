"""Which fits an exported file holds, within a budget."""

import itertools
from dataclasses import dataclass

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.planes import chosen_axes
from bayesviz.analysis.ranking import in_table_order
from bayesviz.core import InputError
from bayesviz.core.covariance import NAMED_MODELS, Recipe, Scatter
from bayesviz.geometry.fisher import most_separating
from bayesviz.settings import Names

# Numbers in the file, at about 10 bytes each: what the choices may take, and what the present fit alone may.
BUDGET, LIMIT = 1_200_000, 4_000_000
MOST_SWITCHES = 8
MOST_REFITS = 100_000  # of one class without one fold, over all the choices


@dataclass(frozen=True)
class Plan:
    """What the file lets its reader choose among."""

    switches: Names  # the features that can be ticked one by one
    subsets: list[Names]
    recipes: list[Recipe]


def export_plan(analysis: Analysis) -> Plan:
    """Every subset if the budget allows; else those of the most separating features, and the present one."""
    rows, K = analysis.fit.training.shape
    candidates = list(in_table_order(analysis, [*analysis.columns.default_features, *analysis.features]))
    scheme = analysis.fit.rows.scheme
    refits = 0 if scheme.kind == "leave_one_out" else scheme.count

    def numbers(d: int) -> int:
        return int(K * (2 * rows + d * d + d))

    present = numbers(len(analysis.features))
    if present + len(analysis.dataset.codes) * len(analysis.features) > LIMIT:
        raise InputError("export_too_large")
    named = [analysis.settings.recipe.as_model(name) for name in NAMED_MODELS]
    recipes = list(dict.fromkeys([*named, analysis.settings.recipe]))
    if present * len(recipes) > BUDGET or not analysis.measured:
        recipes = [analysis.settings.recipe]
    affordable = (
        m
        for m in range(MOST_SWITCHES, 0, -1)
        if len(recipes) * ((2**m - 1) * numbers(m) + present) <= BUDGET
        and len(recipes) * 2**m * refits * (K + 2) <= MOST_REFITS
    )
    count = next(affordable, 0)
    if count < len(candidates):
        wanted = _most_telling(analysis, tuple(candidates), count)
        candidates = [name for name in candidates if name in wanted]
    subsets = [
        subset for size in range(len(candidates)) for subset in itertools.combinations(candidates, size + 1)
    ]
    if set(analysis.features) not in map(set, subsets):
        subsets.append(analysis.features)
    return Plan(tuple(candidates), subsets, recipes)


def _most_telling(analysis: Analysis, candidates: Names, count: int) -> Names:
    """The axes and the ticked categories first, then the other ticked features, then those that add most."""
    axes = chosen_axes(analysis, 2)
    start, room = list(map(analysis.measured.index, axes)), min(count, len(analysis.measured))
    best = [analysis.measured[index] for index in most_separating(analysis.fit.scatter, room, start)]
    ticked = tuple(dict.fromkeys([*axes, *analysis.categories, *best]))[:count]
    measured = analysis.with_settings(features=candidates).measured
    if len(ticked) == count or not measured:
        return ticked
    try:
        rows = analysis.complete_rows(measured)
    except InputError:
        return ticked
    scatter = Scatter.of(rows.X, rows.codes, len(analysis.classes))
    found = most_separating(scatter, min(count, len(measured)), list(map(measured.index, best)))
    return tuple(dict.fromkeys([*ticked, *(measured[index] for index in found)]))[:count]
