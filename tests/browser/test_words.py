"""What stands beside a picture is about that picture, and nothing stands there without a use."""

import numpy as np
import pytest
from playwright.sync_api import expect

from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from bayesviz.lessons.course import Course
from tests.analyses import analysis_at, session_at
from tests.browser.driving import PHONE, along, drag, plots
from tests.oracles import plain_decide, plain_leave_one_out

BELOW_THE_SCREEN = """() => [...document.querySelectorAll(
    ".bv-lesson, .bv-frame, .bv-area figcaption, .bv-side > *, .bv-disease, .bv-ranking"
)].filter((part) => part.getBoundingClientRect().bottom > innerHeight + 1).map((part) => part.className)"""


def marks(page, kind):
    return page.locator(f".bv-overlay .bv-{kind}").get_attribute("d").count("M")


def test_too_sure_is_said_only_of_a_whole_row_and_leads_to_the_models(visit):
    visitor = visit("data=breast_cancer&point=worst_radius:16,worst_concave_points:0.12")
    expect(why := visitor.page.locator(".bv-why")).to_contain_text("2 of 30")
    expect(why).not_to_contain_text("too sure")
    visitor.enter(visitor.page.get_by_label("Find a row by its number"), "41")
    expect(why).to_contain_text("That is wrong.These posteriors are too sure")
    expect(visitor.page.locator(".bv-derivation")).to_contain_text("can exceed 1")
    visitor.press("Compare other models")
    assert (visitor.address["page"], visitor.address["tab"]) == ("evaluate", "models")


@pytest.mark.parametrize("pooling", [0, 1])
def test_a_step_that_counts_held_out_errors_marks_those(visit, pooling):
    rows = analysis_at("data=breast_cancer").fit.rows
    held_out = plain_leave_one_out(rows.X / rows.X.std(axis=0), rows.codes, "full", pooling, 0)
    decisions = plain_decide(held_out, np.bincount(rows.codes), reject=0.99)
    page = visit(f"page=lessons&lesson=8&step=5&reveal={pooling}").page
    wrong, undecided = ((decisions >= 0) & (decisions != rows.codes)).sum(), (decisions < 0).sum()
    assert (marks(page, "wrong"), marks(page, "referred")) == (wrong, undecided)
    expect(page.locator(".bv-legend")).to_contain_text("wrong when held out")


def test_a_step_that_counts_sure_errors_rings_only_those(visit):
    page = visit("page=lessons&lesson=8&step=3&reveal=1").page
    expect(page.locator(".bv-answer")).to_contain_text(f"{marks(page, 'wrong')}. The marked tumour")


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_no_step_of_a_presentation_needs_scrolling(visit, size):
    visitor = visit(
        "page=lessons&lesson=1&present=1", viewport=dict(zip(("width", "height"), size, strict=True))
    )
    for _ in range(2 * sum(len(lesson.steps) for lesson in Course().lessons)):
        assert visitor.page.evaluate(BELOW_THE_SCREEN) == [], visitor.address
        assert "not clearly better" not in visitor.page.inner_text("body") or visitor.address["lesson"] == "7"
        visitor.page.keyboard.press("PageDown")
        visitor.settle(looks=2)


def test_a_slice_of_many_features_opens_on_a_boundary(visit):
    page = visit("data=breast_cancer&plane=slice").page
    box, (plot,) = page.locator(".bv-boundary").bounding_box(), plots(page)
    assert min(box["width"] / plot["width"], box["height"] / plot["height"]) > 0.1


def test_the_true_and_the_fitted_rule_stand_side_by_side(visit):
    visitor = visit("page=sandbox&normals=-1:1,1:1&shares=3,7&sample=20&draw=3")
    visitor.choose("Points to draw", "200, as 60 + 140")
    assert visitor.address["sample"] == "60,140"
    visitor.click_text("More")
    expect(visitor.page.locator(".bv-rules thead")).to_have_text("True ruleFitted rule")
    # The threshold is ln(3/7) / 2.
    expect(visitor.page.get_by_role("row", name="Wrong, of class A")).to_contain_text("28.22%")
    visitor.press("3")
    assert visitor.address["sample"] == "200"
    expect(visitor.page.locator(".st-key-notices p")).to_have_count(0)


