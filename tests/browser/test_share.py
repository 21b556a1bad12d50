"""Links, presentation mode, and the export from the dashboard."""

import io
import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import on_screen, plots, state

STATES = [
    "data=wine&features=alcohol,hue,proline&priors=1,2,5&pooling=1&plane=slice&slice=hue:0.9&axes=alcohol,proline&row=7",
    "page=sandbox&gaussians=0:0:1:2:30,2:1:1:1:0,-2:2:1:1:0&shares=1,2,3&sample=20&added=1:3:3&removed=2",
    "page=lessons&lesson=4&step=5&reveal=1&priors=1,9",
]


def scanned(element, shrink=1):
    picture = Image.open(io.BytesIO(element.screenshot())).convert("L")
    return zxingcpp.read_barcode(picture.reduce(shrink)).text


def shared_link(visitor, name="Share"):
    visitor.page.get_by_role("button", name=name).click()
    expect(visitor.page.locator(".bv-qr")).to_be_visible()
    visitor.settle()
    return visitor.page.locator(".st-key-share_panel code").inner_text().strip()


@pytest.mark.parametrize("query", STATES)
def test_a_link_restores_the_state_in_the_other_language(visit, query):
    teacher = visit(query)
    english = state(teacher.page)
    teacher.press("日本語")
    assert state(teacher.page) == english
    link = shared_link(teacher, "共有")
    assert scanned(teacher.page.locator(".bv-qr")) == link
    student = visit(urlsplit(link).query.replace("lang=ja", "lang=en"), fresh=True)
    assert state(student.page) == english
    expect(student.page.locator("html")).to_have_attribute("lang", "en")
    assert not student.page.locator(".st-key-notices p").count()


def test_a_link_can_hide_controls(visit):
    teacher = visit("features=petal_length,petal_width")
    shared_link(teacher)
    panel = teacher.page.locator(".st-key-share_panel")
    expect(panel).to_contain_text("It holds Explore, the ranking, the sandbox and the lessons")
    teacher.click_text("Hide controls")
    for name in ["Other pages", "Features", "Model", "Views"]:
        teacher.page.locator(".st-key-share_panel").get_by_text(name, exact=True).click()
        teacher.settle()
    expect(panel).to_contain_text("It shows only Explore, since the other pages are hidden.")
    expect(panel).to_contain_text("It hides these controls: Features, Model, Views.")
    expect(panel).not_to_contain_text("the lessons")
    student = visit(urlsplit(teacher.page.locator(".st-key-share_panel code").inner_text().strip()).query)
    student.expect_scores("147/150", "145/150")
    expect(student.page.get_by_role("slider")).to_have_count(3)
    for name in ["sepal length", "Model", "Pairs", "Lessons"]:
        expect(student.page.get_by_text(name, exact=True)).to_have_count(0)
    assert "lock" not in teacher.address


def test_the_qr_code_can_fill_the_screen(visit):
    teacher = visit("priors=1,1,8")
    link = shared_link(teacher)
    assert teacher.page.locator(".bv-qr").bounding_box()["width"] > 340
    teacher.page.locator(".bv-qr").click()
    large = teacher.page.locator(".bv-large-qr")
    assert scanned(large, shrink=6) == link  # as small as a phone at the back of a room sees it
    large.click()
    expect(large).to_have_count(0)
    teacher.page.locator(".bv-qr").click()
    teacher.page.keyboard.press("Escape")
    expect(large).to_have_count(0)


def test_each_export_has_the_question_that_was_just_typed(visit, offline, tmp_path):
    teacher = visit("features=petal_length,petal_width")
    shared_link(teacher)
    teacher.click_text("Add a heading and a question")
    for day, press in [(12, 80), (19, 0), (26, 80), (12, 300)]:
        teacher.page.get_by_label("Question or instructions").fill(f"Hand it in by {day} May.")
        with teacher.page.expect_download() as download:
            teacher.page.get_by_role("button", name="Export as HTML").click(delay=press)
        download.value.save_as(tmp_path / "iris.html")
        offline.page.goto((tmp_path / "iris.html").as_uri())
        expect(offline.page.locator("header")).to_have_text(f"Hand it in by {day} May.")


