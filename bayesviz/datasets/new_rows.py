"""Match the columns of a second table to those of the table that the model was fitted on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.dataset import Dataset, levels_of
from bayesviz.datasets.formats.cells import is_missing
from bayesviz.datasets.formats.numbers import number_notes, quoted, read_numbers
from bayesviz.datasets.labels import class_key, find_label, read_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.names import axis_title, feature_title, find_name
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import LANGUAGES, Message, Translator

UNKNOWN_LEVEL = -1
_TOO_FEW_TO_TELL = 4  # with fewer rows, whole numbers may equal the classes by chance


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Floats  # (n, features), NaN where a cell or a whole column is missing
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class Schema:
    """What is needed of the fitted table to match another one to it. It holds no rows."""

    label: str
    classes: tuple[str, ...]
    names: tuple[str, ...]  # every column but the class
    columns: tuple[str, ...]  # those that hold numbers
    default_features: tuple[str, ...]
    class_like: tuple[str, ...]  # the features whose values could be taken for the classes
    bundled: bool

    @staticmethod
    def of(dataset: Dataset, features: Sequence[str]) -> "Schema":
        alike = tuple(name for name in features if _has_class_numbers(dataset, name))
        parts = (dataset.label, dataset.classes, dataset.names, dataset.columns, dataset.default_features)
        return Schema(*parts, alike, dataset.bundled)


def match_rows(
    table: Table,
    schema: Schema,
    features: Sequence[str],
    labelled: bool = False,
    levels: Mapping[str, Sequence[str]] | None = None,
) -> NewRows:
    """`labelled` says that one of the table's columns must be the class.

    A feature that has `levels` is given as each row's position among them, or as UNKNOWN_LEVEL.
    """
    notes, levels = list(table.notes), levels or {}
    if table.options.header is False:
        sources = _by_position(table, schema, features, labelled)
        pairs = [Message("note.pair", {"column": found, "feature": name}) for name, found in sources.items()]
        notes.append(Message("note.by_position", {"pairs": pairs}))
    else:
        sources = _by_name(table, schema, features)
    if absent := [name for name in features if name not in sources]:
        notes.append(Message("note.absent_features", {"columns": absent}))
    columns = {
        name: table.numbers(name) or read_numbers(table.cells[name], table.marks[name])
        for feature, name in sources.items()
        if feature not in levels
    }
    values = np.full((table.rows, len(features)), np.nan)
    for position, name in enumerate(features):
        if name in sources and name in levels:
            values[:, position] = _positions(table, sources[name], levels[name])
        elif name in sources:
            values[:, position] = columns[sources[name]].values
    return NewRows(values, (*notes, *number_notes(columns)))


def _positions(table: Table, column: str, known: Sequence[str]) -> Floats:
    given = read_levels(table, column, "keep")
    found = (find_label(name, known) for name in given.names)
    # NO_CLASS is -1, and so picks the last entry.
    positions = np.array([*(UNKNOWN_LEVEL if at is None else at for at in found), np.nan])
    return positions.take(given.codes)


def match_labels(table: Table, schema: Schema) -> Ints:
    """(n,) each row's position in `schema.classes`, or NO_CLASS."""
    if table.options.header is False:
        column = _class_column_by_content(table, schema)
    else:
        column = find_name(schema.label, table.names)
    if column is None:
        raise InputError("test_class_column", name=schema.label, names=table.names)
    labels = read_labels(table, column, "keep")
    if labels is None:
        count = len(table.cells[column].unique())
        raise InputError("too_many_classes", column=column, count=count, limit=MAX_CLASSES)
    codes = [find_label(name, schema.classes) for name in labels.classes]
    if None in codes:
        row = int(np.argmax(labels.codes == codes.index(None))) + 1
        value = quoted(labels.classes[codes.index(None)])
        raise InputError("test_class_unknown", line=row, value=value, names=schema.classes)
    # NO_CLASS is -1, and so picks the last entry.
    return np.array([*codes, NO_CLASS], dtype=np.intp)[labels.codes]


