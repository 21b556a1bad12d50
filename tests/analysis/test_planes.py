"""What the pictures are drawn from."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.analysis.planes import chosen_axes, map_plane
from bayesviz.analysis.surfaces import decision_mesh
from bayesviz.datasets.bundled import BUNDLED
from tests.oracles import IRIS_X, IRIS_Y, plain_fit, plain_log_likelihood
from tests.studies import study_at

PLACES = np.random.default_rng(0).uniform([1, 0], [7, 2.5], (20, 2))


@pytest.mark.parametrize("shape", ["full", "diagonal", "spherical"])
def test_a_marginal_is_the_fitted_models_and_not_a_refit(shape):
    pairs = zip(*plain_fit(IRIS_X, IRIS_Y, shape), strict=True)
    expected = np.column_stack([multivariate_normal(m[2:], c[2:, 2:]).logpdf(PLACES) for m, c in pairs])
    assert map_plane(study_at(f"covariance={shape}")).log_likelihood(PLACES) == pytest.approx(expected)


def test_a_slice_has_the_joint_density():
    plane = map_plane(study_at("plane=slice&slice=sepal_length:6,sepal_width:2.7"))
    whole = np.column_stack([np.tile([6, 2.7], (20, 1)), PLACES])
    assert plane.log_likelihood(PLACES) == pytest.approx(plain_log_likelihood(IRIS_X, IRIS_Y, whole))


@pytest.mark.parametrize("data", BUNDLED)
def test_every_table_opens_on_axes_that_separate_its_classes(data):
    study = study_at(f"data={data}")
    rows = study.complete_rows(chosen_axes(study, 2))
    assert QuadraticDiscriminantAnalysis(tol=0).fit(rows.X, rows.codes).score(rows.X, rows.codes) > 0.9


def test_the_mesh_of_a_ball_is_a_closed_sphere():
    def inside(points):
        return (np.linalg.norm(points, axis=1) < 1).astype(int)

    vertices, triangles = decision_mesh(inside, [np.linspace(-1.3, 1.3, 30)] * 3)
    assert np.linalg.norm(vertices, axis=1) == pytest.approx(1, abs=0.005)
    # The signed volume is right only if there is no hole and every triangle faces the same way.
    assert abs(np.linalg.det(vertices[triangles]).sum() / 6) == pytest.approx(4 * np.pi / 3, rel=0.02)
