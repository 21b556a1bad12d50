"""The Evaluate page."""

from playwright.sync_api import expect


def score(page, name):
    return page.locator(".bv-summary tbody tr").filter(has_text=name)


def test_a_wrong_row_opens_on_the_map(visit):
    visitor = visit("page=evaluate")
    page = visitor.page
    expect(score(page, "Leave-one-out")).to_contain_text("146/15097.3%93.3% to 99.0%")
    expect(page.locator(".bv-confusion table")).to_have_count(2)
    expect(page.locator(".bv-mistakes button")).to_have_text(["Row 69", "Row 71", "Row 84", "Row 134"])
    visitor.click_text("70/30 split")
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

    visitor.click_text("Four models")
    expect(figures).to_have_count(5)
    expect(page.locator(".bv-rival[aria-current] dd")).to_have_text(["15", "120/150", "116/150"])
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
    expect(score(page, "Test table")).to_contain_text("2/3")
    expect(page.locator(".bv-mistakes tbody th")).to_have_text(["Row 3"])
