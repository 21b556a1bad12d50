"""The report and a saved classifier, on the dashboard and on paper."""

import io
import json
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from bayesviz.cli import main
from bayesviz.paths import ROOT

BROKEN_WORDS = """() => [...document.querySelectorAll("th, td")].flatMap(
    (cell) => [...cell.childNodes].flatMap(
        (node) => [...(node.data ?? "").matchAll(/[A-Za-z]+/g)].filter(({index, 0: word}) => {
            const range = new Range();
            range.setStart(node, index), range.setEnd(node, index + word.length);
            return range.getClientRects().length > 1;
        }).map(String)))"""
COVERED_RINGS = r"""() => {
    const rings = document.querySelector(".bv-wrong").getAttribute("d").matchAll(/M([\d.]+),([\d.]+)/g);
    const labels = [...document.querySelectorAll(".bv-arrows text")].map((text) => text.getBBox());
    return [...rings].filter(([, left, middle]) => labels.some(({x, y, width, height}) =>
        +left + 14 > x && +left + 2 < x + width && Math.abs(middle - y - height / 2) < 12
    )).length;
}"""


def downloaded(visitor, button):
    with visitor.page.expect_download() as download:
        button.click()
    return download.value.path().read_text("utf-8-sig")


def test_every_table_of_evaluate_downloads(visit):
    visitor = visit("page=evaluate&tab=split")
    page, tables = visitor.page, {}
    for tab, count in [("Scores", 6), ("Models", 1)]:
        page.get_by_role("radio", name=tab).click()
        visitor.settle()
        expect(buttons := page.get_by_role("button", name="CSV", exact=True)).to_have_count(count)
        tables[tab] = [pd.read_csv(io.StringIO(downloaded(visitor, each))) for each in buttons.all()]
    assert tables["Scores"][0].correct.tolist() == [147, 146, 43]
    assert tables["Scores"][2].row.tolist() == [69, 71, 84, 134]
    assert tables["Models"][0].correct.tolist() == [146, 147, 143, 138]


def test_the_report_opens_on_its_result_and_has_one_download(visit):
    page = visit("page=evaluate&tab=report").page
    expect(page.locator(".st-key-tab_report p").first).to_contain_text("146/150 were correct")
    expect(page.get_by_role("button", name=re.compile("CSV|Download|Save the"))).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    with ZipFile(download.value.path()) as files:
        canonical = pd.read_csv(files.open("tables/canonical.csv"))
        assert canonical.eigenvalue.tolist() == pytest.approx([32.19193, 0.28539], abs=1e-5)
        assert len(pd.read_csv(files.open("rows.csv"))) == 150
        assert "146/150 were correct" in files.read("report.html").decode()


def test_the_tab_prints_what_the_file_prints(visit, offline, tmp_path):
    def printed(page, selector):
        expect(page.locator(".barlayer")).to_be_visible()
        expect(page.locator(".bv-arrows text").first).to_be_visible()
        page.emulate_media(media="print")
        words = page.locator(selector).inner_text().split()
        pages = page.pdf(format="A4").count(b"/Type /Page\n")
        page.emulate_media(media="null")
        return [word for word in words if word.isalpha()], pages

    assert main(["report", "penguins", "-o", str(tmp_path / "report.html")]) == 0
    offline.page.goto((tmp_path / "report.html").as_uri())
    words, pages = printed(offline.page, "body")
    assert pages == 3
    assert {"Mardia", "Pooled"} <= set(words)
    assert not {"determinants", "command"} & set(words)
    assert printed(visit("page=evaluate&tab=report&data=penguins", fresh=True).page, "body") == (words, pages)


