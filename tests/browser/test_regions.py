"""Read the drawn regions back, and hold them against a plain SciPy classifier."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.core.checks.inputs import checked_rule
from bayesviz.ui.server import scripts_folder
from benchmarks.servers import Server
from tests.browser.driving import drag, on_screen, plots
from tests.oracles import plain_decide, plain_fit, plain_log_likelihood

GENERATOR = np.random.default_rng(5)
# Class 0 is wide along a, so its region lies on both sides of class 1's. Class 3 is a hundred times tighter.
MEANS = [(0, 0, 0), (0, 0.3, 0.5), (1, 3, -0.5), (-3, 2.5, 0)]
SPREADS = [(3, 0.8, 1), (0.6, 1.1, 1), (1.2, 1, 1), (0.01, 0.01, 0.01)]
X = np.vstack([GENERATOR.normal(mean, spread, (40, 3)) for mean, spread in zip(MEANS, SPREADS, strict=True)])
Y = np.repeat(np.arange(4), 40)
COSTS = [[0, 1, 8, 1], [5, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]
RULES = {
    "": {"priors": [1, 1, 1, 1]},
    "priors=2,0,5,1": {"priors": [2, 0, 5, 1]},
    "costs=" + ",".join(map(str, np.ravel(COSTS))): {"priors": [1, 1, 1, 1], "costs": COSTS},
    "priors=1,3,1,1&reject=0.8": {"priors": [1, 3, 1, 1], "reject": 0.8},
    "reject_cost=0.3": {"priors": [1, 1, 1, 1], "reject_cost": 0.3},
    "reject_cost=0.5&costs=" + ",".join(map(str, np.ravel(COSTS))): {
        "priors": [1] * 4,
        "costs": COSTS,
        "reject_cost": 0.5,
    },
}
HIDDEN = float(X[Y == 3, 2].mean())

READ_BACK = """([index, points]) => {
    const regions = [...document.querySelectorAll(".bv-panel")[index].querySelectorAll(".bv-region")];
    const inward = regions[0].getScreenCTM().inverse();
    return points.map(([x, y]) => regions
        .filter((region) => region.isPointInFill(new DOMPoint(x, y).matrixTransform(inward)))
        .map((region) => Number(region.dataset.decision)));
}"""


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("regions") / "awkward.csv"
    rows = (",".join([*map(str, row), f"k{k}"]) for row, k in zip(X.tolist(), Y, strict=True))
    path.write_text("\n".join(["a,b,c,class", *rows]))
    with Server(*Server.BAYESVIZ, path) as server:
        yield server


def marginal(*columns):
    return lambda places: plain_log_likelihood(X[:, columns], Y, places[:, : len(columns)])


def sliced(places):
    return plain_log_likelihood(X, Y, np.column_stack([places, np.full(len(places), HIDDEN)]))


def confined(places):
    means, (shared, *_) = plain_fit(X, Y, "full", 1, 0, 0, 1)
    return np.column_stack([multivariate_normal(mean[:2], shared[:2, :2]).logpdf(places) for mean in means])


def check_panel(page, index, log_likelihood, rule, tight_at):
    """Gives the decisions that were found. Points within a pixel of a boundary are not judged."""
    plot = plots(page)[index]
    low, high = np.transpose([plot["xRange"], plot["yRange"]])
    pixel = (high - low) / [plot["width"], plot["height"]]
    grid = low + (high - low) * np.random.default_rng(0).uniform(0.01, 0.99, (500, 2))
    places = np.vstack([grid, tight_at]) if (low < tight_at).all() and (tight_at < high).all() else grid
    expected = plain_decide(log_likelihood(places), **rule)
    nudges = [(0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7)]
    clear = np.all(
        [plain_decide(log_likelihood(places + pixel * n), **rule) == expected for n in nudges], axis=0
    )
    assert clear.mean() > 0.85
    drawn = page.evaluate(READ_BACK, [index, [on_screen(plot, *place) for place in places[clear].tolist()]])
    judged = zip(places[clear].tolist(), drawn, expected[clear].tolist(), strict=True)
    assert not [(place, found, decision) for place, found, decision in judged if found != [decision]]
    return set(expected[clear].tolist())


def rules(visitor, query):
    """Put each rule on the page in turn, as Back and Forward would."""
    for setting, rule in RULES.items():
        visitor.page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')); }",
            f"?{query}&{setting}",
        )
        visitor.settle()
        yield rule


def zoom(visitor, index=0):
    plot = plots(visitor.page)[index]
    corners = [
        (plot["x"] + plot["width"] * share, plot["y"] + plot["height"] * share) for share in (0.2, 0.7)
    ]
    drag(visitor.page, *corners)
    visitor.settle()
    assert plots(visitor.page)[index]["xRange"] != plot["xRange"]


VIEWS = {
    "whole": ("features=a,b&axes=a,b", marginal(0, 1)),
    "marginal": ("axes=a,b&shading=posterior", marginal(0, 1)),
    "slice": (f"axes=a,b&plane=slice&slice=c:{HIDDEN}", sliced),
    "axes": ("axes=a,b&pooling=1&dimensions=1", confined),
    "line": ("features=a", marginal(0)),
}


@pytest.mark.parametrize("view", VIEWS)
def test_a_map_draws_the_true_decisions(visit, served, view):
    query, log_likelihood = VIEWS[view]
    visitor, seen = visit(query, at=served), set()
    tight_at = X[Y == 3, :2].mean(axis=0) if view != "line" else np.array([X[Y == 3, 0].mean(), 0.5])
    for rule in rules(visitor, query):
        seen |= check_panel(visitor.page, 0, log_likelihood, rule, tight_at)
    assert seen == {-1, 0, 1, 2, 3}
    zoom(visitor)
    for rule in rules(visitor, query):
        check_panel(visitor.page, 0, log_likelihood, rule, tight_at)


def test_the_table_has_a_region_in_two_pieces():
    across = np.column_stack([np.linspace(-8, 8, 200), np.zeros(200)])
    decisions = plain_decide(marginal(0, 1)(across), [1, 1, 1, 1])
    assert decisions[np.append(True, np.diff(decisions) != 0)].tolist() == [0, 1, 0]


def test_every_panel_of_the_pairs_draws_its_marginal(visit, served):
    visitor = visit("view=pairs", at=served)
    for zoomed in (False, True):
        if zoomed:
            zoom(visitor, 1)
        for rule in rules(visitor, "view=pairs"):
            for index, (row, column) in enumerate(zip(*np.tril_indices(3), strict=True)):
                columns = (column,) if row == column else (column, row)
                check_panel(
                    visitor.page, index, marginal(*columns), rule, X[Y == 3].mean(axis=0)[[column, row]]
                )


def test_fishers_plane_draws_the_projected_gaussians(visit, served):
    visitor = visit("plane=fisher", at=served)
    points = np.transpose(
        visitor.page.evaluate(
            "['x', 'y'].map((axis) => [...document.querySelector('.bv-graph').data[0][axis]])"
        )
    )
    points = points[
        np.argsort(visitor.page.evaluate("document.querySelector('.bv-graph').data[0].customdata"))
    ]
    theirs = LinearDiscriminantAnalysis().fit_transform(X, Y)
    assert [abs(np.corrcoef(points[:, i], theirs[:, i])[0, 1]) for i in (0, 1)] == pytest.approx([1, 1])
    # Under QDA, projecting the fit and fitting the projection give the same Gaussians.
    for zoomed in (False, True):
        if zoomed:
            zoom(visitor)
        for rule in rules(visitor, "plane=fisher"):
            check_panel(
                visitor.page,
                0,
                lambda at: plain_log_likelihood(points, Y, at),
                rule,
                points[Y == 3].mean(axis=0),
            )


def test_drawn_contours_hold_their_stated_mass(visit, served):
    page = visit("features=a,b&axes=a,b&mass=0.5,0.9", at=served).page
    means, covariances = plain_fit(X[:, :2], Y)
    sample = np.random.default_rng(1).multivariate_normal(means[2], covariances[2], 4000)
    (plot,) = plots(page)
    shares = page.locator("[data-class='2'] .bv-contour").evaluate_all(
        """(contours, points) => contours.map((contour) => points.filter(([x, y]) =>
            contour.isPointInFill(new DOMPoint(x, y).matrixTransform(contour.getScreenCTM().inverse()))
        ).length / points.length)""",
        [on_screen(plot, *point) for point in sample.tolist()],
    )
    assert shares == pytest.approx([0.5, 0.9], abs=0.025)


def test_the_browsers_rule_equals_the_cores(visit):
    page = visit().page
    steps = [-2000.0, -3.0, -np.log(2), -1e-10, 0.0, 1e-8, 2.0]
    grid = np.array(np.meshgrid(steps, steps, steps)).reshape(3, -1).T
    for priors in ([1, 1, 1], [2, 1, 1], [0, 1, 1], [0, 0, 1], [1e-6, 1, 3]):
        for costs in (None, [[0, 1, 1], [1, 0, 1], [1, 1, 0]], [[0, 2, 1], [1, 0, 10], [1, 1, -1]]):
            for reject in (None, 0.55, 1.0):
                rule = checked_rule(np.ones(3, int), priors, costs, reject)
                drawn = page.evaluate(
                    """async ([folder, priors, risk, values]) => {
                        const { Rule } = (await import(`/${folder}/hosts/mount.js`))
                            .bundled["maths/rule.js"];
                        return [...new Rule(priors, risk).decideAll(values)];
                    }""",
                    [
                        scripts_folder(),
                        rule.priors.tolist(),
                        {"costs": costs, "reject": reject},
                        grid.ravel().tolist(),
                    ],
                )
                assert drawn == rule.decide(grid).tolist(), (priors, costs, reject)


def test_the_regions_fill_a_panel_of_any_size(visit):
    sizes = np.random.default_rng(0).uniform(60, 700, (200, 2))
    areas = visit().page.evaluate(
        """async ([folder, sizes]) => {
            const { Tracer } = (await import(`/${folder}/hosts/mount.js`)).bundled["maths/regions.js"];
            const bells = [{ x: 0, y: 0, a: 0.01, b: 0, c: 0.01 }];
            return sizes.map(([width, height]) => {
                const frame = { width, height };
                const field = { bells, frame, at: (x, y) => [x, y], isUniform: () => false };
                const quarters = { decide: ([x, y]) => (x > 0.43 * width) + 2 * (y > 0.61 * height) };
                const loops = new Tracer(field).trace(quarters).map((loop) => loop.map(({ to }) => to));
                const twice = (all) => all.map(({ x, y }, i) => all.at(i - 1).x * y - all.at(i - 1).y * x);
                return loops.flatMap(twice).reduce((sum, each) => sum + each) / 2;
            });
        }""",
        [scripts_folder(), sizes.tolist()],
    )
    assert areas == pytest.approx(sizes.prod(axis=1).tolist(), rel=1e-3)
