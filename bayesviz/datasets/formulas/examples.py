"""Formulas to start from, made from a table's own columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.datasets.formats.arrow import mask, pc
from bayesviz.datasets.formulas.syntax import written_name, written_value
from bayesviz.datasets.labels import read_labels
from bayesviz.datasets.measurements import why_no_measurement
from bayesviz.datasets.names import unique_names
from bayesviz.datasets.options import MAX_CLASSES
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
        define("median", "size", f"'high' if {x} > median({x}) else 'low'")
        found.keep_where["above"] = f"{x} > {_middle(table, name):.3g}"
    if len(pair := [*filter(None, [label if label in table.cells else None]), *worded][:2]) == 2:
        define("join", "both", " + '-' + ".join(map(written_name, pair)))
    for name, separator in _compound_ids(table, names)[:1]:
        define("part", "subject", f"part({written_name(name)}, '{separator}', 1)")
    for name in worded[:1]:
        found.keep_where["value"] = f"{written_name(name)} == {written_value(levels[name][0])}"
    if label and label in table.cells and (classes := read_labels(table, label)) and len(classes.classes) > 1:
        first = int(TRAINING_SHARE * np.median(np.bincount(classes.known)))
        found.test_where["last"] = f"row({written_name(label)}) > {first}"
        if len(classes.classes) > 2:
            found.keep_where["without"] = f"{written_name(label)} != {written_value(classes.classes[0])}"
    found.test_where["fifth"] = "row() % 5 == 0"
    for name in [name for name in names if reasons[name] == "date" and table.numbers(name)][:1]:
        found.test_where["later"] = f"{written_name(name)} >= {_middle(table, name, TRAINING_SHARE):.15g}"
    for name in [name for name in levels if reasons[name] == "split"][:1]:
        value = next((each for each in levels[name] if "test" in each.lower()), levels[name][-1])
        found.test_where["marked"] = f"{written_name(name)} == {written_value(value)}"
    return found


def _levels(table: Table, name: str) -> tuple[str, ...]:
    """The commonest first. Empty unless the column repeats a few values."""
    labels = read_labels(table, name)
    if labels is None or not 1 < len(labels.classes) <= min(MAX_CLASSES, table.rows / 2):
        return ()
    return tuple(labels.classes[at] for at in np.argsort(-np.bincount(labels.known), kind="stable"))


def _middle(table: Table, name: str, share: float = 0.5) -> float:
    numbers = table.numbers(name)
    assert numbers is not None
    return float(np.nanquantile(numbers.values, share, method="higher"))


def _compound_ids(table: Table, names: Sequence[str]) -> list[tuple[str, str]]:
    """The columns whose first cells are like P07_visit2, each with the sign between its parts."""
    return [
        (name, separator)
        for name in names
        for separator in "_-"
        if not table.numbers(name) and mask(pc.match_substring(table.cells[name][:20], separator)).all()
    ]
