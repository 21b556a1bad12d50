"""With default settings, nothing private is passed on, no score flatters, and no choice changes unasked."""

import json
import re

import pytest
from playwright.sync_api import expect

import bayesviz
from bayesviz.cli import main
from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from tests.analyses import session_at
from tests.browser.driving import PHONE, Visitor, state
from tests.clinic import clinic, noise
from tests.private import FEATURES, QUERY, has_any, staff, unpacked


def uploaded(visit, table, page):
    visitor = visit("page=data")
    visitor.upload("table.csv", table.to_csv(index=False))
    expect(visitor.page).to_have_url(re.compile("data=upload"))
    visitor.settle()
    visitor.click_text(page)
    return visitor


def exported(visitor):
    with visitor.page.expect_download() as download:
        visitor.press("Export as HTML")
    return unpacked(download.value.path().read_text("utf-8"))


def test_share_names_its_columns_and_holds_an_unticked_one_only_if_it_is_added(visit):
    visitor = uploaded(visit, staff()[:60], "Explore")
    visitor.click_text("salary")
    visitor.press("Share")
    panel = visitor.page.locator(".st-key-share_panel")
    expect(panel).to_contain_text("rows in use: x, z, class.")
    assert not has_any(exported(visitor)[1], staff().salary)
    visitor.click_text("Add columns for students to tick")
    panel.get_by_role("combobox", name="Add columns").click()
    expect(visitor.page.get_by_role("option")).to_have_text(["salary", "ward", "faith"])
    visitor.page.get_by_role("option", name="salary").click()
    expect(panel).to_contain_text("rows in use: x, salary, z, class.")
    panel.get_by_role("heading").click()
    assert has_any(exported(visitor)[1], staff().salary)


def test_the_export_can_be_reached_on_a_phone(visit):
    page = visit(**PHONE).page
    page.locator(".st-key-navigation summary").click()
    page.get_by_role("button", name="Share").click()
    (button := page.get_by_role("button", name="Export as HTML")).wait_for()
    page.get_by_test_id("stPopoverBody").evaluate("panel => panel.scrollTo(0, 1e4)")
    expect(button).to_be_in_viewport(ratio=1)


def test_the_rows_can_be_treated_as_independent_and_grouped_again(visit):
    visitor = uploaded(visit, clinic(), "Evaluate")
    for button, score in [
        ("Treat the rows as independent", "Leave-one-out"),
        ("Hold out by patient", "Held out by patient"),
    ]:
        visitor.press(button)
        expect(visitor.page.locator(".bv-summary tbody tr").nth(1)).to_contain_text(score)


def test_a_heading_and_a_question_stay_with_their_table(visit):
    visitor = visit()
    visitor.press("Share")
    visitor.click_text("Add a heading and a question")
    visitor.enter(visitor.page.get_by_label("Heading"), "Marks of group 7")
    for table, has_heading in [("Palmer penguins", False), ("Iris", True)]:
        visitor.page.keyboard.press("Escape")
        visitor.choose("Data", table)
        visitor.press("Share")
        assert ("Marks of group 7" in exported(visitor)[0]) == has_heading


@pytest.fixture
def estimate(tmp_path, capsys):
    noise().to_csv(tmp_path / "noise.csv", index=False)
    assert main(["rank", str(tmp_path / "noise.csv"), "--nested", "--json"]) == 0
    return f"({json.loads(capsys.readouterr().out)['after_selection']['correct']}/40)"


def test_the_winner_of_a_search_has_its_estimate_beside_every_held_out_score(visit, estimate):
    visitor = uploaded(visit, noise(), "Feature subsets")
    page = visitor.page
    page.locator(".bv-ranking tbody button").first.click()
    expect(page.locator(".bv-scores")).to_contain_text(estimate)
    expect(page.locator(".bv-scores")).not_to_contain_text("has not seen")
    visitor.settle()
    page.reload()
    visitor.settle()
    visitor.upload("table.csv", noise().to_csv(index=False))
    expect(page.locator(".bv-scores")).to_contain_text(estimate)
    visitor.click_text("Evaluate")
    for tab in ("Posteriors", "One class against the rest", "Models", "Bayes error", "Report", "Scores"):
        visitor.click_text(tab)
        expect(page.locator(".bv-warning", has_text=estimate)).to_be_visible()
    visitor.click_text("Explore")
    visitor.press("All")
    expect(page.locator(".bv-scores")).to_contain_text("has not seen")


