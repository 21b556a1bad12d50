"""Gaussians made by hand, and samples from them."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

from bayesviz.analysis.checks import checked_sandbox
from bayesviz.analysis.sandbox import Sandbox, gaussian_of, normal_of
from bayesviz.settings import decode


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


def test_each_class_can_have_its_own_size():
    uneven, even = (sandbox(f"sample={sizes}").sample[0] for sizes in ("60,140", "280"))
    assert np.bincount(uneven.codes).tolist() == [60, 140]
    np.testing.assert_array_equal(uneven.values[uneven.codes == 1], even.values[even.codes == 1])


@pytest.mark.parametrize("sizes", ["1,2,3", "600,600"])
def test_sizes_must_suit_the_classes_and_the_limit(sizes):
    settings, (problem,) = checked_sandbox(sandbox(f"sample={sizes}").settings)
    assert (settings.sample, problem.code) == (0, "sample_sizes")


@pytest.mark.parametrize(("rule", "decision"), [("losses=0,0,1,0", 1), ("reject_loss=0", -1)])
def test_a_posterior_that_underflows_makes_no_decision_free(rule, decision):
    assert sandbox(rule).rule.decide(np.array([[0, -5000.0], [-5000, 0]])).tolist() == [decision] * 2


def test_a_class_without_points_is_named():
    assert sandbox("added=1:0:0").fit_problem().fields == {"label": "B"}


@pytest.mark.parametrize(
    "normals", ["0:0:1:1:1,1:1:1:0:1", "0:0,1:1", "0:1,0:0:1:0:1", "0:1", "0:0:-1:0:-1,0:0:1:0:1"]
)
def test_what_is_no_gaussian_is_explained(normals):
    assert "positive definite" in str(decode({"normals": normals})[1][0])
