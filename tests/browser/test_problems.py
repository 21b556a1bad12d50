"""Textbook problems, typed into the sandbox as they are printed."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit, logit
from scipy.stats import norm

from tests.browser.driving import along, drag, next_frames, on_screen, plots


def type_in(visitor, entries):
    for label, text in entries.items():
        box = visitor.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")
    visitor.settle()


def column(page, place):
    return page.locator(f".bv-terms tbody td:nth-of-type({place})")


def test_two_gaussians_on_a_line_and_then_with_losses(visit):
    visitor = visit("page=sandbox")
    page, facts = visitor.page, visitor.page.locator(".bv-scores")
    visitor.click_text("One")
    visitor.click_text("Standard deviations")
    given = {"Mean of A": "10", "Variance of A": "36", "Mean of B": "0", "Standard deviation of B": "6"}
    type_in(visitor, {**given, "Exact prior of A": "0.8", "x₁": "4"})
    assert visitor.address == {"page": "sandbox", "normals": "10:36,0:36", "shares": "0.8,0.2", "probe": "4"}
    expect(column(page, 6).first).to_have_text("0.751852")
    expect(facts).to_contain_text("Threshold: 0.0093403")
    expect(page.get_by_role("row", name="Bayes error")).to_contain_text("0.138232")

    slider = page.get_by_role("slider", name="Prior of A")
    drag(page, along(slider, 0.78), along(slider, 0.5), release=False)
    expect(facts).to_contain_text(f"Bayes error{100 * norm.cdf(-5 / 6):.3g}%")
    page.mouse.up()
    visitor.click_text("Costs and rejection")
    type_in(visitor, {"Exact prior of A": "0.8", "Cost of deciding A when the truth is B": "5"})
    expect(facts).to_contain_text("Threshold: 5.8033")
    risk = 0.8 * norm.cdf(5.803317, 10, 6) + 0.2 * 5 * norm.sf(5.803317, 0, 6)
    expect(facts).to_contain_text(f"Bayes risk{risk:.4g}")
    expect(page.locator(".bv-equation").last).to_have_text("gA = gB: x₁ = 5.8033")
    expect(page.locator(".bv-threshold")).to_have_text("5.8033")


def test_two_gaussians_in_the_plane_and_a_matrix_that_is_none(visit):
    visitor = visit("page=sandbox")
    page = visitor.page
    type_in(visitor, {"Covariance of A (Σ₁₂)": "2"})
    expect(page.get_by_role("alert")).to_contain_text("not positive definite")
    assert visitor.address == {"page": "sandbox"}
    for name, given in {"A": "0 0 2 1 4", "B": "3 1 1 -0.5 1"}.items():
        x, y, across, both, up = given.split()
        means = {f"Horizontal mean of {name}": x, f"Vertical mean of {name}": y}
        variances = {f"Variance of {name} along x₁ (Σ₁₁)": across, f"Variance of {name} along x₂ (Σ₂₂)": up}
        type_in(visitor, {**means, **variances, f"Covariance of {name} (Σ₂₁)": both})
    type_in(visitor, {"x₁": "1", "x₂": "1"})
    assert visitor.address == {"page": "sandbox", "normals": "0:0:2:1:4,3:1:1:-0.5:1", "probe": "1,1"}
    assert list(map(float, column(page, 3).all_inner_texts())) == pytest.approx(
        [0.045205, 0.012769], abs=1e-6
    )
    expect(column(page, 6).first).to_have_text("0.779741")
    visitor.click_text("Spreads and angle")
    expect(page.get_by_label("Standard deviation of B along its first axis")).to_have_value(f"{1.5**0.5:.4g}")

    type_in(visitor, {"Angle of the first axis of B, in degrees": "90"})
    assert visitor.address["normals"] == "0:0:2:1:4,3:1:0.5:0:1.5"
    drag(page, along(page.locator("[data-k='1'][data-part='0']"), 0.5), on_screen(plots(page)[0], 4, -2))
    visitor.settle()
    visitor.click_at(-4, 5)
    assert [float(x) for x in visitor.address["normals"].split(",")[1].split(":")] == pytest.approx(
        [4, -2, 0.5, 0, 1.5], abs=0.05
    )
    assert [float(x) for x in visitor.address["probe"].split(",")] == pytest.approx([-4, 5], abs=0.05)


def test_a_cost_for_not_deciding_replaces_the_threshold(visit):
    visitor = visit("page=sandbox&normals=-1:1,1:1&reject_below=0.9&probe=0.3")
    page, facts = visitor.page, visitor.page.locator(".bv-scores")
    visitor.click_text("Rejection is on")
    type_in(visitor, {"Or the cost of not deciding": "0.25"})
    assert (visitor.address["reject_loss"], visitor.address.get("reject_below")) == ("0.25", None)
    expect(facts).to_contain_text("Undecided from −0.54931 to 0.54931")
    for name, value in {"Bayes risk": "0.127017", "Wrong": "0.060654", "Undecided": "0.265451"}.items():
        expect(page.get_by_role("row", name=f"{name} {value}", exact=True)).to_have_count(1)
    expect(page.locator(".bv-terms .bv-winner")).to_have_text("undecided0.25")
    slider = page.get_by_role("slider", name="Prior of A")
    drag(page, along(slider, 0.5), along(slider, 0.8), release=False)
    page.wait_for_function("document.querySelector('.bv-scores').dataset.moving")
    next_frames(page)
    prior = float(page.get_by_label("Exact prior of A").input_value())
    low, high = (np.log(prior / (1 - prior)) + np.array([-1, 1]) * np.log(3)) / 2
    wrong = prior * norm.sf(high, -1) + (1 - prior) * norm.cdf(low, 1)
    right = prior * norm.cdf(low, -1) + (1 - prior) * norm.sf(high, 1)
    expect(facts).to_contain_text(f"Bayes risk{wrong + 0.25 * (1 - wrong - right):.3g}")
    page.mouse.up()


def test_the_roc_curve_its_area_and_its_dot(visit, offline, course_file):
    query = "page=sandbox&normals=-1:1,1:1"
    offline.open(f"{course_file.as_uri()}?{query}")
    for visitor in (visit(query), offline):
        page = visitor.page
        visitor.click_text("The ROC curve")
        expect(page.get_by_text("Area under the curve: 0.921350")).to_be_in_viewport()
        corners = np.array(
            re.findall(r"[\d.e-]+", page.locator(".bv-roc-curve").get_attribute("d")), float
        ).reshape(-1, 2)
        false_alarms, hits = ((corners - corners[0]) / (corners[-1] - corners[0])).T
        np.testing.assert_allclose(hits[1:-1], norm.sf(norm.isf(false_alarms[1:-1]) - 2), atol=1e-6)
        expect(slider := page.get_by_role("slider", name="Prior of A")).to_be_in_viewport()
        drag(page, along(slider, 0.5), along(slider, 0.8), release=False)
        next_frames(page)
        prior = float(page.get_by_label("Exact prior of A").input_value())
        dot = [float(page.locator(".bv-roc-dot").get_attribute(name)) for name in ("cx", "cy")]
        expected = norm.sf(np.log(prior / (1 - prior)) / 2, [-1, 1])
        assert (dot - corners[0]) / (corners[-1] - corners[0]) == pytest.approx(expected, abs=1e-3)
        page.mouse.up()
    visitor = visit("page=sandbox&normals=-0.1:0:1:-0.9:1,0.1:0:1:0.9:1")
    visitor.click_text("The ROC curve")
    expect(visitor.page.get_by_text("Area under the curve: 0.9505")).to_be_visible()
    visitor.press("3")
    expect(visitor.page.locator(".bv-roc")).to_have_count(0)


def test_of_two_handles_that_overlap_the_nearer_is_taken(visit):
    visitor = visit("page=sandbox&sigmas=1,2&normals=0:0:1:0:1,-1.8:0:1:0:1")
    mean = along(visitor.page.locator("[data-k='0'][data-part='0']"), 0.5)
    drag(visitor.page, mean, on_screen(plots(visitor.page)[0], 3, 2))
    visitor.settle()
    first, second = visitor.address["normals"].split(",")
    assert [float(x) for x in first.split(":")] == pytest.approx([3, 2, 1, 0, 1], abs=0.05)
    assert second == "-1.8:0:1:0:1"


def test_the_written_rule_gives_the_edges_of_rejection_and_the_formula_its_costs(visit):
    page = visit("page=sandbox&normals=0:1,2:1&losses=0,1,4,0&reject_loss=0.3&probe=0.5").page
    # P(B | x) = expit(2x - 2). Deciding A costs 4 P(B | x), and deciding B costs P(A | x).
    for name, posterior in {"A": 0.3 / 4, "B": 1 - 0.3}.items():
        edge = f"{1 + logit(posterior) / 2:.5g}".replace("-", "−")
        expect(page.locator(".bv-board")).to_contain_text(f"R({name} | x) = 0.3: x₁ = {edge}")
    expect(page.locator(".bv-board")).not_to_contain_text("0.3069")
    page.get_by_text("The formula, with the numbers filled in").click()
    working = f"= 0 × {expit(1):.4f}+ 4 × {expit(-1):.4f}= {4 * expit(-1):.4g}"
    expect(page.locator(".bv-formula", has_text="R(A | x)")).to_contain_text(working)
