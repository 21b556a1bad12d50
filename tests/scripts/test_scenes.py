"""The scenes that chart/js/scene/ builds from the dashboard's records, against plain fits."""

import re

import numpy as np
import pytest
from scipy.stats import f_oneway, multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.chart.fit import MOST_HELD, fit_record
from bayesviz.chart.sandbox import sandbox_record
from tests.analyses import analysis_at, dataset_of, session_at, session_on
from tests.clinic import Plain, clinic, clinic_at
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_fit, plain_log_likelihood
from tests.test_options_end_to_end import OPTIONS

PLACES = np.random.default_rng(0).uniform([1, 0], [7, 2.5], (20, 2))
BUILD = """(fit, settings, answer) => {
    const scene = sceneOf(fit, settings);
    return {...scene, fit: null, explanation: explanationOf(scene, {...answer, settings})};
}"""


def shown_settings(session):
    return {
        **vars(session.step_settings),
        "quoted": session.step and session.step.quoted(session.settings.reveal),
    }


def scene_of(js, session):
    return js(BUILD, fit_record(session.analysis, session.t), shown_settings(session), session.answer())


def sandbox_of(js, session):
    given = {"stamp": "", "record": sandbox_record(session.t), "model": "QDA"}
    return js("sandboxScene", given, shown_settings(session))


def log_likelihood(gaussians, places):
    logs = (
        multivariate_normal(g["mean"], g["covariance"]).logpdf(places) + g["logWeight"] for g in gaussians
    )
    return np.column_stack([np.atleast_1d(each) for each in logs])


def on_map(scene, places):
    return log_likelihood(scene["picture"]["panels"][0]["gaussians"], places)


@pytest.mark.parametrize("shape", ["full", "diagonal", "spherical"])
def test_a_marginal_is_the_fitted_models_and_not_a_refit(js, shape):
    pairs = zip(*plain_fit(IRIS_X, IRIS_Y, shape), strict=True)
    expected = np.column_stack([multivariate_normal(m[2:], c[2:, 2:]).logpdf(PLACES) for m, c in pairs])
    assert on_map(scene_of(js, session_at(f"covariance={shape}")), PLACES) == pytest.approx(expected)


def test_a_slice_has_the_joint_density(js):
    scene = scene_of(js, session_at("plane=slice&slice=sepal_length:6,sepal_width:2.7"))
    whole = np.column_stack([np.tile([6, 2.7], (20, 1)), PLACES])
    assert on_map(scene, PLACES) == pytest.approx(plain_log_likelihood(IRIS_X, IRIS_Y, whole))
    offsets = (IRIS_X[:, :2] - [6, 2.7]) / IRIS_X[:, :2].std(axis=0)
    assert scene["picture"]["nearness"] == pytest.approx(np.exp(-1.5 * (offsets**2).mean(axis=1)))


def test_a_slice_at_a_level_and_a_logged_value_shows_the_true_likelihoods(js):
    query, row = "log=dose&category=ward", clinic().iloc[10]
    level = sorted(set(clinic().ward)).index(row.ward)
    analysis = clinic_at(f"{query}&plane=slice&axes=height,pulse&slice=dose:{row.dose},ward:{level}")
    found = on_map(scene_of(js, session_on(analysis)), [[row.height, row.pulse]])
    np.testing.assert_allclose(found[0], Plain(query).log_likelihood()[10])


def test_fishers_plane_is_scikit_learns(js):
    axes = scene_of(js, session_at("plane=fisher"))["picture"]["axes"]
    expected = LinearDiscriminantAnalysis().fit_transform(IRIS_X, IRIS_Y)
    for axis, column in zip(axes, expected.T, strict=True):
        assert abs(np.corrcoef(axis["values"], column)[0, 1]) == pytest.approx(1)
    assert axes[0]["title"] == "Fisher axis 1 (99.1% of the separation)"


def test_with_two_classes_the_arrows_are_the_features_of_largest_f(js):
    session = session_at("data=breast_cancer&plane=fisher&show=arrows")
    rows = session.analysis.fit.rows
    ratios = f_oneway(rows.X[rows.codes == 0], rows.X[rows.codes == 1]).statistic
    titles = [rows.features[at].replace("_", " ") for at in np.argsort(-ratios)[:8]]
    assert [each["title"] for each in scene_of(js, session)["picture"]["arrows"]] == titles


@pytest.mark.parametrize("query", OPTIONS)
def test_the_explained_row_has_a_plain_fits_likelihoods_in_every_view(js, query):
    expected = Plain(query).log_likelihood()[95]
    for view in ("", "plane=slice", "plane=fisher", "view=pairs", "view=3d"):
        scene = scene_of(js, session_on(clinic_at(f"{query}&row=96&{view}")))
        np.testing.assert_allclose(scene["explanation"]["logLikelihoods"], expected)


