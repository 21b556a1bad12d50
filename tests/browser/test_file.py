"""The exported course, used from a disk, from a web site, and inside another page."""

import base64
import io
import sys
from urllib.parse import quote

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from benchmarks.servers import Server
from tests.analyses import session_at
from tests.browser.driving import Visitor, along, drag, on_screen, plots, shown
from tests.lessons.test_files import cellar_scores
from tests.oracles import IRIS_X, sepal_scores

SEPALS = "features=sepal_length,sepal_width"


@pytest.fixture(scope="module")
def site(course_file):
    """The course's address, under a sub-path of a plain static server."""
    root = course_file.parents[2]
    with Server(sys.executable, "-m", "http.server", "{port}", "--bind", "127.0.0.1", cwd=root) as server:
        yield server.url + quote(str(course_file.relative_to(root)))


@pytest.mark.parametrize(
    "query",
    [
        "plane=slice&slice=sepal_width:2.5&row=71&pooling=1&lang=ja",
        "features=petal_width&show=histogram,error&point=petal_width:1.7&costs=0,1,1,1,0,10,1,1,0",
        "view=pairs&hide=contours&reject=0.9",
        "priors=equal&reject_cost=0.2&costs=0,1,1,1,0,10,1,1,0&row=71",
        "page=sandbox&normals=-1:1,1:1&reject_loss=0.25&probe=0.2&sample=20",
        "page=sandbox&gaussians=0:0:1:2:30,2:1:1:1:0&shares=1,2&sample=20&draw=7&added=1:3:3&removed=2&probe=1,1",
        "page=lessons&lesson=6&step=3&reveal=1",
    ],
)
def test_an_address_shows_the_same_on_the_file_as_on_the_dashboard(visit, offline, course_file, query):
    offline.open(f"{course_file.as_uri()}?{query}")
    assert shown(offline.page) == shown(visit(query).page)


def test_a_file_of_lda_on_one_axis_keeps_that_for_lda_alone(offline, tmp_path):
    export = CourseExport(session_at("pooling=1&dimensions=1").state)
    (path := tmp_path / "file.html").write_text(export_html(export), "utf-8")
    offline.open(path.as_uri())
    offline.expect_scores("148/150", "147/150")
    expect(offline.page.locator("figcaption")).to_contain_text("confined to the first Fisher axis")
    offline.choose("Model", "QDA")
    offline.expect_scores("147/150", "146/150")
    offline.choose("Model", "LDA")
    offline.expect_scores("148/150", "147/150")


def test_on_a_web_site_back_works_and_share_gives_a_link_and_its_code(browser, site):
    visitor = Visitor(browser)
    page = visitor.page
    visitor.open(site)
    visitor.press("Feature subsets")
    page.get_by_role("button", name="Rank 13").click()
    visitor.expect_scores("120/150", "116/150")
    visitor.enter(page.get_by_label("Exact prior of virginica"), "0.8")
    visitor.click_text("Share")
    link = page.locator("code").inner_text()
    assert (
        link
        == page.url
        == f"{site}?{SEPALS}&priors=0.1,0.1,0.8&picked=sepal_length,sepal_width&searched=default"
    )
    code = Image.open(io.BytesIO(base64.b64decode(page.locator(".bv-qr").get_attribute("src").split(",")[1])))
    assert zxingcpp.read_barcode(code.convert("L").resize((600, 600), Image.NEAREST)).text == link
    visitor.press("Feature subsets")
    expect(page.get_by_role("alert")).to_contain_text("Yours are different")
    expect(page.locator(".bv-ranking [aria-current]")).to_contain_text("116/150")
    page.go_back()
    visitor.expect_scores(*sepal_scores(0.8))
    for _ in range(3):
        page.go_back()
    visitor.expect_scores("147/150", "146/150")
    assert page.url == site
    assert not visitor.leave()


def test_it_works_in_a_frame_that_allows_only_scripts(browser, site, course_file):
    frame = f'<iframe sandbox="allow-scripts" width="1200" height="680" src="course.html?{SEPALS}"></iframe>'
    course_file.with_name("index.html").write_text(frame)
    visitor = Visitor(browser)
    visitor.page.goto(site.removesuffix("course.html"))
    inner = visitor.page.frame_locator("iframe")
    expect(inner.locator(".point")).to_have_count(150)
    slider = inner.get_by_role("slider", name="virginica")
    drag(visitor.page, along(slider, 0.35), along(slider, 0.8))
    expect(inner.locator("[data-score] strong")).to_have_text(
        sepal_scores(round(float(slider.input_value()), 3))
    )
    assert float(slider.input_value()) > 0.7
    for name in ("Lessons", "Start lesson 2", "Show the answer"):
        inner.get_by_role("button", name=name).click()
    expect(inner.locator(".bv-result")).to_contain_text("0.947368")
    assert not visitor.leave()


