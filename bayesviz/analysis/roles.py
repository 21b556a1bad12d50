"""Each column's role as one choice, and the change of settings that gives it another."""

from typing import Any

from bayesviz.analysis.classifier import Analysis
from bayesviz.datasets.levels import few_levels
from bayesviz.datasets.options import MAX_CLASSES, MAX_LEVELS

TEST = "test="  # followed by the value that marks the test rows
MOST_MARKERS = 12
_SETTING_OF = {"logged": "log", "category": "category", "indicator": "indicator"}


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
    """Those that suit the column. `relabel` says that the class column may be changed."""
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


def giving_role(analysis: Analysis, name: str, role: str) -> dict[str, Any]:
    """For any role but the class. A group or a test marker that is replaced is then not used."""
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
