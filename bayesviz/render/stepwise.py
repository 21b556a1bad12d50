"""A stepwise selection as sentences and as a table, the same on the page and in the terminal."""

from bayesviz.analysis.ranking import NamedRanking, NestedScore
from bayesviz.analysis.stepwise import Selection
from bayesviz.core import InputError
from bayesviz.progress import Job
from bayesviz.render.numbers import fraction, number, p_value, percent
from bayesviz.render.scores import Grid, guess_text, interval_text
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


def steps_grid(selection: Selection, t: Translator) -> Grid:
    """The features are given by their names in the table."""
    grid = [
        [t(f"report.label_{key}") for key in ("step", "action", "feature", "F", "df1", "df2", "p", "wilks")]
    ]
    for count, step in enumerate(selection.found.steps, 1):
        words = [str(count), t(f"stepwise.{step.action}"), selection.measured[step.column]]
        test = [f"{step.test.F:.3f}", *map(str, step.test.df), p_value(step.test.p)]
        grid.append([*words, *test, number(step.wilks, 4, zeros=True)])
    return grid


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
