"""What the discriminant report holds: its sentences, its tables, each row's results and a histogram."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.analysis.classification import classify_own_rows
from bayesviz.analysis.report import Functions, Report, Statistics
from bayesviz.core.arrays import Ints
from bayesviz.core.decision import REJECTED
from bayesviz.evaluation.discriminant import BoxM, Canonical, FTest
from bayesviz.evaluation.score import Score
from bayesviz.lazy import lazy
from bayesviz.render.calibration import overconfidence_warning
from bayesviz.render.csv_files import csv_text
from bayesviz.render.names import class_styles, fitted_title, model_title
from bayesviz.render.numbers import half_up, number, percent, probability
from bayesviz.render.report_table import Labels, ReportTable, Writer
from bayesviz.render.scores import evaluation_sentence, held_out_sentence
from bayesviz.render.theme import Caption, Figure, axis, class_style, frame, plain
from bayesviz.text import Message, Translator

BOX_LEVEL = 0.001  # the usual significance level for Box's M, which is very sensitive
BINS, PATTERNS = 36, ("", "/", ".", "\\", "x", "-", "|")
LEGEND_LINE = 24


def _decimals(value: float) -> str:
    """For numbers of ordinary size, such as correlations."""
    return f"{round(half_up(value), 3) + 0.0:.3f}".replace("-", "−") if abs(value) < 1e9 else number(value)


def _significant(value: float, digits: int = 5) -> str:
    return number(value, digits, zeros=True) if math.isfinite(value) else "−∞"


def _p_value(p: float) -> str:
    """A p-value of 0 only means that it is too small for a float."""
    return probability(max(p, sys.float_info.min))


def _degrees(df: float) -> str:
    return _decimals(df).removesuffix(".000")


_SHORT = partial(_significant, digits=4)


@dataclass(frozen=True, eq=False)
class ReportTables:
    report: Report
    t: Translator

    def __iter__(self) -> Iterator[ReportTable]:
        """The result comes first."""
        yield self._held_out()
        yield self._confusion("training_confusion", self.report.analysis.training)
        analysis, statistics = self.report.analysis, self.report.statistics
        counts = zip(analysis.counts.tolist(), analysis.rule.priors.tolist(), strict=True)
        yield self._statistics_table(
            "classes", "class", self._classes, {"rows": str, "prior": _SHORT}, counts
        )
        if statistics:
            yield from self._of_features(statistics)
            yield from self._of_axes(statistics.canonical)
            yield self._functions(self.report.functions)
            yield from self._box(statistics.box_m)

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
        self, key: str, corner: str, index: Labels, columns: Labels, values: Any, write: Writer
    ) -> ReportTable:
        rows = values.tolist() if isinstance(values, np.ndarray) else values
        words = (self.t(f"report.title_{key}"), self.t(f"report.about_{key}"))
        return ReportTable(key, *words, self._label(corner), columns, index, rows, [write] * len(columns))

    def _unavailable(self, key: str, why: Message) -> ReportTable:
        return ReportTable(key, self.t(f"report.title_{key}"), self.t.say(why))

    def _of_features(self, statistics: Statistics) -> Iterator[ReportTable]:
        means, tests = self.report.analysis.fit.scatter.means, statistics.univariate
        # Far from 0, four digits would not tell the classes' means apart.
        spans = np.abs(means).max(axis=0) / np.maximum(
            np.ptp(means, axis=0), 1e-9 * np.abs(means).max() + 1e-300
        )
        digits = int(np.clip(np.log10(max(spans.max(), 1)) + 3, 4, 12))
        yield self._matrix(
            "means", "feature", self._features, self._classes, means.T, partial(_significant, digits=digits)
        )
        yield self._matrix(
            "deviations", "feature", self._features, self._classes, statistics.deviations.T, _SHORT
        )
        rows = ([F, *tests.df, p] for F, p in zip(tests.F.tolist(), tests.p.tolist(), strict=True))
        yield self._statistics_table(
            "univariate",
            "feature",
            self._features,
            {"F": _decimals, "df1": str, "df2": str, "p": _p_value},
            rows,
        )

    def _of_axes(self, found: Canonical | Message) -> Iterator[ReportTable]:
        if isinstance(found, Message):
            yield self._unavailable("canonical", found)
            return
        axes = [(f"canonical_{i + 1}", self.t("report.axis", index=i + 1)) for i in range(len(found.raw))]
        columns: dict[str, tuple[Writer, Any]] = {
            "eigenvalue": (_significant, found.eigenvalues),
            "share": (percent, found.shares),
            "correlation": (_decimals, found.correlations),
            "wilks": (_SHORT, found.wilks),
            "chi_square": (_decimals, found.chi_square),
            "df": (str, found.df),
            "p": (_p_value, found.p),
        }
        writers = {name: write for name, (write, _) in columns.items()}
        rows = zip(*(values.tolist() for _, values in columns.values()), strict=True)
        yield self._statistics_table("canonical", "axis", axes, writers, rows)
        assert self.report.wilks_test is not None
        yield self._f_test("wilks_test", "all_axes", self.report.wilks_test)
        terms, raw = [*self._features, self._label("constant")], np.vstack([found.raw.T, found.constants])
        # Large terms cancel, and a score should still be right to three decimals.
        largest = max(np.abs(found.raw * found.origin).sum(axis=1).max(), 1)
        digits = int(np.clip(np.log10(largest) + 4, 5, 15))
        yield self._matrix("raw", "term", terms, axes, raw, partial(_significant, digits=digits))
        yield self._matrix("standardised", "feature", self._features, axes, found.standardised.T, _decimals)
        yield self._matrix("structure", "feature", self._features, axes, found.structure.T, _decimals)
        yield self._matrix("centroids", "class", self._classes, axes, found.centroids, _decimals)
        yield self._matrix("distances", "class", self._classes, self._classes, found.distances, _decimals)

    def _f_test(self, key: str, name: str, test: FTest) -> ReportTable:
        columns: dict[str, Writer] = {"F": _decimals, "df1": str, "df2": _degrees, "p": _p_value}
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
        columns: dict[str, Writer] = {"m": _decimals, "chi_square": _decimals, "df": str, "p": _p_value}
        values = [getattr(found, name) for name in columns]
        table = self._statistics_table("box_m", "test", [self._label("box")], columns, [values])
        reading = self.t("report.box_differ" if found.p < BOX_LEVEL else "report.box_alike")
        yield replace(table, about=self.t.sentences([table.about, reading, self.t("report.box_sensitive")]))
        yield self._f_test("box_f", "box", found.f_test)
        index, rows = [*self._classes, self._label("pooled")], ([each] for each in found.log_determinants)
        yield self._statistics_table("log_determinants", "class", index, {"log_determinant": _decimals}, rows)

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


def result_sentences(report: Report, t: Translator) -> list[str]:
    """What the report opens with: the scores on rows that were not fitted."""
    held_out = [held_out_sentence(report.analysis, t)] if report.analysis.held_out else []
    return [*held_out, *test_sentences(report, t)]


def test_sentences(report: Report, t: Translator) -> list[str]:
    if isinstance(report.test, Message):
        return [t.say(report.test)]
    return [evaluation_sentence(t("methods.test"), report.test, t)] if report.test else []


def report_warnings(report: Report) -> list[Message]:
    return [*report.caveats, *findings(report)]


def findings(report: Report) -> list[Message]:
    """What the rows themselves give reason to warn of."""
    return list(filter(None, [overconfidence_warning(report.analysis), report.nearly_dependent]))


def row_results(report: Report) -> dict[str, list[Any]]:
    """Each row's results, as columns. A row that was neither fitted nor is to be decided has empty cells."""
    analysis, rows, canonical = report.analysis, report.analysis.fit.rows, report.canonical
    count, fitted = len(analysis.codes), rows.numbers - 1
    decisions, held_out = np.full((2, count), REJECTED)
    posteriors = np.full((count, len(analysis.classes)), np.nan)
    decisions[fitted] = analysis.training.decisions
    if analysis.held_out and analysis.fit.held_out is not None:
        held_out[fitted] = analysis.held_out.decisions
        posteriors[fitted] = analysis.rule.posterior(analysis.fit.held_out)
    if analysis.unclassified.any():  # the model has not seen these either
        unknown = classify_own_rows(analysis)
        decisions[unknown.numbers - 1] = held_out[unknown.numbers - 1] = unknown.decisions
        posteriors[unknown.numbers - 1] = unknown.posteriors()

    def named(codes: Ints, classes: Sequence[str]) -> list[str]:
        # NO_CLASS and REJECTED are -1, and so pick the last name.
        return list(np.array([*classes, ""], dtype=object)[codes])

    columns: dict[str, list[Any]] = {
        "row": list(range(1, count + 1)),
        "class": named(analysis.dataset.codes, analysis.dataset.classes),
        "decision": named(decisions, analysis.classes),
    }
    if not np.isnan(posteriors).all():
        columns["held_out_decision"] = named(held_out, analysis.classes)
        columns |= {
            f"held_out_P({name})": posteriors[:, k].tolist() for k, name in enumerate(analysis.classes)
        }
    if canonical:
        scores = np.full((count, len(canonical.raw)), np.nan)
        scores[fitted] = canonical.scores(rows.X)
        columns |= {f"canonical_{i + 1}": values.tolist() for i, values in enumerate(scores.T)}
    return columns


