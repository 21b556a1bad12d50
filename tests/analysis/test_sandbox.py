"""Gaussians made by hand, and samples from them."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.analysis.sandbox import Sandbox, gaussian_of, normal_of
from bayesviz.chart.sandbox import frame, result
from bayesviz.evaluation.outcomes import error_rates
from bayesviz.settings import decode
from bayesviz.text import Translator
from bayesviz.wording.decision_rule import discriminants
from tests.oracles import plain_decide


def sandbox(query):
    return Sandbox(decode(dict(parse_qsl(query)))[0])


def test_a_shape_is_its_axes_and_their_angle():
    assert gaussian_of(normal_of((0, 0, 2, 1, 45))).covariance == pytest.approx(
        np.array([[2.5, 1.5], [1.5, 2.5]])
    )


def test_a_larger_sample_holds_the_smaller_and_edits_touch_nothing_else():
    small, large = (sandbox(f"sample={size}").sample[0].values for size in (10, 50))
    assert (large[:10] == small).all()
    assert (sandbox("sample=10&draw=1").sample[0].values != small).all()
    edited, numbers = sandbox("sample=10&removed=3&added=2:7:8").sample
    assert edited.values.tolist() == [*np.delete(small, 2, axis=0).tolist(), [7, 8]]
    assert (edited.classes[edited.codes[-1]], numbers[-1]) == ("B", 11)


def test_the_fitted_rules_error_is_that_of_its_line():
    box = sandbox("gaussians=-1:0:1:1:0,1:0:1:1:0&sample=10&pooling=1")
    line = LinearDiscriminantAnalysis().fit(box.sample[0].values, box.sample[0].codes)
    margins = line.decision_function([[-1, 0], [1, 0]]) * [1, -1] / np.linalg.norm(line.coef_)
    assert error_rates(box.fitted_outcomes) == pytest.approx(norm.cdf(margins), abs=1e-4)


def test_a_class_without_points_is_named():
    assert sandbox("added=1:0:0").fit_problem().fields == {"label": "B"}


@pytest.mark.parametrize(
    "normals",
    [
        "170:65:40:20:60,158:52:30:15:40",
        "5e4:1e8,7e4:2e8",
        "0:0:1e-8:0:1e-8,1e-4:0:1e-8:0:1e-8",
        "0:0:1:0:1e6,3:9:1:0:1e6",
    ],
)
def test_the_view_fits_the_gaussians(normals):
    box = sandbox(f"normals={normals}&sample=50")
    for axis, (low, high) in enumerate(frame(box)[0]):
        ends = [
            g.mean[axis] + z * g.covariance[axis, axis] ** 0.5 for g in box.gaussians for z in (-2.45, 2.45)
        ]
        assert low < min(ends) < max(ends) < high
        assert max(ends) - min(ends) > 0.35 * (high - low)
    assert len(np.unique(box.sample[0].values[:, 0])) > 40


@pytest.mark.parametrize(
    "rule",
    ["shares=1,2,3", "losses=0,2,2,5,1,5,1,1,0", "shares=3,1,2&losses=0,1,9,2,0,1,4,3,0", "shares=1,0,2"],
)
def test_the_written_functions_decide_as_the_rule_does(rule):
    box = sandbox(f"normals=0:0:2:1:4,3:1:1:-0.5:1,-1:2:1:0:1&{rule}")
    points = np.random.default_rng(0).normal(size=(500, 2)) * 2
    known = {"x1": points[:, 0], "x2": points[:, 1], "exp": np.exp}
    for line in discriminants(box, Translator()).lines:
        python = line.translate(str.maketrans({"−": "-", "₁": "1", "₂": "2", "²": "**2"})).replace("(x)", "")
        exec(re.sub(r"(?<=\d) ?(?=x|exp)", "*", python), known)
    signed = [
        -known[f"r_{k}"] if "r_A" in known else known.get(f"g_{k}", points[:, 0] - np.inf) for k in "ABC"
    ]
    truth = np.column_stack([multivariate_normal(g.mean, g.covariance).logpdf(points) for g in box.gaussians])
    assert (np.argmax(signed, axis=0) != plain_decide(truth, box.rule.priors, box.rule.costs)).sum() <= 1


def test_the_rule_is_copied_as_latex():
    latex = result(
        sandbox("gaussians=3:6:0.70710678:1.41421356:0,3:-2:1.41421356:1.41421356:0"), Translator()
    )
    assert r"g_A = g_B &\iff x_2 = 3.514 - 1.125\,x_1 + 0.1875\,x_1^2" in latex["sandbox"]["latex"]
    for query in ("normals=1e5:1e9,0:2e9", "normals=0:1,2:1,4:1&losses=0,1,9,2,0,1,4,3,0"):
        assert result(sandbox(query), Translator())["sandbox"]["latex"].isascii()


@pytest.mark.parametrize(
    "normals", ["0:0:1:1:1,1:1:1:0:1", "0:0,1:1", "0:1,0:0:1:0:1", "0:1", "0:0:-1:0:-1,0:0:1:0:1"]
)
def test_what_is_no_gaussian_is_explained(normals):
    assert "positive definite" in str(decode({"normals": normals})[1][0])
