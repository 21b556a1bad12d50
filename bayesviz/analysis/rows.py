"""The rows that are fitted, and how they are held out. They can be cached, as they refer to no table."""

from dataclasses import dataclass, replace

import numpy as np

from bayesviz.analysis.columns import Columns
from bayesviz.core import InputError
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.checks.folds import Folds
from bayesviz.core.classifier import Classifier, Design
from bayesviz.core.covariance import Recipe
from bayesviz.core.model import fit_classifier, hold_out
from bayesviz.datasets.levels import NO_CLASS, Levels
from bayesviz.datasets.options import MAX_LEVELS
from bayesviz.evaluation.split import stratified_folds
from bayesviz.lazy import lazy
from bayesviz.progress import Steps
from bayesviz.settings import Names, Settings
from bayesviz.text import Message

USUAL_FOLDS, MOST_GROUPS = 10, 200
MOST_SHRUNK_WORK = 500_000_000


def can_afford_leave_one_out(n: int, K: int, d: int, recipe: Recipe) -> bool:
    """With shrinkage or Fisher's axes, leave-one-out needs new factorisations for each of the n rows."""
    is_slow = d and (recipe.shrinkage or recipe.for_table(K, d).dimensions)
    return not is_slow or n * K * (d + 10) ** 3 <= MOST_SHRUNK_WORK


@dataclass(frozen=True, eq=False)
class Scheme:
    """How rows are held out: one by one, group by group, or in seeded folds."""

    codes: Ints  # (n,)
    groups: Ints | None = None  # (n,) positions in `names`
    names: Names = ()
    column: str | None = None  # the name of the group column
    n_folds: int | None = None  # None if each row or group is a fold of its own
    seed: int = 0
    forced: bool = False  # True if folds are used because leave-one-out would take too long
    is_chosen: bool = False  # True if the user named the group column

    @staticmethod
    def of(codes: Ints, column: str | None, levels: Levels | None, d: int, settings: Settings) -> "Scheme":
        """`levels` are those of the group column, for these rows."""
        n_folds, K = settings.folds, int(codes.max()) + 1
        if levels is not None:
            groups, names = levels.with_blanks_apart()
            scheme = Scheme(codes, groups, names, column, seed=settings.seed, is_chosen=bool(settings.group))
            # A default group in which no row has company changes nothing.
            if scheme.is_chosen or scheme.is_grouped:
                # If a class lies in one group, use no folds, so that the error can name that group.
                if any(np.ptp(groups[codes == k]) == 0 for k in range(K)):
                    return scheme
                usual = USUAL_FOLDS if scheme.units > MOST_GROUPS else None
                return replace(scheme, n_folds=n_folds or usual)
        if n_folds or can_afford_leave_one_out(len(codes), K, d, settings.recipe):
            return Scheme(codes, n_folds=n_folds, seed=settings.seed)
        return Scheme(codes, n_folds=USUAL_FOLDS, seed=settings.seed, forced=True)

    def for_rows(self, rows: Bools) -> "Scheme":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, codes=self.codes[rows], groups=groups)

    @property
    def kind(self) -> str:
        return "groups" if self.groups is not None else "folds" if self.n_folds else "leave_one_out"

    @lazy
    def units(self) -> int:
        """How many rows or groups there are."""
        return len(self.codes if self.groups is None else np.unique(self.groups))

    @property
    def is_grouped(self) -> bool:
        """Whether any group has more than one row."""
        return self.units < len(self.codes)

    @property
    def count(self) -> int:
        """The number of folds."""
        return min(self.n_folds or self.units, self.units)

    @lazy
    def folds(self) -> Folds:
        if self.n_folds:
            numbers = stratified_folds(self.codes, self.n_folds, self.seed, self.groups)
            return Folds.of(numbers, len(self.codes))
        return Folds.of(self.groups, len(self.codes))

    @lazy
    def fold_titles(self) -> list[Message]:
        """Each fold's title, indexed by the fold's name in `folds`."""
        if self.n_folds:
            return [Message("scheme.fold", {"number": fold + 1}) for fold in range(self.count)]
        return [Message("scheme.group", {"column": self.column, "name": name}) for name in self.names]

    def describe(self, use: str) -> Message:
        """The scheme in words. `use` is "title", "how" (a phrase) or "about" (a sentence)."""
        if self.is_grouped:
            kind = "group_folds" if self.n_folds else "groups"
        else:
            kind = "folds" if self.n_folds else "leave_one_out"
        fields = {"column": self.column, "folds": self.count, "seed": self.seed}
        return Message(f"scheme.{use}_{kind}", fields)

    @property
    def notes(self) -> list[Message]:
        return [Message("scheme.forced", {"folds": self.count})] if self.forced else []

    @property
    def default_group(self) -> str | None:
        return None if self.is_chosen else self.column


