"""The Evaluate page."""

import re

import pytest
from playwright.sync_api import expect
from sklearn.metrics import log_loss

from bayesviz.analysis.scores import against_guessing
from tests.analyses import analysis_at
from tests.browser.driving import along
from tests.oracles import IRIS_X, IRIS_Y, plain_leave_one_out, plain_posterior


def score(page, name):
    return page.locator(".bv-summary tbody tr").filter(has_text=name)


def test_a_wrong_row_opens_on_the_map(visit):
    visitor = visit("page=evaluate")
    page = visitor.page
    expect(score(page, "Leave-one-out")).to_contain_text("146/15097.3%93.3% to 99.0%")
    expect(page.locator(".bv-confusion table")).to_have_count(2)
    expect(page.locator(".bv-mistakes button")).to_have_text(["Row 69", "Row 71", "Row 84", "Row 134"])
    expect(page.get_by_text("70/30 split")).to_have_count(0)
    visitor.open(f"{page.url}&tab=split")
    expect(page.locator(".bv-confusion table")).to_have_count(3)
    expect(page.get_by_text("would score 50/150")).to_have_count(1)
    visitor.press("Shuffle")
    expect(score(page, "split")).to_contain_text("seed 1")
    visitor.press("Row 71")
    expect(page.get_by_text("Row 71, truly versicolor.").first).to_be_visible()


def test_every_tab_draws_and_follows_the_priors(visit):
    visitor = visit("page=evaluate&features=sepal_length,sepal_width&priors=1,1,8")
    page, figures = visitor.page, visitor.page.locator(".bv-card .plot-container")
    expect(score(page, "Training")).to_contain_text("101/150")
    expect(score(page, "Training")).to_contain_text("90.2%")
    expect(figures).to_have_count(0)

    visitor.click_text("One class against the rest")
    expect(figures).to_have_count(2)
    visitor.press("Equal")
    visitor.click_text("Bayes error")
    expect(page.get_by_text("by numerical integration")).to_be_visible()
    expect(figures).to_have_count(3)

    visitor.click_text("Posteriors")
    expect(figures).to_have_count(1)
    expect(page.get_by_text("no clear sign")).to_be_visible()

    visitor.click_text("Models")
    expect(figures).to_have_count(5)
    loss = log_loss(IRIS_Y, plain_posterior(plain_leave_one_out(IRIS_X[:, :2], IRIS_Y), [1, 1, 1]))
    expect(page.locator(".bv-rival[aria-current] dd")).to_have_text(
        ["15", "120/150", "116/150", f"{loss:.3f}"]
    )
    page.locator(".bv-rival").filter(has_text="LDA").get_by_role("button").click()
    expect(page.locator(".bv-rival[aria-current]")).to_contain_text("LDA")
    visitor.click_text("Explore")
    visitor.click_text("Evaluate")
    page.reload()
    expect(page.locator(".bv-rival")).to_have_count(4)


def test_a_separate_table_is_scored(visit):
    visitor = visit("page=evaluate")
    page = visitor.page
    visitor.click_text("Test table")

    def upload(last_class):
        text = f"petal_width,species\n0.2,setosa\n1.3,versicolor\n1.2,{last_class}\n"
        visitor.upload("test.csv", text)

    upload("<img src=x>")
    expect(page.get_by_role("alert")).to_contain_text("“<img src=x>”, which the model does not know")
    visitor.settle()
    upload("virginica")
    expect(score(page, "Test rows")).to_contain_text("2/3")
    expect(page.locator(".bv-mistakes tbody th")).to_have_text(["Row 3"])
    visitor.click_text("Models")
    visitor.click_text("Test rows")
    expect(page.locator(".bv-rival[aria-current] dd").nth(2)).to_have_text("2/3")
    visitor.click_text("One class against the rest")
    expect(page.locator("figcaption")).to_contain_text(["on the test rows"] * 2)
    visitor.click_text("Posteriors")
    expect(page.locator(".bv-lead")).to_contain_text("test rows")


def test_the_fisher_axes_are_compared_chosen_and_forgotten_with_lda(visit):
    visitor = visit("page=evaluate&tab=models&data=wine")
    page = visitor.page
    visitor.click_text("How many Fisher axes?")
    card = page.locator(".bv-card").filter(has_text="LDA on each number of axes").first
    expect(card.locator(".scatterlayer")).to_be_visible()
    texts = card.locator(".bv-graph").evaluate("(graph) => graph.data.map(({text}) => text)")
    assert texts == [["169/178", "178/178"], ["162/178", "176/178"]]
    card.scroll_into_view_if_needed()
    page.mouse.click(*along(card.locator(".scatterlayer .trace").nth(1).locator(".point").first, 0.5))
    expect(page.locator(".bv-rival[aria-current]")).to_contain_text("LDA on 1 Fisher axis")
    visitor.click_text("Explore")
    visitor.expect_scores("169/178", "162/178")
    visitor.choose("Model", "QDA")
    assert "dimensions" not in visitor.address


def test_fishers_plane_can_become_the_classifier(visit):
    visitor = visit("data=wine&compute=kind = cultivar %2B (row() %25 2)&label=kind&pooling=1&plane=fisher")
    expect(differing := visitor.page.locator(".bv-differing")).not_to_contain_text(" 0 points")
    visitor.press("Classify on these two axes")
    expect(differing).to_contain_text(" 0 points")
    assert visitor.address["dimensions"] == "2"


def test_links_to_the_tabs_that_became_sections_open_on_them(visit):
    page = visit("page=evaluate&tab=shrinkage").page
    expect(page.locator(".bv-card .plot-container").first).to_be_in_viewport(ratio=0.99)
    expect(page.locator("figcaption").first).to_contain_text("each amount of shrinkage")
    page = visit("page=evaluate&tab=test").page
    expect(page.get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport()
    expect(page.get_by_text("Weighted by priors")).to_have_count(0)


@pytest.mark.parametrize(("table", "count"), [("breast_cancer", 1), ("iris", 0)])
def test_posteriors_that_are_too_sure_are_named_where_they_are_used(visit, table, count):
    visitor = visit(f"data={table}&row=41")
    page, words = visitor.page, "These posteriors are too sure"
    visitor.click_text("Costs and rejection")
    for place in (page.locator(".bv-why"), page.get_by_test_id("stSidebar")):
        expect(place.get_by_text(words)).to_have_count(count)
    page = visit(f"data={table}&page=evaluate&tab=report").page
    expect(page.get_by_role("alert").filter(has_text=f"{words}: 16 of the 548")).to_have_count(count)


@pytest.mark.parametrize("rule", ["", "priors=1,1", "priors=1,30", "costs=0,1,4,0", "costs=0,1,90,0"])
@pytest.mark.parametrize("feature", ["texture_error", "mean_smoothness"])
def test_the_board_compares_with_guessing_as_evaluate_does(visit, feature, rule):
    query = f"data=breast_cancer&features={feature}&{rule}"
    guessing, warning = (
        against_guessing(analysis_at(query)),
        visit(query).page.locator(".bv-scores .bv-warning"),
    )
    if guessing.doubt:
        name = ("benign", "malignant")[guessing.decision]
        expect(warning).to_contain_text(
            re.compile(f"{guessing.doubt.replace('_', ' ')} .*than always guessing “{name}”")
        )
    else:
        expect(warning).to_be_hidden()