def test_a_teachers_lesson_is_presented_with_the_clicker_and_checks_an_answer(offline, course_file):
    page, (before, after) = offline.page, cellar_scores()
    offline.open(f"{course_file.as_uri()}?features=petal_width")
    for name in ("Lessons", "Start “cellar”", "Present"):
        offline.press(name)
    expect(page.get_by_role("button", name="Sandbox")).to_have_count(0)
    for typed, said in [(before + 1, "Not quite"), (before, "That is right")]:
        offline.enter(page.get_by_label("Your answer"), str(typed))
        expect(page.locator(".bv-verdict")).to_contain_text(said)
    page.keyboard.press("PageDown")
    expect(page.locator("[data-score=held_out] strong")).to_have_text(f"{after}/24")
    page.keyboard.press("PageDown")
    expect(page.locator(".bv-scores")).to_contain_text("Threshold: 0.009340")
    assert offline.address == {
        "page": "lessons",
        "present": "1",
        "lesson": "cellar",
        "step": "2",
        "resume": "data=iris&features=petal_width",
    }
    page.keyboard.press("Escape")
    offline.press("Explore")
    offline.expect_scores("144/150", "143/150")


def test_the_sandbox_is_dragged_typed_and_sampled(offline, course_file):
    page = offline.page
    offline.open(f"{course_file.as_uri()}?page=sandbox")
    offline.choose("Examples", "Duda, Hart and Stork")
    expect(page.locator(".bv-scores")).to_contain_text("x₂ = 3.514 − 1.125 x₁ + 0.1875 x₁²")
    expect(page.locator(".bv-sheet")).to_contain_text("Bayes error0.002073Bhattacharyya bound0.008191")
    assert (
        r"g_A = g_B &\iff x_2 = 3.514 - 1.125\,x_1 + 0.1875\,x_1^2" in page.locator("textarea").input_value()
    )
    page.get_by_label("Points to draw").select_option("20")
    offline.settle()
    drag(page, on_screen(plots(page)[0], 3, 6), on_screen(plots(page)[0], 5, 2))
    offline.settle()
    assert [round(float(x)) for x in offline.address["gaussians"].split(":")[:2]] == [5, 2]
    expect(page.locator(".bv-area figcaption")).to_contain_text("QDA fitted to 20 points")
    expect(page.locator(".bv-scores")).not_to_contain_text("other shares")
    offline.enter(page.get_by_label("Exact prior of A"), "0.1")
    expect(page.locator(".bv-scores")).to_contain_text("other shares")
    for name in ("One", "3"):
        offline.press(name)
    assert len(offline.address["normals"].split(",")) == 3
    expect(page.locator(".bv-curve")).to_have_count(3)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("pooling=0.3", "does not contain a classifier"),
        ("data=wine", "does not contain a classifier"),
        ("view=3d", "no 3-D view"),
        ("page=evaluate", "does not hold the page “Evaluate”"),
    ],
)
def test_what_it_does_not_hold_it_says_and_draws_nothing_in_its_place(offline, course_file, query, words):
    offline.open(f"{course_file.as_uri()}?{query}")
    expect(offline.page.get_by_role("alert")).to_contain_text(words)
    expect(offline.page.locator(".bv-board")).to_have_count(0)
    offline.page.locator("main > .bv-row:last-child button").first.click()
    offline.expect_scores("147/150", "146/150")


def test_it_opens_in_3d_if_that_was_exported_and_with_its_locks(offline, tmp_path):
    session = session_at("view=3d&priors=1,1,8&lock=pages,features,model&features=petal_length,petal_width")
    (tmp_path / "solid.html").write_text(export_html(CourseExport(session.state)), "utf-8")
    offline.open((tmp_path / "solid.html").as_uri())
    expect(offline.page.locator(".gl-container canvas").first).to_be_visible()
    expect(offline.page.get_by_text("You can rotate")).to_be_visible()
    for name in ("Sandbox", "sepal length", "Model"):
        expect(offline.page.get_by_text(name, exact=True)).to_have_count(0)
    offline.press("Map")
    offline.enter(offline.page.get_by_label("Exact prior of virginica"), "0.5")
    offline.press("3-D")
    offline.press("Show the map")
    expect(offline.page.get_by_label("Exact prior of virginica")).to_have_value("0.500")
    offline.press("3-D")
    offline.press("Back to the exported settings")
    assert offline.address == {}


def test_the_tables_of_parameters_hold_a_plain_fits_numbers(visit, offline, course_file):
    offline.open(f"{course_file.as_uri()}?plane=fisher&pooling=1")
    pooled = np.mean([np.cov(rows.T, ddof=0) for rows in np.split(IRIS_X, 3)], axis=0)
    for visitor in (offline, visit("plane=fisher&pooling=1")):
        visitor.click_text("The fitted Gaussians")
        loadings, means, covariance = (
            [float(cell.replace("−", "-")) for cell in table.locator("tbody td").all_inner_texts()]
            for table in visitor.page.locator(".bv-scroll > .bv-table:visible").all()[-3:]
        )
        assert loadings[:2] == [0.947, -0.401]  # petal length, as published for Iris
        np.testing.assert_allclose(means, IRIS_X.reshape(3, 50, 4).mean(axis=1).ravel(), rtol=5e-4)
        np.testing.assert_allclose(covariance, pooled.ravel(), rtol=5e-4)