def test_a_sent_sample_keeps_the_sandboxs_priors_when_it_gains_a_class(visit):
    visitor = visit("page=sandbox&sample=20&shares=3,1")
    visitor.press("Send the sample to Explore")
    visitor.click_text("Sandbox")
    visitor.press("3")
    expect(visitor.page.locator(".st-key-notices p")).to_have_count(0)
    assert visitor.address["priors"] == visitor.address["shares"] == "3,1,2"


def test_another_sample_has_no_moved_point(visit):
    visitor = visit("page=sandbox&sample=20&added=1:3:3&removed=2")
    visitor.press("Draw another sample")
    assert visitor.address == {"page": "sandbox", "sample": "20", "draw": "1"}


def test_locks_hold_the_gaussians_and_hidden_costs_are_stated(visit):
    page = visit("page=sandbox&losses=0,1,5,0&lock=table,costs").page
    expect(page.locator("[data-part]")).to_have_count(0)
    expect(page.get_by_label("Vertical mean of B")).to_be_disabled()
    expect(page.get_by_role("combobox", name="Examples")).to_have_count(0)
    expect(page.locator("figcaption")).to_contain_text("5 for deciding A when it is B")
    page = visit("page=evaluate&omit=setosa&costs=0,1,5,0&lock=costs").page
    expect(page.get_by_text("5 for deciding versicolor when it is virginica")).to_be_visible()


def test_a_click_selects_a_number_and_a_mistyped_measurement_stays(visit):
    visitor = visit("row=84")
    page = visitor.page
    page.get_by_label("Exact prior of setosa").click()
    page.keyboard.type("0.5\n")
    visitor.settle()
    assert visitor.address["priors"] == "0.5,0.25,0.25"
    width, length = (page.get_by_role("textbox", name=f"sepal {each} (cm)") for each in ("width", "length"))
    visitor.enter(width, "2.x")
    visitor.enter(length, "7")
    expect(width).to_have_value("2.x")
    expect(page.get_by_role("alert")).to_contain_text("Type a number")
    assert visitor.address["row"] == "84"
    visitor.enter(width, "2.5")
    assert visitor.address["point"] == "sepal_length:7,sepal_width:2.5,petal_length:5.1,petal_width:1.6"
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_invitation_goes_with_the_first_drag_and_moves_no_slider(visit):
    page = visit(fresh=True).page
    before = (slider := page.get_by_role("slider", name="virginica")).bounding_box()
    expect(invitation := page.get_by_text("Drag a prior.")).to_be_visible()
    drag(page, along(slider, 0.35), along(slider, 0.6))
    expect(invitation).to_be_hidden()
    assert slider.bounding_box()["y"] == before["y"]


def test_on_a_phone_the_caption_stands_between_the_picture_and_the_sliders(visit):
    page = visit(**PHONE).page
    parts = page.locator(".bv-frame"), page.locator("figcaption"), page.get_by_role("slider").last
    for part in parts:
        expect(part).to_be_in_viewport(ratio=1)
    assert (tops := [part.bounding_box()["y"] for part in parts]) == sorted(tops)


def test_a_question_that_was_exported_from_a_step_is_shown_there(offline, tmp_path):
    state = session_at("page=lessons&lesson=3&step=2").state
    (path := tmp_path / "week.html").write_text(export_html(CourseExport(state, text="Why so?")), "utf-8")
    offline.open(path.as_uri())
    offline.press("Show the answer")
    expect(offline.page.get_by_text("Why so?")).to_be_visible()
    offline.press("Next")
    expect(offline.page.get_by_text("Why so?")).to_have_count(0)
