"""Check settings against the dataset that they will be used on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.columns import Columns
from bayesviz.analysis.sandbox import Sandbox
from bayesviz.caching import variant
from bayesviz.core import InputError
from bayesviz.core.checks.inputs import checked_recipe, checked_rule
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formulas.syntax import MOST_FORMULAS, split_definitions
from bayesviz.datasets.names import find_name
from bayesviz.settings import EQUAL, LARGEST_SAMPLE, Names, Numbers, Settings, as_text


def checked(settings: Settings, table: Dataset) -> tuple[Analysis, list[InputError]]:
    """The table under these settings, with names spelled as in it. What is unusable is reported and reset."""
    settings, dataset, problems = usable_formulas(settings, table)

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

    def feature(name: str) -> str:
        if name in dataset.of_other_rows:
            raise InputError("feature_of_other_rows", name=name)
        return name

    def not_the_count(given: str) -> str:
        if (name := column(given)) == dataset.count_column:
            raise InputError("two_roles", name=name)
        return name

    def with_role(names: Names, check: Callable[[str], object] = str) -> Names:
        """Those of the columns that suit a role. A column keeps the first role that it gets."""
        suited: list[str] = []
        for given in names:
            try:
                check(name := feature(column(given)))
                if name in taken:
                    raise InputError("two_roles", name=name)
                suited.append(name)
            except InputError as problem:
                problems.append(problem)
        taken.update(suited)
        return tuple(dict.fromkeys(suited))

    def values(pairs: Sequence[tuple[str, float]]) -> tuple[tuple[str, float], ...]:
        return tuple(_checked_value(Columns(dataset, settings), column(name), x) for name, x in pairs)

    attempt("omit", lambda names: _omitted(names, dataset))
    classes = Analysis(dataset, settings).classes
    attempt("group", not_the_count)
    taken = {settings.group, dataset.count_column, *Columns(dataset, settings).markers}
    attempt("category", with_role)
    attempt("indicator", partial(with_role, check=lambda name: _check_two_levels(name, dataset)))
    attempt("log", partial(with_role, check=lambda name: _known(name, dataset.columns, "unknown_feature")))
    attempt("features", lambda names: tuple(map(feature, columns(names))))
    attempt("picked", columns)
    attempt("drop", lambda names: tuple(map(not_the_count, columns(names))))
    settings = _with_features_resolved(Columns(dataset, settings))
    if problem := random_split_problem(Columns(dataset, settings)):
        analysis, later = checked(replace(settings, test_where=None), table)
        return analysis, [*problems, problem, *later]
    attempt("dimensions", lambda _: checked_recipe(**vars(settings.recipe)).dimensions)
    attempt("priors", lambda priors: (1.0,) * len(classes) if priors == EQUAL else priors)
    attempt("priors", lambda priors: _checked_priors(priors, len(classes)))
    attempt("costs", lambda costs: _checked_costs(costs, len(classes)))
    attempt("reject_cost", lambda cost: _one_rejection(settings.reject, cost))
    if settings.enter > settings.remove:
        problems.append(InputError("enter_above_remove", enter=settings.enter, remove=settings.remove))
        settings = settings.with_defaults(["enter", "remove"])
    settings = _with_pick_resolved(Analysis(dataset, settings))
    attempt("focus", lambda name: _known(name, classes, "unknown_class"))
    attempt("row", lambda row: _existing_row(row, dataset))
    attempt("axes", columns)
    attempt("pairs", columns)
    attempt("slice", values)
    attempt("point", values)
    return Analysis(dataset, settings), problems


def random_split_problem(columns: Columns) -> InputError | None:
    """Random test rows would split a group, or take all the samples of a count to one side."""
    prepared = columns.dataset.prepared
    if not prepared or not prepared.splits_at_random:
        return None
    if columns.group:
        return InputError("random_split_of_groups", column=columns.group)
    return InputError("random_split_of_counts") if prepared.count_column else None


def checked_sandbox(settings: Settings) -> tuple[Settings, list[InputError]]:
    """Like `checked`, for the sandbox's own settings."""
    sandbox, problems = Sandbox(settings), {}
    for name, check in (("shares", _checked_priors), ("losses", _checked_costs)):
        try:
            check(getattr(settings, name), len(sandbox.classes))
        except InputError as problem:
            problems[name] = problem
    try:
        _one_rejection(settings.reject_below, settings.reject_loss)
    except InputError as problem:
        problems["reject_loss"] = problem
    K, sizes = len(sandbox.classes), settings.sample
    if isinstance(sizes, tuple) and (len(sizes) != K or sum(sizes) > LARGEST_SAMPLE):
        problems["sample"] = InputError("sample_sizes", classes=K, limit=LARGEST_SAMPLE)
    if len(settings.probe) > len(sandbox.columns):
        problems["probe"] = InputError("setting", name="probe", value=as_text(settings.probe))
    return settings.with_defaults(problems), list(problems.values())


