"""Gaussians and points that follow the hand."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from scipy.stats import norm

from tests.browser.driving import PHONE, along, drag, on_screen, plots


def bayes_error(page):
    return page.locator(".bv-score", has_text="Bayes error").locator("strong")


def shapes(visitor):
    return [[float(x) for x in shape.split(":")] for shape in visitor.address["gaussians"].split(",")]


def test_the_boundary_follows_a_handle_and_the_core_gives_the_error(visit):
    visitor = visit("page=sandbox&gaussians=-2:0:1:1:0,2:0:1:1:0")
    page = visitor.page
    expect(bayes_error(page)).to_have_text(f"{100 * norm.cdf(-2):.4g}%")
    (plot,) = plots(page)
    before, sent = page.locator(".bv-boundary").get_attribute("d"), len(visitor.sent)
    drag(page, on_screen(plot, -2, 0), on_screen(plot, 0, 0), release=False)
    expect(page.locator(".bv-boundary")).not_to_have_attribute("d", before)
    assert float(bayes_error(page).inner_text()[:-1]) == pytest.approx(100 * norm.cdf(-1), abs=0.7)
    assert len(visitor.sent) == sent
    page.mouse.up()
    visitor.settle()
    x, y, *_ = shapes(visitor)[0]
    assert (x, y) == pytest.approx((0, 0), abs=0.05)
    expect(bayes_error(page)).to_have_text(f"{100 * norm.cdf(-(((2 - x) ** 2 + y**2) ** 0.5) / 2):.4g}%")

    drag(page, along(page.locator("[data-k='1'][data-part='1']"), 0.5), on_screen(plot, 5, 3))
    visitor.settle()
    assert shapes(visitor)[1] == pytest.approx([2, 0, 18**0.5 / 2.44775, 1, 45], rel=0.03)
    box = page.get_by_label("Vertical mean of B")
    box.fill("-1.5")
    box.press("Enter")
    visitor.settle()
    assert shapes(visitor)[1][1] == -1.5


def test_presets_have_the_boundaries_that_they_are_named_for(visit):
    visitor = visit("page=sandbox")
    for name, curve in [
        ("Shared covariance", "line"),
        *((each, each.lower()) for each in ["Circle", "Parabola", "Hyperbola"]),
    ]:
        visitor.choose("Examples", name)
        expect(visitor.page.locator(".bv-scores")).to_contain_text(f"Boundary: {curve}")
    visitor.choose("Examples", "Duda, Hart and Stork")
    expect(visitor.page.locator(".bv-scores")).to_contain_text("x₂ = 3.514 − 1.125 x₁ + 0.1875 x₁²")
    expect(bayes_error(visitor.page)).to_have_text("0.2073%")


def test_points_are_added_moved_and_deleted_and_go_to_explore(visit):
    visitor = visit("page=sandbox&sample=20&shares=1,3")
    page = visitor.page
    (plot,) = plots(page)
    fitted = page.locator(".bv-reference").get_attribute("d")
    visitor.press("Add points of class A")
    page.mouse.click(*on_screen(plot, 6, -5))
    visitor.settle()
    assert page.locator(".bv-reference").get_attribute("d") != fitted
    drag(page, on_screen(plot, 6, -5), on_screen(plot, -6, 5))
    visitor.settle()
    assert [float(x) for x in visitor.address["added"].split(":")] == pytest.approx([1, -6, 5], abs=0.05)
    visitor.press("Delete")
    page.mouse.click(*on_screen(plot, -6, 5))
    visitor.settle()
    assert page.locator(".bv-reference").get_attribute("d") == fitted
    rightmost = max((along(point, 0.5) for point in page.locator("[data-row]").all()), key=lambda at: at[0])
    page.mouse.click(*rightmost)
    expect(page.locator("[data-row]")).to_have_count(19)
    visitor.settle()
    scores = page.locator(".bv-rules td:last-child").all_text_contents()[-2:]
    visitor.press("Send the sample to Explore")
    visitor.expect_scores(*scores)
    assert visitor.address["priors"] == "1,3"
    page.reload()
    visitor.expect_scores(*scores)


@pytest.mark.parametrize(
    ("query", "grip", "setting"),
    [("page=sandbox", "[data-k='0'][data-part='0']", "gaussians"), ("", "[type=range]", "priors")],
)
def test_a_finger_can_drag_on_a_phone(visit, query, grip, setting):
    visitor = visit(query, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    page = visitor.page
    expect(page.locator(".bv-frame")).to_be_in_viewport(ratio=1)
    expect(page.locator(".bv-prior-list")).to_be_in_viewport(ratio=1)
    assert page.get_by_test_id("stMain").evaluate("main => main.parentElement.scrollWidth <= innerWidth")
    x, y = along(page.locator(grip).first, 0.36)
    screen = visitor.context.new_cdp_session(page)
    for kind, offset in [("touchStart", 0), *(("touchMove", dx) for dx in range(10, 60, 10))]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + offset, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.settle()
    assert setting in visitor.address


def test_the_sample_keeps_equal_priors_and_no_threshold_in_explore(visit):
    visitor = visit("page=sandbox&sample=20&added=1:2:0,1:2:1,1:3:0&reject=0.9")
    scores = visitor.page.locator(".bv-rules td:last-child").all_text_contents()[-2:]
    visitor.press("Send the sample to Explore")
    expect(visitor.page.get_by_label("Exact prior of A")).to_have_value("0.500")
    visitor.expect_scores(*scores)


def test_edits_to_points_outlast_a_change_of_the_number_of_classes(visit):
    visitor = visit("page=sandbox&sample=20&added=1:3:3,2:-3:3&removed=4")
    for count, removed in [("3", "5"), ("2", "4")]:  # the second point of class B, either way
        visitor.page.get_by_role("button", name=count, exact=True).click()
        visitor.settle()
        assert (visitor.address.get("added"), visitor.address.get("removed")) == ("1:3:3,2:-3:3", removed)


@pytest.mark.parametrize("off_by", [-3, 3])
def test_nearly_equal_spreads_snap_and_give_a_circle(visit, off_by):
    visitor = visit("page=sandbox&gaussians=-1:0:0.8:0.8:0,1:0:1.2:2:0")
    page = visitor.page
    x, y = on_screen(plots(page)[0], 1 + 2 * 2.44775, 0)
    drag(page, along(page.locator("[data-k='1'][data-part='1']"), 0.5), (x + off_by, y))
    visitor.settle()
    expect(page.locator(".bv-scores")).to_contain_text("Boundary: circle")


@pytest.mark.parametrize(("part", "index"), [(0, 0), (1, 2)])
def test_a_drag_of_two_pixels_moves_a_handle_by_two_pixels(visit, part, index):
    visitor = visit("page=sandbox&gaussians=-2:0:1:1:0,2:0:1:1:0")
    (plot,) = plots(visitor.page)
    x, y = along(visitor.page.locator(f"[data-k='0'][data-part='{part}']"), 0.8)  # held off its centre
    drag(visitor.page, (x, y), (x + 2, y), steps=2)
    visitor.settle()
    moved = 2 * (plot["xRange"][1] - plot["xRange"][0]) / plot["width"]
    assert shapes(visitor)[0][index] == pytest.approx([-2 + moved, 1 + moved / 2.44775][part], abs=0.008)


PROBLEM = {
    "page": "sandbox",
    "normals": "0:0:2:1:4,3:1:1:-0.5:1",
    "shares": "0.8,0.2",
    "losses": "0,1,5,0",
    "probe": "1,2",
    "added": "1:3:3",
}


@pytest.fixture(params=["served", "exported"])
def with_problem(request):
    if request.param == "served":
        return request.getfixturevalue("visit")(urlencode(PROBLEM))
    visitor = request.getfixturevalue("offline")
    visitor.open(f"{request.getfixturevalue('course_file').as_uri()}?{urlencode(PROBLEM)}")
    return visitor


def test_a_problem_outlasts_more_classes_fewer_dimensions_and_a_reload_in_a_lesson(with_problem):
    visitor = with_problem
    visitor.press("3")
    assert (visitor.address["shares"], visitor.address["losses"]) == ("0.8,0.2,0.5", "0,1,1,5,0,1,1,1,0")
    visitor.enter(visitor.page.get_by_label("Horizontal mean of C"), "-7")
    with_third = visitor.address
    for name in ("2", "One", "Two"):
        visitor.press(name)
    assert visitor.address == PROBLEM
    visitor.press("3")
    assert visitor.address == with_third
    visitor.press("2")
    visitor.press("One")
    visitor.enter(visitor.page.get_by_label("Variance of A"), "8")
    visitor.press("Two")
    assert visitor.address["normals"] == "0:0:8:2:4,3:1:1:-0.5:1"  # the same correlation

    typed = visitor.address
    visitor.click_text("Lessons")
    visitor.press("Start lesson 3")
    visitor.page.reload()
    visitor.settle()
    visitor.click_text("Sandbox")
    assert visitor.address == typed


def test_an_example_is_the_whole_problem_each_time_it_is_chosen(with_problem):
    visitor = with_problem
    for _ in range(2):
        visitor.choose("Examples", "Duda, Hart and Stork")
        expect(visitor.page.locator(".bv-scores")).to_contain_text("x₂ = 3.514 − 1.125 x₁ + 0.1875 x₁²")
        visitor.enter(visitor.page.get_by_label("Exact prior of A"), "0.9")


def test_posteriors_far_from_every_class_follow_the_priors_and_sum_to_one(visit):
    visitor = visit("page=sandbox&normals=0:1e-12,200:1e-12&probe=100")
    posteriors = visitor.page.locator(".bv-terms tbody td:nth-of-type(6)")
    expect(posteriors).to_have_text(["0.500000", "0.500000"])
    expect(visitor.page.locator(".bv-why")).to_contain_text("A tie")
    visitor.enter(visitor.page.get_by_label("Exact prior of B"), "0.6")
    expect(posteriors).to_have_text(["0.400000", "0.600000"])
    expect(visitor.page.locator(".bv-why")).to_contain_text("Decided B")


def test_a_phone_has_the_tools_for_points_beside_the_picture(visit):
    visitor = visit("page=sandbox", **PHONE)
    expect(visitor.page.get_by_role("button", name="Add points of class B")).to_be_in_viewport(ratio=1)
    expect(visitor.page.get_by_text("Model to fit")).to_have_count(0)
    visitor.press("Add points of class B")
    visitor.page.touchscreen.tap(*on_screen(plots(visitor.page)[0], -4, 5))
    expect(visitor.page.get_by_text("Model to fit")).to_have_count(1)
    assert visitor.address["added"].startswith("2:")
