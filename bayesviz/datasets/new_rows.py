"""Match the columns of a second table to those of the table that the model was fitted on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.column import Column, ColumnType
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formats.cells import is_missing
from bayesviz.datasets.formats.numbers import number_notes, quoted
from bayesviz.datasets.labels import class_key, find_labels, read_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.names import (
    axis_title,
    feature_title,
    find_name,
    name_key,
    notes_about,
    numbered_name,
    unnamed,
)
from bayesviz.datasets.options import MAX_CLASSES
from bayesviz.datasets.prepared import ComputedColumn, compute_again, made_with, with_sources
from bayesviz.datasets.roles import table_of
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.progress import Steps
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
    names: tuple[str, ...]  # every column of the file but the class
    columns: tuple[str, ...]  # those that hold numbers
    default_features: tuple[str, ...]
    class_like: tuple[str, ...]  # the features whose values could be taken for the classes
    bundled: bool
    computed: tuple[ComputedColumn, ...] = ()
    # Of the columns in use. A column that has none is read by its own cells.
    types: Mapping[str, ColumnType] = field(default_factory=dict)

    @staticmethod
    def of(dataset: Dataset, features: Sequence[str], group: str | None = None) -> "Schema":
        # A row's position in another file means nothing. So such a feature must come with the new rows.
        by_position = made_with(dataset.computed, "row") & {*features}
        computed = tuple(each for each in dataset.computed if each.name not in by_position)
        made = {each.name for each in computed}
        training = dataset.prepared.training if dataset.prepared else table_of(dataset)
        classes = tuple(name for name in dataset.classes if name not in dataset.untrained)

        def of_file(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(name for name in names if name not in made)

        return Schema(
            label=dataset.label,
            classes=classes,
            names=of_file(dataset.names),
            columns=of_file(dataset.columns),
            default_features=of_file(dataset.default_features),
            class_like=of_file(name for name in features if _has_class_numbers(dataset, name, classes)),
            bundled=dataset.bundled,
            computed=computed,
            types={name: training[name].type for name in filter(None, (*features, dataset.label, group))},
        )

    def typed(self, table: Table, name: str) -> Table:
        """With this column read by its type in the fitted table."""
        return table.with_columns({name: table.read_as(name, self.types[name])} if name in self.types else {})

    def formula_input(self, table: Table, name: str, kind: ColumnType) -> Column:
        """A classifier that was saved without types knows only whether it holds numbers."""
        if self.types:
            return table.read_as(name, kind)
        own = table[name]
        numbers = own.as_numbers if kind.holds_numbers else None
        return replace(own, declared=replace(kind, has_signs=own.type.has_signs), given=numbers)

    def only_for(
        self, features: Sequence[str], classes: Sequence[str], levels: Mapping[str, Sequence[str]]
    ) -> "Schema":
        """To be saved. Any other column, class or level loses its name. It keeps its place, for matching."""
        needed = with_sources(features, self.computed)
        # A name stays if a needed column could be taken for it, or if it only gives a position.
        keys = {*map(name_key, needed), *(name_key(numbered_name(at)) for at in range(len(self.names) + 1))}
        hidden = {name: unnamed(at) for at, name in enumerate(self.names) if name_key(name) not in keys}

        def shown(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(hidden.get(name, name) for name in names)

        return replace(
            self,
            # Class numbers stay too, since they tell a column of classes from a measurement.
            classes=tuple(
                name if name in classes or not isinstance(class_key(name), str) else unnamed(at)
                for at, name in enumerate(self.classes)
            ),
            names=shown(self.names),
            columns=shown(self.columns),
            default_features=shown(self.default_features),
            computed=tuple(
                replace(each, inputs={name: _without_labels(kind) for name, kind in each.inputs.items()})
                for each in self.computed
                if each.name in needed
            ),
            types={name: _with_labels(self.types[name], levels.get(name)) for name in features},
        )

    def inputs(self, wanted: Sequence[str]) -> list[str]:
        """The columns of a file that give the wanted ones, as they are or through formulas."""
        made, needed = {each.name for each in self.computed}, with_sources(wanted, self.computed)
        ordered = dict.fromkeys([*wanted, *self.names, self.label])
        return [name for name in ordered if name in needed and name not in made]


def _with_labels(kind: ColumnType, wanted: Sequence[str] | None) -> ColumnType:
    if wanted is None or kind.kind != "codes":
        return kind
    kept = [at for at, found in enumerate(find_labels(kind.labels, wanted)) if found is not None]
    codes = tuple(kind.codes[at] for at in kept if kind.codes)
    return replace(kind, labels=tuple(kind.labels[at] for at in kept), codes=codes)


def _without_labels(kind: ColumnType) -> ColumnType:
    """A formula needs them only for their codes or their order, or if one could be taken for a blank."""
    if kind.codes or kind.is_ordered:
        return kind
    return _with_labels(kind, list(filter(is_missing, kind.labels)))


def match_rows(
    table: Table, schema: Schema, features: Sequence[str], levels: Mapping[str, Sequence[str]], labelled: bool
) -> Steps[NewRows]:
    """`labelled` says that one of the table's columns must be the class.

    A feature that has `levels` is given as each row's position among them, or as UNKNOWN_LEVEL.
    """
    notes = list(table.notes)
    if not table.has_names:
        sources = _by_position(table, schema, schema.inputs(features), labelled)
        pairs = [Message("note.pair", {"column": found, "feature": name}) for name, found in sources.items()]
        notes.append(Message("note.by_position", {"pairs": pairs}))
    elif not (sources := _by_name(table, schema, features)):
        raise InputError("no_matching_columns", wanted=schema.inputs(features), names=table.names)
    own = table.renamed(sources)
    matched, of_formulas = _with_computed(own, schema, features)
    if absent := [name for name in features if name not in matched.columns]:
        lacking = [name for name in schema.inputs(absent) if name not in sources]
        notes.append(Message("note.absent_features", {"names": lacking}))
    values = np.full((table.rows, len(features)), np.nan)
    for position, name in enumerate(features):
        if name in matched.columns:
            yield 0  # a column at a time keeps a wide table's steps short
            matched = schema.typed(matched, name)
            values[:, position] = (
                _positions(matched, name, levels[name]) if name in levels else matched[name].as_numbers.values
            )
    inputs = {
        name: kind for each in schema.computed for name, kind in each.inputs.items() if kind.holds_numbers
    }
    read = {
        name: schema.formula_input(own, name, inputs[name])
        for name in sources
        if name in inputs and name not in features
    }
    read |= {name: matched[name] for name in sources if name in features and name not in levels}
    # A decimal mark that was only assumed has given way to the fitted one.
    settled = {sources[name] for name, column in read.items() if column.mark != own[name].mark}
    notes = notes_about(notes, {*sources.values()} - settled)
    cell_notes = number_notes({sources[name]: column.as_numbers for name, column in read.items()})
    return NewRows(values, (*notes, *cell_notes, *of_formulas))


def _with_computed(table: Table, schema: Schema, wanted: Sequence[str]) -> tuple[Table, list[Message]]:
    """Work out the wanted columns whose inputs the table has. If it lacks one, its own column stays."""
    needed, notes = with_sources(wanted, schema.computed), []
    for column in schema.computed:
        if column.name in needed and all(name in table.columns for name in column.inputs):
            inputs = {name: schema.formula_input(table, name, kind) for name, kind in column.inputs.items()}
            table, more = compute_again(table, column, inputs)
            notes += more
    return table, notes


def match_column(table: Table, schema: Schema, name: str) -> Table | None:
    """A table that has this column of the fitted table, such as its class. None if it is absent."""
    # Without a header, the names match only if both tables have the same layout.
    if not (sources := _by_name(table, schema, [name])) and schema.inputs([name]):
        return None
    matched, _ = _with_computed(table.renamed(sources) if sources else table, schema, [name])
    return schema.typed(matched, name) if name in matched.columns else None


def _positions(table: Table, column: str, known: Sequence[str]) -> Floats:
    given = read_levels(table, column, "keep")
    positions = [UNKNOWN_LEVEL if at is None else at for at in find_labels(given.names, known)]
    return np.array([*positions, np.nan]).take(given.codes)  # NO_CLASS is -1, and so picks the last entry


def match_labels(table: Table, schema: Schema) -> Ints:
    """(n,) each row's position in `schema.classes`, or NO_CLASS."""
    column = schema.label
    if not table.has_names and (found := _class_column_by_content(table, schema)):
        matched: Table | None = schema.typed(table.renamed({column: found}), column)
    else:
        matched = match_column(table, schema, column)
    if matched is None:
        raise InputError("test_class_column", name=schema.label, names=table.names)
    if (labels := read_labels(matched, column, "keep")) is None:
        count = len(matched[column].cells.unique())
        raise InputError("too_many_classes", column=column, count=count, limit=MAX_CLASSES)
    codes = find_labels(labels.names, schema.classes)
    if None in codes:
        row = int(np.argmax(labels.codes == codes.index(None))) + 1
        value = quoted(labels.names[codes.index(None)])
        raise InputError("test_class_unknown", line=row, value=value, names=schema.classes)
    # NO_CLASS is -1, and so picks the last entry.
    return np.array([*codes, NO_CLASS], dtype=np.intp)[labels.codes]


