"""Features that a search picked, and what to expect of them on new rows.

The settings carry the fact: `picked` names the features, and `searched` says how they were searched for.
So it outlasts a reload, and a later change of the model or the priors does not start another search.
"""

from dataclasses import replace

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.checks import checked
from bayesviz.analysis.ranking import NestedScore, in_table_order, nested_job, winners_held_out
from bayesviz.analysis.stepwise import Selection, stepwise_job, stepwise_nested_job
from bayesviz.caching import cached
from bayesviz.core import InputError
from bayesviz.core.arrays import Floats
from bayesviz.evaluation.score import Score
from bayesviz.progress import Job
from bayesviz.settings import FIT, Names


def is_picked(analysis: Analysis) -> bool:
    """Whether the ticked features are just those that a search picked."""
    return bool(analysis.features) and set(analysis.features) == set(analysis.settings.picked)


def _search_of(analysis: Analysis) -> Analysis:
    """The search as it was made, on the present rows. Its features are the candidates."""
    then, subjects = analysis.settings.as_searched, analysis.dataset.subjects
    # Whether the rows are independent is no part of the search, so the present answer holds.
    drop = [name for name in then.drop if name not in subjects]
    drop += [name for name in analysis.settings.drop if name in subjects]
    search = checked(replace(then, drop=tuple(drop)), analysis.dataset)[0]
    return search.with_settings(features=in_table_order(search, {*search.features, *analysis.features}))


def selection_job(analysis: Analysis) -> Job[NestedScore] | None:
    """The long work behind `after_selection`. None if none is due, or the search cannot be repeated."""
    if not is_picked(analysis):
        return None
    search = _search_of(analysis)
    repeat = stepwise_nested_job if search.settings.search == "stepwise" else nested_job
    try:
        return repeat(search, search.features)
    except InputError:
        return None


def stepwise_selection(analysis: Analysis) -> Selection | None:
    """The stepwise selection that ends with the ticked features, if they come from one."""
    if not is_picked(analysis) or (search := _search_of(analysis)).settings.search != "stepwise":
        return None
    try:
        selection = stepwise_job(search, search.features).result()
    except InputError:
        return None
    return selection if set(selection.score.features) == set(analysis.features) else None


def after_selection(analysis: Analysis, waits: bool = True) -> Score | None:
    """The score of the present model and rule, if the search picks the features anew in each fold.

    None if there is no such score, or if it is not ready and the caller does not wait.
    """
    job = selection_job(analysis)
    if job is None or not (waits or job.done):
        return None
    # The same rows and folds as the search had, with the present model.
    refitted = _search_of(analysis).with_recipe(analysis.settings.recipe)
    try:
        nested, rule = job.result(), analysis.rule_for(refitted.counts)
        return Score.of(_held_out(refitted, tuple(nested.winners)), nested.score.truth, rule)
    except InputError:
        return None


@cached(FIT)
def _held_out(analysis: Analysis, winners: tuple[Names, ...]) -> Floats:
    return winners_held_out(analysis.complete_rows(analysis.features), winners)