def test_a_row_is_known_by_its_id(visit):
    iris = pd.read_csv(ROOT / "data" / "iris.csv")
    visitor = visit("page=data")
    visitor.upload(
        "herbs.csv", iris.assign(specimen=[f"Herb-{at + 501}" for at in range(150)]).to_csv(index=False)
    )
    visitor.click_text("Evaluate")
    visitor.click_text("Report")
    expect(visitor.page.get_by_text("holds your ids (specimen)")).to_be_visible()
    visitor.click_text("Scores")
    visitor.press("specimen Herb-584 (row 84)")
    expect(visitor.page.get_by_text("specimen Herb-584 (row 84), truly versicolor.").first).to_be_visible()


def test_a_classifier_is_saved_and_used_on_the_data_page(visit):
    visitor = visit("page=data&priors=1,1,1&reject=0.7")
    model = downloaded(visitor, visitor.page.get_by_role("button", name="Save the classifier").first)
    other = visit("page=data&data=wine")
    other.upload("model.json", model.replace("5.006", "5.007"))
    expect(other.page.get_by_role("alert")).to_contain_text("damaged")
    other.settle()
    other.upload("model.json", model)
    expect(other.page.get_by_text("QDA, fitted to 150 rows of iris")).to_be_visible()
    other.settle()
    other.upload("new.csv", "sepal_length,sepal_width,petal_length,petal_width\n6,2.9,4.9,1.7\n6,2.9,4.9,")
    expect(other.page.locator(".bv-capped tbody tr")).to_contain_text(
        [re.compile("undecided.*0.3530.647"), re.compile("virginica.*0.2790.721")]
    )
    other.click_text("Evaluate")
    expect(other.page.get_by_text("“model.json” holds no rows")).to_be_visible()
    other.press("Classify new rows with “model.json”")
    other.press("Close this classifier")
    expect(other.page.get_by_text("Wine: 178 rows")).to_be_visible()
    assert json.loads(model)["reject"] == 0.7


def test_arrows_point_as_the_structure_matrix_says(visit):
    visitor = visit("plane=fisher")
    visitor.click_text("Display")
    visitor.click_text("Features as arrows")
    ends = visitor.page.locator(".bv-arrows path").evaluate_all(
        "(all) => all.map((it) => [it.nextSibling.textContent, it.getAttribute('d').match(/[\\d.]+/g)])"
    )
    reach = {name: (float(x) - float(x0), float(y0) - float(y)) for name, (x0, y0, x, y, *_) in ends}
    unit = reach["petal length"][0] / 0.70607
    assert [length / unit for length in reach["sepal width"]] == pytest.approx([-0.11901, 0.86368], abs=1e-4)


@pytest.mark.parametrize("flags", [[], ["breast_cancer", "--lang", "ja"], ["oaks.csv", "--pooling", "1"]])
def test_the_printed_page_has_its_figures_and_nothing_is_cut_off(offline, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    oaks = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)) * [1e-6, 1, 1e7] + [0, 2000, 0])
    kinds = [f"Quercus robur pedunculiflora {at % 10}" for at in range(100)]
    oaks.add_prefix("x").assign(kind=kinds).to_csv("oaks.csv", index=False)
    assert main(["report", *flags, "-o", "report.html"]) == 0
    page = offline.page
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".bv-arrows text").first).to_be_visible()
    expect(page.locator(".barlayer")).to_be_visible()
    expect(page.locator("figcaption").first).to_contain_text(re.compile("Fisher|フィッシャー"))
    edge = page.locator("main").bounding_box()
    ends = page.locator("table").evaluate_all("(all) => all.map((it) => it.getBoundingClientRect().right)")
    assert max(ends) <= edge["x"] + edge["width"] + 1
    assert page.locator(".legend .scrollbar").get_attribute("height") == "0"
    assert page.evaluate(BROKEN_WORDS) == []
    if not flags:
        assert page.evaluate(COVERED_RINGS) == 0
        assert "Rows are true classes" not in page.locator("main").inner_text()
    for paper in ("A4", "Letter"):
        assert 2 < page.pdf(format=paper).count(b"/Type /Page\n") < 14
