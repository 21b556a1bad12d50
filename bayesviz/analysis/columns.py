"""What kind of feature each column is, and the step from a table's values to the fitted values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesviz.core import InputError
from bayesviz.core.arrays import Floats, Ints
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.names import find_name, notes_about
from bayesviz.lazy import lazy
from bayesviz.settings import Names, Settings
from bayesviz.text import Message

_WORDS_FOR_COUNT = ("freq", "frequency", "count", "counts", "度数")
_OF_ROLES = ("note.too_many_classes", "note.renamed")  # they matter even if the column is not in use


@dataclass(frozen=True, eq=False)
class Columns:
    dataset: Dataset
    settings: Settings

    @lazy
    def _numeric(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.dataset.columns)}

    def kind(self, name: str) -> str:
        """One of "measurement", "logged", "indicator" and "category"."""
        if name in self.settings.indicator:
            return "indicator"
        if name in self.settings.category or name not in self._numeric:
            return "category"
        return "logged" if name in self.settings.log else "measurement"

    def levels(self, name: str) -> Names:
        """Empty unless it is a category or an indicator."""
        return self.dataset.levels(name).names if self.kind(name) in ("category", "indicator") else ()

    @lazy
    def reserved(self) -> Names:
        """The columns that cannot be features: the group, the count, and that of a test COLUMN=VALUE."""
        return (*filter(None, [self.group, self.dataset.count_column]), *self.markers)

    @property
    def markers(self) -> Names:
        test = self.dataset.prepared and self.dataset.prepared.test
        return test.columns if test and test.is_marker else ()

    @lazy
    def default_features(self) -> Names:
        """The features if the settings name none."""
        return self._among(
            {*self.dataset.default_features, *self.settings.category, *self.settings.indicator}
        )

    @lazy
    def selectable(self) -> Names:
        """The columns that the sidebar offers as features."""
        chosen = self.settings.features or ()
        return self._among({*self._numeric, *self.dataset.text_categories, *self.default_features, *chosen})

    def _among(self, names: set[str]) -> Names:
        """These names in the table's order, without the reserved and the unused ones."""
        names = names.difference(self.reserved, self.settings.unused)
        return tuple(name for name in self.dataset.names if name in names)

    @lazy
    def group(self) -> str | None:
        """The column whose rows are held out together: the chosen one, or else one that names subjects."""
        settings = self.settings
        taken = {*settings.named_columns, *self.dataset.default_features}
        return settings.group or next((name for name in self.dataset.subjects if name not in taken), None)

    @property
    def suggested_group(self) -> str | None:
        """While no column is the group: one that may have to be."""
        possible = (*self.dataset.subjects, *self.dataset.sites)
        return None if self.group else next((n for n in possible if n not in self.settings.unused), None)

    def given_values(self, features: Names) -> Floats:
        """(all rows, features) in their own units, with a level as its position, and NaN where missing."""
        values = np.empty((len(self.dataset.codes), len(features)), order="F")
        for at, name in enumerate(features):
            self.dataset.check(name)
            has_levels = self.kind(name) in ("category", "indicator")
            values[:, at] = (
                self.dataset.levels(name).values
                if has_levels
                else self.dataset.values[:, self._numeric[name]]
            )
        return values

    def values(self, features: Names) -> Floats:
        """Like `given_values`, and also NaN for a level that only test rows have, and for no logarithm."""
        values = self.given_values(features)
        for name, column in zip(features, values.T, strict=True):
            if levels := self.levels(name):
                column[column >= len(levels)] = np.nan
            elif self.kind(name) == "logged":
                column[column <= 0] = np.nan
        return values

    def as_fitted(self, values: Floats, features: Names, numbers: Ints | None = None) -> Floats:
        """Take the logarithms of logged features. An error refers to rows by `numbers`, or counts from 1."""
        logged = [at for at, name in enumerate(features) if self.kind(name) == "logged"]
        if not logged:
            return values
        if len(bad := np.argwhere(values[:, logged] <= 0)):
            row, at = bad[0, 0], logged[bad[0, 1]]
            number = int(row + 1 if numbers is None else numbers[row])
            raise InputError(
                "not_positive", row=number, features=[features[at]], value=f"{values[row, at]:.10g}"
            )
        fitted = values.copy()
        fitted[:, logged] = np.log(values[:, logged])
        return fitted

    def fitted_row(self, values: Mapping[str, float], features: Names) -> Floats:
        """(1, features): these values as they are fitted, and NaN for the other features."""
        return self.as_fitted(np.array([[values.get(name, np.nan) for name in features]]), features)

    def overruled(self, asked: Names | None) -> list[Message]:
        """Why some of the columns that were asked for as features are not features."""
        reasons = (
            dict.fromkeys(self.settings.drop, "note.feature_dropped")
            | dict.fromkeys(self.reserved, "note.feature_marks_test")
            | {self.group: "note.feature_is_group", self.dataset.count_column: "note.feature_is_count"}
        )
        names = dict.fromkeys(find_name(name, self.dataset.names) for name in asked or ())
        return [Message(reasons[name], {"name": name}) for name in names if name and name in reasons]

    def _would_be_measurement(self, name: str, features: Names) -> bool:
        """Whether a column of text would be a feature if it held numbers."""
        settings = self.settings
        if name in (self.dataset.label, *self.reserved, *settings.category, *settings.indicator):
            return False
        return name in features or not (settings.features or name in settings.drop)

    def in_use(self, features: Names) -> set[str]:
        """The columns whose cells have a part in the result."""
        used = {self.dataset.label, *features, *self.reserved}
        return self.dataset.prepared.with_inputs(used) if self.dataset.prepared else used

    def notes(self, features: Names) -> list[Message]:
        """The reader's notes that still apply to these features, and the notes on their levels."""
        decided, in_use, notes = {*features, *self.reserved, *self.settings.drop}, self.in_use(features), []
        for note in self.dataset.notes:
            if note.key == "note.not_numeric":
                unused = [name for name in note.fields["columns"] if name not in decided]
                notes += [Message(note.key, {"columns": unused})] if unused else []
            elif note.key == "note.not_a_feature":
                notes += [] if note.fields["column"] in decided else [note]
            elif note.key == "note.numbers_as_text":
                notes += [note] if self._would_be_measurement(note.fields["column"], features) else []
            elif note.key in ("note.categories_alone", "note.last_resort"):
                notes += [note] if features == self.default_features else []
            else:
                notes += [note] if note.key in _OF_ROLES else notes_about([note], in_use)
        if column := self.dataset.count_column:
            notes.append(Message("note.count", {"name": column}))
        elif self.settings.features is None:
            notes += (
                Message("note.may_count", {"name": name})
                for name in features
                if name.casefold() in _WORDS_FOR_COUNT
            )
        has_levels = [
            *(name for name in features if self.levels(name)),
            *filter(None, [self.group]),
            *self.markers,
        ]
        return notes + [note for name in has_levels for note in self.dataset.levels(name).notes]
