"""The discriminant report's numbers, which its tab, `bayesviz report` and `bayesviz.report` share."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.curves import mardia
from bayesviz.analysis.scored_rows import TEST_ROWS
from bayesviz.analysis.scores import Evaluation, held_out_or_training
from bayesviz.analysis.selection import stepwise_selection
from bayesviz.analysis.stepwise import Selection
from bayesviz.caching import cached
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.core.classifier import Classifier
from bayesviz.core.decision import Rule
from bayesviz.core.model import log_likelihoods
from bayesviz.evaluation.discriminant import (
    LEAST_TOLERANCE,
    BoxM,
    Canonical,
    FeatureTests,
    FTest,
    class_covariances,
    is_singular,
    linear_functions,
    pooled_covariance,
    rao_test,
    singular_features,
    standard_deviations,
    tolerances,
)
from bayesviz.evaluation.normality import Mardia, shapiro_wilk
from bayesviz.geometry.boundary import loss_weights
from bayesviz.lazy import lazy
from bayesviz.progress import run
from bayesviz.settings import FIT
from bayesviz.text import Message

FEWEST_DIGITS, MOST_DIGITS, ROWS_TRIED = 6, 15, 20_000
Rounding = Callable[[Floats | float], Floats]
OF_TEST_ROWS = (
    "note.absent_features",
    "rows_note.partly_measured",
    "rows_note.omitted",
    "rows_note.test_skipped",
)
MOST_COVARIANCES = 1_000_000  # numbers, in the matrices of all classes


@dataclass(frozen=True, eq=False)
class Statistics:
    """The statistics of the measurements. One that cannot be computed is a Message that says why."""

    deviations: Floats
    univariate: FeatureTests
    canonical: Canonical | Message
    box_m: BoxM | Message
    tolerances: Floats | None  # None where there are no canonical axes
    to_remove: FeatureTests | None  # the same
    shapiro_w: Floats  # (K, d)
    shapiro_p: Floats
    mardia: list[Mardia]  # of each class


@dataclass(frozen=True, eq=False)
class Functions:
    """LDA's score for class k is coefficients[k] @ x + constants[k], plus the entries of a row's levels."""

    coefficients: Floats  # (K, d)
    constants: Floats  # (K,) with the log prior
    levels: dict[str, dict[str, Floats]]  # by category and level: (K,) log P(level | class)
    digits: int  # how many must be printed so that the fitted rows still get the same classes


@dataclass(frozen=True, eq=False)
class LinearRule:
    """Decide the first of two classes if a @ x >= m."""

    a: Floats
    m: float
    digits: int  # as in Functions


@dataclass(frozen=True, eq=False)
class Report:
    analysis: Analysis
    test_table: Evaluation | None = None  # the score on a separate table, if there is one

    @lazy
    def statistics(self) -> Statistics | None:
        """None if all features are categories."""
        return _statistics(self.analysis) if self.analysis.measured else None

    @property
    def canonical(self) -> Canonical | None:
        found = self.statistics and self.statistics.canonical
        return found if isinstance(found, Canonical) else None

    @property
    def wilks_test(self) -> FTest | None:
        return rao_test(self.canonical, int(self.analysis.counts.sum())) if self.canonical else None

    @property
    def nearly_dependent(self) -> Message | None:
        """A warning that names the feature which the others determine most nearly."""
        shares = self.statistics.tolerances if self.statistics else None
        if shares is None or shares.min() >= LEAST_TOLERANCE:
            return None
        names = [self.analysis.measured[at] for at in np.argsort(shares) if shares[at] < LEAST_TOLERANCE]
        fields = {"name": names[0], "tolerance": float(shares.min()), "features": names}
        return Message("report.nearly_dependent", fields)

    @lazy
    def functions(self) -> Functions | Message:
        analysis = self.analysis
        lda = _lda(analysis.with_recipe(analysis.settings.recipe.as_model("lda")))
        return lda if isinstance(lda, Message) else _functions(analysis, lda)

    @lazy
    def selection(self) -> Selection | None:
        return stepwise_selection(self.analysis)

    @lazy
    def covariances(self) -> tuple[Floats, Floats] | None:
        """Those of the classes, and the pooled one. None if there are no measurements, or too many."""
        scatter = self.statistics and self.analysis.fit.scatter
        if not scatter or scatter.means.size * scatter.means.shape[1] > MOST_COVARIANCES:
            return None
        return class_covariances(scatter), pooled_covariance(scatter)

    @lazy
    def linear_rule(self) -> LinearRule | None:
        analysis = self.analysis
        is_linear = len(analysis.classes) == 2 and analysis.model_name == "lda" and not analysis.categories
        return _linear_rule(analysis) if is_linear else None

    @lazy
    def test(self) -> Evaluation | Message | None:
        """The score on the test rows or the test table, or why there is none. None if neither is given."""
        try:
            return TEST_ROWS.evaluate(self.analysis) if self.analysis.settings.test_where else self.test_table
        except InputError as problem:
            return problem.message

    @property
    def holdout_problem(self) -> Message | None:
        """Why there is no held-out score. A report is handed in, so it does not name a patient."""
        error, scheme = self.analysis.fit.holdout_error, self.analysis.fit.rows.scheme
        if error and "group" in error.fields and not scheme.n_folds:
            group = Message("scheme.some_group", {"column": scheme.column})
            error = InputError(error.code, **{**error.fields, "group": group})
        return error.message if error else None

    @lazy
    def score_caveats(self) -> list[Message]:
        test = [self.test] if isinstance(self.test, Evaluation) else []
        # Other notes are about reading the file, and may quote its cells.
        notes = [
            note for each in test for note in each.named_notes if note.fields["text"].key in OF_TEST_ROWS
        ]
        return [*caveats(self.analysis, [held_out_or_training(self.analysis), *test]), *notes]

    @property
    def caveats(self) -> list[Message]:
        """Those of the scores, and then the cases in which the statistical tests do not hold."""
        analysis, settings = self.analysis, self.analysis.settings
        column = analysis.columns.group or analysis.columns.suggested_group
        indicators = [name for name in analysis.features if name in settings.indicator]
        applying = {
            "groups": analysis.fit.rows.scheme.is_grouped,
            "subjects": analysis.columns.suggested_group,
            "shrinkage": settings.shrinkage,
            "picked": settings.picked and set(analysis.candidates) - set(analysis.features),
            "chosen": not settings.picked
            and not set(analysis.columns.default_features) <= set(analysis.features),
            "categories": analysis.categories,
            "indicators": indicators,
        }
        fields = {"column": column, "categories": analysis.categories, "indicators": indicators}
        found = [Message(f"report.caveat_{key}", fields) for key, applies in applying.items() if applies]
        return [*self.score_caveats, *(found if analysis.measured else [Message("report.no_measurements")])]


@cached(FIT)
def _statistics(analysis: Analysis) -> Statistics:
    scatter = analysis.fit.scatter
    k = next((k for k in range(len(scatter.counts)) if is_singular(scatter, k)), None)
    d, canonical = len(analysis.measured), Canonical.of(scatter) or _why_no_axes(analysis)
    box_m: BoxM | Message
    if k is None:
        box_m = BoxM.of(scatter)
    else:
        fields = {"label": analysis.classes[k], "rows": int(scatter.counts[k]), "needs": d + 1}
        box_m = Message("report.small_class" if scatter.counts[k] <= d else "report.flat_class", fields)
    has_axes = isinstance(canonical, Canonical)
    return Statistics(
        standard_deviations(scatter),
        FeatureTests.alone(scatter),
        canonical,
        box_m,
        tolerances(scatter) if has_axes else None,
        FeatureTests.to_remove(scatter) if has_axes else None,
        *shapiro_wilk(scatter),
        [mardia(analysis, k) for k in range(len(scatter.counts))],
    )


def _why_no_axes(analysis: Analysis) -> Message:
    scatter = analysis.fit.scatter
    (K, d), n = scatter.means.shape, int(scatter.counts.sum())
    if n - K < d:
        return Message("report.too_few_rows", {"features": d, "needs": d + K, "rows": n})
    named = list(compress(analysis.measured, singular_features(scatter)))
    return Message("report.dependent", {"features": named or analysis.measured})


@cached(FIT)
def _lda(analysis: Analysis) -> Classifier | Message:
    try:
        return analysis.complete_rows(analysis.features).fit()
    except InputError as problem:
        return Message("report.no_lda", {"cause": problem.message})


def _functions(analysis: Analysis, lda: Classifier) -> Functions:
    rows, rule = analysis.fit.rows, Rule(analysis.rule.priors)
    coefficients, constants = linear_functions(lda.gaussians)
    constants, tried = constants + rule.log_priors, rows.values[:: 1 + len(rows.values) // ROWS_TRIED]
    of_levels = sum(table.log_likelihood(tried[:, at]) for at, table in lda.tables.items())
    decisions, X = rule.decide(run(log_likelihoods(lda, tried))), rows.design.measurements(tried)

    def decides_alike(printed: Rounding) -> bool:
        scores = X @ printed(coefficients).T + printed(constants) + printed(of_levels)
        return bool((scores.argmax(axis=1) == decisions).all())

    levels = {
        name: {
            analysis.columns.levels(name)[level]: logs
            for level, logs in zip(table.levels, np.log(table.probabilities.T), strict=True)
        }
        for name, table in analysis.fit.tables.items()
    }
    return Functions(coefficients, constants, levels, _fewest_digits(decides_alike))


def _linear_rule(analysis: Analysis) -> LinearRule | None:
    """None if the priors or the costs make one class the decision everywhere."""
    factors, (first, second) = loss_weights(analysis.rule), analysis.gaussians
    if factors is None or not (weights := factors * analysis.rule.priors).all():
        return None
    a = first.whitener.T @ first.whitener @ (first.mean - second.mean)
    m = float(a @ (first.mean + second.mean) / 2 + np.log(weights[1]) - np.log(weights[0]))
    X = analysis.fit.rows.X[:: 1 + len(analysis.fit.rows.X) // ROWS_TRIED]

    def decides_alike(printed: Rounding) -> bool:
        return bool(((X @ printed(a) >= printed(m)) == (X @ a >= m)).all())

    return LinearRule(a, m, _fewest_digits(decides_alike))


def _fewest_digits(decides_alike: Callable[[Rounding], bool]) -> int:
    def are_enough(digits: int) -> bool:
        return decides_alike(np.vectorize(lambda value: float(f"{value:.{digits}g}"), otypes=[float]))

    # A row on a boundary is a tie with any number of digits. Then use the fewest.
    return next(filter(are_enough, range(FEWEST_DIGITS, MOST_DIGITS + 1)), FEWEST_DIGITS)
