"""Check settings against the dataset that they will be used on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.analysis.columns import Columns
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.core import InputError
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.datasets.dataset import Dataset, levels_of
from bayesviz.datasets.names import find_name
from bayesviz.settings import Names, Settings, as_text


def checked(settings: Settings, dataset: Dataset) -> tuple[Settings, list[InputError]]:
    """Return the settings with names spelled as in the table. An unusable setting is reported and reset."""
    problems: list[InputError] = []

    def attempt(name: str, check: Callable[[Any], Any]) -> None:
        nonlocal settings
        if (given := getattr(settings, name)) is not None:
            try:
                if (spelled := check(given)) != given:
                    settings = replace(settings, **{name: spelled})
            except InputError as problem:
                problems.append(problem)
                settings = settings.with_defaults([name])

    def column(name: str) -> str:
        if find_name(name, [*dataset.names, dataset.label]) == dataset.label:
            raise InputError("class_as_column", name=dataset.label)
        return _known(name, dataset.names, "unknown_column")

    def columns(names: Names) -> Names:
        return tuple(dict.fromkeys(map(column, names)))

    def with_role(check: Callable[[str], object] = str) -> Callable[[Names], Names]:
        """A check for a setting that gives columns a role. A column keeps the first role that it gets."""

        def spelled(names: Names) -> Names:
            for name in (names := columns(names)):
                check(name)
                if name in taken:
                    raise InputError("two_roles", name=name)
            taken.update(names)
            return names

        return spelled

    attempt("omit", lambda names: _omitted(names, dataset))
    classes = [name for name in dataset.classes if name not in settings.omit]
    attempt("group", column)
    attempt("test_where", lambda where: _test_marker(where, dataset, column))
    taken = set(Columns(dataset, settings).reserved)
    attempt("category", with_role())
    attempt("indicator", with_role(lambda name: _check_two_levels(name, dataset)))
    attempt("log", with_role(lambda name: _known(name, dataset.columns, "unknown_feature")))
    attempt("features", columns)
    attempt("drop", columns)
    settings = _with_features_resolved(Columns(dataset, settings))
    attempt("priors", lambda priors: _checked_rule_part(len(classes), priors=priors))
    attempt("costs", lambda costs: _checked_rule_part(len(classes), costs=costs))
    attempt("focus", lambda name: _known(name, classes, "unknown_class"))
    attempt("row", lambda row: _existing_row(row, len(dataset.codes)))
    for name in ("axes", "pairs"):
        attempt(name, columns)
    for name in ("slice", "point"):
        attempt(
            name,
            lambda pairs: tuple(_checked_value(Columns(dataset, settings), column(f), x) for f, x in pairs),
        )
    return settings, problems


def checked_sandbox(settings: Settings) -> tuple[Settings, list[InputError]]:
    """Like `checked`, for the sandbox's own settings."""
    sandbox, problems = Sandbox(settings), {}
    for name, part in (("shares", "priors"), ("losses", "costs")):
        try:
            _checked_rule_part(len(sandbox.classes), **{part: getattr(settings, name)})
        except InputError as problem:
            problems[name] = problem
    if len(settings.probe) > len(sandbox.columns):
        problems["probe"] = InputError("setting", name="probe", value=as_text(settings.probe))
    return settings.with_defaults(problems), list(problems.values())


def _with_features_resolved(columns: Columns) -> Settings:
    """Apply `drop` to `features`. It then keeps only categories and indicators, which would else return."""
    settings = columns.settings
    declared = (*settings.category, *settings.indicator)
    chosen = (
        columns.default_features
        if settings.features is None
        else dict.fromkeys((*settings.features, *declared))
    )
    gone = {*settings.drop, *columns.reserved}
    kept = tuple(name for name in chosen if name not in gone)
    dropped = tuple(name for name in declared if name in gone)
    return replace(settings, features=None if kept == columns.default_features else kept, drop=dropped)


def _test_marker(where: str, dataset: Dataset, column: Callable[[str], str]) -> str:
    # The name and the value may each hold an equals sign too.
    cuts = [at for at, letter in enumerate(where) if letter == "="]
    cut = next((at for at in cuts if find_name(where[:at], dataset.names)), cuts[0])
    name, value = column(where[:cut]), where[cut + 1 :].strip()
    levels = levels_of(dataset, name).names
    if value in levels:
        return f"{name}={value}"

    from bayesviz.datasets.labels import find_label  # it loads Arrow, which a bundled table does not need

    if (found := find_label(value, levels)) is None:
        raise InputError("unknown_level", column=name, value=value[:60], names=levels)
    return f"{name}={levels[found]}"


def _check_two_levels(name: str, dataset: Dataset) -> None:
    if len(levels := levels_of(dataset, name).names) != 2:
        raise InputError("not_two_levels", column=name, names=levels)


def _checked_value(columns: Columns, name: str, value: float) -> tuple[str, float]:
    kind = columns.kind(name)
    if (kind == "logged" and value <= 0) or (
        kind == "category" and value not in range(len(columns.levels(name)))
    ):
        raise InputError("setting", name=name, value=f"{value:g}")
    return name, value


def _known(name: str, names: Sequence[str], code: str) -> str:
    found = find_name(name, names)
    if found is None:
        raise InputError(code, name=name[:60], names=list(names))
    return found


def _omitted(names: Names, dataset: Dataset) -> Names:
    found = tuple(dict.fromkeys(_known(name, dataset.classes, "unknown_class") for name in names))
    if len(dataset.classes) - len(found) < 2:
        raise InputError("omit_too_many")
    return found


def _checked_rule_part(K: int, priors: Any = None, costs: Any = None) -> Any:
    if costs is not None and len(costs) != K * K:
        raise InputError("costs", classes=K)
    checked_rule(np.ones(K, dtype=np.intp), priors)
    return costs if priors is None else priors


def _existing_row(row: int, rows: int) -> int:
    if row > rows:
        raise InputError("unknown_row", number=row, rows=rows)
    return row
