"""The exported file on a strict course site and when it cannot start, and a notebook's cell."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import bayesviz
from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from bayesviz.paths import ROOT
from tests.analyses import session_at
from tests.browser.driving import Visitor, along, drag, state
from tests.oracles import sepal_scores

CANVAS = "script-src 'self' 'unsafe-eval' 'unsafe-inline'"
SITE = "http://127.0.0.1:1/course.html"  # answered inside the browser, so nothing listens there


@pytest.fixture
def served(browser):
    """Opens a page as a site with this content security policy would serve it."""
    visitor = Visitor(browser)

    def serve(page, policy=CANVAS, query=""):
        headers = {"content-type": "text/html", "content-security-policy": policy}
        visitor.page.route(f"{SITE}*", lambda route: route.fulfill(body=page, headers=headers))
        visitor.page.goto(SITE + query)
        return visitor

    yield serve
    visitor.context.close()


def test_the_file_starts_under_canvass_policy(served, course_file):
    visitor = served(course_file.read_text("utf-8"), query="?features=sepal_length,sepal_width")
    visitor.expect_scores("120/150", "116/150")
    slider = visitor.page.get_by_role("slider", name="virginica")
    drag(visitor.page, along(slider, 0.35), along(slider, 0.8))
    visitor.expect_scores(*sepal_scores(round(float(slider.input_value()), 3)))
    assert not visitor.report()


@pytest.mark.parametrize(
    ("spoil", "policy", "cause"),
    [
        (lambda page: page[:-200_000], CANVAS, "incomplete or damaged"),
        (lambda page: page.replace('id="contents">H4', 'id="contents">AA'), CANVAS, "incomplete or damaged"),
        (lambda page: page.replace('id="page"', 'id="other"'), CANVAS, "could not start.*null"),
        (str, f"{CANVAS}; require-trusted-types-for 'script'", "could not start.*TrustedScript"),
        (str, "script-src 'self'", "the site or preview forbids them"),
    ],
    ids=["cut short", "damaged", "a script fails", "trusted types", "no inline scripts"],
)
def test_a_file_that_cannot_start_says_why(served, course_file, spoil, policy, cause):
    page = served(spoil(course_file.read_text("utf-8")), policy).page
    expect(page.locator(".bv-failed, .bv-unstarted")).to_have_text([re.compile(cause)])


def test_a_teachers_question_stays_on_the_exported_page(served):
    visitor = served(
        export_html(CourseExport(session_at("page=subsets").state, "Week 3", "Which two suffice?"))
    )
    expect(visitor.page.locator("header")).to_have_text("Week 3Which two suffice?")
    visitor.click_text("Explore")
    expect(visitor.page.locator("header")).to_have_text("Week 3")
    expect(visitor.page.get_by_text("Which species is this iris?")).to_be_visible()


def test_a_changed_cell_offers_the_call_that_makes_the_same_picture(offline):
    flowers = pd.read_csv(ROOT / "data/iris.csv").rename(columns={"sepal_width": 'width, "w"'})
    names = {"bayesviz": bayesviz, "flowers": flowers}

    def run_cell(code):
        offline.page.set_content(eval(code, names)._repr_html_())
        frame = offline.page.frames[1]
        frame.locator(".point").first.wait_for()
        return frame

    frame = run_cell("bayesviz.show(flowers, compute='a = petal_width * petal_length', drop=['petal_width'])")
    expect(frame.locator(".bv-call")).to_have_count(0)
    expect(offline.page.get_by_text("training rows are right")).to_be_hidden()
    frame.get_by_role("checkbox", name="petal_length").click()
    frame.get_by_role("combobox", name="Model").select_option(label="LDA")
    slider = frame.get_by_role("slider", name="virginica")
    drag(offline.page, along(slider, 0.35), along(slider, 0.8))
    expect(frame.locator(".bv-call")).to_contain_text("does not save your changes")
    expect(frame.locator(".bv-call code")).to_contain_text(re.compile(r"^bayesviz.show\(flowers, .*priors="))
    changed = state(frame)
    frame = run_cell(frame.locator(".bv-call code").inner_text())
    expect(frame.locator(".bv-call")).to_have_count(0)
    assert state(frame) == changed
    frame = run_cell("bayesviz.show(flowers.head(100), label='species')")
    frame.get_by_role("combobox", name="Model").select_option(label="LDA")
    expect(frame.locator(".bv-call code")).to_have_text("pooling=1")
