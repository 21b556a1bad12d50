"""chart/js/maths/, against SciPy and the plain oracles."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chi2, multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.analysis.sandbox import Sandbox, gaussian_of, normal_of
from bayesviz.evaluation.outcomes import outcomes
from bayesviz.geometry.boundary import boundary, conic_name
from bayesviz.render.numbers import equation
from bayesviz.settings import DEFAULTS
from tests.evaluation.test_outcomes import random_problem
from tests.oracles import IRIS_X, IRIS_Y, NINE_MODELS, plain_decide, plain_fit, plain_leave_one_out

MEANS, COVARIANCES = plain_fit(IRIS_X, IRIS_Y)


def sent(mean, covariance):
    return {"mean": mean, "covariance": covariance, "logWeight": 0}


def as_sent(gaussians):
    return [sent(each.mean, each.covariance) for each in gaussians]


def risk_of(rule):
    return {"costs": rule.costs, "reject": rule.reject, "rejectCost": rule.reject_cost}


def test_densities_with_blanks_and_what_is_far(js):
    radii = np.sqrt(chi2.ppf(0.999, [1, 2, 3, 4]))
    at = "(gaussians, point, radii) => densitiesAt(gaussians, point.map((x) => x ?? NaN), radii)"
    for point, is_far in [
        ([6, 2.7, 5.1, 1.6], False),
        ([None, 3, None, 1], False),
        ([9, None, 1, None], True),
    ]:
        keep = [i for i, value in enumerate(point) if value is not None]
        parts = [(m[keep], c[np.ix_(keep, keep)]) for m, c in zip(MEANS, COVARIANCES, strict=True)]
        found = js(at, list(map(sent, MEANS, COVARIANCES)), point, radii)
        x = [point[i] for i in keep]
        assert found["logDensities"] == pytest.approx(
            [multivariate_normal(*each).logpdf(x) for each in parts]
        )
        assert found["logDeterminants"] == pytest.approx([np.linalg.slogdet(c)[1] for _, c in parts])
        assert found["far"] == is_far


def test_a_conditional_times_its_weight_is_the_joint_density(js):
    found = js("conditional", sent(MEANS[1], COVARIANCES[1]), [3, 0], [1, 2], [2.9, 4.4])
    own = multivariate_normal(found["mean"], found["covariance"]).logpdf([1.2, 6.1])
    joint = multivariate_normal(MEANS[1], COVARIANCES[1]).logpdf([6.1, 2.9, 4.4, 1.2])
    assert own + found["logWeight"] == pytest.approx(joint)


def test_a_contour_holds_its_mass(js):
    found = js("contoursOf", [0.95, 0.5], [])
    assert [chi2.cdf(each["radius"] ** 2, 2) for each in found] == pytest.approx([0.5, 0.95])


@pytest.mark.parametrize("seed", range(8))
def test_the_rule_decides_as_a_plain_one_does(js, seed):
    _, rule = random_problem(seed)
    logs = np.random.default_rng(seed).normal(-500, 2, (300, len(rule.priors)))
    decide = """(priors, risk, logs) => {
        const rule = new Rule(priors, risk);
        return [rule.decideAll(logs.flat()), logs.map((row) => rule.logTerms(row).posteriors.map(Math.exp))];
    }"""
    decisions, posteriors = js(decide, rule.priors, risk_of(rule), logs)
    assert decisions == plain_decide(logs, rule.priors, rule.costs, rule.reject).tolist()
    np.testing.assert_allclose(posteriors, softmax(logs + np.log(rule.priors), axis=1))


def test_the_outcomes_are_those_that_a_lesson_quotes(js):
    problems = [random_problem(seed) for seed in range(24)]
    problems += [(each, replace(rule, reject=None, reject_cost=0.3)) for each, rule in problems[:8]]
    for gaussians, rule in problems:
        code = "(gaussians, priors, risk) => outcomes(gaussians, new Rule(priors, risk))"
        found = js(code, as_sent(gaussians), rule.priors, risk_of(rule))
        np.testing.assert_allclose(found, outcomes(gaussians, rule), atol=1e-4)


def test_two_equal_bells_have_the_textbooks_error_threshold_bound_and_roc_area(js):
    code = """(pair) => {
        const rule = new Rule([0.5, 0.5]);
        const {error} = totals(outcomes(pair, rule), rule);
        const places = thresholds(pair, rule).map(({at}) => at);
        return [error, ...places, bhattacharyyaBound(pair, rule.priors), rocCurve(pair).area];
    }"""
    expected = [norm.cdf(-0.75), 2.5, np.exp(-(1.5**2) / 8) / 2, norm.cdf(1.5 / 2**0.5)]
    assert js(code, [sent([1], [[4]]), sent([4], [[4]])]) == pytest.approx(expected, abs=1e-7)


def test_a_fitted_rules_error_is_that_of_its_line(js):
    box = Sandbox(replace(DEFAULTS, gaussians=((-1, 0, 1, 1, 0), (1, 0, 1, 1, 0)), sample=10, pooling=1.0))
    line = LinearDiscriminantAnalysis().fit(box.sample[0].values, box.sample[0].codes)
    margins = line.decision_function([[-1, 0], [1, 0]]) * [1, -1] / np.linalg.norm(line.coef_)
    code = """(truth, settings) => {
        const rule = new Rule([0.5, 0.5]), {gaussians} = fitOf(sampleOf(truth, settings), 2, settings);
        return totals(outcomes(truth, rule, 1e-6, gaussians), rule).rates;
    }"""
    assert js(code, as_sent(box.gaussians), vars(box.settings)) == pytest.approx(norm.cdf(margins), abs=1e-4)


@pytest.mark.parametrize(("shape", "pooling"), NINE_MODELS)
def test_a_sample_is_fitted_and_held_out_as_by_plain_refits(js, shape, pooling):
    X, y = IRIS_X[::5, :2], IRIS_Y[::5]
    points = [{"k": k, "place": place} for k, place in zip(y.tolist(), X, strict=True)]
    found = js("fitOf", points, 3, {"covariance": shape, "pooling": pooling, "ddof": 1, "shrinkage": 0.2})
    covariances = [each["covariance"] for each in found["gaussians"]]
    np.testing.assert_allclose(covariances, plain_fit(X, y, shape, pooling, 1, 0.2)[1])
    np.testing.assert_allclose(found["heldOut"], plain_leave_one_out(X, y, shape, pooling, 1, 0.2).ravel())


@pytest.mark.parametrize("seeds", [[0, 0], [7, 4], [10**9, 1]])
def test_random_numbers_are_numpys(js, seeds):
    drawn = js("(seeds) => Array.from({length: 30000}, standardNormals(seeds))", seeds)
    assert np.abs(drawn - np.random.default_rng(seeds).standard_normal(30000)).max() < 1e-11


def test_the_rare_disease(js):
    posterior = js("(...given) => diseaseOf(...given).posterior", [90, 10, 50, 950], 1e-4)
    assert posterior == pytest.approx(0.9e-4 / (0.9e-4 + 0.05 * (1 - 1e-4)))


def test_equations_are_those_that_a_lesson_quotes(js):
    chance, kinds = random.Random(4), set()
    shapes = [((0, 0, 1, 2, 0), (0, 0, 2, 1, 0)), ((0, 0, 1, 1, 0), (0, 0, 2, 1, 0))]
    shapes += [((-1, 0, 1, 1, 0), (1, 0, 2, 2, 0)), ((0, 2, 1, 1, 0), (0, -1, 2, 1, 0))]
    sizes = [(0, 1, 3, 500), (0, -2), (0.5, 1, 2), (1, 2), (0, 30, 90)]
    shapes += [[tuple(map(chance.choice, sizes)) for _ in range(2)] for _ in range(150)]
    write = """(normals, odds) => {
        const [first, second] = normals.map(gaussianOf);
        first.logWeight = odds;
        return [equation(boundary(first, second)), conicName(first, second)];
    }"""
    for count, pair in enumerate(shapes):
        normals, odds = list(map(normal_of, pair)), 0 if count < 4 else chance.choice([0, 1, -3])
        arguments = (*map(gaussian_of, normals), odds)
        assert js(write, normals, odds) == [equation(boundary(*arguments)), conic_name(*arguments)]
        kinds.add(conic_name(*arguments))
    assert len(kinds) == 8
