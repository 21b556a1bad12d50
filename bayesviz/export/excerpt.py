"""The part of a user's table that may be passed on. A file is recorded from it alone, so no more leaks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.names import find_name, unnamed
from bayesviz.settings import Measurements, Names, Settings
from bayesviz.text import Message

# They name classes, columns and values that are not passed on. The excerpt has them already applied.
PRIVATE_SETTINGS = ("read", "compute", "keep_where", "test_where", "count", "omit")
# The fields of a note that quotes the table.
QUOTING_FIELDS = {"value", "values", "text", "words", "names", "formula", "test"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Excerpt(Dataset):
    """Rows keep their numbers, and classes their places in the palette. The rest are blank and nameless."""

    rows: Bools = field(repr=False)
    known_levels: Mapping[str, Levels] = field(repr=False)

    @property
    def names(self) -> Names:
        return self.default_features

    @property
    def is_kept(self) -> Bools:
        return self.rows

    def levels(self, column: str) -> Levels:
        return self.known_levels[column]


def includable(analysis: Analysis) -> Names:
    """The columns that a teacher may add for students to tick."""
    dataset, columns = analysis.dataset, analysis.columns
    usable = {*dataset.columns, *dataset.text_categories}
    refused = {*analysis.features, *columns.reserved, *dataset.ids}
    return tuple(name for name in dataset.names if name in usable - refused)


def checked_includes(analysis: Analysis, given: Iterable[str]) -> Names:
    """The names as the table spells them. Raises InputError for a column that cannot be included."""
    dataset, allowed, found = analysis.dataset, includable(analysis), []
    for typed in given:
        if (name := find_name(typed, [*dataset.names, dataset.label])) is None:
            raise InputError("unknown_column", name=typed[:60], names=dataset.names)
        if name in allowed:
            found.append(name)
        elif name not in (*analysis.features, dataset.label):
            is_private = name in (*dataset.ids, analysis.columns.group)
            raise InputError("include_id" if is_private else "include_unusable", name=name)
    return tuple(found)


def excerpt_of(analysis: Analysis, more: Iterable[str] = ()) -> Analysis:
    """The same classifier, on only its features, these other columns, its class, and its training rows."""
    dataset, columns, wanted = analysis.dataset, analysis.columns, {*analysis.features, *more}
    names = tuple(name for name in dataset.names if name in wanted)
    rows = dataset.is_training & (analysis.codes != NO_CLASS)
    if analysis.settings.group:
        rows &= dataset.levels(analysis.settings.group).codes != NO_CLASS
    levels = {name: _of_rows(dataset.levels(name), rows) for name in names if columns.levels(name)}
    if columns.group:
        groups = _of_rows(dataset.levels(columns.group), rows)
        levels[columns.group] = replace(groups, names=tuple(map(unnamed, range(len(groups.names)))))
    numeric = [at for at, name in enumerate(dataset.columns) if name in wanted]
    classes = tuple(
        name if name in analysis.classes else unnamed(k) for k, name in enumerate(dataset.classes)
    )
    excerpt = Excerpt(
        name=dataset.name,
        label=dataset.label,
        classes=classes,
        codes=np.where(rows, dataset.codes, NO_CLASS),
        columns=tuple(dataset.columns[at] for at in numeric),
        values=np.where(rows[:, None], dataset.values[:, numeric], np.nan),
        default_features=names,
        subjects=(columns.group,) if columns.group else (),
        sites=(columns.suggested_group,) if columns.suggested_group else (),
        chosen_label=dataset.chosen_label,
        untrained=tuple(name for name in classes if name not in analysis.classes),
        class_sources=tuple(name for name in dataset.class_sources if name in wanted),
        counts=None if dataset.counts is None else dataset.counts * rows,
        rows=rows,
        known_levels=levels,
    )
    return Analysis(excerpt, _settings_for(excerpt, analysis))


def _of_rows(levels: Levels, rows: Bools) -> Levels:
    """For every row, but with only the levels that these rows have."""
    return replace(levels, codes=np.where(rows, levels.codes, NO_CLASS)).take(np.ones_like(rows))


def _settings_for(excerpt: Excerpt, analysis: Analysis) -> Settings:
    settings, features = analysis.settings, analysis.features

    def held(names: Names) -> Names:
        return tuple(name for name in names if name in excerpt.names)

    def placed(values: Measurements) -> Measurements:
        """A level is given by its position, which may have moved."""
        found = []
        for name, value in (pair for pair in values if pair[0] in excerpt.names):
            if analysis.columns.kind(name) != "category":
                found.append((name, value))
            elif (level := analysis.columns.levels(name)[int(value)]) in excerpt.levels(name).names:
                found.append((name, float(excerpt.levels(name).names.index(level))))
        return tuple(found)

    if settings.row and not excerpt.rows[settings.row - 1]:  # the row on the screen stays, as a typed point
        values = analysis.columns.values(features)[settings.row - 1].tolist()
        point = tuple(pair for pair in zip(features, values, strict=True) if not np.isnan(pair[1]))
        settings = replace(settings, row=None, point=point, spot=())
    declared = held((*settings.category, *settings.indicator))
    return replace(
        settings.with_defaults([*PRIVATE_SETTINGS, "searched"]),
        features=None if features == excerpt.names else features,
        drop=tuple(name for name in declared if name not in features),
        slice=placed(settings.slice),
        point=placed(settings.point),
        log=held(settings.log),
        category=held(settings.category),
        indicator=held(settings.indicator),
        picked=held(settings.picked),
        axes=held(settings.axes),
        pairs=held(settings.pairs),
    )


def notes_for(excerpt: Excerpt, notes: Iterable[Message]) -> list[Message]:
    """The reader's notes that may be passed on with it, and one that says where to find any others."""
    held, found, withheld = {*excerpt.names, excerpt.label}, [], 0
    for note in notes:
        about = {*note.fields.get("columns", ()), *filter(None, [note.fields.get("column")])}
        if note.key == "note.numbers_as_text":  # the column was wanted as a feature, and is not one
            found.append(Message("note.numbers_as_text_unquoted", note.fields))
        elif "condition" in note.fields or (about and about.isdisjoint(held)):
            continue
        elif about <= held and not _quotes_other_cells(excerpt, note):
            found.append(note)
        else:
            withheld += 1
    return [*found, Message("note.withheld", {"count": withheld})] if withheld else found


def _quotes_other_cells(excerpt: Excerpt, note: Message) -> bool:
    if QUOTING_FIELDS.isdisjoint(note.fields) and not note.about:
        return False
    rows = note.fields.get("rows") or [*filter(None, [note.fields.get("row")])]
    return not (
        "column" in note.fields and not note.about and rows and excerpt.rows[np.array(rows) - 1].all()
    )
