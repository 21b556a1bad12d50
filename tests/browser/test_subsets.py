"""The Feature subsets page."""

import csv
import re

import numpy as np
from playwright.sync_api import expect


def test_a_click_on_the_ranking_opens_the_same_score_in_explore(visit):
    visitor = visit("page=subsets")
    rows = visitor.page.locator(".bv-ranking tbody tr")
    expect(rows).to_have_count(15)
    expect(rows.and_(visitor.page.locator("[aria-current]"))).to_contain_text("146/150")
    with visitor.page.expect_download() as download:
        visitor.press("Download CSV")
    saved = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [f"{row['correct']}/150" for row in saved] == rows.locator(".bv-held-out").all_inner_texts()

    expect(rows.nth(12)).to_contain_text("116/150120/150")
    expect(rows.nth(12)).to_have_attribute("data-close", "false")
    rows.nth(12).locator(".bv-range").click()
    visitor.expect_scores("120/150", "116/150")
    assert visitor.address["features"] == "sepal_length,sepal_width"


def test_a_feature_is_added_from_the_keyboard(visit):
    page = visit("page=subsets&features=sepal_length,sepal_width").page
    line = page.get_by_role("row").filter(has_text="plus petal length")
    expect(line).to_contain_text("142/150+26")
    line.get_by_role("button").press("Enter")
    expect(page.get_by_text("Your ticked features score 142/150")).to_be_visible()


def test_a_long_search_can_be_stopped_and_holds_nobody_up(visit, tmp_path):
    values = np.random.default_rng(0).normal(size=(3000, 60)).round(2)
    header = ",".join([*(f"x{i}" for i in range(60)), "class"])
    table = np.column_stack([values, np.arange(3000) % 30])
    np.savetxt(tmp_path / "long.csv", table, "%g", ",", header=header, comments="")
    page = visit("page=data").page
    page.locator("input[type=file]").first.set_input_files(tmp_path / "long.csv")
    expect(page).to_have_url(re.compile("data=upload"))
    page.get_by_role("radio", name="Feature subsets").click()
    bar = page.get_by_role("progressbar")
    expect(bar).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("Stopped at")).to_be_visible()
    expect(bar).to_have_count(0)

    page.get_by_role("button", name="Continue").click()
    expect(bar).to_be_visible()
    expect(visit("page=subsets").page.locator(".bv-ranking")).to_be_visible()


def test_a_stepwise_selection_opens_in_explore_with_its_estimate(visit):
    visitor = visit("page=subsets&data=wine")
    visitor.click_text("Stepwise")
    page = visitor.page
    expect(page.locator(".bv-steps tbody tr")).to_have_count(9)
    expect(page.locator(".bv-steps tbody tr").last).to_contain_text("hue5.394")
    estimate = re.search(r"\d+/178", page.locator(".st-key-selection strong").inner_text())[0]
    expect(page.get_by_text(re.compile("Of all 8,191 subsets"))).to_be_visible()
    visitor.choose("p-value to enter", "Enter if p < 0.001")
    expect(page.locator(".bv-steps tbody tr")).not_to_have_count(9)
    visitor.choose("p-value to enter", "Enter if p < 0.05")
    expect(page.locator(".bv-steps tbody tr")).to_have_count(9)
    visitor.press("Open in Explore")
    expect(page.locator(".st-key-page_explore")).to_contain_text(estimate)
    assert (len(visitor.address["features"].split(",")), visitor.address["searched"]) == (
        9,
        "search=stepwise",
    )
