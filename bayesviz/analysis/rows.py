"""The rows that are fitted, with all that says how. They do not refer to the table, so they can be cached."""

from dataclasses import dataclass

import numpy as np

from bayesviz.analysis.columns import Columns
from bayesviz.analysis.row_notes import rows_note
from bayesviz.analysis.scheme import Scheme
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.classifier import Classifier, Design
from bayesviz.core.model import fit_classifier, hold_out
from bayesviz.datasets.dataset import NO_CLASS
from bayesviz.datasets.options import MAX_LEVELS
from bayesviz.lazy import lazy
from bayesviz.progress import Steps
from bayesviz.settings import Names
from bayesviz.text import Message


@dataclass(frozen=True, eq=False)
class Rows:
    """Those that are no test rows, and have a class, a value for every feature and, if need be, a group."""

    features: Names
    classes: Names
    numbers: Ints  # (n,) as the user counts them, from 1
    values: Floats  # (n, features), as they are fitted
    codes: Ints  # (n,)
    skipped: Ints  # numbers of the rows that lack something
    design: Design
    scheme: Scheme

    @staticmethod
    def of(columns: Columns, features: Names, classes: Names, codes: Ints, aside: Bools) -> "Rows":
        """`codes` and `aside`, which marks the rows that are left out on purpose, are of all rows."""
        if not features:
            raise InputError("no_features")
        settings, values, groups = columns.settings, columns.values(features), columns.groups
        labelled = (codes != NO_CLASS) & ~aside & (True if groups is None else groups.codes != NO_CLASS)
        used = labelled & ~np.isnan(values).any(axis=1)
        _check_classes(features, classes, np.isnan(values[labelled]), codes[labelled])
        numbers = np.flatnonzero(used) + 1
        fitted = columns.as_fitted(values[used], features, numbers)
        categories = tuple(at for at, name in enumerate(features) if columns.kind(name) == "category")
        for at in categories:
            if (count := len(np.unique(fitted[:, at]))) > MAX_LEVELS:
                raise InputError("too_many_levels", features=[features[at]], count=count, limit=MAX_LEVELS)
        design = Design(np.arange(len(classes)), settings.recipe, categories, settings.smoothing)
        group_codes, names = (groups.codes[used], groups.names) if groups else (None, ())
        scheme = Scheme.of(codes[used], group_codes, names, len(features) - len(categories), settings)
        return Rows(
            features,
            classes,
            numbers,
            fitted,
            codes[used],
            np.flatnonzero(~used & ~aside) + 1,
            design,
            scheme,
        )

    @lazy
    def X(self) -> Floats:
        """(n, d): the measurements alone, which the Gaussians are fitted to."""
        return self.design.measurements(self.values)

    @property
    def notes(self) -> list[Message]:
        return [
            *rows_note("skipped_grouped" if self.scheme.column else "skipped", self.skipped),
            *self.scheme.notes,
        ]

    def fit(self) -> Classifier:
        try:
            return fit_classifier(self.design, self.values, self.codes)
        except InputError as error:
            raise self.named(error) from None

    def held_out(self) -> Steps[Floats]:
        """(n, K) log-likelihoods by the scheme, for rows that have been fitted."""
        try:
            return (yield from hold_out(self.design, self.values, self.codes, self.scheme.folds))
        except InputError as error:
            raise self.named(error) from None

    def named(self, error: InputError) -> InputError:
        """One of the core's refusals, in the table's own names."""
        return error.named(self.features, self.classes, self._listed, self._fold_titles)

    @lazy
    def _listed(self) -> list[int]:
        numbers: list[int] = self.numbers.tolist()
        return numbers

    @lazy
    def _fold_titles(self) -> list[Message]:
        return self.scheme.fold_titles


def _check_classes(features: Names, classes: Names, missing: Bools, codes: Ints) -> None:
    if not (counts := np.bincount(codes, minlength=len(classes))).all():
        raise InputError("class_absent", label=classes[counts.argmin()])
    complete = np.bincount(codes[~missing.any(axis=1)], minlength=len(classes))
    if not complete.any():
        raise InputError("no_complete_rows", features=[features[missing.sum(axis=0).argmax()]])
    if not complete.all():
        emptiest = features[missing[codes == complete.argmin()].sum(axis=0).argmax()]
        raise InputError("class_incomplete", label=classes[complete.argmin()], features=[emptiest])
