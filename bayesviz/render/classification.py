"""Classified rows as a table, and a saved classifier as sentences."""

from collections.abc import Iterator

from bayesviz.analysis.classification import Classified
from bayesviz.analysis.saved import SavedClassifier, SavedScore
from bayesviz.core.decision import REJECTED
from bayesviz.datasets.names import unique_names
from bayesviz.progress import Steps
from bayesviz.render.captions import rejection_sentences
from bayesviz.render.csv_files import csv_text
from bayesviz.render.names import recipe_title
from bayesviz.render.numbers import fraction, number
from bayesviz.settings import Names
from bayesviz.text import Translator

CELLS_AT_ONCE = 1 << 16


def classified_header(classified: Classified) -> Names:
    """The added names are public. If the table already has one of them, its own column is renamed."""
    added = ("decision", *(f"P({name})" for name in classified.classes), "far_from_every_class")
    return (*unique_names([*added, *classified.table.names])[len(added) :], *added)


def classified_rows(classified: Classified, part: slice = slice(None)) -> Iterator[list[str | float]]:
    """A rejected row's decision is empty, since any word for it could also be a class."""
    cells = zip(*(classified.table.text(name, part) for name in classified.table.names), strict=True)
    decisions, are_far = classified.decisions[part].tolist(), classified.far[part].tolist()
    answers = zip(cells, decisions, classified.posteriors(part).tolist(), are_far, strict=True)
    for given, decision, posteriors, far in answers:
        name = "" if decision == REJECTED else classified.classes[decision]
        yield [*given, name, *posteriors, "true" if far else "false"]


def classified_csv(classified: Classified) -> Steps[str]:
    header = classified_header(classified)
    parts, step = [csv_text(header, [])], CELLS_AT_ONCE // len(header)
    for start in range(0, classified.table.rows, step):
        yield start / classified.table.rows
        rows = classified_rows(classified, slice(start, start + step))
        parts.append(csv_text(header, rows).removeprefix(parts[0]))
    return "".join(parts)


def saved_sentences(saved: SavedClassifier, t: Translator) -> list[str]:
    pipeline, rule = saved.pipeline, saved.rule
    model = recipe_title(saved.settings, len(pipeline.classifier.tables) == len(pipeline.kinds), t)
    by_class = zip(pipeline.classes, rule.priors.tolist(), strict=True)
    priors = [f"{name} {number(prior, 3)}" for name, prior in by_class]
    rows = int(pipeline.classifier.counts.sum())
    return [
        t("saved.about", model=model, rows=rows, table=saved.table, features=pipeline.features),
        t("saved.priors", priors=priors),
        *([] if rule.costs is None else [t("caption.by_costs")]),
        *rejection_sentences(rule.reject, rule.reject_cost, t),
        *(_held_out(saved.held_out, t) if saved.held_out else []),
    ]


def _held_out(score: SavedScore, t: Translator) -> list[str]:
    wrong = score.rows - score.correct - score.rejected
    return [
        t("saved.held_out", score=fraction(score.correct, score.rows), how=score.how),
        *([t("report.undecided", count=score.rejected, wrong=wrong)] if score.rejected else []),
        *score.caveats.get(t.language, ()),
    ]