def _by_name(table: Table, schema: Schema, features: Sequence[str]) -> dict[str, str]:
    sources = {}
    for feature in features:
        found = (find_name(name, table.names) for name in (feature, *_titles(schema, feature)))
        column = next(filter(None, found), None)
        # If the fitted table has both x and X, a new column x must not be used for both.
        if column is not None and (schema.bundled or find_name(column, schema.names) == feature):
            sources[feature] = column
    if not sources:
        raise InputError("no_matching_columns", wanted=list(features), names=table.names)
    return sources


def _titles(schema: Schema, feature: str) -> list[str]:
    """The feature's titles on the page, in every language."""
    translators = map(Translator, LANGUAGES)
    return [title(schema, feature, t) for t in translators for title in (axis_title, feature_title)]


def _by_position(table: Table, schema: Schema, features: Sequence[str], labelled: bool) -> dict[str, str]:
    """Match the columns of a table without a header. All orders that fit its width must agree."""
    if _has_same_layout(table, schema) and set(features) <= set(table.names):
        return {name: name for name in features}
    text_categories = not set(features) <= set(schema.columns)  # then columns of text count as well
    every = schema.names if text_categories else schema.columns
    numeric = [
        name
        for name in table.names
        if text_categories
        or table.numbers(name)
        or all(map(is_missing, table.cells[name].unique()[:50].to_pylist()))
    ]
    class_column = _class_column_by_content(table, schema)
    unlabelled = [name for name in numeric if name != class_column]
    arrangements = [features, sorted(features, key=every.index), schema.default_features, every]

    def readings(present: Sequence[str]) -> set[tuple[str, ...]]:
        fitting = (each for each in arrangements if len(each) == len(present) and set(features) <= set(each))
        return {tuple(present[names.index(feature)] for feature in features) for names in fitting}

    others = [name for name in table.names if name != class_column]
    answers = readings(unlabelled)
    if not labelled and class_column in numeric:  # what looks like class numbers may be a measurement
        for reading in readings(numeric):
            feature = dict(zip(reading, features, strict=True)).get(class_column)
            if feature is None or table.rows < _TOO_FEW_TO_TELL or feature in schema.class_like:
                answers.add(reading)
    answers = answers or readings(others)
    if not answers and any(table.margins):  # then those empty cells were not measured
        left, right = ([""] * count for count in table.margins)
        answers = readings([*left, *unlabelled, *right]) or readings([*left, *unlabelled, *right[1:]])
    if len(answers) != 1:
        raise InputError("position_unclear", count=len(numeric), wanted=list(features))
    return {feature: name for feature, name in zip(features, answers.pop(), strict=True) if name}


def _has_class_numbers(dataset: Dataset, feature: str) -> bool:
    numbers = [key for key in map(class_key, dataset.classes) if not isinstance(key, str)]
    if feature not in dataset.columns:
        return any(
            find_label(name, dataset.classes) is not None for name in levels_of(dataset, feature).names
        )
    return bool(np.isin(dataset.values[:, dataset.columns.index(feature)], numbers).mean() > 0.5)


def _has_same_layout(table: Table, schema: Schema) -> bool:
    """Both tables lack a header, and this one has every column of the other."""
    names = (*schema.columns, schema.label)
    return all(re.fullmatch(r"column_\d+", name) and name in table.cells for name in names)


def _class_column_by_content(table: Table, schema: Schema) -> str | None:
    if _has_same_layout(table, schema):
        return schema.label
    known = set(map(class_key, schema.classes))
    shares = {}
    for name in table.names:
        labels = read_labels(table, name)
        if labels and labels.classes:
            is_known = np.array([class_key(each) in known for each in labels.classes])
            shares[name] = is_known[labels.known].mean()
    likely = [name for name, share in shares.items() if share > 0.5]
    return likely[0] if len(likely) == 1 else None
