"""Each column's role: what it is, how to change it, how it outlasts other changes, and what is suggested."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked, usable_formulas
from bayesviz.analysis.curves import quantiles
from bayesviz.analysis.fixes import class_split
from bayesviz.caching import cached
from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formulas.syntax import split_definition, split_definitions
from bayesviz.datasets.options import FEWEST_TO_SPLIT, MAX_CLASSES, MAX_LEVELS
from bayesviz.settings import FIT, Names, Reset, Settings, as_text, reset_by
from bayesviz.text import Message

_SETTING_OF = {"logged": "log", "category": "category", "indicator": "indicator"}
JUDGED_ROWS = 500
LEAST_SKEW, TAIL, BENT = 0.9, 0.1, 1.1


def role_of(analysis: Analysis, name: str) -> str:
    """A feature keeps its role while it is unticked, since it is still searched."""
    if name == analysis.dataset.label:
        return "class"
    if name == analysis.columns.group:
        return "group"
    if name == analysis.dataset.count_column:
        return "count"
    searched = name in analysis.features or name in analysis.columns.default_features
    return analysis.columns.kind(name) if searched else "unused"


def roles_for(analysis: Analysis, name: str) -> list[str]:
    """The roles that the column can have."""
    dataset = analysis.dataset
    if name == dataset.label:
        return ["class", "split"] if class_split(analysis) else ["class"]
    if name == dataset.count_column:
        return ["measurement", "count", "unused"]
    if name in analysis.columns.markers or name in dataset.of_other_rows:
        return [role_of(analysis, name)]
    levels = found.names if (found := dataset.few_levels(name, MAX_LEVELS)) else ()
    suits = {
        "class": 0 < len(levels) <= MAX_CLASSES,
        "split": name in dataset.columns and not 0 < len(levels) <= FEWEST_TO_SPLIT,
        **dict.fromkeys(("measurement", "logged"), name in dataset.columns),
        "category": bool(levels),
        "indicator": len(levels) == 2,
        "group": True,
        "count": _could_count(dataset, name),
        "unused": True,
    }
    return [role for role, suited in (suits | {role_of(analysis, name): True}).items() if suited]


def _could_count(dataset: Dataset, name: str) -> bool:
    numbers = dataset.table[name].numbers if dataset.table and not dataset.bundled else None
    return bool(numbers and (numbers.values[:JUDGED_ROWS] % 1 == 0).all() and (numbers.values >= 0).all())


def change_for_role(analysis: Analysis, name: str, role: str) -> dict[str, Any]:
    """The change of settings that gives the column a role other than class.

    If it replaces the group or the count, the old column becomes unused.
    """
    settings, features = analysis.settings, {*analysis.features} - {name}
    change: dict[str, Any] = {
        each: [other for other in getattr(settings, each) if other != name]
        for each in ("drop", *_SETTING_OF.values())
    }
    if role in ("measurement", *_SETTING_OF):
        features.add(name)
    if role in _SETTING_OF:
        change[_SETTING_OF[role]].append(name)
    if role == "unused":
        change["drop"].append(name)
    if role == "group" and settings.group not in (None, name):
        change["drop"].append(settings.group)
    if role == "group" or settings.group == name:
        change["group"] = name if role == "group" else None
    if role == "count":
        change["drop"] += filter(None, {analysis.dataset.count_column} - {name})
        change["count"] = None if name == analysis.dataset.weight else name
    elif name == analysis.dataset.count_column:
        change["count"] = "" if analysis.dataset.weight else None
    for each in ("point", "slice"):  # its values there may mean something else now
        change[each] = [pair for pair in getattr(settings, each) if pair[0] != name]
    if role == "count" and (settings.features is None or not features):
        return {**change, "features": None}  # the default ones may now be others
    return {**change, "features": [each for each in analysis.dataset.names if each in features]}


def with_formula_renamed(settings: Settings, old: Dataset) -> Settings:
    """If one of the computed columns of `old` now has another name, its role moves to that name."""
    before = [column.name for column in old.computed]
    after = [split_definition(each)[0] for each in split_definitions(settings.compute)]
    gone, new = set(before) - set(after), set(after) - set(before)
    return settings.with_column_renamed(gone.pop(), new.pop()) if len(gone) == len(new) == 1 else settings


def carried_over(before: Settings, old: Dataset | None, table: Dataset) -> tuple[Analysis, list[Message]]:
    """After a change of the file, its class column or its formulas: keep what applies, and name the rest.

    `old` is the dataset that the settings were made for, if it is still known.
    """
    settings, new, _ = usable_formulas(before, table)
    if old and settings.label is None and old.label in new.names:  # another column would now be guessed
        settings, new, _ = usable_formulas(replace(settings, label=old.label), table)

    def present(names: Names) -> Names:
        return tuple(name for name in names if name in new.names)

    features = settings.features and present(settings.features)
    if features and old:
        # A column joins or leaves the ticked ones as it would the default ones.
        was, now = set(old.default_features), set(new.default_features)
        declared = {*settings.category, *settings.indicator}
        wanted = {*features, *(now - was)} - (was - now - declared)
        features = tuple(name for name in new.names if name in wanted)
    settings = replace(
        settings.with_defaults(["slice", "point", "spot"]),
        features=features or None,
        drop=present(settings.drop),
        axes=present(settings.axes),
        pairs=present(settings.pairs),
        picked=present(settings.picked),
        omit=tuple(name for name in settings.omit if name in new.classes),
    )
    if old and old.classes != new.classes:
        earlier, classes = Analysis(old, before).classes, Analysis(new, settings).classes
        if old.label == new.label and set(classes) <= set(earlier):
            settings = settings.for_classes(earlier, classes)
        else:
            settings = settings.with_defaults(reset_by(Reset.CLASSES))
    after, _ = checked(settings, table)
    kept = _choices(after.settings)
    return after, [words for key, words in _choices(before).items() if key not in kept]


def with_ticked_categories_kept(analysis: Analysis) -> Settings:
    """A column of text that is ticked becomes a category for good, and so stays in the search if unticked."""
    settings, usual = analysis.settings, analysis.columns.default_features
    ticked = (name for name in analysis.categories if name not in usual)
    return replace(settings, category=(*settings.category, *ticked))


def _choices(settings: Settings) -> dict[tuple[str, str], Message]:
    """What the user has decided about the table, each with the words for it."""
    listed = ("log", "category", "indicator", "omit")
    single = ("label", "keep_where", "test_where", "group", "count")
    choices = [
        *((name, each) for name in listed for each in getattr(settings, name)),
        *((name, as_text(value)) for name in single if (value := getattr(settings, name))),
        *((name, "") for name in ("priors", "costs") if getattr(settings, name)),
        *(("compute", each) for each in split_definitions(settings.compute)),
    ]
    return {(name, value): Message(f"choice.{name}", {"value": value}) for name, value in choices}


@cached(FIT)
def log_candidates(analysis: Analysis) -> Names:
    """Positive features that are skewed right, and less so as logarithms. Empty if no Q-Q plot bends up."""
    if not any(_bends_up(*quantiles(analysis, k)) for k in range(len(analysis.classes))):
        return ()
    rows, found = analysis.fit.rows, []
    for name, values in zip(analysis.measured, rows.X.T, strict=True):
        if analysis.columns.kind(name) == "measurement" and values.min() > 0:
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
