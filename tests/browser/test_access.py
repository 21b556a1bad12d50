"""Screen readers and keyboards."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = [
    "row=84&plane=slice&reject=0.9",
    "page=subsets",
    "page=evaluate",
    "page=sandbox&sample=20",
    "page=data",
]
PAGES += ["page=lessons&lesson=2&step=3&reveal=1"]


@pytest.mark.parametrize(("query", "scheme"), [*((page, "light") for page in PAGES), (PAGES[0], "dark")])
def test_axe_finds_nothing_serious_in_our_markup(visit, query, scheme):
    visitor = visit(query, color_scheme=scheme)
    if query == PAGES[0]:
        for section in [
            "Rejection is on",
            "The fitted Gaussians",
            "The formula, with the numbers filled in",
        ]:
            visitor.click_text(section)
    found = Axe().run(visitor.page, context=".bv", options={"resultTypes": ["violations"]}).response
    assert found["passes"]
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"][:150] for node in each["nodes"]]) for each in serious] == []


def test_the_main_job_needs_no_mouse(visit):
    visitor = visit()
    page = visitor.page

    def tab_to(control):
        for _ in range(60):
            page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        raise AssertionError("Tab never reached the control")

    for name in ["petal length", "petal width"]:
        tab_to(page.get_by_role("checkbox", name=name))
        page.keyboard.press("Space")
        visitor.settle()
    visitor.expect_scores("120/150", "116/150")
    slider = page.get_by_role("slider", name="virginica")
    tab_to(slider)
    sent = len(visitor.sent)
    for key in ["End", "PageDown", "PageDown"]:
        page.keyboard.press(key)
    visitor.settle()
    assert visitor.address["priors"] == "0.1,0.1,0.8"
    assert len(visitor.sent) - sent < 3
    expect(page.locator("[data-score=training]")).to_contain_text("101/150")
    expect(slider).to_be_focused()
    tab_to(page.locator("input[name=sepal_length]"))
    page.keyboard.type("5\n")
    expect(page.locator(".bv-why")).to_contain_text("Decided")
