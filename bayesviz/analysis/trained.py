"""All that it takes to classify new rows, but for the rule. It comes from a table, or from a saved file."""

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.columns import with_logarithms
from bayesviz.analysis.explanation import far_from_every_class
from bayesviz.analysis.row_notes import partly_measured, rows_note
from bayesviz.caching import cached
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.classifier import Classifier
from bayesviz.core.model import log_likelihoods
from bayesviz.datasets.new_rows import NewRows, Outline, match_rows
from bayesviz.datasets.table import Table
from bayesviz.progress import Job, Steps
from bayesviz.settings import FIT, Names
from bayesviz.text import Message


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """All about new rows that does not depend on the rule."""

    logs: Floats  # (n, K)
    far: Bools  # (n,)
    notes: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Trained:
    outline: Outline
    classes: Names  # those that are not left out
    kinds: dict[str, str]  # of the features, in their order
    levels: dict[str, Names]  # of the categories and the indicators
    classifier: Classifier
    _jobs: WeakValueDictionary[Table, Job[Likelihoods]] = field(default_factory=WeakValueDictionary)

    @property
    def features(self) -> Names:
        return tuple(self.kinds)

    def likelihoods_job(self, table: Table) -> Job[Likelihoods]:
        """Only its holder keeps it, since the rows are a visitor's own."""
        return self._jobs.setdefault(table, Job(partial(self._likelihoods, table)))

    def matched(self, table: Table, labelled: bool = False) -> Steps[NewRows]:
        # A table keeps the numbers that it has read, so a wide one can be read a column to a step.
        for name in self.kinds:
            if name in table.cells and name not in self.levels:
                table.numbers(name)
                yield 0
        return match_rows(table, self.outline, self.features, labelled, self.levels)

    def as_fitted(self, given: Floats, numbers: Ints) -> tuple[Floats, list[Message]]:
        """With logarithms, and with NaN for each level that the fit never saw, and notes on those."""
        values, notes, tables = given.copy(), [], self.classifier.tables
        for name in self.levels:
            column = values[:, at := self.features.index(name)]
            unseen = ~np.isnan(column) & ~np.isin(column, tables[at].levels if at in tables else (0, 1))
            column[unseen] = np.nan
            notes += rows_note("unseen_level", numbers[unseen], column=name)
        return with_logarithms(values, self.kinds, numbers), notes

    def _likelihoods(self, table: Table) -> Steps[Likelihoods]:
        new = yield from self.matched(table)
        values, unseen = self.as_fitted(new.values, np.arange(table.rows) + 1)
        nearest = np.empty(table.rows)
        log_likelihood = yield from log_likelihoods(self.classifier, values, nearest)
        measured = np.delete(~np.isnan(values), list(self.classifier.tables), axis=1)
        far = far_from_every_class(nearest, measured.sum(axis=1))
        notes = (
            *new.notes,
            *unseen,
            *rows_note("partly_measured", np.flatnonzero(partly_measured(new.values)) + 1),
            *rows_note("unmeasured", np.flatnonzero(np.isnan(values).all(axis=1)) + 1),
            *rows_note("far", np.flatnonzero(far) + 1),
        )
        return Likelihoods(log_likelihood, far, notes)


@cached(FIT)
def trained_of(analysis: Analysis) -> Trained:
    features, columns = analysis.features, analysis.columns
    return Trained(
        Outline.of(analysis.dataset, features),
        analysis.classes,
        {name: columns.kind(name) for name in features},
        {name: levels for name in features if (levels := columns.levels(name))},
        analysis.fit.classifier,
    )
