"""The figures of the Feature subsets and Evaluate pages, read back from their data."""

import base64
import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.stats import binomtest

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.curves import learning_job, sweep_job
from bayesviz.analysis.ranking import ranking_job
from bayesviz.analysis.scored_rows import HELD_OUT, TEST_ROWS
from bayesviz.analysis.scores import calibration_of
from bayesviz.datasets.bundled import bundled
from bayesviz.render import curves
from bayesviz.render.calibration import calibration_figure
from bayesviz.render.curves import learning_figure, quantile_figure
from bayesviz.render.ranking import sizes_figure
from bayesviz.settings import Settings
from bayesviz.text import Translator
from tests.analyses import analysis_at
from tests.oracles import (
    IRIS_X,
    IRIS_Y,
    plain_decide,
    plain_leave_one_out,
    plain_log_likelihood,
    plain_posterior,
)

t = Translator()
IRIS = bundled("iris")


def drawn(trace):
    return [np.frombuffer(base64.b64decode(trace[name]["bdata"])) for name in "xy"]


def roc_figure(analysis, k, t, rows=HELD_OUT):
    return curves.roc_figure(analysis, rows.evaluate(analysis), k, t)


def sweep_figure(analysis, k, t, rows=HELD_OUT):
    return curves.sweep_figure(analysis, rows.evaluate(analysis), sweep_job(analysis, rows, k).result(), k, t)


def sizes(analysis):
    return sizes_figure(analysis, ranking_job(analysis, analysis.features).result(), t)


def test_the_sizes_figure_draws_the_best_scores_and_opens_their_subsets():
    training, held_out = sizes(Analysis(IRIS, Settings())).data
    assert drawn(training)[1] * 150 == pytest.approx([144, 147, 147, 147])
    assert drawn(held_out)[1] * 150 == pytest.approx([143, 145, 146, 146])
    assert held_out["customdata"][1]["change"]["features"] == ("petal_length", "petal_width")


def test_with_two_classes_the_present_rule_lies_on_the_roc_curve():
    analysis = Analysis(bundled("breast_cancer"), Settings(features=("mean_texture",), priors=(1, 2)))
    _, curve, now = map(drawn, roc_figure(analysis, 1, t).data)
    assert np.hypot(curve[0] - now[0], curve[1] - now[1]).min() == pytest.approx(0)
    assert [ends[[0, -1]].tolist() for ends in curve] == [[0, 1], [0, 1]]


def test_a_click_on_the_sweep_sets_priors_that_give_the_drawn_error():
    analysis = Analysis(IRIS, Settings(features=("sepal_length", "sepal_width"), priors=(1, 3, 4)))
    plain, weighted, now = sweep_figure(analysis, 2, t).data
    priors = plain["customdata"][80]["change"]["priors"]
    assert priors == [0.05, 0.15, 0.8]
    wrong = plain_decide(plain_leave_one_out(IRIS_X[:, :2], IRIS_Y), priors) != IRIS_Y
    assert drawn(plain)[1][80] == pytest.approx(wrong.mean())
    assert drawn(weighted)[1][80] == pytest.approx(priors @ wrong.reshape(3, 50).mean(axis=1))
    assert drawn(now)[1] == pytest.approx([drawn(plain)[1][50], drawn(weighted)[1][50]])


def test_the_curves_can_be_drawn_for_the_test_rows_and_say_so():
    analysis = analysis_at("features=sepal_length,sepal_width&test_where=row(species) > 25")
    test, X = np.arange(150) % 50 >= 25, IRIS_X[:, :2]
    logs = plain_log_likelihood(X[~test], IRIS_Y[~test], X[test])
    roc, sweep = roc_figure(analysis, 2, t, TEST_ROWS), sweep_figure(analysis, 2, t, TEST_ROWS)
    assert np.trapezoid(*drawn(roc.data[1])[::-1]) == pytest.approx(0.9104)
    assert drawn(sweep.data[0])[1][80] == pytest.approx(
        np.mean(plain_decide(logs, [1, 1, 8]) != IRIS_Y[test])
    )
    assert all("on the test rows" in figure.caption.text for figure in (roc, sweep))
    assert all("by leave-one-out" in draw(analysis, 2, t).caption.text for draw in (roc_figure, sweep_figure))


def test_test_rows_that_lack_a_class_have_no_weighted_error():
    figure = sweep_figure(analysis_at("test_where=row() > 130"), 2, t, TEST_ROWS)
    assert [trace["name"] for trace in figure.data] == [t("evaluate.plain_error"), t("evaluate.now")]
    assert "lack a class" in figure.caption.text


def test_the_calibration_figure_draws_each_band_with_its_interval():
    analysis = analysis_at("features=sepal_length,sepal_width")
    evaluation = HELD_OUT.evaluate(analysis)
    figure = calibration_figure(analysis, calibration_of(analysis, evaluation), evaluation, t)
    posterior = plain_posterior(plain_leave_one_out(IRIS_X[:, :2], IRIS_Y), [1, 1, 1])
    inside = (posterior.max(axis=1) >= 0.7) & (posterior.max(axis=1) < 0.9)
    right = (posterior.argmax(axis=1) == IRIS_Y)[inside]
    at = figure.layout["xaxis"]["ticktext"].index(
        f"<b>70–90%</b><br>{len(right)} rows<br>{sum(~right)} wrong"
    )
    promised, found = (drawn(trace)[1][at] for trace in figure.data)
    below = np.frombuffer(base64.b64decode(figure.data[1]["error_y"]["arrayminus"]["bdata"]))[at]
    low = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson").low
    shares = 1.0001 - 10.0 ** -np.array([promised, found, found - below])
    assert shares == pytest.approx([posterior.max(axis=1)[inside].mean(), right.mean(), low])
    axis = figure.layout["yaxis"]
    assert [f"{100 * (1.0001 - 10**-place):.3g}%" for place in axis["tickvals"][1:]] == axis["ticktext"][1:]


def test_figures_are_valid_and_keep_names_as_text_under_awkward_settings():
    names = ("<a href=x>a</a>", "%{x}", "$x$", "日本語")
    table = replace(IRIS, bundled=False, classes=names[:3], columns=names, default_features=names)
    analysis = Analysis(table, Settings(priors=(0, 0, 1), reject=0.9, costs=(0, 1, 1, 1, 0, 9, 1, 1, 0)))
    figures = [make(analysis, k, t) for make in (roc_figure, sweep_figure, quantile_figure) for k in range(3)]
    for figure in [*figures, sizes(analysis), learning_figure(learning_job(analysis).result(), None, t)]:
        shown = [{**trace, "customdata": None} for trace in figure.data]
        text = json.dumps([shown, figure.layout], allow_nan=False)
        assert "<a " not in text
        assert "$x$" not in text
        go.Figure(figure.data, figure.layout)


def test_a_class_keeps_its_colour_when_another_is_left_out():
    whole, fewer = Analysis(IRIS, Settings()), Analysis(IRIS, Settings(omit=("setosa",)))
    assert roc_figure(fewer, 1, t).data[1]["line"] == roc_figure(whole, 2, t).data[1]["line"]
    assert quantile_figure(fewer, 1, t).data[1]["marker"] == quantile_figure(whole, 2, t).data[1]["marker"]
