"""A box shows the number that is used, and says so when it cannot take one."""

import random

import pytest
from playwright.sync_api import expect

from bayesviz.ui.server import scripts_folder
from tests.oracles import by_hand

COST = "Cost of deciding virginica when the truth is versicolor"


@pytest.mark.parametrize("typed", ["4", ""])
@pytest.mark.parametrize("way_back", ["click", "history"])
def test_a_measurement_follows_the_explained_row(visit, typed, way_back):
    visitor = visit()
    length, width = (visitor.page.locator(f"input[name=petal_{name}]") for name in ("length", "width"))
    visitor.click_at(5.1, 1.6)
    visitor.enter(length, typed)
    if way_back == "click":
        visitor.page.locator(".bv-frame").scroll_into_view_if_needed()
        visitor.click_at(5.1, 1.6)
    else:
        visitor.page.go_back()
    expect(visitor.page.locator(".bv-why")).to_contain_text("Row 84")
    expect(length).to_have_value("5.1")
    visitor.enter(width, "1.5")
    assert "petal_length:5.1" in visitor.address["point"]


def test_an_ambiguous_cost_gets_a_question_and_a_long_one_is_shown_whole(visit):
    visitor = visit()
    visitor.click_text("Costs and rejection")
    box = visitor.page.get_by_label(COST)
    box.fill("")
    box.press_sequentially("1,000\n")
    expect(visitor.page.get_by_role("alert")).to_contain_text("Which do you mean? 1000 1")
    expect(box).to_have_value("1")
    visitor.press("1000")
    assert visitor.address == {"costs": "0,1,1,1,0,1000,1,1,0"}
    for typed, shown in [("100000", "100000"), ("2,5", "2.5"), ("1,250,000", "1250000"), ("ten", "1250000")]:
        visitor.enter(box, typed)
        expect(box).to_have_value(shown)
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
        assert visitor.address["costs"].split(",")[5] == shown
    expect(visitor.page.get_by_role("alert")).to_contain_text("Type a number")
    visitor.press("Every error costs 1")
    expect(box).to_have_value("1")


def test_the_reject_threshold_can_be_emptied(visit):
    visitor = visit("reject=0.9")
    visitor.click_text("Rejection is on")
    box = visitor.page.get_by_label("Stay undecided below").and_(visitor.page.locator("input"))
    visitor.enter(box, "95")
    assert visitor.page.get_by_role("alert").bounding_box()["y"] > box.bounding_box()["y"]
    expect(box).to_have_value("0.9")
    visitor.enter(box, "")
    assert visitor.address == {}
    expect(box).to_have_value("")


def test_a_row_is_found_by_its_number(visit):
    visitor = visit("data=penguins")
    box, why = visitor.page.get_by_role("textbox", name="Find a row"), visitor.page.locator(".bv-why")
    for typed, words in [("344", "Row 344, truly"), ("345", "from 1 to 344"), ("4", "Row 4 has no value")]:
        visitor.enter(box, typed)
        expect(why).to_contain_text(words)
    visitor.enter(box, "")
    assert visitor.address == {"data": "penguins"}


def test_the_browser_rounds_shares_as_by_hand(visit):
    generator = random.Random(0)
    cases = [(65, 80), *((generator.randrange(2, n - 1), n) for n in [16, 80, 400, 2000] * 100)]
    written = visit().page.evaluate(
        """async ([path, cases]) => {
            const {percent} = (await import(path)).bundled["format.js"];
            return cases.map(([a, b]) => percent(a / b));
        }""",
        [f"/{scripts_folder()}/hosts/mount.js", cases],
    )
    assert written == [by_hand(*case) for case in cases]
