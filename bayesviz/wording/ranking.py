"""What is said of a ranking, and the ranking as CSV."""

from collections.abc import Iterator

import numpy as np

from bayesviz.analysis.classifier import Analysis
from bayesviz.analysis.ranking import Ranked
from bayesviz.analysis.selection import AfterSelection
from bayesviz.datasets.dataset import NO_CLASS
from bayesviz.datasets.writing import csv_text
from bayesviz.settings import as_text
from bayesviz.text import Message, Translator
from bayesviz.wording.numbers import fraction, number, percent
from bayesviz.wording.score_tables import interval_text


def remarks(ranked: Ranked) -> list[Message]:
    """How the subsets were searched, and how little the winner's lead means."""
    ranking = ranked.ranking
    fields = {
        "count": len(ranked),
        "features": len(ranked.candidates),
        "rows": ranked.rows,
        "how": ranked.table.scheme.words("how"),
    }
    if ranking.exhaustive:
        found = [Message("subsets.all_but_some" if ranking.left_out else "subsets.exhaustive", fields)]
    else:
        found = [Message("subsets.beam", {**fields, "width": ranking.beam_width, "largest": ranking.largest})]
    if ranked.by_cost:
        found.append(Message("subsets.by_cost"))
    if ranked.by_cost and ranked.rejects:
        found.append(Message("subsets.free_rejection"))
    if ranked.tied > 1:
        found.append(Message("subsets.tied", {"count": ranked.tied}))
    if len(ranked) > 1 and ranking.as_good_as_best is not None:
        alike = int(ranking.as_good_as_best.sum()) - 1
        found.append(Message("subsets.alike" if alike else "subsets.none_alike", {"count": alike}))
    return found


def selection_sentences(ranked: Ranked, after: AfterSelection, t: Translator) -> list[str]:
    """What the top row scored, and what it can be expected to."""
    score, top, rows = after.score, ranked.entry(0), ranked.rows
    fields = {
        "top": fraction(top.correct, rows),
        "top_share": percent(top.correct / rows),
        "score": fraction(score.correct, rows),
        "share": percent(score.correct / rows),
        "range": interval_text(after.interval, t),
    }
    commonest = int(np.bincount(score.truth).max())
    plain = not (ranked.by_cost or ranked.rejects)
    return [
        t("subsets.after_selection", **fields),
        t("subsets.selection_how", folds=len(after.winners), count=len(set(after.winners))),
        *(
            [t("subsets.selection_cost", top=number(top.cost, 6), cost=number(score.cost, 6))]
            if ranked.by_cost
            else []
        ),
        *(
            [t("subsets.selection_chance", score=fraction(commonest, rows))]
            if plain and after.interval[0] <= commonest / rows
            else []
        ),
    ]


def rows_remarks(analysis: Analysis, ranked: Ranked) -> list[Message]:
    """Which rows were skipped, and whether Explore could use some of them for a smaller subset."""
    skipped = ranked.table.skipped - 1
    measured = ~np.isnan(analysis.columns.values(ranked.candidates)[skipped])
    differs = (measured.any(axis=1) & ~measured.all(axis=1) & (analysis.codes[skipped] != NO_CLASS)).any()
    more = [Message("subsets.other_rows", {"rows": ranked.rows})] if differs else []
    return [*ranked.table.notes, *more]


def ranking_csv(ranked: Ranked, t: Translator) -> str:
    """Every subset, and then those left out. The headings are the same in every language."""
    scores = ("correct", "rows", "interval_low", "interval_high", "training_correct", "rejected", "cost")
    header = ["rank", "features", "size", *scores, "as_good_as_best", "left_out_because"]

    def rows() -> Iterator[list[str | int | float]]:
        for e in ranked.top():
            numbers = [e.correct, ranked.rows, *e.interval, e.training_correct, e.rejected, e.cost]
            yield [
                e.place,
                as_text(e.features),
                len(e.features),
                *numbers,
                "" if e.as_good_as_best is None else str(e.as_good_as_best).lower(),
                "",
            ]
        for names, reason in ranked.left_out():
            yield ["", as_text(names), len(names), *[""] * (len(scores) + 1), t.say(reason)]

    return csv_text(header, rows())
