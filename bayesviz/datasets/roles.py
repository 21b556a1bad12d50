"""Give each column of a Table its role, and build the Dataset."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from bayesviz.core.arrays import Floats
from bayesviz.core.checks.inputs import read_only
from bayesviz.datasets.class_column import Candidate, class_candidates, runners_up
from bayesviz.datasets.column import TEXT, Column
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.formats.arrow import pa
from bayesviz.datasets.formats.numbers import number_notes, quoted
from bayesviz.datasets.formats.typed import number_column
from bayesviz.datasets.formats.workbook import naming_other_sheets
from bayesviz.datasets.formulas.examples import median_split, split_condition
from bayesviz.datasets.labels import Labels, read_labels, read_levels
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.measurements import counts_rows, grouping_of, is_id, names_a_person, why_no_measurement
from bayesviz.datasets.names import find_name, name_words
from bayesviz.datasets.options import MAX_CLASSES, MAX_LEVELS, NO_FORMULAS, Formulas, ReadOptions
from bayesviz.datasets.prepared import PreparedTable, made_with, prepare, with_results, with_sources
from bayesviz.datasets.table import Table
from bayesviz.errors import InputError
from bayesviz.text import LONGEST_LIST, Message

# These get a note even for a column of text.
_WORTH_A_NOTE = ("split", "subject", "other_rows", "prediction")
_SAID_ELSEWHERE = ("count", "source", "split_source")
_NO_INFORMATION = ("id", "row_number", "subject", "split", "constant")
# As features these would give a score that means nothing. A row number is not among them, since the x of a
# textbook's exercise often counts 1, 2, 3.
_GIVEAWAYS = ("id", "subject", "split", "class_copy", "prediction")
# These show in the order of the whole file, which a choice of rows would hide.
_OF_THE_FILE = ("id", "row_number", "cycle", "subject", "split")


def build_dataset(table: Table, label: str | None = None, formulas: Formulas = NO_FORMULAS) -> Dataset:
    if table.overruled and (given := table.overruled.names) and not table.options.names:
        code = "names_with_header" if table.has_names else "names_count"
        raise InputError(code, names=table.names, given=len(given), count=len(table.own_names))
    prepared = prepare(table, formulas)
    with naming_other_sheets(table.options.sheet, table.sheets):
        return _dataset(prepared, label)


def rebuild_dataset(dataset: Dataset, label: str | None, formulas: Formulas) -> Dataset:
    """The same table with another class column, or under other formulas."""
    if dataset.prepared:
        built = _dataset(prepare(dataset.prepared.original, formulas), label)
    else:
        built = _dataset(prepare(table_of(dataset), formulas), label or dataset.label)
    axes = dataset.default_axes if built.label == dataset.label else ()
    return replace(built, bundled=dataset.bundled, default_axes=axes)


def table_of(dataset: Dataset) -> Table:
    """The dataset's cells. A bundled table and the sandbox's sample have none until they are asked for."""
    if dataset.table:
        return dataset.table
    columns = {
        name: number_column(pa.array(values))
        for name, values in zip(dataset.columns, dataset.values.T, strict=True)
    }
    columns[dataset.label] = Column(pa.array(dataset.classes).take(dataset.codes), TEXT, role="class")
    return Table(dataset.name, columns, ReadOptions(header=True))


def choose_class(prepared: PreparedTable, label: str | None) -> tuple[str | None, list[Candidate]]:
    """The class column, if one is found. If it is a guess, also every candidate, most likely first."""
    if label is not None:
        return find_name(label, prepared.table.names), []
    # The file's own columns come first, so that a new formula does not change the guess.
    for table in (prepared.original, prepared.table):
        if ranked := class_candidates(table, prepared.why_unused):
            return ranked[0].name, ranked
    return None, []


def _dataset(prepared: PreparedTable, label: str | None) -> Dataset:
    table, training, computed = prepared.table, prepared.training, prepared.computed
    chosen, ranked = choose_class(prepared, label)
    if chosen is None:
        code = "no_class_column" if label is None else "no_such_column"
        raise InputError(code, name=label, names=table.names)
    if chosen == prepared.count_column:
        raise InputError("two_roles", name=chosen, setting="count")
    labels = _checked_labels(training, chosen)
    classes = prepared.for_every_row(labels, chosen)

    others = [name for name in table.names if name != chosen]
    tied = with_results(with_sources([chosen], computed), computed)
    of_other_rows = made_with(computed, "count", "random_row")
    by_formula = {
        **dict.fromkeys(with_sources(prepared.test.columns, computed), "test_condition"),
        **dict.fromkeys(tied, "class_source"),
        **dict.fromkeys(of_other_rows, "other_rows"),
        **dict.fromkeys(filter(None, [prepared.count_column]), "count"),
    }
    by_cells = {name: _why_unused(prepared, name) for name in others if name not in by_formula}
    usable = [name for name in others if name not in of_other_rows]
    text_categories = {name: count for name in usable if (count := _text_level_count(training, name))}
    settled = _settle_features(training, by_cells, labels, text_categories)
    unused = {name: why for name in others if (why := by_formula.get(name) or by_cells[name])}
    default_features = tuple(name for name in others if name not in unused)
    numeric = {name: n for name in usable if name != prepared.count_column and (n := prepared.numbers(name))}
    if not default_features and not numeric:
        raise InputError("no_numbers", names=table.names)

    values = np.array([numbers.values for numbers in numeric.values()]).reshape(-1, table.rows).T
    values[~prepared.keep.rows] = np.nan
    rivals = runners_up(ranked) if ranked else []
    groupings = {name: _grouping(prepared, name, labels) for name in others}
    notes = _other_candidates(table, ranked, rivals) + settled + _unused_notes(prepared, unused, numeric)
    subjects = tuple(name for name in others if groupings[name] == "subject")
    return Dataset(
        name=table.name,
        label=chosen,
        classes=(*classes.names, *classes.unseen),
        codes=read_only(classes.codes),
        columns=tuple(numeric),
        values=read_only(values),
        default_features=default_features,
        notes=(*table.notes, *prepared.notes, *notes, *labels.notes, *number_notes(numeric)),
        text_categories=tuple(text_categories),
        subjects=subjects,
        sites=tuple(name for name in others if groupings[name] == "site"),
        ids=_ids(prepared, others, subjects),
        prepared=prepared,
        chosen_label=label,
        other_labels=tuple(each.name for each in rivals),
        reasons={name: Message(f"reason.{why}") for name, why in unused.items()},
        untrained=classes.unseen,
        class_sources=tuple(name for name in others if name in tied),
        of_other_rows=tuple(name for name in others if name in of_other_rows),
        counts=prepared.counts if prepared.count_column else None,
    )


def _why_unused(prepared: PreparedTable, name: str) -> str | None:
    """Judged on the training rows, where that is possible."""
    if prepared.training is prepared.table or prepared.why_unused[name] in _OF_THE_FILE:
        return prepared.why_unused[name]
    return why_no_measurement(prepared.training, name)


def _unused_notes(prepared: PreparedTable, unused: dict[str, str], numeric: Container[str]) -> list[Message]:
    notes, table = [], prepared.table
    # If files named train and test were stacked, offer the condition that keeps them apart.
    source = table.with_role("source")
    if source and not prepared.formulas.test_where and why_no_measurement(table, source) != "source":
        notes.append(Message("note.split_source", {"test": split_condition(table, source)}))
    unsaid = [name for name, why in unused.items() if why not in _SAID_ELSEWHERE]
    explained = [name for name in unsaid if name in numeric or unused[name] in _WORTH_A_NOTE]
    if not_numeric := [name for name in unsaid if name not in explained]:
        notes.append(Message("note.not_numeric", {"columns": not_numeric}))
    for name in explained:
        reason = Message(f"reason.{unused[name]}")
        notes.append(Message("note.not_a_feature", {"column": name, "reason": reason}))
    return notes


def _grouping(prepared: PreparedTable, name: str, labels: Labels) -> str | None:
    """Judged on every row, since a subject may have one training row and one test row."""
    found = grouping_of(prepared.table, name, prepared.why_unused[name])
    if found != "subject" or prepared.why_unused[name] == "subject" or names_a_person(name):
        return found
    # Any other id may only spell the class again, as species_id does. Or it numbers the rows, and starts
    # again in each class or in the test set. Only an "id" that starts again at each visit is a subject.
    ids, numbers = read_levels(prepared.training, name), prepared.training[name].numbers
    repeats_in_a_class = len(np.unique(ids.codes * (len(labels.names) + 1) + labels.codes)) < len(ids.codes)
    per_visit = repeats_in_a_class and "id" in name_words(name).split()
    numbers_rows = numbers and counts_rows(numbers.values, first=False) and not per_visit
    return None if numbers_rows or _repeats_the_class(ids.values, labels) else found


def _ids(prepared: PreparedTable, names: list[str], subjects: tuple[str, ...]) -> tuple[str, ...]:
    """The one that names a row best comes first."""
    why = prepared.why_unused
    found = (name for name in names if name in subjects or _names_rows(prepared.table, name, why[name]))

    def weaknesses(name: str) -> tuple[bool, ...]:
        return why[name] == "row_number", name in subjects, not is_id(name, why[name])

    return tuple(sorted(found, key=weaknesses))


def _names_rows(table: Table, name: str, unused_because: str | None) -> bool:
    """Whether its cells would tell who or what a row is."""
    if unused_because in ("row_number", "subject") or is_id(name, unused_because):
        return True
    return unused_because == "text" and len(table[name].cells.unique()) > 0.75 * table.rows


def _settle_features(
    table: Table, why_unused: dict[str, str | None], labels: Labels, text_categories: dict[str, int]
) -> list[Message]:
    """Change `why_unused`: leave out copies of the class, and if no feature is left, take what there is."""
    numeric = {name: numbers for name in why_unused if (numbers := table[name].numbers)}
    for name, numbers in numeric.items():
        if why_unused[name] is None and _repeats_the_class(numbers.values, labels):
            why_unused[name] = "class_copy"
    repeating = [
        name
        for name, count in text_categories.items()
        if why_unused.get(name) == "text" and 2 * count <= table.rows
    ]
    if repeating and all(why_unused[name] in _NO_INFORMATION for name in numeric):
        why_unused.update(dict.fromkeys(repeating))
        return [Message("note.categories_alone", {"columns": repeating})]
    harmless = [name for name in numeric if why_unused[name] not in _GIVEAWAYS]
    if harmless and all(why_unused[name] for name in numeric):
        why_unused.update(dict.fromkeys(harmless))
        return [Message("note.last_resort", {"columns": harmless})]
    return []


def _text_level_count(table: Table, name: str) -> int:
    """0 for a column of numbers, and for one that cannot be a category."""
    labels = None if table[name].numbers else read_labels(table, name)
    return len(labels.names) if labels and 1 < len(labels.names) <= MAX_LEVELS else 0


def _other_candidates(table: Table, ranked: list[Candidate], close: list[Candidate]) -> list[Message]:
    notes = []
    if names := [Message("list.quoted", {"text": each.name}) for each in close]:
        # In parts, since one long list would be cut short.
        others = [names[start : start + LONGEST_LIST] for start in range(0, len(names), LONGEST_LIST)]
        notes.append(Message("note.class_guessed", {"column": ranked[0].name, "others": others}))
    for each in ranked[1:]:
        if each.too_many and not ranked[0].declared:
            count = each.count or len(table[each.name].cells.unique())
            fields = {"column": each.name, "count": count, "limit": MAX_CLASSES}
            notes.append(Message("note.too_many_classes", fields))
    return notes


def _repeats_the_class(column: Floats, labels: Labels) -> bool:
    """Whether the column holds the class again, as a numeric code."""
    known = (labels.codes != NO_CLASS) & ~np.isnan(column)
    codes, values = labels.codes[known], column[known]
    count = len(labels.names)
    if count < 2 or len(codes) < 3 * count:
        return False
    of_class = np.full(count, np.nan)
    of_class[codes] = values
    return bool((of_class[codes] == values).all()) and len(np.unique(of_class)) == count


def _checked_labels(table: Table, column: str) -> Labels:
    table[column].check()
    labels = read_labels(table, column)
    if labels is None or len(labels.names) > MAX_CLASSES:
        count = len(labels.names if labels else table[column].cells.unique())
        if split := median_split(table, column):
            raise InputError("measured_class", column=column, count=count, name=split[0], formula=split[1])
        raise InputError("too_many_classes", column=column, count=count, limit=MAX_CLASSES)
    if not labels.names:
        raise InputError("class_column_empty", column=column)
    if len(labels.names) == 1:
        code = "single_class_by_case" if labels.case_variants else "single_class"
        raise InputError(code, column=column, value=quoted(labels.names[0]), spellings=labels.case_variants)
    return labels
