"""The main job: choose features, drag the priors, and watch the picture follow."""

import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import along, drag, on_screen, plots, shown
from tests.oracles import IRIS_X, IRIS_Y, plain_decide, plain_leave_one_out, plain_log_likelihood

SEPALS = "features=sepal_length,sepal_width"


def boundary(page):
    return page.locator(".bv-boundary").first.get_attribute("d")


def priors(page):
    return [box.input_value() for box in page.get_by_role("textbox", name="Exact prior").all()]


def type_prior(visitor, name, text):
    box = visitor.page.get_by_role("textbox", name=f"Exact prior of {name}")
    box.fill(text)
    box.press("Enter")
    visitor.settle()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_screen_needs_no_scrolling(visit, scheme):
    visitor = visit(color_scheme=scheme)
    visitor.expect_scores("147/150", "146/150")
    for selector in [".st-key-features", ".bv-priors", ".bv-area", ".bv-scores"]:
        expect(visitor.page.locator(selector)).to_be_in_viewport(ratio=1)
    ink = visitor.page.locator(".bv-boundary").evaluate("path => getComputedStyle(path).stroke")
    assert (int(ink[4:].split(",")[0]) > 128) == (scheme == "dark")
    assert visitor.address == {}


@pytest.mark.parametrize("view", ["", "&view=pairs"])
def test_the_picture_and_the_scores_follow_a_drag_with_no_message(visit, view):
    visitor = visit(SEPALS + view)
    page, slider = visitor.page, visitor.page.get_by_role("slider", name="virginica")
    before, rings, sent = boundary(page), page.locator(".bv-wrong").all()[-1 - bool(view)], len(visitor.sent)
    drag(page, along(slider, 0.35), along(slider, 0.8), release=False)
    expect(page.locator(".bv-scores")).to_have_attribute("data-source", "browser")
    page.wait_for_timeout(500)

    held = slider.evaluate("slider => Math.round(1000 * slider.valueAsNumber) / 1000")
    weights, X = [(1 - held) / 2, (1 - held) / 2, held], IRIS_X[:, :2]
    training = plain_decide(plain_log_likelihood(X, IRIS_Y, X), weights)
    held_out = plain_decide(plain_leave_one_out(X, IRIS_Y), weights)
    scores = [f"{(decisions == IRIS_Y).sum()}/150" for decisions in (training, held_out)]
    changed = (training != plain_decide(plain_log_likelihood(X, IRIS_Y, X), [1, 1, 1])).sum()
    assert held > 0.7
    assert boundary(page) != before
    assert page.locator(".bv-reference").first.get_attribute("d") == before
    assert rings.get_attribute("d").count("M") == (training != IRIS_Y).sum()
    visitor.expect_scores(*scores)
    expect(page.locator(".bv-changed")).to_contain_text(f"{changed} points changed")
    assert len(visitor.sent) == sent

    page.mouse.up()
    visitor.settle()
    assert len(visitor.sent) == sent + 1
    expect(page.locator(".bv-scores")).to_have_attribute("data-source", "core")
    visitor.expect_scores(*scores)
    assert np.array(visitor.address["priors"].split(","), float) == pytest.approx(weights)


def test_priors_sum_to_one_and_the_others_keep_their_ratios(visit):
    visitor = visit("priors=1,3,4")
    type_prior(visitor, "virginica", "1")
    assert priors(visitor.page) == ["0", "0", "1"]
    visitor.expect_scores("50/150", "50/150")
    type_prior(visitor, "virginica", "0.2")
    assert priors(visitor.page) == ["0.200", "0.600", "0.200"]
    type_prior(visitor, "setosa", "0.000001")
    assert visitor.address["priors"].startswith("1e-06,")
    type_prior(visitor, "setosa", "seven")
    expect(visitor.page.get_by_role("alert")).to_contain_text("Type a number from 0 to 1")
    assert priors(visitor.page)[0] == "0.000001"
    visitor.press("Equal")
    assert priors(visitor.page) == ["0.333"] * 3
    visitor.press("From data")
    assert visitor.address == {}