@pytest.mark.parametrize(
    "view", ["axes=x44,x2", "plane=slice&axes=x44,x2&slice=row", "plane=fisher", "view=pairs"]
)
def test_a_wide_tables_record_is_cut_and_still_gives_the_true_picture(js, view):
    y = np.arange(400) % 2
    X = np.random.default_rng(0).normal(size=(400, 45)) + np.outer(y, np.linspace(0, 1, 45))
    change = dict(each.split("=") for each in view.split("&"))
    session = session_on(analysis_at("row=7", dataset_of(X, y))).change(change)
    assert len(fit_record(session.analysis, session.t)["model"]["held"]) <= MOST_HELD + 5
    scene, whole = scene_of(js, session), plain_log_likelihood(X, y, X[6:7])
    np.testing.assert_allclose(scene["explanation"]["logLikelihoods"], whole[0])
    at = scene["rows"]["numbers"].index(7)
    axes = scene["picture"]["axes"]
    assert [axis["values"][at] for axis in axes] == pytest.approx(
        [scene["explanation"]["place"][axis["id"]] for axis in axes]
    )
    if "slice" in view:
        np.testing.assert_allclose(on_map(scene, [X[6, [44, 2]]]), whole)


def test_a_sample_of_a_long_table_is_fair_to_a_rare_class_in_every_view(js):
    y = np.repeat([0, 1, 2], [6000, 3000, 12])
    dataset = dataset_of(np.random.default_rng(0).normal(size=(len(y), 6)), y)
    for view, count in [("map", 1000), ("pairs", 266)]:
        numbers = scene_of(js, session_on(analysis_at(f"view={view}", dataset)))["rows"]["numbers"]
        counts = np.bincount(y[np.array(numbers) - 1])
        assert (len(set(numbers)), counts[2]) == (count, 5)
        assert counts[0] / counts[1] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    "rule",
    ["shares=1,2,3", "losses=0,2,2,5,1,5,1,1,0", "shares=3,1,2&losses=0,1,9,2,0,1,4,3,0", "shares=1,0,2"],
)
def test_the_written_functions_decide_as_the_rule_does(js, rule):
    session = session_at(f"page=sandbox&normals=0:0:2:1:4,3:1:1:-0.5:1,-1:2:1:0:1&{rule}")
    write = """(scene, priors) => {
        const [{gaussians}] = scene.picture.panels;
        const frame = {width: 100, height: 100, xRange: [-7, 7], yRange: [-7, 7]};
        const {lines} = new WrittenRule(scene, gaussians, new Rule(priors, scene), frame).discriminants;
        return [lines, asLatex([...lines, "g_A(x) = 1 × 10⁻⁹ x₁²"])];
    }"""
    box = session.sandbox
    lines, latex = js(write, sandbox_of(js, session), box.rule.priors)
    assert latex.isascii()
    points = np.random.default_rng(0).normal(size=(500, 2)) * 2
    known = {"x1": points[:, 0], "x2": points[:, 1], "exp": np.exp}
    for line in lines:
        python = line.translate(str.maketrans({"−": "-", "₁": "1", "₂": "2", "²": "**2"})).replace("(x)", "")
        exec(re.sub(r"(?<=\d) ?(?=x|exp)", "*", python), known)
    signed = [
        -known[f"r_{k}"] if "r_A" in known else known.get(f"g_{k}", points[:, 0] - np.inf) for k in "ABC"
    ]
    truth = np.column_stack([multivariate_normal(g.mean, g.covariance).logpdf(points) for g in box.gaussians])
    assert (np.argmax(signed, axis=0) != plain_decide(truth, box.rule.priors, box.rule.costs)).sum() <= 1


@pytest.mark.parametrize(
    "normals",
    [
        "170:65:40:20:60,158:52:30:15:40",
        "5e4:1e8,7e4:2e8",
        "0:0:1e-8:0:1e-8,1e-4:0:1e-8:0:1e-8",
        "0:0:1:0:1e6,3:9:1:0:1e6",
    ],
)
def test_the_sandboxs_view_fits_its_gaussians(js, normals):
    session = session_at(f"page=sandbox&normals={normals}&sample=50")
    axes = sandbox_of(js, session)["picture"]["axes"]
    for i, axis in enumerate(axes):
        low, high = axis["range"]
        ends = [
            g.mean[i] + z * g.covariance[i, i] ** 0.5
            for g in session.sandbox.gaussians
            for z in (-2.45, 2.45)
        ]
        assert low < min(ends) < max(ends) < high
        assert max(ends) - min(ends) > 0.35 * (high - low)
    assert len(set(axes[0]["values"])) > 40