def usable_formulas(settings: Settings, table: Dataset) -> tuple[Settings, Dataset, list[InputError]]:
    """Take back one formula, or the class column, at a time, until a dataset can be built."""
    problems: list[InputError] = []
    while True:
        try:
            settings = settings.with_weight(table.weight)
            dataset = variant(table, settings.label, settings.formulas)
            return replace(settings, count=settings.count and dataset.count_column), dataset, problems
        except InputError as problem:
            problems.append(problem)
            if (fewer := _without_cause(settings, problem)) is None:
                # The table has no class column without the choices that it was opened with.
                as_opened = replace(settings, label=table.chosen_label, **table.formulas.as_settings)
                return as_opened, table, problems[:-1]
            settings = fewer


def _without_cause(settings: Settings, problem: InputError) -> Settings | None:
    if (blamed := problem.fields.get("setting")) == "compute":
        definitions = split_definitions(settings.compute)[:MOST_FORMULAS]
        kept = (each for at, each in enumerate(definitions) if at != problem.fields["position"])
        return replace(settings, compute="; ".join(kept) or None)
    suspects = [blamed] if blamed else ["test_where", "keep_where", "label", "compute", "count"]
    if not blamed and problem.code in ("no_such_column", "too_many_classes", "measured_class"):
        suspects.insert(0, "label")
    for name in suspects:
        if getattr(settings, name) is not None and (name != "count" or settings.count):
            return settings.with_defaults([name])
    return None


def _with_features_resolved(columns: Columns) -> Settings:
    """Add the categories and indicators to `features`, and take out those that cannot be among them."""
    settings = columns.settings
    chosen = columns.default_features
    if settings.features is not None:
        chosen = tuple(dict.fromkeys((*settings.features, *settings.category, *settings.indicator)))
    kept = tuple(name for name in chosen if name not in settings.drop and name not in columns.reserved)
    return replace(settings, features=None if kept == columns.default_features else kept)


def _with_pick_resolved(analysis: Analysis) -> Settings:
    """Forget a search that has no part in the ticked features. By default it is the present search."""
    settings, ticked, picked = analysis.settings, set(analysis.features), set(analysis.settings.picked)
    if not ticked & picked or (ticked != picked and ticked >= set(analysis.columns.default_features)):
        return settings.with_defaults(["picked", "searched"])
    present = analysis.search_text(analysis.candidates, stepwise=settings.search == "stepwise")
    return replace(settings, searched=settings.searched or present)


def _check_two_levels(name: str, dataset: Dataset) -> None:
    if len(levels := dataset.levels(name).names) != 2:
        raise InputError("not_two_levels", column=name, names=levels)


def _checked_value(columns: Columns, name: str, value: float) -> tuple[str, float]:
    kind = columns.kind(name)
    is_unknown_level = kind == "category" and value not in range(len(columns.levels(name)))
    if is_unknown_level or (kind == "logged" and value <= 0):
        raise InputError("setting", name=name, value=f"{value:g}")
    return name, value


def _known(name: str, names: Sequence[str], code: str) -> str:
    found = find_name(name, names)
    if found is None:
        raise InputError(code, name=name[:60], names=list(names))
    return found


def _omitted(names: Names, dataset: Dataset) -> Names:
    found = tuple(dict.fromkeys(_known(name, dataset.classes, "unknown_class") for name in names))
    if len({*dataset.classes} - {*found, *dataset.untrained}) < 2:
        raise InputError("omit_too_many")
    return found


def _checked_priors(priors: Numbers | None, K: int) -> Numbers | None:
    checked_rule(np.ones(K, dtype=np.intp), priors)
    return priors


def _checked_costs(costs: Numbers | None, K: int) -> Numbers | None:
    if costs is not None and len(costs) != K * K:
        raise InputError("costs", classes=K)
    return costs


def _one_rejection(threshold: float | None, cost: float | None) -> float | None:
    return checked_rule(np.ones(2, dtype=np.intp), reject=threshold, reject_cost=cost).reject_cost


def _existing_row(row: int, dataset: Dataset) -> int:
    if row > len(dataset.codes):
        raise InputError("unknown_row", number=row, rows=len(dataset.codes))
    if dataset.counts is not None and dataset.prepared and not dataset.counts[row - 1]:
        raise InputError("row_counts_nothing", number=row)
    if not dataset.is_kept[row - 1]:
        raise InputError("row_not_kept", number=row, condition=dataset.formulas.keep_where)
    return row