def test_a_download_has_the_prior_that_its_own_press_entered(visit):
    visitor = visit("page=data")
    for prior, press in [(0.5, 80), (0.25, 0)]:
        visitor.page.get_by_label("Exact prior of setosa").fill(str(prior))
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("button", name="Save the classifier").click(delay=press)
        assert json.loads(download.value.path().read_text())["priors"][0] == pytest.approx(prior)
        visitor.settle()


def test_presentation_mode_has_thick_lines_and_no_chrome(visit):
    visitor = visit()
    visitor.press("Present")
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    assert float(visitor.page.locator(".bv-boundary").get_attribute("stroke-width")) > 2.5
    expect(visitor.page.locator(".bv-area")).to_be_in_viewport(ratio=1)
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_visible()


def bayesviz(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "bayesviz", *map(str, arguments)], capture_output=True, check=True
    ).stdout


def scores(*arguments):
    report = json.loads(bayesviz("evaluate", "--json", *arguments))
    return [f"{report[name]['correct']}/{report['rows']}" for name in ("training", "leave_one_out")]


def test_the_exported_file_gives_the_command_lines_scores(visit, offline, tmp_path):
    teacher = visit()
    shared_link(teacher)
    teacher.click_text("Add a heading and a question")
    teacher.page.get_by_label("Heading", exact=True).fill("Week 3")
    teacher.page.keyboard.press("Enter")
    teacher.settle()
    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("button", name="Export as HTML").click()
    download.value.save_as(tmp_path / "iris.html")
    page = offline.page
    page.goto((tmp_path / "iris.html").as_uri())
    offline.expect_scores("147/150", "146/150")
    expect(page.get_by_role("heading", level=1)).to_have_text("Week 3")
    page.mouse.click(*on_screen(plots(page)[0], 5.1, 1.6))
    expect(page.locator(".bv-terms")).to_contain_text("0.147358")

    for name in ["petal length", "petal width"]:
        page.get_by_role("checkbox", name=name).uncheck()
    page.get_by_label("Exact prior of virginica").fill("0.8")
    page.keyboard.press("Enter")
    flags = ["--features", "sepal_length,sepal_width", "--priors", "1,1,8"]
    offline.expect_scores(*scores(*flags))
    page.get_by_label("Model").select_option("Equal spheres")
    offline.press("Pairs")
    offline.expect_scores(*scores(*flags, "--covariance", "spherical", "--pooling", "1"))
    expect(page.locator(".bv-panel")).to_have_count(3)
    for name in ["sepal length", "sepal width"]:
        page.get_by_role("checkbox", name=name).uncheck()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one")
    page.get_by_role("checkbox", name="petal width").check()
    expect(page.locator(".bv-curve")).to_have_count(3)


def test_a_class_named_like_a_tag_does_no_harm_in_the_export(offline, tmp_path):
    names = ["</script><script>window.ran=1</script>", "<!--<script> $data"]
    rows = [f"{i % 7},{i * i % 11 + 4 * (i % 2)},{names[i % 2]}" for i in range(40)]
    (tmp_path / "<i>.csv").write_text("\n".join(["a,</title>,class", *rows, ",3," + names[0]]))
    bayesviz(
        "export",
        tmp_path / "<i>.csv",
        "--costs",
        "0,1,4,0",
        "-o",
        tmp_path / "out.html",
        "--title",
        names[0],
        "--text",
        names[1],
    )
    offline.page.goto((tmp_path / "out.html").as_uri())
    offline.expect_scores(*scores(tmp_path / "<i>.csv", "--costs", "0,1,4,0"))
    expect(offline.page.get_by_role("slider", name=names[0])).to_be_visible()
    expect(offline.page.locator("header")).to_have_text("".join(names))
    offline.click_text("The fitted Gaussians")
    offline.press("Feature subsets")
    expect(offline.page.locator(".bv-ranking thead")).to_contain_text("</title>")
    assert offline.page.evaluate("window.ran") is None
