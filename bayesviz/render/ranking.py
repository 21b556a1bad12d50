"""A ranking of feature subsets as sentences, as a table, and as a figure of score against size.

The table is HTML and not a Plotly figure, so that a keyboard and a screen reader can use it too.
"""

import json
import math
from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np
from markupsafe import Markup

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.ranking import NamedRanking, NestedScore, RankedSubset
from bayesviz.core import InputError
from bayesviz.datasets.levels import NO_CLASS
from bayesviz.datasets.names import feature_title
from bayesviz.progress import Job
from bayesviz.render.captions import caption_of
from bayesviz.render.markup import note, tag, warning
from bayesviz.render.numbers import fraction, number, percent
from bayesviz.render.scores import guess_text, interval_text
from bayesviz.render.theme import (
    ACCENT,
    NEUTRAL,
    Figure,
    Json,
    axis,
    frame,
    line,
    plain,
    share_axis,
    shortened,
)
from bayesviz.settings import Names
from bayesviz.text import Message, Translator

LENGTHS = (15, 50, 200)  # how many rows can be asked for
MOST_HORIZONTAL, LONGEST_HORIZONTAL = 5, 16  # with more or longer names, the headings are turned upright
ROWS_IN_LESSON = 5
MOST_COLUMNS = 30  # with more features, only those in use get a column
STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
MOST_NAMED = 8


def remarks(ranked: NamedRanking) -> list[Message]:
    """Sentences on how the subsets were searched, and on how many are as good as the best."""
    ranking = ranked.ranking
    fields = {
        "count": len(ranked),
        "features": len(ranked.candidates),
        "rows": ranked.rows,
        "how": ranked.table.scheme.describe("how"),
    }
    if ranking.exhaustive:
        found = [Message("subsets.all_but_some" if ranking.left_out else "subsets.exhaustive", fields)]
    else:
        found = [Message("subsets.beam", {**fields, "width": ranking.beam_width, "largest": ranking.largest})]
    if ranked.by_cost:
        found.append(Message("subsets.by_cost"))
    if ranked.by_cost and ranked.rule.reject:
        found.append(Message("subsets.free_rejection"))
    if ranked.tied > 1:
        found.append(Message("subsets.tied", {"count": ranked.tied}))
    if len(ranked) > 1 and ranking.as_good_as_best is not None:
        alike = int(ranking.as_good_as_best.sum()) - 1
        found.append(Message("subsets.alike" if alike else "subsets.none_alike", {"count": alike}))
    return found


def nested_sentences(ranked: NamedRanking, job: Job[NestedScore] | None, t: Translator) -> list[str]:
    """The best subset's score, and what to expect of it on new rows. Without the job, only a warning."""
    if job is None:
        return [t("subsets.optimistic")] if len(ranked) > 1 else []
    try:
        after = job.result()
    except InputError as problem:
        return [t("export.optimistic"), t.say(problem.message)]
    score, top, rows = after.score, ranked.entry(0), ranked.rows
    fields = {
        "top": fraction(top.correct, rows),
        "top_share": percent(top.correct / rows),
        "score": fraction(score.correct, rows),
        "share": percent(score.correct / rows),
        "range": interval_text(after.interval, t),
    }
    sentences = [
        t("subsets.after_selection", **fields),
        t("subsets.selection_how", folds=len(after.winners), count=len(set(after.winners))),
    ]
    if ranked.by_cost:
        sentences.append(t("subsets.selection_cost", top=number(top.cost, 6), cost=number(score.cost, 6)))
    if after.guessing.doubt:
        sentences.append(t("subsets.selection_chance", score=guess_text(after.guessing.risk, score.rule, t)))
    return sentences


def rows_remarks(analysis: Analysis, ranked: NamedRanking) -> list[Message]:
    """Which rows were skipped, and whether Explore could use some of them for a smaller subset."""
    skipped = ranked.table.skipped - 1
    measured = ~np.isnan(analysis.columns.values(ranked.candidates)[skipped])
    differs = (measured.any(axis=1) & ~measured.all(axis=1) & (analysis.codes[skipped] != NO_CLASS)).any()
    more = [Message("subsets.other_rows", {"rows": ranked.rows})] if differs else []
    return [*ranked.table.notes, *more]


def picking(analysis: Analysis, candidates: Names, features: Names, stepwise: bool = False) -> Json:
    """The change of settings that ticks a subset, and records that a search among the candidates gave it."""
    picked = features if len(candidates) > 1 else ()
    return {"features": features, "picked": picked, "searched": analysis.search_text(candidates, stepwise)}


