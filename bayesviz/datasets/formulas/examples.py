"""Formulas to start from, made from a table's own columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.datasets.formats import times
from bayesviz.datasets.formats.arrow import mask, pc
from bayesviz.datasets.formulas.syntax import LONGEST_NAME, written_name, written_value
from bayesviz.datasets.labels import read_labels
from bayesviz.datasets.measurements import why_no_measurement
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import FEWEST_TO_SPLIT, MAX_CLASSES
from bayesviz.datasets.table import Table

MOST_COLUMNS = 40  # that are looked at
TRAINING_SHARE = 0.8


@dataclass(frozen=True)
class Examples:
    """Each has its formulas by the key of their title. One that the table cannot give is left out."""

    compute: dict[str, str]
    keep_where: dict[str, str]
    test_where: dict[str, str]


def examples(table: Table, label: str | None, taken: Sequence[str]) -> Examples:
    """`table` is the file's own, and `taken` are the names that a new column cannot have."""
    label = label if label in table.columns else None
    names = [name for name in table.names[:MOST_COLUMNS] if name != label and "`" not in name]
    reasons = {name: why_no_measurement(table, name) for name in names}
    measured = [name for name in names if reasons[name] is None]
    levels = {name: values for name in names if (values := _levels(table, name))}
    worded = [name for name in levels if reasons[name] in ("text", "categories")]
    found = Examples({}, {}, {})

    def define(key: str, name: str, formula: str) -> None:
        found.compute[key] = f"{unique_names([*taken, name])[-1]} = {formula}"

    if len(measured) > 1:
        define("ratio", "ratio", " / ".join(map(written_name, measured[:2])))
    for name in measured[:1]:
        x = written_name(name)
        define("root", "root", f"sqrt({x})")
        middle = np.nanquantile(table[name].as_numbers.values, 0.5, method="higher")
        found.keep_where["above"] = f"{x} > {middle:.3g}"
    for name in filter(None, [label, *measured]):
        if split := median_split(table, name, taken):
            found.compute["median"] = split[1]
            break
    if len(pair := list(filter(None, [label, *worded]))[:2]) == 2:
        define("join", "both", " + '-' + ".join(map(written_name, pair)))
    for name, separator in _compound_ids(table, names)[:1]:
        define("part", "subject", f"part({written_name(name)}, '{separator}', 1)")
    for name in worded[:1]:
        found.keep_where["value"] = f"{written_name(name)} == {written_value(levels[name][0])}"
    if label and (classes := read_labels(table, label)) and len(classes.names) > 1:
        first = int(TRAINING_SHARE * np.median(np.bincount(classes.known)))
        y = written_name(label)
        found.test_where["last"] = f"row({y}) > {first}"
        found.test_where["random"] = f"random_row({y}) > {TRAINING_SHARE} * count({y})"
        if len(classes.names) > 2:
            found.keep_where["without"] = f"{y} != {written_value(classes.names[0])}"
    found.test_where.setdefault("random", f"random_row() > {TRAINING_SHARE} * count()")
    found.test_where["fifth"] = "row() % 5 == 0"
    if later := next(filter(None, (_latest(table, name) for name in names if reasons[name] == "date")), None):
        found.test_where["later"] = later
    for name in [name for name in levels if reasons[name] in ("split", "split_source")][:1]:
        found.test_where["marked"] = split_condition(table, name)
    return found


def median_split(table: Table, column: str, taken: Sequence[str] = ()) -> tuple[str, str] | None:
    """The name and the definition of a column that says whether a measurement is high or low."""
    numbers = table[column].numbers
    values = numbers.values[~np.isnan(numbers.values)] if numbers and "`" not in column else np.empty(0)
    if table[column].kind == "codes" or len(np.unique(values)) <= FEWEST_TO_SPLIT:
        return None
    above, below = (values > np.median(values)).sum(), (values < np.median(values)).sum()
    x, sign = written_name(column), ">" if above > 1 or above >= below else ">="
    name = unique_names([*table.names, *taken, f"{column[: LONGEST_NAME - 10]}_level"])[-1]
    return name, f"{written_name(name)} = 'high' if {x} {sign} median({x}) else 'low'"


def split_condition(table: Table, name: str) -> str:
    """For a column that marks the test rows."""
    values = _levels(table, name) or table[name].cells.unique().to_pylist()
    value = next((each for each in values if "test" in each.lower()), values[-1])
    return f"{written_name(name)} == {written_value(value)}"


def _latest(table: Table, name: str) -> str | None:
    """None if it would leave no row for training."""
    if numbers := table[name].numbers:
        years, written = numbers.values, written_name(name)
    else:
        years, _ = times.year_and_month(times.read_days(table[name].cells, None))
        written = f"year({written_name(name)})"
    first = np.nanquantile(years, TRAINING_SHARE, method="higher")
    later = years[years > np.nanmin(years)]
    return f"{written} >= {max(first, later.min()):.15g}" if len(later) else None


def _levels(table: Table, name: str) -> tuple[str, ...]:
    """The commonest first. Empty unless the column repeats a few values."""
    labels = read_labels(table, name)
    if labels is None or not 1 < len(labels.names) <= min(MAX_CLASSES, table.rows / 2):
        return ()
    return tuple(labels.names[at] for at in np.argsort(-np.bincount(labels.known), kind="stable"))


def _compound_ids(table: Table, names: Sequence[str]) -> list[tuple[str, str]]:
    """The columns whose first cells are like P07_visit2, each with the sign between its parts."""
    return [
        (name, separator)
        for name in names
        for separator in "_-"
        if table[name].kind == "text" and mask(pc.match_substring(table[name].cells[:20], separator)).all()
    ]
