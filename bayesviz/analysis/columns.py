"""What kind of feature each column is, and the step from a table's values to the fitted values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.datasets.dataset import Dataset, levels_of
from bayesviz.datasets.levels import Levels
from bayesviz.lazy import lazy
from bayesviz.settings import Names, Settings
from bayesviz.text import Message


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
        return levels_of(self.dataset, name).names if self.kind(name) in ("category", "indicator") else ()

    @lazy
    def test_marker(self) -> tuple[str, str] | None:
        """The column and the value that mark the test rows."""
        where = self.settings.test_where or ""
        column = max(
            (name for name in self.dataset.names if where.startswith(f"{name}=")), key=len, default=None
        )
        return None if column is None else (column, where[len(column) + 1 :])

    @property
    def reserved(self) -> Names:
        """The group column and the test column, which cannot be features."""
        return tuple(filter(None, [self.settings.group, self.test_marker and self.test_marker[0]]))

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
        """These names in the table's order, without the reserved ones."""
        return tuple(name for name in self.dataset.names if name in names and name not in self.reserved)

    @lazy
    def is_test(self) -> Bools:
        """(all rows,)"""
        if self.test_marker is None:
            return np.zeros(len(self.dataset.codes), dtype=bool)
        column, value = self.test_marker
        levels = levels_of(self.dataset, column)
        return np.asarray(levels.codes == levels.names.index(value))

    @property
    def groups(self) -> Levels | None:
        return None if self.settings.group is None else levels_of(self.dataset, self.settings.group)

    @property
    def suggested_group(self) -> str | None:
        """A column that looks like a subject or a site, while no column is the group."""
        return None if self.settings.group else next(iter(self.dataset.subjects), None)

    def values(self, features: Names) -> Floats:
        """(all rows, features) in their own units, with a level as its position, and NaN where missing."""
        values = np.empty((len(self.dataset.codes), len(features)), order="F")
        for at, name in enumerate(features):
            has_levels = self.kind(name) in ("category", "indicator")
            values[:, at] = (
                levels_of(self.dataset, name).values
                if has_levels
                else self.dataset.values[:, self._numeric[name]]
            )
        return values

    def as_fitted(self, values: Floats, features: Names, numbers: Ints | None = None) -> Floats:
        """Take the logarithms of logged features. An error refers to rows by `numbers`, or counts from 1."""
        return with_logarithms(values, {name: self.kind(name) for name in features}, numbers)

    def notes(self, features: Names) -> list[Message]:
        """The reader's notes that still apply to these features, and the notes on their levels."""
        in_use, notes = {*features, *self.reserved}, []
        for note in self.dataset.notes:
            if note.key == "note.not_numeric":
                unused = [name for name in note.fields["columns"] if name not in in_use]
                notes += [Message(note.key, {"columns": unused})] if unused else []
            elif note.key == "note.not_a_feature":
                notes += [] if note.fields["column"] in in_use else [note]
            elif features == self.default_features or note.key not in (
                "note.categories_alone",
                "note.last_resort",
            ):
                notes.append(note)
        has_levels = [*(name for name in features if self.levels(name)), *dict.fromkeys(self.reserved)]
        return notes + [note for name in has_levels for note in levels_of(self.dataset, name).notes]


def with_logarithms(values: Floats, kinds: Mapping[str, str], numbers: Ints | None = None) -> Floats:
    """`kinds` says what each column is, by its name."""
    logged = [at for at, kind in enumerate(kinds.values()) if kind == "logged"]
    if not logged:
        return values
    if len(bad := np.argwhere(values[:, logged] <= 0)):
        row, at = bad[0, 0], logged[bad[0, 1]]
        number = int(row + 1 if numbers is None else numbers[row])
        raise InputError(
            "not_positive", row=number, features=[list(kinds)[at]], value=f"{values[row, at]:.10g}"
        )
    fitted = values.copy()
    fitted[:, logged] = np.log(values[:, logged])
    return fitted
