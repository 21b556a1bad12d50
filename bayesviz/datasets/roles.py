"""Give each column of a Table its role, and build the Dataset."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesviz.core.checks.inputs import read_only
from bayesviz.datasets.class_column import Candidate, class_candidates, reason_for, runners_up
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formats.numbers import Numbers, number_notes, quoted
from bayesviz.datasets.labels import Labels, read_labels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.measurements import looks_like_groups, why_no_measurement
from bayesviz.datasets.names import find_name
from bayesviz.datasets.options import MAX_CLASSES, MAX_LEVELS
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import LONGEST_LIST, Message

_WORTH_A_NOTE = ("reason.split", "reason.subject")  # even for a column of text
_NO_INFORMATION = ("id", "row_number", "subject", "split", "constant")


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Literal["class", "feature", "unused"]
    reason: Message


@dataclass(frozen=True, eq=False)
class Assignment:
    roles: tuple[ColumnRole, ...]
    chosen: str | None  # the class column, unless none was found or the given name matches none
    labels: Labels | None  # its classes, unless it has far too many
    choices: list[Candidate]  # the guess and the runners-up. Empty if the class column was given
    notes: list[Message]
    text_categories: tuple[str, ...]
    subjects: tuple[str, ...]


def build_dataset(table: Table, label: str | None = None, assignment: Assignment | None = None) -> Dataset:
    """`assignment` is the result of `assign(table, label)`, if the caller already has it."""
    assignment = assignment or assign(table, label)
    roles, chosen, notes = assignment.roles, assignment.chosen, list(assignment.notes)
    if chosen is None:
        raise InputError(
            "no_class_column" if label is None else "no_such_column", name=label, names=table.names
        )
    labels = _checked_labels(table, chosen, assignment.labels)
    numeric = {name: n for name in table.names if name != chosen and (n := table.numbers(name))}
    default_features = tuple(each.name for each in roles if each.role == "feature")
    if not default_features:
        raise InputError("no_numbers", names=table.names)
    unused = [each for each in roles if each.role == "unused"]
    explained = [each for each in unused if each.name in numeric or each.reason.key in _WORTH_A_NOTE]
    if not_numeric := [each.name for each in unused if each not in explained]:
        notes.append(Message("note.not_numeric", {"columns": not_numeric}))
    notes += [
        Message("note.not_a_feature", {"column": each.name, "reason": each.reason}) for each in explained
    ]
    return Dataset(
        name=table.name,
        label=chosen,
        classes=labels.classes,
        codes=read_only(labels.codes),
        columns=tuple(numeric),
        values=read_only(
            np.array([numbers.values for numbers in numeric.values()]).reshape(-1, table.rows).T
        ),
        default_features=default_features,
        notes=(*table.notes, *notes, *labels.notes, *number_notes(numeric)),
        text_categories=assignment.text_categories,
        subjects=assignment.subjects,
        table=table,
    )


def assign(table: Table, label: str | None = None) -> Assignment:
    """Choose each column's role. This never raises, so a page can show the roles of an unusable table."""
    why_unused = {name: why_no_measurement(table, name) for name in table.names}
    notes, choices = [], []
    if label is not None:
        chosen, why = find_name(label, table.names), "chosen_class"
    elif ranked := class_candidates(table, why_unused):
        chosen, why = ranked[0].name, reason_for(ranked[0])
        choices = [ranked[0], *runners_up(ranked)]
        notes += _other_candidates(table, ranked, choices[1:])
    else:
        chosen, why = None, ""
    numeric = {name: n for name in table.names if name != chosen and (n := table.numbers(name))}
    labels = read_labels(table, chosen) if chosen else None
    for name, numbers in numeric.items():
        if labels and why_unused[name] is None and _repeats_the_class(numbers, labels):
            why_unused[name] = "class_copy"
    subjects = tuple(
        name for name in table.names if name != chosen and looks_like_groups(table, name, why_unused[name])
    )
    texts = (name for name in table.names if name != chosen and name not in numeric)
    text_categories = {name: count for name in texts if (count := _level_count(table, name))}
    repeating = [
        name
        for name, count in text_categories.items()
        if why_unused[name] == "text" and 2 * count <= table.rows
    ]
    if repeating and all(why_unused[name] in _NO_INFORMATION for name in numeric):
        notes.append(Message("note.categories_alone", {"columns": repeating}))
        why_unused.update(dict.fromkeys(repeating))
    elif numeric and all(why_unused[name] for name in numeric):
        notes.append(Message("note.last_resort", {"columns": list(numeric)}))
        why_unused.update(dict.fromkeys(numeric))
    roles = []
    for name, unused_because in why_unused.items():
        if name == chosen:
            roles.append(ColumnRole(name, "class", Message(f"reason.{why}")))
        else:
            reason = unused_because or ("numbers" if name in numeric else "levels")
            roles.append(
                ColumnRole(name, "unused" if unused_because else "feature", Message(f"reason.{reason}"))
            )
    return Assignment(tuple(roles), chosen, labels, choices, notes, tuple(text_categories), subjects)


def _level_count(table: Table, name: str) -> int:
    """0 for a column that cannot be a category."""
    labels = read_labels(table, name)
    return len(labels.classes) if labels and 1 < len(labels.classes) <= MAX_LEVELS else 0


def _other_candidates(table: Table, ranked: list[Candidate], close: list[Candidate]) -> list[Message]:
    notes = []
    if names := [Message("list.quoted", {"text": each.name}) for each in close]:
        # In parts, since one long list would be cut short.
        others = [names[start : start + LONGEST_LIST] for start in range(0, len(names), LONGEST_LIST)]
        notes.append(Message("note.class_guessed", {"column": ranked[0].name, "others": others}))
    for each in ranked[1:]:
        if each.too_many and not ranked[0].declared:
            count = each.count or len(table.cells[each.name].unique())
            notes.append(
                Message("note.too_many_classes", {"column": each.name, "count": count, "limit": MAX_CLASSES})
            )
    return notes


def _repeats_the_class(numbers: Numbers, labels: Labels) -> bool:
    """Whether the column holds the class again, as a numeric code."""
    known = (labels.codes != NO_CLASS) & ~np.isnan(numbers.values)
    codes, values = labels.codes[known], numbers.values[known]
    count = len(labels.classes)
    if count < 2 or len(codes) < 3 * count:
        return False
    of_class = np.full(count, np.nan)
    of_class[codes] = values
    return bool((of_class[codes] == values).all()) and len(np.unique(of_class)) == count


def _checked_labels(table: Table, column: str, labels: Labels | None) -> Labels:
    if labels is None or len(labels.classes) > MAX_CLASSES:
        count = len(labels.classes if labels else table.cells[column].unique())
        raise InputError("too_many_classes", column=column, count=count, limit=MAX_CLASSES)
    if not labels.classes:
        raise InputError("class_column_empty", column=column)
    if len(labels.classes) == 1:
        code = "single_class_by_case" if labels.case_variants else "single_class"
        raise InputError(code, column=column, value=quoted(labels.classes[0]), spellings=labels.case_variants)
    return labels