def opening(analysis: Analysis, candidates: Names, features: Names, stepwise: bool = False) -> Json | None:
    """The change of settings that opens a subset in Explore, as far as a locked link allows."""
    lock = analysis.settings.lock
    if "features" in lock:
        return None
    return picking(analysis, candidates, features, stepwise) | (
        {} if "pages" in lock else {"page": "explore"}
    )


def ranking_html(
    analysis: Analysis, ranked: NamedRanking, entries: Sequence[RankedSubset], t: Translator
) -> list[Markup]:
    """The table, with its legend and remarks."""
    about = [t.say(remark) for remark in remarks(ranked)]
    return [
        *([] if ranked.ranking.exhaustive else [warning(about.pop(0))]),
        ranking_table(analysis, ranked, entries, t),
        _legend(analysis, ranked, t),
        tag("p", t.sentences(about)),
        *(note(t.say(remark)) for remark in rows_remarks(analysis, ranked)),
    ]


def estimate_paragraph(sentences: Sequence[str], t: Translator) -> Markup:
    first, *others = sentences
    return tag("p", tag("strong", first), " ", tag("span", t.sentences(others), class_="bv-note"))


def ranking_table(
    analysis: Analysis, ranked: NamedRanking, entries: Sequence[RankedSubset], t: Translator
) -> Markup:
    """The selected subset is added at the end if it is not among the entries."""
    mine = ranked.find(analysis.features)
    entries = [*entries, *([mine] if mine and mine not in entries else [])]
    used = {name for entry in entries for name in entry.features}
    columns = [name for name in ranked.candidates if name in used or len(ranked.candidates) <= MOST_COLUMNS]
    ticks = _ticks(entries, ranked.rows)
    extras = ["rejected"] * ranked.rejects + ["cost"] * ranked.by_cost

    def in_order(scores: list[Markup], dots: list[Markup], interval: Markup) -> list[Markup]:
        """The columns that may not fit on the screen come last."""
        return [*scores, *dots, interval] if len(columns) <= MOST_COLUMNS else [*scores, interval, *dots]

    def row(entry: RankedSubset) -> Markup:
        change, place = opening(analysis, ranked.candidates, entry.features), f"{entry.place:,}"
        names = [feature_title(analysis.dataset, name, t) for name in entry.features]
        about = t("subsets.open", place=entry.place, features=names)
        button = tag("button", place, type="button", class_="bv-button", aria_label=about)
        scores = [
            tag("th", button if change else place, scope="row"),
            tag("td", fraction(entry.correct, ranked.rows), class_="bv-held-out"),
            *(tag("td", number(getattr(entry, key), 6)) for key in extras),
            tag("td", fraction(entry.training_correct, ranked.rows), class_="bv-last-score"),
        ]
        dots = [tag("td", "●" if name in entry.features else "", class_="bv-dot") for name in columns]
        return tag(
            "tr",
            *in_order(scores, dots, tag("td", _interval(entry, ranked.rows, ticks, t), class_="bv-range")),
            title=change and about,
            data_bv_change=change and json.dumps(change),
            data_close=str(entry.as_good_as_best is not False).lower(),
            aria_current="true" if entry == mine else None,
        )

    keys = ["subsets.place", "subsets.held_out", *(f"scores.{key}" for key in extras)]
    titles = [
        *(_heading(t(key), "bv-score-title") for key in keys),
        _heading(t("trial.training"), "bv-score-title bv-last-score"),
    ]
    head = in_order(titles, _feature_headings(analysis, columns, t), _axis(ticks, t))
    parts = (tag("thead", tag("tr", *head)), tag("tbody", *map(row, entries)))
    return tag("div", tag("table", *parts, class_="bv-table bv-ranking"), class_="bv-scroll", tabindex=0)


def _legend(analysis: Analysis, ranked: NamedRanking, t: Translator) -> Markup:
    def sample(*marks: str, close: str = "true") -> Markup:
        parts = (tag("i", class_=f"bv-{mark}") for mark in marks)
        return tag("span", *parts, class_="bv-track", data_close=close, aria_hidden="true")

    entries = {
        "close": sample("span", "held"),
        "behind": sample("span", "held", close="false"),
        "training": sample("trained"),
        "ticked": tag("span", class_="bv-swatch", aria_hidden="true"),
    }
    if ranked.table.scheme.column:  # with groups, no test compares a subset with the best
        entries = {"grouped": entries.pop("close"), **entries}
        del entries["behind"]
    parts = [tag("span", mark, t(f"subsets.legend_{key}")) for key, mark in entries.items()]
    opens = "page" in (opening(analysis, ranked.candidates, ()) or {})
    hint = [tag("span", t("subsets.click"), class_="bv-hint")] if opens else []
    return tag("div", *parts, *hint, class_="bv-legend")