def test_a_subset_that_is_opened_in_a_file_has_the_estimate_too(offline, course_file):
    offline.open(f"{course_file.as_uri()}?page=subsets")
    estimate = re.search(r"\((\d+/150);", offline.page.locator(".st-key-selection").inner_text())[1]
    offline.page.locator(".bv-ranking tbody button").first.click()
    offline.page.reload()
    expect(offline.page.locator(".bv-selection")).to_contain_text(f"({estimate})")
    offline.choose("Model", "LDA")
    expect(offline.page.locator(".bv-selection")).to_contain_text(
        "for the model and the priors of the search"
    )
    offline.page.get_by_role("checkbox", checked=False).first.click()
    expect(offline.page.locator(".bv-selection")).to_be_hidden()


def test_a_ticked_category_outlasts_an_opened_subset_and_all(visit):
    visitor = uploaded(visit, clinic(), "Explore")
    visitor.click_text("ward (category)")
    visitor.click_text("Feature subsets")
    visitor.page.get_by_role("button", name=re.compile(r"open (?!.*ward)")).first.click()
    ward = visitor.page.get_by_role("checkbox", name="ward")
    expect(ward).not_to_be_checked()
    visitor.click_text("Feature subsets")
    expect(visitor.page.locator(".bv-ranking thead")).to_contain_text("ward")
    visitor.press("All")
    expect(ward).to_be_checked()


@pytest.mark.parametrize("path", ["explore", "index.html?priors=1,1,8"])
def test_another_path_opens_the_dashboard(visit, server, path):
    visitor = visit()
    visitor.open(server.url + path)
    assert 300 < visitor.page.locator(".bv-frame").bounding_box()["height"] < 720
    assert visitor.address == ({"priors": "1,1,8"} if "?" in path else {})


def test_a_file_keeps_its_hosts_query(browser, course_file):
    visitor, site = Visitor(browser), "http://127.0.0.1:1/file"  # answered inside the browser

    def host(route):
        is_known = "id=42&sig=a%2Bb" in route.request.url
        route.fulfill(body=course_file.read_bytes() if is_known else b"", content_type="text/html")

    visitor.page.route(f"{site}*", host)
    visitor.open(f"{site}?id=42&sig=a%2Bb#top")
    visitor.choose("Model", "LDA")
    assert visitor.page.url == f"{site}?id=42&sig=a%2Bb&pooling=1#top"
    visitor.page.reload()
    visitor.expect_scores("147/150", "147/150")
    visitor.click_text("Share")
    expect(visitor.page.locator(".bv-address code")).to_have_text(visitor.page.url)
    assert not visitor.leave()


def test_a_link_to_a_file_keeps_the_exported_value_of_what_it_leaves_out(offline, tmp_path):
    session = session_at("data=wine&features=ash,hue&pooling=1&priors=1,2,5&row=7&reject=0.6")
    (path := tmp_path / "wine.html").write_text(export_html(CourseExport(session.state)), "utf-8")
    offline.open(path.as_uri())
    as_exported = state(offline.page)
    offline.open(f"{path.as_uri()}?lang=ja")
    assert state(offline.page) == as_exported
    offline.open(f"{path.as_uri()}?priors=*&point=ash:2&reject_cost=0.3")
    assert state(offline.page)[0] == ["0.331", "0.399", "0.270"]
    expect(offline.page.locator(".bv-why")).to_contain_text("A new point")
    expect(offline.page.get_by_text("That setting is at its default")).to_have_count(0)


def test_a_cell_that_lacks_private_arguments_offers_the_changed_ones(offline):
    arguments = {**QUERY, "features": FEATURES}

    def run_cell(**changes):
        offline.page.set_content(bayesviz.show(staff(), **arguments | changes)._repr_html_())
        offline.page.frames[1].locator(".point").first.wait_for()
        return offline.page.frames[1]

    frame = run_cell()
    frame.get_by_role("checkbox", name="ward").click()
    frame.get_by_role("combobox", name="Model").select_option(label="LDA")
    offered = 'features=["x", "z"], pooling=1, include=["ward"]'
    expect(frame.locator(".bv-call code")).to_have_text(offered)
    changed = state(frame)
    assert state(run_cell(**eval(f"dict({offered})"))) == changed
