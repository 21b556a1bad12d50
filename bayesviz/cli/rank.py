"""The command `bayesviz rank`, and what it prints. The JSON keys are public."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import table_caveats
from bayesviz.analysis.ranking import NamedRanking, NestedScore, nested_is_quick, nested_job, ranking_job
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.stepwise import stepwise_job, stepwise_nested_job
from bayesviz.cli import console
from bayesviz.cli.arguments import Request
from bayesviz.cli.console import aligned
from bayesviz.cli.inputs import open_analysis, print_group_advice
from bayesviz.errors import InputError
from bayesviz.progress import Job
from bayesviz.render.names import model_title, table_title
from bayesviz.render.numbers import fraction, number
from bayesviz.render.ranking import nested_sentences, remarks
from bayesviz.render.reproduce import as_flag
from bayesviz.render.scores import interval_text
from bayesviz.render.stepwise import estimate_sentences, steps_table, stepwise_remarks
from bayesviz.settings import as_text
from bayesviz.text import Translator

USUAL_TOP, MOST_REASONS = 20, 5


def main(request: Request, t: Translator) -> None:
    top = request.integer("top", 1, 10**9)
    analysis = open_analysis(request, t)
    as_json = "json" in request.flags
    if "stepwise" in request.flags:
        _stepwise(analysis, as_json, t)
        return
    job = ranking_job(analysis, analysis.features)
    console.wait_for(job, "ranking", t)
    ranked = job.result()
    warnings, selection = _print_notes(analysis, ranked.table, as_json, t), None
    # A reader gets the estimate unasked, as on the page, unless it takes long.
    if "nested" in request.flags or (not as_json and len(ranked) > 1 and nested_is_quick(ranked)):
        console.wait_for(selection := nested_job(analysis, analysis.features), "selection", t)
    if as_json:
        after = {"after_selection": _nested_json(selection, t)} if selection else {}
        said = [*nested_sentences(ranked, selection, t), *warnings]
        console.show_json(_as_json(ranked, top, t) | after | {"caveats": said})
    else:
        console.show_paragraphs(_as_text(analysis, ranked, selection, top, t))


def _print_notes(analysis: Analysis, rows: Rows, as_json: bool, t: Translator) -> list[str]:
    """Returns the caveats, which also stand beside the result."""
    warnings = table_caveats(analysis, rows)
    console.print_notes(rows.notes, t)
    console.print_caveats(warnings, t, beside_scores=not as_json)
    print_group_advice(analysis, rows, t)
    return list(map(t.say, warnings))


def _stepwise(analysis: Analysis, as_json: bool, t: Translator) -> None:
    console.wait_for(job := stepwise_job(analysis, analysis.features), "stepwise", t)
    selection = job.result()
    warnings, chosen = _print_notes(analysis, selection.table, as_json, t), selection.score.features
    console.wait_for(nested := stepwise_nested_job(analysis, analysis.features), "selection", t)
    said = [*estimate_sentences(selection, nested, t), *warnings]
    about = stepwise_remarks(selection, analysis.settings, t)
    if as_json:
        steps = [
            {"feature": selection.measured[step.column], "action": step.action, **vars(step.test)}
            | {"wilks": step.wilks}
            for step in selection.found.steps
        ]
        found = {"steps": steps, "selected": chosen, "after_selection": _nested_json(nested, t)}
        console.show_json(_rows_json(selection.table) | found | {"caveats": [*said, *about]})
        return
    title = t("cli.stepwise", table=table_title(analysis.dataset, t), model=model_title(analysis, t))
    search = analysis.search_text(selection.table.features, stepwise=True)
    flags = f"{as_flag('picked', chosen)} {as_flag('searched', search)}"
    table = [aligned(steps_table(selection, t).grid(), words=[1, 2])] if selection.found.steps else []
    advice = [[t("cli.use_selected", flag=flags)]] if chosen else []
    console.show_paragraphs([[title], said, *table, about, *advice])


def _rows_json(rows: Rows) -> dict[str, Any]:
    return {
        "rows": len(rows.codes),
        "skipped_rows": rows.skipped.tolist(),
        "features": rows.features,
        "scheme": rows.scheme.kind,
        "folds": rows.scheme.count,
    }


def _as_json(ranked: NamedRanking, top: int | None, t: Translator) -> dict[str, Any]:
    return {
        **_rows_json(ranked.table),
        "exhaustive": ranked.ranking.exhaustive,
        "scored": len(ranked),
        "subsets": [
            {
                "features": entry.features,
                "correct": entry.correct,
                "interval": entry.interval,
                "training_correct": entry.training_correct,
                "rejected": entry.rejected,
                "cost": entry.cost,
                "as_good_as_best": entry.as_good_as_best,
            }
            for entry in ranked.top(top)
        ],
        "left_out": [{"features": names, "reason": t.say(reason)} for names, reason in ranked.left_out()],
    }


def _nested_json(selection: Job[NestedScore], t: Translator) -> dict[str, Any] | None:
    try:
        after = selection.result()
    except InputError as problem:
        console.print_notes([problem.message], t)
        return None
    counts = {name: getattr(after.score, name) for name in ("rows", "correct", "rejected", "cost")}
    return {**counts, "interval": after.interval, "winners": after.winners}


def _as_text(
    analysis: Analysis,
    ranked: NamedRanking,
    selection: Job[NestedScore] | None,
    top: int | None,
    t: Translator,
) -> Iterator[Iterable[str]]:
    """Paragraphs of lines. Features are written as --features takes them."""
    yield [t("cli.ranked", table=table_title(analysis.dataset, t), model=model_title(analysis, t))]
    extras = ["rejected"] * ranked.rejects + ["cost"] * ranked.by_cost
    tested = ranked.table.scheme.column is None
    keys = [
        *(f"scores.{key}" for key in ("interval", *extras)),
        "trial.training",
        *["subsets.near_top"] * tested,
    ]
    grid = [
        [
            t("subsets.place"),
            t.say(ranked.table.scheme.describe("title")),
            *map(t, keys),
            t("subsets.features"),
        ]
    ]
    for entry in ranked.top(top or USUAL_TOP):
        held_out = [fraction(entry.correct, ranked.rows), interval_text(entry.interval, t)]
        held_out += [number(getattr(entry, key), 6) for key in extras]
        mark = [t("subsets.yes" if entry.as_good_as_best else "subsets.no")] * tested
        training = fraction(entry.training_correct, ranked.rows)
        grid.append([str(entry.place), *held_out, training, *mark, as_text(entry.features)])
    hidden = len(ranked) - len(grid) + 1
    yield [
        *aligned(grid, words=[len(grid[0]) - 1]),
        *([t("cli.more_subsets", count=hidden)] if hidden else []),
    ]
    yield [*nested_sentences(ranked, selection, t), *map(t.say, table_caveats(analysis, ranked.table))]
    yield map(t.say, remarks(ranked))
    if count := len(ranked.ranking.left_out):
        reasons = islice(ranked.left_out(), MOST_REASONS)
        lines = [t("cli.in_file", name=as_text(names), text=reason) for names, reason in reasons]
        more = [t("cli.more_reasons", count=count - MOST_REASONS)] if count > MOST_REASONS else []
        yield [t("subsets.left_out", count=count), *lines, *more]
    if len(ranked) > 1:
        yield [t("cli.use_picked", flag=as_flag("picked", ranked.entry(0).features))]
