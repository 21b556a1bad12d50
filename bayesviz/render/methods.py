"""The report's sentences: its result, its warnings, and a methods paragraph that states all that was done."""

from collections.abc import Iterator

from bayesviz.analysis.report import Report
from bayesviz.analysis.rows import USUAL_FOLDS
from bayesviz.analysis.selection import is_picked
from bayesviz.datasets.names import feature_title
from bayesviz.evaluation.discriminant import BoxM
from bayesviz.render.calibration import overconfidence_warning
from bayesviz.render.names import class_styles, class_title, plain_model_title, table_title
from bayesviz.render.numbers import number
from bayesviz.render.scores import evaluation_sentence, held_out_sentence
from bayesviz.settings import as_text
from bayesviz.text import Message, Translator
from bayesviz.version import VERSION


def result_sentences(report: Report, t: Translator) -> list[str]:
    """What the report opens with: the scores on rows that were not fitted."""
    held_out = [held_out_sentence(report.analysis, t)] if report.analysis.held_out else []
    return [*held_out, *_test_sentences(report, t)]


def _test_sentences(report: Report, t: Translator) -> list[str]:
    if isinstance(report.test, Message):
        return [t.say(report.test)]
    return [evaluation_sentence(t("methods.test"), report.test, t)] if report.test else []


def report_warnings(report: Report) -> list[Message]:
    return [*report.caveats, *findings(report)]


def findings(report: Report) -> list[Message]:
    """What the rows themselves give reason to warn of."""
    return list(filter(None, [overconfidence_warning(report.analysis), report.nearly_dependent]))


def methods(report: Report, t: Translator) -> str:
    program = t("methods.program", program=f"bayesviz {VERSION}")
    parts = (_rows(report, t), _model(report, t), _scores(report, t), [program])
    return t.sentences(sentence for part in parts for sentence in part)


def _rows(report: Report, t: Translator) -> Iterator[str]:
    analysis, dataset, rows = report.analysis, report.analysis.dataset, report.analysis.fit.rows
    sizes = (
        t("data.class_rows", name=name, count=count)
        for name, count in zip(class_styles(analysis, t), analysis.counts, strict=True)
    )
    yield t(
        "methods.rows",
        rows=len(rows.codes),
        table=table_title(dataset, t),
        label=dataset.label,
        classes=t.listed(sizes),
    )
    if omitted := analysis.settings.omit:
        yield t("methods.omitted", classes=t.listed(class_title(dataset, name, t) for name in omitted))
    if dataset.count_column:
        yield t("methods.count", name=dataset.count_column)
    for column in dataset.computed:
        yield t("methods.computed", name=column.name, formula=column.formula)
        if column.summaries:
            yield t("methods.summaries", values=[number(each, 10) for each in column.summaries])
    if condition := analysis.settings.keep_where:
        yield t(
            "methods.kept", count=int(dataset.is_kept.sum()), total=len(dataset.codes), condition=condition
        )
    if condition := analysis.settings.test_where:
        yield t("methods.set_aside", count=int(dataset.is_test.sum()), condition=condition)
    if dataset.prepared and dataset.prepared.splits_at_random:
        yield t("methods.random", seed=analysis.settings.seed)
    if len(rows.skipped):
        yield t("methods.skipped", count=len(rows.skipped))
    for kind in ("measurement", "logged", "indicator", "category"):
        if names := [name for name in analysis.features if analysis.columns.kind(name) == kind]:
            titles = t.listed(feature_title(dataset, name, t) for name in names)
            yield t(f"methods.{kind}", features=titles, smoothing=analysis.settings.smoothing)
    if is_picked(analysis):
        then = analysis.settings.as_searched
        yield t(f"methods.picked_{then.search}", enter=then.enter, remove=then.remove)
        yield t("methods.picked", folds=USUAL_FOLDS)


def _model(report: Report, t: Translator) -> Iterator[str]:
    analysis, settings, rule = report.analysis, report.analysis.settings, report.analysis.rule
    classes = list(class_styles(analysis, t))
    if analysis.measured:
        sharing = {0.0: "own", 1.0: "shared"}.get(settings.pooling, "mixed")
        fields = {"model": plain_model_title(analysis, t), "shape": t(f"methods.shape_{settings.covariance}")}
        yield t(f"methods.{sharing}", **fields, pooling=settings.pooling)
        yield t(f"methods.ddof_{settings.ddof}")
        if settings.shrinkage:
            yield t("methods.shrinkage", shrinkage=settings.shrinkage)
        if analysis.dimensions:
            yield t("methods.dimensions", count=analysis.dimensions)
    priors = t.listed(
        f"{name} = {number(prior, 4)}" for name, prior in zip(classes, rule.priors.tolist(), strict=True)
    )
    yield t("methods.frequencies" if settings.priors is None else "methods.priors", priors=priors)
    if rule.costs is None:
        yield t("methods.likeliest")
    else:
        yield t("methods.cheapest")
        yield t("caption.cost_columns", classes=t.listed(classes))
        for name, costs in zip(classes, rule.costs.tolist(), strict=True):
            yield t("caption.cost_row", truth=name, costs=t.listed(map(as_text, costs)))
    if rule.reject:
        yield t("methods.reject", reject=rule.reject)
    if rule.reject_cost is not None:
        yield t("methods.reject_cost", cost=rule.reject_cost)


def _scores(report: Report, t: Translator) -> Iterator[str]:
    analysis, statistics = report.analysis, report.statistics
    if analysis.held_out:
        yield t("methods.refitted")
        yield held_out_sentence(analysis, t)
        yield t("methods.wilson_groups" if analysis.fit.rows.scheme.is_grouped else "methods.wilson")
    else:
        yield t("methods.unscored")
    if report.test_table and report.test_table.table:
        yield t("methods.test_table", name=report.test_table.table.name)
    yield from _test_sentences(report, t)
    yield from map(t.say, report.score_caveats)
    if statistics:
        yield t("methods.univariate")
        yield from [t("methods.to_remove"), t("methods.canonical")] if report.canonical else []
        yield from [t("methods.box")] if isinstance(statistics.box_m, BoxM) else []
        yield t("methods.normality")
