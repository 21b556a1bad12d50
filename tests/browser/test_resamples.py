"""Read the faint boundaries back, and hold them against plain refits of the same rows."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from bayesviz.analysis.resamples import resampled_rows
from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from tests.analyses import analysis_at, session_at
from tests.browser.driving import along, drag, plots
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_log_likelihood

COSTS = [[0, 1, 1], [1, 0, 4], [1, 1, 0]]
QUERY = "show=resamples&axes=petal_length,petal_width&costs=0,1,1,1,0,4,1,1,0&seed=3"


def check_boundaries(page, priors):
    """The decision of each refit changes within a pixel of its line, and its line passes every change."""
    plot, X = plots(page)[0], IRIS_X[:, 2:]
    (left, right), (bottom, top) = plot["xRange"], plot["yRange"]
    pixel = np.array([(right - left) / plot["width"], (bottom - top) / plot["height"]])
    lines = page.locator(".bv-resample").evaluate_all(
        """(all) => all.map((line) => Array.from({length: 1000}, (_, i) => {
            const {x, y} = line.getPointAtLength(line.getTotalLength() * (i + 0.5) / 1000);
            return [x, y];
        }))"""
    )
    for line, rows in zip(np.array(lines), resampled_rows(analysis_at(QUERY).fit.rows), strict=True):

        def decide(pixels, rows=rows):
            places = np.array([left, top]) + pixels * pixel
            return plain_decide(plain_log_likelihood(X[rows], IRIS_Y[rows], places), priors, COSTS)

        around = np.array([decide(line + nudge) for nudge in [(1, 0), (-1, 0), (0, 1), (0, -1)]])
        assert (np.ptp(around, axis=0) > 0).mean() > 0.99
        across = np.column_stack(
            [np.arange(plot["width"]), np.full(int(np.ceil(plot["width"])), 0.6 * plot["height"])]
        )
        changes = across[np.flatnonzero(np.diff(decide(across)))]
        assert len(changes)
        assert np.linalg.norm(changes[:, None] - line, axis=2).min(axis=1).max() < 3


def test_the_boundaries_are_those_of_plain_refits_and_rest_during_a_drag(visit):
    visitor = visit(QUERY)
    page = visitor.page
    check_boundaries(page, [1, 1, 1])
    slider = page.get_by_role("slider", name="Prior of virginica")
    drag(page, along(slider, 0.34), along(slider, 0.9), release=False)
    expect(page.locator(".bv-resample")).to_have_count(0)
    page.mouse.up()
    visitor.settle()
    check_boundaries(page, [float(each) for each in visitor.address["priors"].split(",")])


def test_they_are_turned_on_in_display_and_one_feature_has_thresholds(visit):
    visitor = visit("features=petal_width&omit=setosa&pooling=1")
    page = visitor.page
    expect(page.locator(".bv-resample")).to_have_count(0)
    visitor.click_text("Display")
    visitor.click_text("Boundaries refitted to resampled rows")
    plot, rows = plots(page)[0], analysis_at("features=petal_width&omit=setosa").fit.rows
    pixels = [
        float(re.match(r"M([\d.]+)", each.get_attribute("d"))[1])
        for each in page.locator(".bv-resample").all()
    ]
    midpoints = [IRIS_X[50:, 3][drawn].mean() for drawn in resampled_rows(rows)]
    assert np.interp(pixels, [0, plot["width"]], plot["xRange"]) == pytest.approx(midpoints, abs=1e-4)


def test_a_file_draws_them_for_the_exported_map_at_any_priors_and_otherwise_says_so(offline, tmp_path):
    (path := tmp_path / "file.html").write_text(export_html(CourseExport(session_at(QUERY).state)), "utf-8")
    page = offline.page
    offline.open(f"{path.as_uri()}?{QUERY}&priors=1,5,2")
    check_boundaries(page, [1, 5, 2])
    for other in ("pooling=1", "plane=fisher"):
        offline.open(f"{path.as_uri()}?{QUERY}&{other}")
        expect(page.locator(".bv-resample")).to_have_count(0)
        expect(page.locator("figcaption")).to_contain_text("holds no refitted boundaries")
    offline.open(f"{path.as_uri()}?page=lessons&lesson=8&step=2&reveal=1")
    expect(page.locator(".bv-resample")).to_have_count(20)
