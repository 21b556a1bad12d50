"""Results as CSV files, with every digit. The headings are the same in every language.

report.py and classification.py write their own tables with `csv_text`.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.caveats import caveats
from bayesviz.analysis.comparison import ComparedModel
from bayesviz.analysis.ranking import NamedRanking
from bayesviz.analysis.scores import Evaluation
from bayesviz.render.scores import mistakes
from bayesviz.settings import as_text
from bayesviz.text import Translator

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str | int | float]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. NaN is an empty cell."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_inert, row) for row in chain([header], rows))
    return output.getvalue()


def _inert(cell: str | int | float) -> str | int | float:
    if not isinstance(cell, str):
        return cell if cell == cell else ""
    if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        cell = f"'{cell}"
    # The csv module may leave a lone carriage return unquoted, and it would start a new row.
    return cell.replace("\r\n", "\n").replace("\r", "\n")


def scores_csv(analysis: Analysis, evaluations: Sequence[Evaluation], t: Translator) -> str:
    counts = ("rows", "correct", "rejected", "cost", "weighted_accuracy")
    rows = (
        [
            evaluation.kind,
            *(getattr(evaluation.score, name) for name in counts),
            *map(float, evaluation.interval),
            t.sentences(map(t.say, caveats(analysis, [evaluation]))),
        ]
        for evaluation in evaluations
    )
    return csv_text(["score", *counts, "interval_low", "interval_high", "caveats"], rows)


def confusion_csv(evaluations: Sequence[Evaluation], classes: Sequence[str]) -> str:
    rows = []
    for evaluation in evaluations:
        score = evaluation.score
        rejected = score.counts - score.confusion.sum(axis=1)
        columns = (score.confusion, rejected, score.recall, score.precision)
        for name, counts, *more in zip(classes, *(each.tolist() for each in columns), strict=True):
            rows.append([evaluation.kind, name, *counts, *more])
    return csv_text(["score", "true_class", *classes, "rejected", "recall", "precision"], rows)


def mistakes_csv(evaluation: Evaluation, classes: Sequence[str]) -> str:
    wrong = mistakes(evaluation, evaluation.score.rows)
    rows: Iterable[list[str | float]] = (
        [evaluation.kind, each.number, classes[each.truth], classes[each.decision], *each.posteriors]
        for each in wrong
    )
    return csv_text(["score", "row", "true_class", "decision", *(f"P({name})" for name in classes)], rows)


def comparison_csv(models: Sequence[ComparedModel], kind: str, t: Translator) -> str:
    counts = ("rows", "correct", "rejected", "cost")
    rows = (
        [
            compared.name,
            compared.parameters,
            getattr(compared.training, "correct", ""),
            *(getattr(compared.unseen, name, "") for name in counts),
            "" if compared.log_loss is None else compared.log_loss,
            kind,
            t.sentences(map(t.say, compared.caveats)),
        ]
        for compared in models
    )
    return csv_text(
        ["model", "parameters", "training_correct", *counts, "log_loss", "score", "caveats"], rows
    )


def ranking_csv(ranked: NamedRanking, warnings: Sequence[str], t: Translator) -> str:
    """Every ranked subset, and then those that were left out. The warnings of all stand in the first row."""
    scores = ("correct", "rows", "interval_low", "interval_high", "training_correct", "rejected", "cost")
    header = ["rank", "features", "size", *scores, "as_good_as_best", "left_out_because", "caveats"]

    def rows() -> Iterator[list[str | int | float]]:
        for e in ranked.top():
            numbers = [e.correct, ranked.rows, *e.interval, e.training_correct, e.rejected, e.cost]
            alike = "" if e.as_good_as_best is None else str(e.as_good_as_best).lower()
            said = t.sentences(warnings) if e.place == 1 else ""
            yield [e.place, as_text(e.features), len(e.features), *numbers, alike, "", said]
        for names, reason in ranked.left_out():
            yield ["", as_text(names), len(names), *[""] * (len(scores) + 1), t.say(reason), ""]

    return csv_text(header, rows())