def test_priors_typed_in_any_order_are_all_kept(visit):
    visitor, names = visit(), ["setosa", "versicolor", "virginica"]
    sheets = itertools.cycle(
        [("0.500", "0.300", "0.200"), ("0.050", "0.050", "0.900"), ("0.700", "0", "0.300")]
    )
    for order, sheet in zip(itertools.permutations(range(3)), sheets, strict=False):
        for k in order:  # with no wait for the server
            visitor.page.get_by_role("textbox", name=f"Exact prior of {names[k]}").fill(sheet[k])
            visitor.page.keyboard.press("Tab")
        visitor.settle()
        assert priors(visitor.page) == list(sheet)
        assert list(map(float, visitor.address["priors"].split(","))) == list(map(float, sheet))


@pytest.mark.parametrize(
    ("entries", "priors"),
    [
        ([(0, "0.5"), (1, "0.3"), (2, "0.2"), (2, "0.8")], ["0.125", "0.075", "0.800"]),
        ([(0, "0.5"), (1, "0.3"), (2, "0.2"), (2, "0.6")], ["0.250", "0.150", "0.600"]),
        ([(0, "0.5"), (1, "0.2"), (2, "0.8")], ["0.143", "0.057", "0.800"]),
        ([(0, "0.7"), (1, "0.3")], ["0.700", "0.300", "0"]),
    ],
)
def test_typing_sets_a_prior_to_0_only_if_the_entries_leave_no_other_way(visit, entries, priors):
    visitor = visit()
    boxes = visitor.page.locator(".bv-priors [type=text]")
    for k, text in entries:
        visitor.enter(boxes.nth(k), text)
    assert [box.input_value() for box in boxes.all()] == priors


def test_a_drag_ends_the_hold_of_typed_priors(visit):
    visitor = visit()
    type_prior(visitor, "setosa", "0.5")
    visitor.page.get_by_role("slider", name="virginica").press("Home")
    type_prior(visitor, "virginica", "0.4")
    assert priors(visitor.page) == ["0.400", "0.200", "0.400"]


WRITE_PRIORS = """async (cases) => {
    const {href} = document.querySelector("link[href$='hosts/mount.js']");
    const {writtenPriors} = (await import(href)).bundled["maths/priors.js"];
    return cases.map(writtenPriors);
}"""


def test_shown_priors_sum_to_one(visit):
    visitor = visit("priors=1,1,4")
    assert sum(map(float, priors(visitor.page))) == pytest.approx(1)
    type_prior(visitor, "setosa", "0.1234")
    type_prior(visitor, "versicolor", "0.4444")
    assert priors(visitor.page) == ["0.1234", "0.4444", "0.4322"]
    generator = np.random.default_rng(0)
    cases = [(0.02 + (1 - 0.02 * K) * generator.dirichlet([1] * K)).tolist() for K in [2, 3, 5, 11] * 50]
    for case, written in zip(cases, visitor.page.evaluate(WRITE_PRIORS, cases), strict=True):
        assert sum(map(float, written)) == pytest.approx(1)
        assert list(map(float, written)) == pytest.approx(case, abs=0.001)
    assert visitor.page.evaluate(WRITE_PRIORS, [[1 / 7] * 7]) == [["1/7"] * 7]


def test_buttons_for_the_priors_appear_once_they_are_of_use(visit):
    visitor = visit()
    controls = visitor.page.locator(".bv-priors").locator("button:visible, [role=switch]:visible")
    expect(controls).to_have_count(0)
    type_prior(visitor, "setosa", "0.5")
    expect(controls).to_have_text(["Equal", "From data"])
    type_prior(visitor, "setosa", "0.01")
    expect(visitor.page.get_by_role("switch")).to_be_visible()


def test_the_log_odds_scale_reaches_one_in_a_million(visit):
    visitor = visit()
    visitor.click_text("Display")
    visitor.click_text("Priors on a log-odds scale")
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_role("switch")).to_be_checked()
    visitor.page.get_by_role("slider", name="versicolor").press("Home")
    visitor.settle()
    assert priors(visitor.page)[1] == "0.000001"
    assert visitor.address["scale"] == "log_odds"


