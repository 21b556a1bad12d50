"""What the pictures are drawn from."""

import base64

import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.analysis.planes import chosen_axes
from bayesviz.core.checks.inputs import checked_rule
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.geometry.surfaces import boundary_mesh, decision_mesh
from bayesviz.render.space import space_figure
from bayesviz.text import Translator
from tests.analyses import analysis_at, dataset_of


@pytest.mark.parametrize("data", BUNDLED)
def test_every_table_opens_on_axes_that_separate_its_classes(data):
    analysis = analysis_at(f"data={data}")
    rows = analysis.complete_rows(chosen_axes(analysis, 2))
    assert QuadraticDiscriminantAnalysis(tol=0).fit(rows.X, rows.codes).score(rows.X, rows.codes) > 0.9


def test_the_mesh_of_a_ball_is_a_closed_sphere():
    def inside(points):
        return (np.linalg.norm(points, axis=1) < 1).astype(int)

    vertices, triangles = decision_mesh(inside, [np.linspace(-1.3, 1.3, 30)] * 3)
    assert np.linalg.norm(vertices, axis=1) == pytest.approx(1, abs=0.005)
    # The signed volume is right only if there is no hole and every triangle faces the same way.
    assert abs(np.linalg.det(vertices[triangles]).sum() / 6) == pytest.approx(4 * np.pi / 3, rel=0.02)


def test_three_walls_end_exactly_where_they_meet():
    means = np.array([[1, 0, 0], [-0.5, 0.75**0.5, 0], [-0.5, -(0.75**0.5), 0]])

    def log_likelihood(points):
        return -((points[:, None] - means) ** 2).sum(axis=2)

    vertices, triangles = boundary_mesh(
        checked_rule(np.ones(3, int)), log_likelihood, [np.linspace(-1, 1, 10)] * 3
    )
    _, second, best = np.sort(log_likelihood(vertices), axis=1).T
    assert best - second == pytest.approx(0, abs=0.01)
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    assert area == pytest.approx(2 * (1 + 2 / 0.75**0.5), rel=0.03)


@pytest.mark.parametrize("rule", ["priors=0,0,1", "reject=0.9", "costs=0,1,1,1,0,10,1,1,0", "data=wine"])
def test_the_three_dimensional_figure_is_valid(rule):
    figure = space_figure(analysis_at(rule), np.arange(100), Translator())
    meshes = [trace for trace in go.Figure(figure.data, figure.layout).data if trace.type == "mesh3d"]
    assert len(meshes) == (3 if rule.startswith("priors") else 6 if rule.startswith("reject") else 4)


def test_a_thin_undecided_stretch_does_not_tear_the_surfaces():
    X = np.random.default_rng(0).normal(size=(200, 3))
    codes = np.arange(200) % 2
    X += 12 * codes[:, None] * [1, 0.3, 0]

    def area(rule):
        analysis = analysis_at(f"pooling=1&hide=contours&{rule}", dataset_of(X, codes))
        meshes = [each for each in space_figure(analysis, np.arange(200), Translator()).data if "i" in each]
        total = 0
        for mesh in meshes:
            xyz, ijk = (
                np.transpose(
                    [np.frombuffer(base64.b64decode(mesh[c]["bdata"]), mesh[c]["dtype"]) for c in names]
                )
                for names in ("xyz", "ijk")
            )
            a, b, c = xyz[ijk].transpose(1, 0, 2)
            total += np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        return total

    # Under LDA the stretch lies between two planes, close on either side of the boundary.
    assert area("reject=0.6") == pytest.approx(2 * area(""), rel=0.03)
