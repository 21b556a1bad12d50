"""Bayes' rule worked for a point."""

import re

import pytest
from playwright.sync_api import expect
from scipy.special import softmax

from tests.browser.driving import on_screen, plots
from tests.oracles import IRIS_X, IRIS_Y, plain_log_likelihood

NAMES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]


def column(page, index):
    return page.locator(f".bv-terms tbody td:nth-of-type({index})")


def measure(visitor, **values):
    for name, value in values.items():
        box = visitor.page.locator(f".bv-measurements input[name={name}]")
        box.fill(str(value))
        box.press("Enter")
    visitor.settle()


def test_typed_measurements_give_the_published_posteriors(visit):
    visitor = visit()
    page = visitor.page
    measure(visitor, **dict(zip(NAMES, (6.0, 2.9, 4.9, 1.7), strict=True)))
    expect(column(page, 6)).to_have_text([re.compile("× 10⁻¹⁰⁸|× 10⁻¹⁰⁹"), "0.353051", "0.646949"])
    # It flips once virginica's odds against versicolor have fallen by the ratio of those two.
    odds = 0.353051 / 0.646949 / 2
    expect(page.locator(".bv-derivation")).to_contain_text(
        f"below {odds / (1 + odds):.3f} for the decision to flip to versicolor"
    )
    page.get_by_text("The formula, with the numbers filled in").click()
    expect(page.locator(".bv-formula").last).to_contain_text("= 0.646949")
    measure(visitor, petal_width="")
    box = page.locator(".bv-measurements input[name=sepal_width]")
    box.fill("")
    box.press_sequentially("2,9\n")
    visitor.settle()
    expect(column(page, 6)).to_contain_text(["× 10⁻", "0.279381", "0.720619"])
    expect(page.locator(".bv-why")).to_contain_text("3 of 4 features measured")
    expect(page.locator(".bv-derivation .bv-warning")).to_have_count(0)


def test_densities_that_underflow_are_shown_with_a_warning(visit):
    page = visit("point=sepal_length:6.3,sepal_width:3.3,petal_length:6,petal_width:12").page
    expect(column(page, 2)).to_have_text(["−6823.202", "−4502.089", "−937.419"])
    expect(column(page, 3)).to_contain_text(["× 10⁻²⁹⁶⁴", "× 10⁻¹⁹⁵⁶", "× 10⁻⁴⁰⁸"])
    expect(page.locator(".bv-winner")).to_contain_text("virginica")
    expect(page.locator(".bv-derivation")).to_contain_text("No class is near")


def test_an_empty_spot_is_explained_on_the_two_drawn_features(visit):
    visitor = visit()
    visitor.page.mouse.click(*on_screen(plots(visitor.page)[0], 3, 2))
    visitor.settle()
    point = dict(part.split(":") for part in visitor.address["point"].split(","))
    assert {name: float(value) for name, value in point.items()} == pytest.approx(
        {"petal_length": 3, "petal_width": 2}, abs=0.02
    )


def test_a_slice_through_a_row_agrees_with_its_decision(visit):
    visitor = visit()
    page = visitor.page

    def region_at_row_84():
        return page.locator(".bv-region").evaluate_all(
            """(regions, [x, y]) => regions.findIndex((region) =>
                region.isPointInFill(new DOMPoint(x, y).matrixTransform(region.getScreenCTM().inverse())))""",
            on_screen(plots(page)[0], 5.1, 1.6),
        )

    assert region_at_row_84() == 1
    page.mouse.click(*on_screen(plots(page)[0], 5.1, 1.6))
    expect(page.locator(".bv-why")).to_contain_text("Decided virginica")
    visitor.press("Slice through this point")
    assert region_at_row_84() == 2
    expect(page.locator("figcaption")).to_contain_text("at sepal length = 6, sepal width = 2.7")
    assert float(page.locator("[data-class='0']").get_attribute("opacity")) < 0.2
    page.get_by_role("slider", name="sepal width").press("End")
    visitor.settle()
    assert "sepal_width:4.4" in visitor.address["slice"]


def test_the_fitted_model_is_given_in_numbers(visit):
    visitor = visit("features=petal_length,petal_width&pooling=1")
    visitor.click_text("The fitted Gaussians")
    expect(visitor.page.get_by_role("row", name="setosa: 50 rows")).to_contain_text("1.462")
    expect(visitor.page.get_by_role("table", name="which all classes share")).to_contain_text("0.1815")
    visitor.click_text("The boundaries as equations")
    expect(visitor.page.get_by_role("cell", name="line", exact=True)).to_have_count(2)


@pytest.mark.parametrize(("language", "clear"), [("en", "Clear"), ("ja", "消去")])
def test_the_buttons_fit_under_a_slice_and_one_clears_the_point(visit, language, clear):
    point = "sepal_length:6,sepal_width:2.9,petal_length:4.9,petal_width:1.7"
    visitor = visit(f"plane=slice&point={point}&lang={language}")
    buttons = visitor.page.locator(".bv-why").get_by_role("button")
    expect(buttons).to_have_count(3)
    for button in buttons.all():
        expect(button).to_be_in_viewport(ratio=1)
    visitor.press(clear)
    expect(buttons).to_have_count(0)
    assert "point" not in visitor.address


def test_a_point_in_another_colour_says_why_with_the_drawn_posterior(visit):
    visitor = visit("row=84")
    note = visitor.page.locator(".bv-other-colour")
    drawn = softmax(plain_log_likelihood(IRIS_X[:, 2:], IRIS_Y, IRIS_X[83:84, 2:])[0])
    for words in ("petal length (cm), petal width (cm)", f"versicolor has posterior {drawn[1]:.3f}"):
        expect(note).to_contain_text(words)
    expect(visitor.page.locator(".bv-why .bv-posteriors")).to_contain_text("setosa<0.001")
    visitor.enter(visitor.page.get_by_label("Find a row by its number"), "1")
    expect(note).to_have_count(0)
    for query, words in [("view=pairs", "uses only"), ("plane=slice&slice=sepal_length:7", "hidden values")]:
        expect(visit(f"row=84&{query}").page.locator(".bv-other-colour")).to_contain_text(words)


def test_a_slice_and_the_explained_point_follow_each_other(visit):
    visitor = visit("row=1")
    page = visitor.page
    visitor.choose("What the map shows", "Others held fixed (slice)")
    expect(page.locator("figcaption")).to_contain_text("sepal length = 5.1, sepal width = 3.5")
    visitor.enter(page.get_by_label("Find a row by its number"), "84")
    expect(page.locator("figcaption")).to_contain_text("sepal length = 6, sepal width = 2.7")
    visitor.click_at(3, 2)
    for name, key in [("sepal width", "End"), ("sepal length", "Home")]:
        page.get_by_role("slider", name=name).press(key)
    visitor.settle()
    assert visitor.address["point"].startswith("sepal_length:4.3,sepal_width:4.4,")
    measure(visitor, sepal_width=3)
    assert visitor.address["slice"] == "sepal_length:4.3,sepal_width:3"
    expect(page.locator(".bv-other-colour")).to_have_count(0)


@pytest.mark.parametrize("place", [(5.1, 1.6), (3, 2)], ids=["a row", "a spot"])
def test_advice_about_an_entry_goes_once_a_click_has_answered(visit, place):
    visitor = visit()
    measure(visitor, sepal_length="long")
    visitor.enter(visitor.page.get_by_label("Find a row by its number"), "999")
    expect(visitor.page.get_by_role("alert")).to_have_count(2)
    visitor.click_at(*place)
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
