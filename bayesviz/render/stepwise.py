"""A stepwise selection as sentences and as a table, the same on the page, in the terminal and in a report."""

from functools import partial

from bayesviz.analysis.ranking import NamedRanking, NestedScore
from bayesviz.analysis.stepwise import Selection
from bayesviz.core import InputError
from bayesviz.progress import Job
from bayesviz.render.numbers import decimals, fraction, number, p_value, percent
from bayesviz.render.report_table import ReportTable, Writer
from bayesviz.render.scores import guess_text, interval_text
from bayesviz.settings import Settings
from bayesviz.text import Translator


def estimate_sentences(selection: Selection, job: Job[NestedScore], t: Translator) -> list[str]:
    """What to expect on new rows, and then the score that other programs report."""
    try:
        after = job.result()
    except InputError as problem:
        return [t("export.optimistic"), t.say(problem.message)]
    score, seen = after.score, selection.score
    fields = {"share": percent(score.correct / score.rows), "range": interval_text(after.interval, t)}
    sentences = [
        t("stepwise.estimate", score=fraction(score.correct, score.rows), **fields),
        t("stepwise.how", folds=len(after.winners), count=len(set(after.winners))),
    ]
    if score.rule.has_costs:
        sentences.append(t("report.cost", cost=number(score.cost, 6)))
    if after.guessing.doubt:
        sentences.append(t("subsets.selection_chance", score=guess_text(after.guessing.risk, score.rule, t)))
    if not seen.problem:
        fields = {"score": fraction(seen.correct, score.rows), "share": percent(seen.correct / score.rows)}
        sentences.append(t("stepwise.seen", **fields))
    return sentences


def steps_table(selection: Selection, t: Translator, title_of: Writer = str) -> ReportTable:
    """`title_of` writes a feature. By default it has its name in the table."""
    writers: dict[str, Writer] = {
        "action": lambda name: t(f"stepwise.{name}"),
        "feature": title_of,
        "F": decimals,
        "df1": str,
        "df2": str,
        "p": p_value,
        "wilks": partial(number, zeros=True),
    }
    corner, *columns = ((name, t(f"report.label_{name}")) for name in ("step", *writers))
    names, rows = selection.measured, []
    for step in selection.found.steps:
        rows.append([step.action, names[step.column], step.test.F, *step.test.df, step.test.p, step.wilks])
    index = [(str(count),) * 2 for count in range(1, len(rows) + 1)]
    words = t("report.title_steps"), t("report.about_steps")
    return ReportTable("steps", *words, corner, columns, index, rows, list(writers.values()))


def stepwise_remarks(selection: Selection, settings: Settings, t: Translator) -> list[str]:
    found, rows = selection.found, selection.table
    said = {
        "rule": True,
        f"stopped_{found.stopped}": found.stopped != "settled",
        "nothing": not found.steps,
        "p_values": found.steps,
        "groups": rows.scheme.is_grouped,
        "categories": rows.design.categories,
    }
    fields = {
        "enter": settings.enter,
        "remove": settings.remove,
        "column": rows.scheme.column,
        "features": [rows.features[at] for at in rows.design.categories],
    }
    return [t(f"stepwise.{key}", **fields) for key, applies in said.items() if applies]


def place_sentence(selection: Selection, ranked: NamedRanking, t: Translator) -> str:
    """How the selection's held-out score compares with those of the ranked subsets."""
    ranking, own = ranked.ranking, selection.score
    better = ranking.cost < own.cost * (1 - 1e-9) if ranked.by_cost else ranking.correct > own.correct
    among = t("stepwise.among_all" if ranking.exhaustive else "stepwise.among_tried", count=len(ranked))
    return t(
        "stepwise.better" if better.any() else "stepwise.none_better", count=int(better.sum()), among=among
    )
