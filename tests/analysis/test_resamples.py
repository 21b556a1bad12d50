"""Refits to resampled rows, against plain refits of the same rows."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from bayesviz.analysis.planes import fisher_of
from bayesviz.analysis.resamples import resampled_rows, resamples_job
from bayesviz.chart.fit import fit_record
from bayesviz.export.contents import Cell, CourseExport
from bayesviz.export.course import recording
from bayesviz.lessons.course import built_in
from bayesviz.progress import run
from bayesviz.text import Translator
from tests.analyses import analysis_at, dataset_of, session_at
from tests.clinic import clinic_at
from tests.oracles import IRIS_X, IRIS_Y, plain_fit, plain_log_likelihood, plain_mixed


def drawn(analysis):
    return list(resampled_rows(analysis.fit.rows))


def test_each_class_keeps_its_size_and_the_seed_chooses_the_rows():
    samples = drawn(analysis_at())
    assert [np.bincount(IRIS_Y[rows]).tolist() for rows in samples] == [[50, 50, 50]] * 20
    assert np.mean([len(set(rows)) / 150 for rows in samples]) == pytest.approx(1 - 0.98**50, abs=0.02)
    assert np.array_equal(samples, drawn(analysis_at("pooling=1")))
    assert not np.array_equal(samples, drawn(analysis_at("seed=1")))


def test_groups_are_drawn_whole():
    for rows in drawn(clinic_at("group=patient")):
        times = np.bincount(rows, minlength=96).reshape(12, 8)
        assert (np.ptp(times, axis=1).max(), times.sum(), times.max() > 1) == (0, 96, True)


def test_a_slice_with_a_category_is_the_whole_refit_at_that_place():
    analysis = clinic_at("category=ward&plane=slice&axes=height,dose&slice=pulse:0.5,ward:2&shrinkage=0.2")
    rows, place = analysis.fit.rows, np.array([[1.0, 2.0, 0.5, 2]])
    for (gaussians, weights), kept in zip(resamples_job(analysis).result(), drawn(analysis), strict=True):
        found = [multivariate_normal(g.mean, g.covariance).logpdf(place[0, :2]) for g in gaussians] + weights
        plain = plain_mixed(rows.values[kept], rows.codes[kept], place, "full", 0, 0, 0.2, categories=[3])
        np.testing.assert_allclose(found, plain[0])


def test_on_fishers_plane_the_refits_are_seen_on_the_original_axes():
    analysis = analysis_at("plane=fisher")
    points, (gaussians, _), kept = (
        (IRIS_X - IRIS_X.mean(axis=0)) @ fisher_of(analysis).axes,
        resamples_job(analysis).result()[0],
        drawn(analysis)[0],
    )
    means, covariances = plain_fit(points[kept], IRIS_Y[kept])
    np.testing.assert_allclose([each.mean for each in gaussians], means)
    np.testing.assert_allclose([each.covariance for each in gaussians], covariances)


def test_a_refit_with_too_few_different_rows_is_counted_as_failed():
    X, y = IRIS_X[45:, :2] + np.random.default_rng(0).normal(0, 0.01, (105, 2)), IRIS_Y[45:]
    analysis = analysis_at("show=resamples", dataset_of(X, y))
    usable = sum(len(set(rows[y[rows] == 0])) > 2 for rows in drawn(analysis))
    found = fit_record(analysis, Translator())["model"]["resamples"]
    assert (len(found["fits"]), found["tried"]) == (usable, 20)
    assert usable < 20


def test_ldas_boundaries_vary_less_in_the_lesson_that_says_so():
    step, changed = built_in(8).steps[1], []
    X, places = IRIS_X[:, 1:3], np.mgrid[2:4.5:40j, 1:7:40j].reshape(2, -1).T
    assert step.settings(0).features == ("sepal_width", "petal_length")
    for pooling in (step.settings(reveal).pooling for reveal in (0, 1)):
        whole, *refits = (
            plain_log_likelihood(X[rows], IRIS_Y[rows], places, "full", pooling).argmax(axis=1)
            for rows in [slice(None), *drawn(analysis_at())]
        )
        changed.append(np.mean(refits != whole))
    assert changed[0] > 2 * changed[1]


@pytest.mark.parametrize("query", ["", "show=resamples&view=pairs", "show=resamples&hide=regions"])
def test_nothing_is_refitted_unless_it_is_drawn(monkeypatch, query):
    monkeypatch.setattr("bayesviz.chart.fit.resamples_job", pytest.fail)
    assert not fit_record(analysis_at(query), Translator())["model"]["resamples"]


@pytest.mark.parametrize(("query", "count"), [("", 0), ("show=resamples&pooling=1", 1)])
def test_an_export_records_them_for_its_own_settings_alone(query, count):
    fits = run(recording(CourseExport(session_at(query).state, cell=Cell("table", ()))))["table"]["en"][
        "fits"
    ]
    assert [fit["settings"]["pooling"] for fit in fits if fit["fit"]["model"]["resamples"]] == ["1"] * count