def results_csv(report: Report) -> str:
    columns = row_results(report)
    return csv_text(list(columns), zip(*columns.values(), strict=True))


def scores_figure(report: Report, t: Translator) -> Figure | None:
    if (canonical := report.canonical) is None:
        return None
    rows = report.analysis.fit.rows
    scores = canonical.scores(rows.X)[:, 0]
    edges = np.histogram_bin_edges(scores, min(BINS, 3 + len(scores) // 4))
    data = [
        {
            "type": "bar",
            "name": plain(name),
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": np.histogram(scores[rows.codes == k], edges)[0].tolist(),
            # Patterns keep the classes apart on a printer without colour.
            "marker": {
                "color": class_style(style)["colour"],
                "pattern": {"shape": PATTERNS[style % len(PATTERNS)], "size": 5, "fillmode": "overlay"},
            },
            "hoverinfo": "skip",
        }
        for k, (name, style) in enumerate(class_styles(report.analysis, t).items())
    ]
    layout = frame(axis(t("report.axis", index=1)), axis(t("report.label_rows")))
    # Paper cannot scroll a legend, and long names take a line each.
    room = LEGEND_LINE * len(data)
    legend = layout["legend"] | {"traceorder": "normal", "maxheight": room + 2 * LEGEND_LINE}
    layout |= {"barmode": "stack", "bargap": 0.04, "legend": legend}
    return Figure(data, layout, Caption(t("report.scores_caption")), 270 + room)
