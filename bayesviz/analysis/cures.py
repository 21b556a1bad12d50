"""Changes of settings that remove the cause of a failed fit."""

from collections.abc import Iterator
from typing import Any

from bayesviz.analysis.study import Study
from bayesviz.text import Message

Cure = tuple[Message, dict[str, Any]]
MOST_ALTERNATIVES = 3


def cures(problem: Message, study: Study) -> Iterator[Cure]:
    problem = problem.fields.get(
        "cause", problem
    )  # where leave-one-out fails, it is a fold that needs curing
    settings, code, fields = study.settings, problem.key.removeprefix("error."), problem.fields
    if code == "no_features":
        yield Message("cure.usual"), {"features": None}
    blamed = fields.get("features", [])
    # Of features that depend on each other, any one may go; the last is likeliest to be the derived one.
    for group in [[name] for name in blamed[::-1][:MOST_ALTERNATIVES]] if code == "dependent" else [blamed]:
        kept = [name for name in study.features if name not in group]
        if group and kept:
            yield Message("cure.drop", {"features": group}), {"features": kept}
    if code in ("too_few_rows", "constant_in_class") and settings.pooling < 1:
        needed = len(study.classes) + (len(study.features) if settings.covariance == "full" else 1)
        if study.counts.sum() >= needed:
            yield Message("cure.pool"), {"pooling": 1}
    too_wide = code == "too_few_rows_pooled" or (code == "too_few_rows" and fields["count"] > 2)
    if (too_wide or code == "dependent") and settings.covariance == "full":
        yield Message("cure.naive"), {"covariance": "diagonal", "pooling": 0}
    hopeless = code == "too_few_rows" and study.counts.max() < fields["needs"]
    if "label" in fields and code != "dependent" and len(study.classes) > 2 and not hopeless:
        yield Message("cure.omit", fields), {"omit": [*settings.omit, fields["label"]]}
