"""The figures of the Feature subsets and Evaluate pages, read back from their data."""

import base64
import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from bayesviz.analysis.analysis import Analysis
from bayesviz.analysis.curves import learning_job
from bayesviz.analysis.ranking import ranking_job
from bayesviz.datasets.bundled import bundled
from bayesviz.render.curves import learning_figure, quantile_figure, roc_figure, sweep_figure
from bayesviz.render.ranking import sizes_figure
from bayesviz.settings import Settings
from bayesviz.text import Translator
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out

t = Translator()
IRIS = bundled("iris")


def drawn(trace):
    return [np.frombuffer(base64.b64decode(trace[name]["bdata"])) for name in "xy"]


def sizes(analysis):
    return sizes_figure(
        analysis, ranking_job(analysis, analysis.features).result(), lambda names: {"features": names}, t
    )


def test_the_sizes_figure_draws_the_best_scores_and_opens_their_subsets():
    training, held_out = sizes(Analysis(IRIS, Settings())).data
    assert drawn(training)[1] * 150 == pytest.approx([144, 147, 147, 147])
    assert drawn(held_out)[1] * 150 == pytest.approx([143, 145, 146, 146])
    assert held_out["customdata"][1] == {"change": {"features": ("petal_length", "petal_width")}}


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
