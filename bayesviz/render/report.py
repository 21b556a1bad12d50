"""The discriminant report's tables, in their order."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.analysis.report import Functions, LinearRule, Report, Statistics
from bayesviz.analysis.scores import Evaluation
from bayesviz.analysis.stepwise import Selection
from bayesviz.datasets.names import feature_title
from bayesviz.evaluation.discriminant import BoxM, Canonical, FeatureTests, FTest
from bayesviz.evaluation.score import Score
from bayesviz.lazy import lazy
from bayesviz.render.names import class_styles, fitted_title, model_title
from bayesviz.render.numbers import decimals, number, p_value, percent, probability, variable
from bayesviz.render.report_table import Labels, ReportTable, Writer
from bayesviz.render.stepwise import steps_table
from bayesviz.text import Message, Translator

BOX_LEVEL = 0.001  # the usual significance level for Box's M, which is very sensitive
MOST_TEST_ROWS, LARGEST_COVARIANCE = 30, 8  # on a page. The second limits both features and classes


def _significant(value: float, digits: int = 5) -> str:
    return number(value, digits, zeros=True) if math.isfinite(value) else "−∞"


def _degrees(df: float) -> str:
    return decimals(df).removesuffix(".000")


_SHORT = partial(_significant, digits=4)


@dataclass(frozen=True, eq=False)
class ReportTables:
    report: Report
    t: Translator

    def __iter__(self) -> Iterator[ReportTable]:
        yield from self.results()
        yield from self.details()

    def for_files(self) -> Iterator[ReportTable]:
        """With the covariance matrices even where they are too large for a page."""
        yield from self
        if not self._has_few_covariances:
            yield from self._covariances()

    def results(self) -> Iterator[ReportTable]:
        yield self._held_out()
        if isinstance(test := self.report.test, Evaluation):
            yield self._confusion("test_confusion", test.score)
        yield self._confusion("training_confusion", self.report.analysis.training)

    def details(self) -> Iterator[ReportTable]:
        analysis, statistics, test = self.report.analysis, self.report.statistics, self.report.test
        if self.report.selection:
            yield self._steps(self.report.selection)
        counts = zip(analysis.counts.tolist(), analysis.rule.priors.tolist(), strict=True)
        yield self._statistics_table(
            "classes", "class", self._classes, {"rows": str, "prior": _SHORT}, counts
        )
        if statistics:
            yield from self._of_features(statistics)
            yield from self._of_axes(statistics.canonical)
            yield self._functions(self.report.functions)
            yield from [self._linear_rule(self.report.linear_rule)] if self.report.linear_rule else []
            yield from self._box(statistics.box_m)
            yield from self._normality(statistics)
            yield from self._covariances() if self._has_few_covariances else []
        if isinstance(test, Evaluation) and len(np.unique(test.numbers)) <= MOST_TEST_ROWS:
            yield self._test_rows(test)

    @property
    def _has_few_covariances(self) -> bool:
        return max(len(self._features), len(self._classes)) <= LARGEST_COVARIANCE

    @lazy
    def _classes(self) -> Labels:
        return list(
            zip(self.report.analysis.classes, class_styles(self.report.analysis, self.t), strict=True)
        )

    @lazy
    def _features(self) -> Labels:
        analysis = self.report.analysis
        logged = analysis.settings.log
        return [
            (f"ln({name})" if name in logged else name, fitted_title(analysis.columns, name, self.t))
            for name in analysis.measured
        ]

    def _label(self, name: str) -> tuple[str, str]:
        return name, self.t(f"report.label_{name}")

    def _statistics_table(
        self, key: str, corner: str, index: Labels, columns: dict[str, Writer], rows: Iterable[Iterable[Any]]
    ) -> ReportTable:
        """A table whose columns are named statistics."""
        table = self._matrix(key, corner, index, list(map(self._label, columns)), list(map(list, rows)), str)
        return replace(table, writers=list(columns.values()))

    def _matrix(
        self, key: str, corner: str, index: Labels, columns: Labels, values: Any, write: Writer, **fields: str
    ) -> ReportTable:
        rows = values.tolist() if isinstance(values, np.ndarray) else values
        words = (self.t(f"report.title_{key}", **fields), self.t(f"report.about_{key}"))
        return ReportTable(key, *words, self._label(corner), columns, index, rows, [write] * len(columns))

    def _unavailable(self, key: str, why: Message) -> ReportTable:
        return ReportTable(key, self.t(f"report.title_{key}"), self.t.say(why))

    def _of_features(self, statistics: Statistics) -> Iterator[ReportTable]:
        means = self.report.analysis.fit.scatter.means
        # Far from 0, four digits would not tell the classes' means apart.
        spans = np.abs(means).max(axis=0) / np.maximum(
            np.ptp(means, axis=0), 1e-9 * np.abs(means).max() + 1e-300
        )
        digits = int(np.clip(np.log10(max(spans.max(), 1)) + 3, 4, 12))
        yield self._matrix(
            "means", "feature", self._features, self._classes, means.T, partial(_significant, digits=digits)
        )
        table = self._matrix(
            "deviations", "feature", self._features, self._classes, statistics.deviations.T, _SHORT
        )
        where = "report.covariances_in_files" if self.report.covariances else "report.covariances_too_many"
        yield replace(table, remarks=[] if self._has_few_covariances else [self.t(where)])
        yield self._feature_tests("univariate", statistics.univariate)
        if statistics.to_remove:
            yield self._feature_tests("to_remove", statistics.to_remove)

    def _steps(self, selection: Selection) -> ReportTable:
        title_of = partial(feature_title, self.report.analysis.dataset, t=self.t)
        names = self.t.listed(map(title_of, selection.measured))
        among = self.t("report.steps_among", rows=len(selection.table.codes), features=names)
        return replace(steps_table(selection, self.t, title_of), remarks=[among])

    def _feature_tests(self, key: str, tests: FeatureTests) -> ReportTable:
        columns: dict[str, Writer] = {"F": decimals, "df1": str, "df2": str, "p": p_value}
        rows = ([F, *tests.df, p] for F, p in zip(tests.F.tolist(), tests.p.tolist(), strict=True))
        return self._statistics_table(key, "feature", self._features, columns, rows)

    def _of_axes(self, found: Canonical | Message) -> Iterator[ReportTable]:
        if isinstance(found, Message):
            yield self._unavailable("canonical", found)
            return
        axes = [(f"canonical_{i + 1}", self.t("report.axis", index=i + 1)) for i in range(len(found.raw))]
        columns: dict[str, tuple[Writer, Any]] = {
            "eigenvalue": (_significant, found.eigenvalues),
            "share": (percent, found.shares),
            "correlation": (decimals, found.correlations),
            "wilks": (_SHORT, found.wilks),
            "chi_square": (decimals, found.chi_square),
            "df": (str, found.df),
            "p": (p_value, found.p),
        }
        writers = {name: write for name, (write, _) in columns.items()}
        rows = zip(*(values.tolist() for _, values in columns.values()), strict=True)
        assert self.report.wilks_test is not None
        yield self._f_test("wilks_test", "all_axes", self.report.wilks_test)
        yield self._statistics_table("canonical", "axis", axes, writers, rows)
        terms, raw = [*self._features, self._label("constant")], np.vstack([found.raw.T, found.constants])
        # Large terms cancel, and a score should still be right to three decimals.
        largest = max(np.abs(found.raw * found.origin).sum(axis=1).max(), 1)
        digits = int(np.clip(np.log10(largest) + 4, 5, 15))
        yield self._matrix("raw", "term", terms, axes, raw, partial(_significant, digits=digits))
        yield self._matrix("standardised", "feature", self._features, axes, found.standardised.T, decimals)
        yield self._matrix("structure", "feature", self._features, axes, found.structure.T, decimals)
        yield self._matrix("centroids", "class", self._classes, axes, found.centroids, decimals)
        yield self._matrix("distances", "class", self._classes, self._classes, found.distances, decimals)

    def _f_test(self, key: str, name: str, test: FTest) -> ReportTable:
        columns: dict[str, Writer] = {"F": decimals, "df1": str, "df2": _degrees, "p": p_value}
        return self._statistics_table(key, "test", [self._label(name)], columns, [[test.F, *test.df, test.p]])

    def _functions(self, found: Functions | Message) -> ReportTable:
        key, analysis, t = "classification_functions", self.report.analysis, self.t
        if isinstance(found, Message):
            return self._unavailable(key, found)
        levels = {
            f"{name} = {level}": logs for name, each in found.levels.items() for level, logs in each.items()
        }
        terms = [*self._features, *((name, name) for name in levels), self._label("constant")]
        values = np.vstack([found.coefficients.T, *levels.values(), found.constants])
        table = self._matrix(
            key, "term", terms, self._classes, values, partial(_significant, digits=found.digits)
        )
        remarks = {
            "levels": levels,
            "other_model": analysis.model_name != "lda",
            "rule": not analysis.rule.is_plain,
        }
        more = [
            t(f"report.functions_{name}", model=model_title(analysis, t))
            for name, applies in remarks.items()
            if applies
        ]
        return replace(table, remarks=more)

    def _box(self, found: BoxM | Message) -> Iterator[ReportTable]:
        if isinstance(found, Message):
            yield self._unavailable("box_m", found)
            return
        columns: dict[str, Writer] = {"m": decimals, "chi_square": decimals, "df": str, "p": p_value}
        values = [getattr(found, name) for name in columns]
        table = self._statistics_table("box_m", "test", [self._label("box")], columns, [values])
        reading = self.t("report.box_differ" if found.p < BOX_LEVEL else "report.box_alike")
        yield replace(table, about=self.t.sentences([table.about, reading, self.t("report.box_sensitive")]))
        yield replace(self._f_test("box_f", "box", found.f_test), is_printed=False)
        index, rows = [*self._classes, self._label("pooled")], ([each] for each in found.log_determinants)
        table = self._statistics_table(
            "log_determinants", "class", index, {"log_determinant": decimals}, rows
        )
        yield replace(table, is_printed=False)

    def _normality(self, statistics: Statistics) -> Iterator[ReportTable]:
        columns: dict[str, Writer] = {
            "skewness": decimals,
            "skewness_p": p_value,
            "kurtosis": decimals,
            "kurtosis_p": p_value,
        }
        rows = ([getattr(each, name) for name in columns] for each in statistics.mardia)
        yield self._statistics_table("mardia", "class", self._classes, columns, rows)
        labels = [(f"{kind}({name})", f"{kind} ({title})") for name, title in self._classes for kind in "Wp"]
        values = np.stack([statistics.shapiro_w.T, statistics.shapiro_p.T], axis=2).reshape(-1, len(labels))
        table = self._matrix("shapiro_wilk", "feature", self._features, labels, values, str)
        writers = [decimals, p_value] * len(self._classes)
        yield replace(table, writers=writers, remarks=[self.t("report.normality_sensitive")])

    def _covariances(self) -> Iterator[ReportTable]:
        if self.report.covariances is None:
            return
        own, pooled = self.report.covariances
        index = [(name, f"{variable(at)} {title}") for at, (name, title) in enumerate(self._features)]
        columns = [(name, variable(at)) for at, (name, _) in enumerate(self._features)]
        for at, (_, title) in enumerate(self._classes):
            table = self._matrix("covariance", "feature", index, columns, own[at], _significant, name=title)
            yield replace(table, key=f"covariance_{at + 1}")
        yield self._matrix("pooled_covariance", "feature", index, columns, pooled, _significant)

    def _linear_rule(self, rule: LinearRule) -> ReportTable:
        terms, values = [*self._features, self._label("threshold")], np.append(rule.a, rule.m)[:, None]
        write = partial(_significant, digits=rule.digits)
        table = self._matrix("linear_rule", "term", terms, [self._label("value")], values, write)
        (_, first), (_, second) = self._classes
        remarks = [self.t("report.linear_decide", first=first, second=second)]
        remarks += [self.t("report.linear_rejection")] if self.report.analysis.rule.rejects else []
        if (settings := self.report.analysis.settings).shrinkage or not settings.ddof:
            remarks.append(self.t("report.linear_shrunk" if settings.shrinkage else "report.linear_divisor"))
        return replace(table, remarks=remarks)

    def _test_rows(self, test: Evaluation) -> ReportTable:
        numbers, first = np.unique(test.numbers, return_index=True)  # a row may count as several samples
        names, titles = (
            [*self.report.analysis.classes, ""],
            {**dict(self._classes), "": self._label("rejected")[1]},
        )
        rows = [
            [names[test.score.truth[at]], names[test.score.decisions[at]], *shares]
            for at, shares in zip(first, test.posteriors(first).tolist(), strict=True)
        ]
        columns = [self._label("class"), self._label("decision")]
        columns += [(f"P({name})", f"P({title})") for name, title in self._classes]
        index = [(str(number),) * 2 for number in numbers]
        table = self._matrix("test_rows", "row", index, columns, rows, probability)
        return replace(table, writers=[titles.__getitem__] * 2 + [*table.writers[2:]])

    def _confusion(self, key: str, score: Score) -> ReportTable:
        columns, counts = self._classes, score.confusion
        if score.rule.rejects:
            columns = [*columns, self._label("rejected")]
            counts = np.column_stack([counts, score.counts - counts.sum(axis=1)])
        rows = [[*row, share] for row, share in zip(counts.tolist(), score.recall.tolist(), strict=True)]
        table = self._matrix(
            key, "true_class", self._classes, [*columns, self._label("share_right")], rows, str
        )
        return replace(table, writers=[*table.writers[:-1], percent])

    def _held_out(self) -> ReportTable:
        analysis = self.report.analysis
        if analysis.held_out is None:
            assert self.report.holdout_problem is not None
            return self._unavailable("confusion", self.report.holdout_problem)
        return self._confusion("confusion", analysis.held_out)
