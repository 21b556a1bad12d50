"""A dataset under some settings, with the fit and the scores that follow. The fit is cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz import core
from bayesviz.analysis.columns import Columns
from bayesviz.analysis.rows import Rows
from bayesviz.caching import cached, cached_job
from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.categories import LevelTable
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.core.classifier import Classifier
from bayesviz.core.covariance import Recipe, Scatter
from bayesviz.core.decision import Rule
from bayesviz.core.gaussian import Gaussian
from bayesviz.core.model import log_likelihoods
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.evaluation.calibration import Calibration
from bayesviz.evaluation.score import Score, group_effect
from bayesviz.lazy import lazy
from bayesviz.progress import Job, Steps, scale_progress
from bayesviz.settings import FIT, Names, Settings, search_text
from bayesviz.text import Message

WORDS_FOR_UNKNOWN = ("unknown", "unclassified", "undecided", "tbd", "不明", "未知", "未判定", "待判")


@dataclass(frozen=True, eq=False)
class FitResult:
    """A classifier with its log-likelihoods on its own table. None of it depends on the priors."""

    rows: Rows
    classifier: Classifier
    training: Floats  # (n, K) log-likelihoods
    held_out: Floats | None  # (n, K), or None where the rows cannot be held out
    holdout_error: core.InputError | None

    @property
    def tables(self) -> dict[str, LevelTable]:
        """The categories' tables of counts, by feature."""
        return {self.rows.features[at]: table for at, table in self.classifier.tables.items()}

    @property
    def holdout_problem(self) -> Message | None:
        return self.holdout_error.message if self.holdout_error else None

    @lazy
    def scatter(self) -> Scatter:
        return Scatter.of(self.rows.X, self.rows.codes, len(self.rows.classes))

    @lazy
    def calibration(self) -> Calibration | None:
        """Of the held-out rows."""
        if self.held_out is None:
            return None
        return Calibration.of(self.held_out, self.rows.codes, self.classifier.counts, self.rows.scheme.groups)

    @lazy
    def design_effect(self) -> float:
        """Of the held-out score, with the class frequencies as priors."""
        if self.held_out is None or self.rows.scheme.groups is None:
            return 1.0
        right = checked_rule(self.classifier.counts).decide(self.held_out) == self.rows.codes
        return group_effect(right, self.rows.scheme.groups)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Get one from `checks.checked`, which makes the two agree. Reading `fit` may raise InputError."""

    dataset: Dataset
    settings: Settings

    def with_settings(self, **changes: Any) -> "Analysis":
        settings = replace(self.settings, **changes)
        return self if settings == self.settings else Analysis(self.dataset, settings)

    def with_recipe(self, recipe: Recipe) -> "Analysis":
        return self.with_settings(**vars(recipe))

    @lazy
    def classes(self) -> Names:
        """The classes that are not left out."""
        left_out = (*self.settings.omit, *self.dataset.untrained)
        return tuple(name for name in self.dataset.classes if name not in left_out)

    @lazy
    def codes(self) -> Ints:
        """(all rows,) each one's position in `classes`, or NO_CLASS."""
        return (
            self.dataset.codes if self.classes == self.dataset.classes else self.recoded(self.dataset.codes)
        )

    def recoded(self, codes: Ints) -> Ints:
        """Turn positions among all of the table's classes into positions in `classes`."""
        kept = [
            self.classes.index(name) if name in self.classes else NO_CLASS for name in self.dataset.classes
        ]
        return np.array([*kept, NO_CLASS])[codes]  # NO_CLASS is -1, and so picks the last entry

    @property
    def omitted(self) -> Bools:
        """(all rows,) True for the rows of classes that are left out."""
        return np.asarray((self.codes == NO_CLASS) & (self.dataset.codes != NO_CLASS))

    @property
    def features(self) -> Names:
        return self.columns.default_features if self.settings.features is None else self.settings.features

    @property
    def candidates(self) -> Names:
        """The features that are searched: the default ones, and any other that is ticked.

        One that the last search tried stays, although the subset that was opened from it lacks it.
        """
        searched = self.settings.as_searched.features or ()
        wanted = {
            *self.features,
            *self.columns.default_features,
            *set(searched) & set(self.columns.selectable),
        }
        return tuple(name for name in self.dataset.names if name in wanted)

    def search_text(self, candidates: Names, stepwise: bool = False) -> str:
        """The value of `searched` for a search among these features."""
        are_usual = candidates == self.columns.default_features
        return search_text(self.settings, None if are_usual else candidates, stepwise)

    @lazy
    def unclassified(self) -> Bools:
        """(all rows,) True for the rows to be decided: their class is blank, or is named in `omit`."""
        named = [at for at, name in enumerate(self.dataset.classes) if name in self.settings.omit]
        return self.dataset.is_kept & np.isin(self.dataset.codes, [NO_CLASS, *named])

    @property
    def unknown_class(self) -> str | None:
        """A fitted class whose name suggests that it marks the rows to be decided."""
        unknown = (name for name in self.classes if name.casefold() in WORDS_FOR_UNKNOWN)
        return next(unknown, None) if len(self.classes) > 2 else None

    @lazy
    def columns(self) -> Columns:
        return Columns(self.dataset, self.settings)

    @lazy
    def measured(self) -> Names:
        """The features that the Gaussians have: all but the categories."""
        return tuple(name for name in self.features if self.columns.kind(name) != "category")

    @lazy
    def categories(self) -> Names:
        return tuple(name for name in self.features if self.columns.kind(name) == "category")

    @property
    def only_categories(self) -> bool:
        return bool(self.categories) and not self.measured

    @property
    def dimensions(self) -> int | None:
        """How many of Fisher's axes the means are confined to. None if they are the rows' own means."""
        return self.settings.recipe.for_table(len(self.classes), len(self.measured)).dimensions

    @property
    def axis_count(self) -> int:
        """How many Fisher axes there are."""
        return min(len(self.classes) - 1, len(self.measured))

    @property
    def model_name(self) -> str:
        return self.settings.model_name

    @lazy
    def fit(self) -> FitResult:
        return self.fitting.result()

    @lazy
    def fitting(self) -> Job[FitResult]:
        """The fit as a job, for a caller that shows its progress."""
        return _fit_job(self)

    @property
    def is_fitted(self) -> bool:
        """Whether `fit` can be read without a wait or an error."""
        try:
            return self.fitting.done and bool(self.fit)
        except core.InputError:
            return False

    @lazy
    def fit_error(self) -> core.InputError | None:
        """Why there is no fit, or no held-out score."""
        try:
            return self.fit.holdout_error
        except core.InputError as problem:
            return problem.with_names()  # a copy, whose traceback holds no arrays

    @property
    def gaussians(self) -> Sequence[Gaussian]:
        return self.fit.classifier.gaussians

    @lazy
    def counts(self) -> Ints:
        """Rows per class. Known even where the model cannot be fitted."""
        return np.bincount(self.complete_rows(self.features).codes)

    @lazy
    def rule(self) -> Rule:
        return self.rule_for(self.fit.classifier.counts)

    @lazy
    def training(self) -> Score:
        return Score.of(self.fit.training, self.fit.rows.codes, self.rule)

    @lazy
    def held_out(self) -> Score | None:
        held_out = self.fit.held_out
        return None if held_out is None else Score.of(held_out, self.fit.rows.codes, self.rule)

    @property
    def changed(self) -> int:
        """How many rows get another decision than they would with the class frequencies as priors."""
        at_frequencies = replace(self.rule, priors=checked_rule(self.fit.classifier.counts).priors)
        return int((at_frequencies.decide(self.fit.training) != self.training.decisions).sum())

    def rule_for(self, counts: Ints) -> Rule:
        return self.settings.rule_for(counts)

    def complete_rows(self, features: Names) -> Rows:
        """Models that differ only in shape, pooling or `ddof` share one copy of the values."""
        settings = self.settings.with_defaults(["features", "drop", "covariance", "pooling", "ddof"])
        rows = Analysis(self.dataset, settings)._rows(tuple(features), self.columns.group)
        return replace(rows, design=replace(rows.design, recipe=self.settings.recipe))

    @cached(FIT)
    def _rows(self, features: Names, group: str | None) -> Rows:
        excluded = self.omitted | ~self.dataset.is_training
        return Rows.of(self.columns, features, group, self.classes, self.codes, excluded)


@cached_job(FIT)
def _fit_job(analysis: Analysis) -> Callable[[], Steps[FitResult]]:
    return partial(_fit, analysis.complete_rows(analysis.features))


def _fit(rows: Rows) -> Steps[FitResult]:
    classifier = rows.fit()
    try:
        training = yield from scale_progress(0.05, 0.35, log_likelihoods(classifier, rows.values))
    except core.InputError as error:
        raise rows.with_names(error) from None
    try:
        return FitResult(
            rows, classifier, training, (yield from scale_progress(0.35, 1, rows.held_out())), None
        )
    except core.InputError as problem:
        return FitResult(rows, classifier, training, None, problem.with_names())