def _by_name(table: Table, schema: Schema, wanted: Sequence[str]) -> dict[str, str]:
    """The table's column for each wanted one, and for each that those are computed from."""
    needed = with_sources(wanted, schema.computed)
    fitted = tuple(dict.fromkeys([*schema.names, schema.label, *(each.name for each in schema.computed)]))
    sources = {}
    for name in (name for name in fitted if name in needed):
        found = (find_name(spelling, table.names) for spelling in (name, *_titles(schema, name)))
        column = next(filter(None, found), None)
        # If the fitted table has both x and X, a new column x must not be used for both.
        if column is not None and (schema.bundled or find_name(column, fitted) == name):
            sources[name] = column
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
        or table[name].numbers
        or all(map(is_missing, table[name].cells.unique()[:50].to_pylist()))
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


def _has_class_numbers(dataset: Dataset, feature: str, classes: Sequence[str]) -> bool:
    if feature not in dataset.columns:
        return any(at is not None for at in find_labels(dataset.levels(feature).names, classes))
    numbers = [key for key in map(class_key, classes) if not isinstance(key, str)]
    values = dataset.values[dataset.is_training, dataset.columns.index(feature)]
    return bool(np.isin(values, numbers).mean() > 0.5)


def _has_same_layout(table: Table, schema: Schema) -> bool:
    """Both tables lack a header, and this one has every column of the other."""
    names = (*schema.columns, schema.label)
    return all(re.fullmatch(r"column_\d+", name) and name in table.columns for name in names)


def _class_column_by_content(table: Table, schema: Schema) -> str | None:
    if _has_same_layout(table, schema):
        return schema.label
    known = set(map(class_key, schema.classes))
    likely = []
    for name in table.names:
        labels = read_labels(table, name)
        if labels and labels.names:
            is_known = np.array([class_key(each) in known for each in labels.names])
            if is_known[labels.known].mean() > 0.5:
                likely.append(name)
    return likely[0] if len(likely) == 1 else None
