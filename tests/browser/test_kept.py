"""What the user chose stays, and what a lesson chose does not."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_data import FLOWERS, upload


def go_to(visitor, name):
    visitor.page.get_by_role("radio", name=name, exact=True).click()
    visitor.settle()


@pytest.mark.parametrize("own", [{}, {"data": "wine", "priors": "1,2,5", "hide": "points", "pooling": "1"}])
def test_a_lesson_gives_the_users_settings_back_and_resumes_at_its_step(visit, own):
    visitor = visit("&".join(f"{name}={value}" for name, value in own.items()))
    go_to(visitor, "Lessons")
    visitor.press("Start lesson 4")
    for _ in range(2):
        visitor.page.keyboard.press("PageDown")
    visitor.settle()
    step = visitor.address
    go_to(visitor, "Sandbox")
    assert visitor.address == {"page": "sandbox", **own}
    go_to(visitor, "Lessons")
    assert visitor.address == step
    visitor.press("List")
    assert visitor.address == {"page": "lessons", **own}


def test_a_lesson_opened_by_a_link_leaves_nothing_behind(visit):
    visitor = visit("page=lessons&lesson=6&step=5&reveal=1")
    go_to(visitor, "Explore")
    assert visitor.address == {}


def test_share_remembers_its_choices_and_completes_an_address(visit, server):
    visitor = visit()
    page, link = visitor.page, visitor.page.locator(".st-key-share_panel code")
    visitor.click_text("Share")
    visitor.enter(page.get_by_role("textbox", name="Address of this server"), "192.168.1.20")
    visitor.click_text("Hide controls")
    visitor.click_text("Other pages")
    page.keyboard.press("Escape")
    expect(link).to_have_count(0)
    visitor.choose("Model", "LDA")
    visitor.click_text("Share")
    expect(link).to_have_text(f"http://192.168.1.20:{urlsplit(server.url).port}/?lock=pages&pooling=1")


def test_a_corrected_class_column_and_the_settings_outlast_other_reading_choices(visit):
    visitor = visit("page=data")
    upload(visitor, "flowers.csv", FLOWERS)
    visitor.choose("Role of size", "class")
    visitor.page.get_by_test_id("stCheckbox").get_by_text("SW").click()
    visitor.settle()
    visitor.click_text("How the file is read")
    for name, option in [("Decimal mark", "comma"), ("First row", "names")]:
        visitor.choose(name, option)
        expect(visitor.page.get_by_role("heading", name="150 rows in 2 classes")).to_be_visible()
        assert visitor.address["features"] == "SL,PL,PW"


def test_a_failed_read_gives_way_to_another_table(visit):
    visitor = visit("page=data")
    upload(visitor, "one.csv", "a,b,class\n1,2,x\n2,3,x\n4,1,x\n")
    visitor.choose("Data", "Wine")
    expect(visitor.page.get_by_role("heading", name="Wine: 178 rows")).to_be_visible()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "result"), [("page=data", "P(setosa)"), ("page=evaluate&tab=test", "Test rows")]
)
def test_a_second_table_can_be_cleared(visit, query, result):
    visitor = visit(query)
    visitor.page.get_by_role("textbox", name="paste cells").last.fill(
        "petal_width\tspecies\n0.2\tsetosa\n2\tvirginica"
    )
    visitor.page.get_by_role("button", name="Read the cells").last.click()
    expect(visitor.page.get_by_text(result).first).to_be_visible()
    visitor.press("Clear “Pasted cells”")
    expect(visitor.page.get_by_text(result)).to_have_count(0)


def test_skipped_rows_are_in_sight_and_the_heading_counts_what_is_used(visit):
    visitor = visit("page=data")
    rows = [
        [f"{(i * (j + 3)) % 29}.5" if i != j else "oops" for j in range(20)] + ["abc"[i % 3]]
        for i in range(150)
    ]
    upload(visitor, "noted.csv", "\n".join(map(",".join, [[*(f"x{j}" for j in range(20)), "class"], *rows])))
    expect(visitor.page.get_by_text("were skipped")).to_be_in_viewport(ratio=1)
    page = visit("page=data&omit=setosa").page
    expect(page.get_by_role("heading", name="Iris: 100 rows in 2 classes, without setosa")).to_be_visible()


def test_back_from_a_subset_keeps_the_size_filter(visit):
    visitor = visit("page=subsets")
    rows = visitor.page.locator(".bv-ranking tbody tr")
    visitor.choose("Number of features", "1 feature")
    rows.first.get_by_role("button").click()
    expect(visitor.page.locator(".bv-curve")).to_have_count(3)
    visitor.page.go_back()
    expect(visitor.page.get_by_role("combobox", name="Number of features")).to_have_value("1 feature")
    expect(rows).to_have_count(5)
