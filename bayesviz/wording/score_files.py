"""Scores as CSV, with every digit. The headings are the same in every language."""

from collections.abc import Iterable, Sequence

import numpy as np

from bayesviz.analysis.trials import Rival, Trial
from bayesviz.datasets.writing import csv_text
from bayesviz.wording.score_tables import mistakes


def scores_csv(trials: Sequence[Trial]) -> str:
    counts = ("rows", "correct", "rejected", "cost", "weighted_accuracy")
    rows = (
        [trial.kind, *(getattr(trial.score, name) for name in counts), *map(float, trial.interval)]
        for trial in trials
    )
    return csv_text(["score", *counts, "interval_low", "interval_high"], rows)


def confusion_csv(trials: Sequence[Trial], classes: Sequence[str]) -> str:
    rows = []
    for trial in trials:
        score = trial.score
        rejected = np.bincount(score.truth, minlength=len(classes)) - score.confusion.sum(axis=1)
        columns = (score.confusion, rejected, score.recall, score.precision)
        for name, counts, *more in zip(classes, *(each.tolist() for each in columns), strict=True):
            rows.append([trial.kind, name, *counts, *more])
    return csv_text(["score", "true_class", *classes, "rejected", "recall", "precision"], rows)


def mistakes_csv(trial: Trial, classes: Sequence[str]) -> str:
    wrong = mistakes(trial, trial.score.rows)
    rows: Iterable[list[str | float]] = (
        [trial.kind, each.number, classes[each.truth], classes[each.decision], *each.posteriors]
        for each in wrong
    )
    return csv_text(["score", "row", "true_class", "decision", *(f"P({name})" for name in classes)], rows)


def rivals_csv(rivals: Sequence[Rival]) -> str:
    held_out = ("rows", "correct", "rejected", "cost")
    rows = (
        [
            rival.name,
            rival.parameters,
            getattr(rival.training, "correct", ""),
            *(getattr(rival.held_out, name, "") for name in held_out),
        ]
        for rival in rivals
    )
    return csv_text(["model", "parameters", "training_correct", *held_out], rows)
