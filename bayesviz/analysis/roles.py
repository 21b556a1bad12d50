"""Each column's role: what it is, how to change it, and which features would be better as logarithms."""

from typing import Any

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.curves import quantiles
from bayesviz.caching import cached
from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.dataset import few_levels
from bayesviz.datasets.options import MAX_CLASSES, MAX_LEVELS
from bayesviz.settings import FIT, Names

TEST = "test="  # followed by the value that marks the test rows
MOST_MARKERS = 12
_SETTING_OF = {"logged": "log", "category": "category", "indicator": "indicator"}
LEAST_SKEW, TAIL, BENT = 0.9, 0.1, 1.1


def role_of(analysis: Analysis, name: str) -> str:
    marker = analysis.columns.test_marker
    if name == analysis.dataset.label:
        return "class"
    if name == analysis.settings.group:
        return "group"
    if marker and marker[0] == name:
        return TEST + marker[1]
    return analysis.columns.kind(name) if name in analysis.features else "unused"


def roles_for(analysis: Analysis, name: str, relabel: bool) -> list[str]:
    """The roles that the column can have. `relabel` says that the class column may be changed."""
    dataset = analysis.dataset
    if name == dataset.label:
        return ["class"]
    levels = found.names if (found := few_levels(dataset, name, MAX_LEVELS)) else ()
    suits = {
        "class": relabel and 0 < len(levels) <= MAX_CLASSES,
        **dict.fromkeys(("measurement", "logged"), name in dataset.columns),
        "category": bool(levels),
        "indicator": len(levels) == 2,
        "group": True,
        "unused": True,
        **{TEST + level: len(levels) <= MOST_MARKERS for level in levels},
    }
    return [role for role, suited in (suits | {role_of(analysis, name): True}).items() if suited]


def change_for_role(analysis: Analysis, name: str, role: str) -> dict[str, Any]:
    """The change of settings that gives the column a role other than class.

    If it replaces the group column or the test column, the old one becomes unused.
    """
    settings, marker = analysis.settings, analysis.columns.test_marker
    features = {*analysis.features} - {name}
    change: dict[str, Any] = {
        each: [other for other in getattr(settings, each) if other != name] for each in _SETTING_OF.values()
    }
    if role in ("measurement", *_SETTING_OF):
        features.add(name)
    if role in _SETTING_OF:
        change[_SETTING_OF[role]].append(name)
    if role == "group" or settings.group == name:
        change["group"] = name if role == "group" else None
    if role.startswith(TEST) or (marker and marker[0] == name):
        change["test_where"] = f"{name}={role.removeprefix(TEST)}" if role.startswith(TEST) else None
    for each in ("point", "slice"):  # its values there may mean something else now
        change[each] = [pair for pair in getattr(settings, each) if pair[0] != name]
    return {**change, "features": [each for each in analysis.dataset.names if each in features]}


@cached(FIT)
def log_candidates(analysis: Analysis) -> Names:
    """Positive features that are skewed right, and less so as logarithms. Empty if no Q-Q plot bends up."""
    if not any(_bends_up(*quantiles(analysis, k)) for k in range(len(analysis.classes))):
        return ()
    rows, found = analysis.fit.rows, []
    for name, values in zip(analysis.measured, rows.X.T, strict=True):
        if analysis.columns.kind(name) == "measurement" and np.nanmin(analysis.columns.values((name,))) > 0:
            skew = _skew(values, rows.codes)
            if skew > LEAST_SKEW and abs(_skew(np.log(values), rows.codes)) < 2 * skew / 3:
                found.append(name)
    return tuple(found)


def _bends_up(expected: Floats, found: Floats) -> bool:
    tail = slice(-max(round(TAIL * len(found)), 1), None)
    return bool(found[tail].sum() > BENT * expected[tail].sum())


def _skew(values: Floats, codes: Ints) -> float:
    """The skewness within the classes, each standardised by its own mean and spread."""
    counts = np.bincount(codes)
    centred = values - (np.bincount(codes, values) / counts)[codes]
    spread = np.sqrt(np.bincount(codes, centred**2) / counts)[codes]
    return float(((centred / np.where(spread > 0, spread, 1)) ** 3).mean())