def _heading(content: str, look: str | None = None, title: str | None = None) -> Markup:
    return tag("th", content, scope="col", class_=look, title=title)


def _feature_headings(analysis: Analysis, columns: Sequence[str], t: Translator) -> list[Markup]:
    titles = [feature_title(analysis.dataset, name, t) for name in columns]
    horizontal = len(titles) <= MOST_HORIZONTAL and max(map(len, titles)) <= LONGEST_HORIZONTAL
    look = "bv-name" if horizontal else "bv-name bv-tall"
    return [_heading(tag("span", shortened(title, 24)), look, title) for title in titles]


def _axis(ticks: Sequence[float], t: Translator) -> Markup:
    labels = (tag("span", f"{100 * tick:g}%", style=f"left:{_along(tick, ticks)}") for tick in ticks)
    return _heading(
        tag("span", *labels, class_="bv-ticks", role="img", aria_label=t("scores.interval")), "bv-range"
    )


def _ticks(entries: Sequence[RankedSubset], rows: int) -> list[float]:
    """A few round accuracies that cover every mark."""
    shares = [share for entry in entries for share in (*entry.interval, entry.training_correct / rows)]
    options = ((step, math.floor(min(shares) / step), math.ceil(max(shares) / step - 1e-9)) for step in STEPS)
    step, first, last = next(option for option in options if option[2] - option[1] <= 4)
    return [round(step * index, 6) for index in range(first, last + 1)]


def _along(share: float, ticks: Sequence[float]) -> str:
    return f"{(share - ticks[0]) / (ticks[-1] - ticks[0]):.1%}"


def _interval(entry: RankedSubset, rows: int, ticks: Sequence[float], t: Translator) -> Markup:
    low, high = (_along(share, ticks) for share in entry.interval)
    standing = {True: "close", False: "behind", None: "grouped"}[entry.as_good_as_best]
    words = t(f"subsets.interval_{standing}", range=interval_text(entry.interval, t))
    marks = [
        tag("i", class_="bv-span", style=f"left:{low};right:calc(100% - {high})"),
        tag("i", class_="bv-trained", style=f"left:{_along(entry.training_correct / rows, ticks)}"),
        tag("i", class_="bv-held", style=f"left:{_along(entry.correct / rows, ticks)}"),
    ]
    grid = f"--gap:{100 / (len(ticks) - 1):.3f}%"
    return tag("span", *marks, class_="bv-track", style=grid, role="img", aria_label=words, title=words)


def sizes_figure(analysis: Analysis, ranked: NamedRanking, t: Translator) -> Figure:
    opens = partial(opening, analysis, ranked.candidates)
    held_out, training = zip(*ranked.best_by_size(), strict=True)
    sizes = [len(entry.features) for entry in held_out]

    def hover(entry: RankedSubset, correct: int) -> str:
        names = [shortened(feature_title(analysis.dataset, name, t)) for name in entry.features[:MOST_NAMED]]
        more = ["…"] if len(entry.features) > MOST_NAMED else []
        return "<br>".join([f"<b>{fraction(correct, ranked.rows)}</b>", *map(plain, names), *more])

    def trace(
        key: str, entries: tuple[RankedSubset, ...], counts: list[int], *look: str, symbol: str
    ) -> Json:
        return line(
            t(f"subsets.{key}"),
            sizes,
            [count / ranked.rows for count in counts],
            *look,
            symbol=symbol,
            text=list(map(hover, entries, counts)),
            hovertemplate="%{text}<extra></extra>",
            customdata=[{"change": opens(entry.features)} for entry in entries],
        )

    data = [
        trace(
            "best_training",
            training,
            [e.training_correct for e in training],
            NEUTRAL,
            "dash",
            symbol="diamond-open",
        ),
        trace("best_held_out", held_out, [e.correct for e in held_out], ACCENT, symbol="circle"),
    ]
    x = axis(
        t("subsets.size"), tick0=0, dtick=1 if sizes[-1] <= 13 else 5 * ceil(sizes[-1] / 50), showgrid=False
    )
    words = t("subsets.sizes_caption" if ranked.ranking.exhaustive else "subsets.sizes_caption_beam")
    caption = caption_of(analysis, [words], t, t("hint.subset") if opens(()) else "")
    return Figure(data, frame(x, share_axis(t("scores.accuracy"))), caption, 320)
