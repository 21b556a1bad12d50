"""The Feature subsets page's numbers, and the jobs that work them out."""

import csv
import gc
import io
import weakref
from dataclasses import replace

import numpy as np
import pytest

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.ranking import add_or_drop_job, ranking_job
from bayesviz.caching import MOST_KEPT
from bayesviz.core import InputError
from bayesviz.datasets.bundled import bundled
from bayesviz.render.csv_files import ranking_csv
from bayesviz.render.ranking import remarks, rows_remarks
from bayesviz.settings import Settings
from bayesviz.text import Translator
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out

IRIS = bundled("iris")
SL, SW, PL, PW = ALL = IRIS.columns


def ranked(dataset=IRIS, **settings):
    return ranking_job(Analysis(dataset, Settings(**settings)), dataset.columns).result()


def keys(messages):
    return [message.key.rpartition(".")[2] for message in messages]


def test_the_best_of_each_size():
    best = ranked().best_by_size()
    assert [held_out.correct for held_out, _ in best] == [143, 145, 146, 146]
    assert [training.training_correct for _, training in best] == [144, 147, 147, 147]
    assert [entry.correct for entry in ranked().top(3, size=2)] == [145, 144, 143]
    assert ranked().find((SW, SL)).correct == 116


def test_priors_costs_and_rejection_reach_the_ranking_and_add_or_drop():
    costs = [[0, 1, 1], [1, 0, 10], [1, 1, 0]]
    settings = {"priors": (1, 1, 8), "costs": tuple(np.ravel(costs)), "reject": 0.6, "pooling": 0.5}
    decided = plain_decide(
        plain_leave_one_out(IRIS_X[:, [0, 3]], IRIS_Y, "full", 0.5), [0.1, 0.1, 0.8], costs, 0.6
    )
    expected = ((decided == IRIS_Y).sum(), np.array(costs)[IRIS_Y, decided][decided >= 0].sum())
    entry = ranked(**settings).find((SL, PW))
    added = add_or_drop_job(Analysis(IRIS, Settings(features=(SL,), **settings)), ALL).result().toggled[PW]
    assert (entry.correct, entry.cost) == (added.correct, added.cost) == expected


def test_additions_and_drops_come_best_first():
    found = add_or_drop_job(Analysis(IRIS, Settings(features=(SL, SW))), ALL).result()
    assert found.present.correct == 116
    assert [(name, each.correct) for name, each in found.toggled.items()] == [
        (PL, 142),
        (PW, 142),
        (SW, 109),
        (SL, 83),
    ]


def test_rows_that_explore_would_use_are_mentioned():
    values = IRIS.values.copy()
    values[4, 0] = np.nan
    gappy, penguins = replace(IRIS, values=values), bundled("penguins")
    assert ranked(gappy).rows == 149
    assert keys(rows_remarks(Analysis(gappy, Settings()), ranked(gappy))) == ["skipped", "other_rows"]
    assert keys(rows_remarks(Analysis(penguins, Settings()), ranked(penguins))) == ["skipped"]


def test_a_beam_search_says_so():
    assert keys(remarks(ranked(bundled("breast_cancer"), covariance="diagonal")))[0] == "beam"


def test_the_csv_holds_every_subset_and_no_formula():
    values = np.column_stack([IRIS_X[:, 3], np.full(150, 0.1)])
    odd = replace(IRIS, columns=("=1+1", "flat"), values=values)
    best, *left_out = csv.DictReader(io.StringIO(ranking_csv(ranked(odd), [], Translator())))
    assert (best["features"], best["correct"], best["training_correct"]) == ("'=1+1", "143", "144")
    assert ["same value of flat" in row["left_out_because"] for row in left_out] == [True, True]


def test_a_job_is_shared_and_goes_on_where_it_stopped():
    analysis = Analysis(replace(bundled("wine")), Settings())
    job = ranking_job(analysis, analysis.features)
    while job.share == 0:
        assert not job.advance(0)
    assert ranking_job(analysis, analysis.features) is job
    assert job.result().tied == 57


def test_only_a_few_finished_jobs_are_kept():
    table = replace(IRIS)
    results = [weakref.ref(ranked(table, priors=(1, 1, n))) for n in range(MOST_KEPT + 3)]
    gc.collect()
    assert sum(result() is not None for result in results) == MOST_KEPT


def test_no_job_keeps_an_uploaded_table_alive():
    table = replace(IRIS, values=np.ones((150, 4)))
    analysis = Analysis(table, Settings())
    jobs = [ranking_job(analysis, ALL), add_or_drop_job(analysis, ALL)]
    with pytest.raises(InputError, match="No subset"):
        jobs[0].result()
    gone = weakref.ref(table)
    del table, analysis
    gc.collect()
    assert gone() is None