@dataclass(frozen=True, eq=False)
class Incomplete:
    """The rows that have a class, but are skipped for a blank feature. Their absence can cause an error."""

    numbers: Ints  # (m,)
    codes: Ints  # (m,)
    blank: Bools  # (m, features)
    differs: Bools  # (m, features): True for a value other than that of the class's first complete row

    @staticmethod
    def of(values: Floats, codes: Ints, used: Bools, incomplete: Bools) -> "Incomplete":
        firsts = np.flatnonzero(used)[np.unique(codes[used], return_index=True)[1]]
        own, blank = values[incomplete], np.isnan(values[incomplete])
        differs = ~blank & (own != values[firsts[codes[incomplete]]])
        return Incomplete(np.flatnonzero(incomplete) + 1, codes[incomplete], blank, differs)

    def explained(self, error: InputError, features: Names) -> InputError:
        """An error from the core, led by the skipped rows that would have prevented it, if there are any."""
        rows = self.codes == error.fields["label"] if "label" in error.fields else self.codes >= 0
        if error.code.startswith("constant"):
            rows &= self.differs[:, error.fields["features"]].any(axis=1)
        elif not error.code.startswith(("too_few_rows", "holdout_single")):
            return error
        if not rows.any():
            return error
        blank = [features[at] for at in np.flatnonzero(self.blank[rows].any(axis=0))]
        (context,) = rows_note("skipped_for", self.numbers[rows], features=blank)
        return InputError(error.code, **error.fields, context=context, blank=blank)


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that are fitted. Each has a class, every feature and any group, and is not a test row."""

    features: Names
    classes: Names
    numbers: Ints  # (n,) as the user counts them, from 1. A row with a count is repeated
    values: Floats  # (n, features), as they are fitted
    codes: Ints  # (n,)
    skipped: Ints  # numbers of the rows that lack something
    design: Design
    scheme: Scheme
    incomplete: Incomplete
    class_column: str | None  # of a user's table, where it may be the wrong one

    @staticmethod
    def of(
        columns: Columns, features: Names, group: str | None, classes: Names, codes: Ints, excluded: Bools
    ) -> "Rows":
        """`codes` and `excluded` cover all rows of the table. `excluded` marks rows left out on purpose."""
        if not features:
            raise InputError("no_features")
        settings, values = columns.settings, columns.given_values(features)
        dataset, groups = columns.dataset, None
        if group:
            dataset.check(group)
            groups = dataset.levels(group)
        labelled = (codes != NO_CLASS) & ~excluded
        if groups and settings.group:  # a default group skips no row, so that it never changes the fit
            labelled &= groups.codes != NO_CLASS
        used = labelled & ~np.isnan(values).any(axis=1)
        _check_classes(features, classes, np.isnan(values[labelled]), codes[labelled])
        samples = dataset.samples(used)
        fitted = columns.as_fitted(values[samples], features, samples + 1)
        categories = tuple(at for at, name in enumerate(features) if columns.kind(name) == "category")
        for at in categories:
            if (count := len(np.unique(fitted[:, at]))) > MAX_LEVELS:
                raise InputError("too_many_levels", features=[features[at]], count=count, limit=MAX_LEVELS)
        design = Design(np.arange(len(classes)), settings.recipe, categories, settings.smoothing)
        groups = groups and replace(groups, codes=groups.codes[samples])
        scheme = Scheme.of(codes[samples], group, groups, len(features) - len(categories), settings)
        skipped = np.flatnonzero(~used & ~excluded) + 1
        incomplete = Incomplete.of(values, codes, used, labelled & ~used)
        label = None if dataset.bundled else dataset.label
        return Rows(
            features, classes, samples + 1, fitted, codes[samples], skipped, design, scheme, incomplete, label
        )

    @lazy
    def X(self) -> Floats:
        """(n, d): the measurements alone, which the Gaussians are fitted to."""
        return self.design.measurements(self.values)

    @property
    def skipped_notes(self) -> list[Message]:
        return rows_note("skipped_grouped" if self.scheme.is_chosen else "skipped", self.skipped)

    @property
    def notes(self) -> list[Message]:
        return [*self.skipped_notes, *self.scheme.notes]

    def fit(self) -> Classifier:
        try:
            return fit_classifier(self.design, self.values, self.codes)
        except InputError as error:
            raise self._with_class_column(error) from None

    def held_out(self) -> Steps[Floats]:
        """(n, K) held-out log-likelihoods. Call this only after `fit` has succeeded."""
        try:
            return (yield from hold_out(self.design, self.values, self.codes, self.scheme.folds))
        except InputError as error:
            raise self._with_class_column(error) from None

    def _with_class_column(self, error: InputError) -> InputError:
        """As `with_names`. An error about the classes also names their column."""
        error = self.with_names(error)
        names_class = "label" in error.fields.get("cause", error).fields
        if self.class_column and (names_class or error.code == "too_few_rows_pooled"):
            return InputError(error.code, **error.fields, class_column=self.class_column)
        return error

    def with_names(self, error: InputError) -> InputError:
        """An error from the core, with the table's own names for columns, classes, rows and folds."""
        explained = self.incomplete.explained(error, self.features)
        return explained.with_names(self.features, self.classes, self._listed, self.scheme.fold_titles)

    @lazy
    def _listed(self) -> list[int]:
        numbers: list[int] = self.numbers.tolist()
        return numbers


def _check_classes(features: Names, classes: Names, missing: Bools, codes: Ints) -> None:
    if not (counts := np.bincount(codes, minlength=len(classes))).all():
        raise InputError("class_absent", label=classes[counts.argmin()])
    complete = np.bincount(codes[~missing.any(axis=1)], minlength=len(classes))
    if not complete.any():
        raise InputError("no_complete_rows", features=[features[missing.sum(axis=0).argmax()]])
    if not complete.all():
        emptiest = features[missing[codes == complete.argmin()].sum(axis=0).argmax()]
        raise InputError("class_incomplete", label=classes[complete.argmin()], features=[emptiest])


def partly_measured(values: Floats) -> Bools:
    """(n,) the rows that lack some cells but not all. A column that is wholly absent has its own note."""
    missing = np.isnan(values)
    return np.asarray(missing[:, ~missing.all(axis=0)].any(axis=1) & ~missing.all(axis=1))


def rows_note(key: str, numbers: Ints, **more: object) -> list[Message]:
    """A note that names these rows, or none if there are none."""
    rows = list(dict.fromkeys(numbers.tolist()))  # a row with a count is named once
    return [Message(f"rows_note.{key}", {"count": len(rows), "rows": rows, **more})] if rows else []
