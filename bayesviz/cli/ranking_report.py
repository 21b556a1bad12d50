"""What `bayesviz rank` prints. The JSON keys are public."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.ranking import Ranked
from bayesviz.analysis.selection import AfterSelection
from bayesviz.cli.console import aligned
from bayesviz.settings import as_text as as_flag
from bayesviz.text import Translator
from bayesviz.wording.names import model_title, table_title
from bayesviz.wording.numbers import fraction, number
from bayesviz.wording.ranking import remarks, selection_sentences
from bayesviz.wording.score_tables import interval_text

USUAL_TOP, MOST_REASONS = 20, 5


def as_json(ranked: Ranked, top: int | None, t: Translator) -> dict[str, Any]:
    return {
        "rows": ranked.rows,
        "skipped_rows": ranked.table.skipped.tolist(),
        "features": ranked.candidates,
        "scheme": ranked.table.scheme.kind,
        "folds": ranked.table.scheme.count,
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


def selection_json(after: AfterSelection | None) -> dict[str, Any] | None:
    if after is None:
        return None
    counts = {name: getattr(after.score, name) for name in ("rows", "correct", "rejected", "cost")}
    return {**counts, "interval": after.interval, "winners": after.winners}


def as_text(
    analysis: Analysis, ranked: Ranked, after: AfterSelection | None, top: int | None, t: Translator
) -> Iterator[Iterable[str]]:
    """Paragraphs of lines. Features are written as --features takes them."""
    yield [t("cli.ranked", table=table_title(analysis.dataset, t), model=model_title(analysis, t))]
    extras, tested = (
        ["rejected"] * ranked.rejects + ["cost"] * ranked.by_cost,
        analysis.settings.group is None,
    )
    keys = [
        *(f"scores.{key}" for key in ("interval", *extras)),
        "trial.training",
        *["subsets.near_top"] * tested,
    ]
    grid = [
        [t("subsets.place"), t.say(ranked.table.scheme.words("title")), *map(t, keys), t("subsets.features")]
    ]
    for entry in ranked.top(top or USUAL_TOP):
        held_out = [fraction(entry.correct, ranked.rows), interval_text(entry.interval, t)]
        held_out += [number(getattr(entry, key), 6) for key in extras]
        mark = [t("subsets.yes" if entry.as_good_as_best else "subsets.no")] * tested
        training = fraction(entry.training_correct, ranked.rows)
        grid.append([str(entry.place), *held_out, training, *mark, as_flag(entry.features)])
    hidden = len(ranked) - len(grid) + 1
    yield [
        *aligned(grid, words=[len(grid[0]) - 1]),
        *([t("cli.more_subsets", count=hidden)] if hidden else []),
    ]
    yield map(t.say, remarks(ranked))
    yield selection_sentences(ranked, after, t) if after else [t("subsets.optimistic")] * (len(ranked) > 1)
    if count := len(ranked.ranking.left_out):
        reasons = islice(ranked.left_out(), MOST_REASONS)
        lines = [t("cli.in_file", name=as_flag(names), text=reason) for names, reason in reasons]
        more = [t("cli.more_reasons", count=count - MOST_REASONS)] if count > MOST_REASONS else []
        yield [t("subsets.left_out", count=count), *lines, *more]
