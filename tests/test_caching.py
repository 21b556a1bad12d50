"""Long work goes in short steps, is done once, and does not outlive those who want it."""

import csv
import gc
import io
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2

from bayesviz import caching
from bayesviz.analysis.classification import pipeline_of
from bayesviz.analysis.comparison import compare_models, comparison_job
from bayesviz.analysis.rows import Rows
from bayesviz.analysis.scored_rows import ScoredRows
from bayesviz.analysis.scores import (
    bayes_error_job,
    evaluations,
    evaluations_job,
)
from bayesviz.core import InputError, model
from bayesviz.core.fast import many_rows
from bayesviz.progress import combine_jobs, run
from bayesviz.render import classification
from bayesviz.render.classification import classified_csv
from tests.analyses import analysis_at, classified, dataset_of
from tests.datasets.samples import read_table
from tests.oracles import plain_decide, plain_fit, plain_held_out, random_table


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("bayesviz.core.model.SMALL_CELLS", 0)
    monkeypatch.setattr(many_rows, "BLOCK_CELLS", 0)
    monkeypatch.setattr(many_rows, "FEWEST_ROWS", 7)


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(name) or original(*arguments))
    return calls


def table_of(X, y=None):
    lines = [
        [f"x{j}" for j in range(X.shape[1])],
        *([repr(x) if x == x else "" for x in row] for row in X.tolist()),
    ]
    labels = ["class", *(f"k{k}" for k in (np.zeros(len(X), int) if y is None else y))]
    return read_table(
        "\n".join(",".join([*a, b]) for a, b in zip(lines, labels, strict=True)).encode(), "new.csv"
    )


@pytest.mark.parametrize("query", ["", "pooling=0.5", "covariance=diagonal&shrinkage=0.2", "folds=5"])
def test_a_fit_taken_step_by_step_rises_and_gives_the_refits(query):
    X, y = random_table(3, d=3)
    analysis, shares = analysis_at(query, dataset_of(X, y)), []
    while not analysis.fitting.advance(0):
        shares.append(analysis.fitting.share)
    assert shares == sorted(shares)
    assert len(set(shares)) > 8
    folds, recipe = analysis.fit.rows.scheme.folds.numbers, vars(analysis.settings.recipe).values()
    assert_allclose(analysis.fit.held_out, plain_held_out(X, y, folds, *recipe), rtol=1e-7)


def test_a_held_job_keeps_its_fits_when_the_cache_has_no_room(monkeypatch):
    monkeypatch.setattr(caching, "MOST_ENTRIES", 1)
    fits, dataset = calls_of(monkeypatch, model, "fast_fit"), dataset_of(*random_table(0, d=3))
    first = analysis_at("", dataset)
    job = combine_jobs(evaluations_job(first), comparison_job(first), bayes_error_job(first))
    job.result()
    again = analysis_at("reject=0.6", dataset)
    assert all(compared.unseen for compared in compare_models(again))
    assert "split" in evaluations(again)[0]
    assert len(fits) == 5  # four models and the split


def test_all_models_share_one_copy_of_the_rows(monkeypatch):
    copies = calls_of(monkeypatch, Rows, "of")
    analysis = analysis_at("", dataset_of(*random_table(0, d=3)))
    evaluations(analysis)
    assert len({compared.analysis.fit.rows.design.recipe for compared in compare_models(analysis)}) == 4
    assert len(copies) == 1


def test_one_refusal_does_not_stop_the_jobs_beside_it():
    X, y = random_table(0, d=2)
    analysis = analysis_at("", dataset_of(np.column_stack([X, X.sum(axis=1)]), y))
    comparison_job(analysis).result()
    assert analysis.with_settings(covariance="diagonal").fitting.done
    with pytest.raises(InputError):
        _ = analysis.fit


def test_new_rows_are_worked_once_for_all_rules_and_go_with_their_holder(monkeypatch):
    X, y = random_table(1, d=3)
    dataset, table = dataset_of(X, y), table_of(X)
    analysis = analysis_at("", dataset)
    _ = analysis.fit
    passes = calls_of(monkeypatch, many_rows, "log_densities")
    held = pipeline_of(analysis).likelihoods_job(table)
    assert not held.advance(0)
    for reject in (0.5, 0.99):
        expected = plain_decide(analysis.fit.training, analysis.rule.priors, reject=reject)
        assert (
            classified(analysis.with_settings(reject=reject), table).decisions.tolist() == expected.tolist()
        )
    assert len(passes) == 1
    upload = weakref.ref(table)
    del held, table
    gc.collect()
    assert upload() is None


def test_a_test_table_is_scored_under_the_present_rule():
    X, y = random_table(1, d=2)
    analysis = analysis_at("reject=0.9", dataset_of(X, y))
    expected = plain_decide(analysis.fit.training, analysis.rule.priors, reject=0.9)
    assert ScoredRows("test", table_of(X, y)).evaluate(analysis).score.decisions.tolist() == expected.tolist()


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_a_row_is_far_by_the_chi_square_of_its_own_measurements(monkeypatch, shape):
    monkeypatch.setattr(classification, "CELLS_AT_ONCE", 100)
    X, y = random_table(0, d=5)
    new = np.where(np.random.default_rng(0).random(X.shape) < 0.3, np.nan, 3 * X)
    new[0] = np.nan
    expected, pairs = [], list(zip(*plain_fit(X, y, shape), strict=True))
    for row, has in zip(new, ~np.isnan(new), strict=True):
        nearest = min((row - m)[has] @ np.linalg.solve(c[has][:, has], (row - m)[has]) for m, c in pairs)
        expected.append("true" if has.any() and nearest > chi2.ppf(0.999, has.sum()) else "false")
    assert 5 < expected.count("true") < len(new) - 5
    text = run(
        classified_csv(classified(analysis_at(f"covariance={shape}", dataset_of(X, y)), table_of(new)))
    )
    assert [row["far_from_every_class"] for row in csv.DictReader(io.StringIO(text))] == expected