def test_a_marginal_map_says_where_it_disagrees_and_can_be_made_whole(visit):
    visitor = visit()
    whole, drawn = (
        plain_decide(plain_log_likelihood(X, IRIS_Y, X), [1, 1, 1]) for X in (IRIS_X, IRIS_X[:, 2:])
    )
    assert np.flatnonzero(whole != drawn).tolist() == [83, 119]
    expect(visitor.page.locator("figcaption")).to_contain_text(
        "With all 4 features, 2 points get another class"
    )
    assert not visitor.page.locator(".bv-differs").get_attribute("d")
    visitor.click_text("Display")
    visitor.click_text("Mark points that hidden features decide differently")
    assert visitor.page.locator(".bv-differs").get_attribute("d").count("M") == 2
    order = visitor.page.evaluate("document.querySelector('.bv-graph').data[0].customdata")
    assert sorted(order[-3:]) == [70, 83, 133]  # the ringed rows are not hidden under others
    visitor.press("Keep only these two")
    visitor.expect_scores("147/150", "145/150")
    expect(visitor.page.get_by_role("checkbox", name="sepal width")).not_to_be_checked()


def test_features_and_model_change_the_scores_and_survive_a_reload(visit):
    visitor = visit()
    visitor.choose("Model", "Naive Bayes")
    visitor.expect_scores("144/150", "143/150")
    visitor.choose("Model", "QDA")
    for name, scores in [
        ("sepal length", (146, 145)),
        ("petal length", (143, 142)),
        ("petal width", (83, 83)),
    ]:
        visitor.click_text(name)
        visitor.expect_scores(*(f"{score}/150" for score in scores))
    visitor.page.reload()
    visitor.expect_scores("83/150", "83/150")
    expect(visitor.page.locator(".bv-curve")).to_have_count(3)
    visitor.click_text("sepal width")
    expect(visitor.page.get_by_role("alert")).to_contain_text("Choose at least one")
    visitor.page.get_by_role("button", name="Tick the default features").click()
    visitor.settle()
    visitor.expect_scores("147/150", "146/150")


def test_zoom_survives_priors_and_model(visit):
    visitor = visit()
    (plot,) = plots(visitor.page)
    drag(visitor.page, on_screen(plot, 4, 2), on_screen(plot, 6, 1))
    visitor.settle()
    zoomed = plots(visitor.page)[0]["xRange"]
    assert zoomed == pytest.approx([4, 6], abs=0.05)
    type_prior(visitor, "virginica", "0.9")
    visitor.choose("Model", "LDA")
    assert plots(visitor.page)[0]["xRange"] == zoomed


def test_hovering_shows_the_row_its_values_and_its_posteriors(visit):
    page = visit().page
    page.mouse.move(*on_screen(plots(page)[0], 5.1, 1.6))
    for text in ["Row 84, truly versicolor", "2.7", "0.147", "0.853"]:
        expect(page.get_by_role("tooltip")).to_contain_text(text)


def test_costs_and_rejection_are_edited_on_the_page(visit):
    visitor = visit()
    visitor.click_text("Costs and rejection")
    box = visitor.page.get_by_label("Cost of deciding virginica when the truth is versicolor")
    box.fill("10")
    box.press("Enter")
    expect(visitor.page.locator("[data-score] small")).to_have_text(["total cost 3", "total cost 13"])
    assert visitor.address == {"costs": "0,1,1,1,0,10,1,1,0"}
    expect(visitor.page.get_by_text("Costs are set")).to_be_visible()
    visitor.press("Every error costs 1")
    box = visitor.page.get_by_role("textbox", name="Stay undecided below")
    box.fill("0.95")
    box.press("Enter")
    expect(visitor.page.locator("[data-score=held_out] small")).to_have_text("14 undecided")
    visitor.click_text("Rejection is on")
    expect(box).to_be_hidden()


def test_an_exported_file_shows_what_the_dashboard_does(visit, offline, course_file):
    query = "plane=fisher&spot=2,0.5&priors=1,1,8&show=diamonds"
    offline.open(f"{course_file.as_uri()}?{query}")
    assert shown(offline.page) == shown(visit(query).page)
