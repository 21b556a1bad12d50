"""Why a score may be too high. Every place that shows or saves a score takes its caveats from here."""

from collections.abc import Iterable

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scores import Evaluation
from bayesviz.analysis.selection import after_selection, is_picked
from bayesviz.evaluation.score import Score
from bayesviz.text import Message

HALF_UP = 1e-12  # a share is rounded as in the tables


def caveats(analysis: Analysis, evaluations: Iterable[Evaluation]) -> list[Message]:
    """Of these scores together, each once. This waits for the estimate after selection, if one is due."""
    evaluations, rows = list(evaluations), analysis.fit.rows
    held_out = any(each.kind in ("held_out", "split") for each in evaluations)
    common = held_out_caveats(analysis) if held_out else _leaks(analysis, rows)
    return [*common, *(caveat for each in evaluations for caveat in each.caveats)]


def held_out_caveats(analysis: Analysis) -> list[Message]:
    rows = analysis.complete_rows(analysis.features)
    return [*filter(None, [selection_caveat(analysis)]), *table_caveats(analysis, rows)]


def table_caveats(analysis: Analysis, rows: Rows) -> list[Message]:
    """Those of any held-out score on these rows, however its features were chosen."""
    scheme, found = rows.scheme, _leaks(analysis, rows)
    if scheme.column and not scheme.is_grouped:
        found.append(Message("caveat.lone_groups", {"column": scheme.column}))
    if column := analysis.columns.suggested_group:
        found.append(Message("caveat.ungrouped", {"column": column}))
    return found


def _leaks(analysis: Analysis, rows: Rows) -> list[Message]:
    leaking = [name for name in rows.features if name in analysis.dataset.class_sources]
    return [Message("caveat.leaking", {"features": leaking})] if leaking else []


def selection_caveat(analysis: Analysis, waits: bool = True) -> Message | None:
    """If a search picked the features. Unless it `waits`, it does without an estimate that is not ready."""
    if not analysis.settings.picked:
        return None
    if not is_picked(analysis):
        return Message("caveat.edited_pick")
    return estimate_caveat(after_selection(analysis, waits))


def estimate_caveat(score: Score | None) -> Message:
    """For picked features, with their score after selection if there is one."""
    if score is None:
        return Message("caveat.picked")
    fields = {"score": f"{score.correct}/{score.rows}", "share": score.correct / score.rows + HALF_UP}
    if score.rule.has_costs:
        return Message("caveat.after_selection_cost", {**fields, "cost": score.cost})
    return Message("caveat.after_selection", fields)
