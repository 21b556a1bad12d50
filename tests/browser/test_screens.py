"""Phones, small projectors, plain http and Japanese."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.servers import Server, launch_chromium
from tests.browser.conftest import PROGRAM
from tests.browser.driving import Visitor, plots

TOUCH = {"has_touch": True, "is_mobile": True}
UPRIGHT = {"viewport": {"width": 390, "height": 844}, **TOUCH}
SIDEWAYS = {"viewport": {"width": 844, "height": 390}, **TOUCH}
PROJECTOR = {"viewport": {"width": 1024, "height": 768}}
SCROLLER = "document.querySelector('[data-testid=stMain]').parentElement"
# Texts that do not fit their boxes. What scrolls on purpose has a box that fits its text.
CUT = """(selector) => [...document.querySelectorAll(selector)]
    .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.textContent.includes("…"))
    .map((each) => each.value ?? each.textContent)"""


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS, PROJECTOR], ids=["upright", "sideways", "projector"])
def test_the_picture_has_room_and_the_priors_stay_on_the_screen(visit, server, screen):
    visitor = visit(**screen)
    page, width = visitor.page, screen["viewport"]["width"]
    for query in ["", "present=1", "page=lessons&lesson=6", "page=lessons&lesson=6&present=1&lang=ja"]:
        visitor.open(f"{server.url}?{query}")
        assert page.locator(".bv-frame").bounding_box()["width"] > 0.4 * width
        assert page.evaluate(f"{SCROLLER}.scrollWidth") <= width
        box = page.locator(".bv-priors [type=text]").first.bounding_box()
        assert box["x"] + box["width"] <= width
        assert "…" not in "".join(page.locator(".infolayer text").all_text_contents())
        if "lesson" not in query:
            for selector in [".bv-frame", ".bv-prior-list"]:
                expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_a_phone_folds_its_controls_and_scrolls_the_header_away(visit):
    visitor = visit(**UPRIGHT)
    page, opener = visitor.page, visitor.page.get_by_test_id("stExpandSidebarButton")
    assert page.locator(".bv-board").bounding_box()["y"] < 110
    assert opener.evaluate("button => getComputedStyle(button, '::after').content") == '"Settings"'
    page.mouse.move(200, 600)
    page.mouse.wheel(0, 2000)
    expect(page.get_by_text("Show the code")).to_be_in_viewport()
    for button in [opener, page.get_by_test_id("stMainMenu")]:
        expect(button).not_to_be_in_viewport()
    visitor.press("View")
    visitor.choose("What the map shows", "All features (Fisher’s plane)")
    page.locator("summary", has_text="Explore").click()
    visitor.click_text("Sandbox")
    expect(page.get_by_role("radio", name="Evaluate")).to_be_hidden()
    assert visitor.address == {"page": "sandbox", "plane": "fisher"}


@pytest.mark.parametrize(("language", "right"), [("en", "right"), ("ja", "正解")])
def test_a_phones_first_screen_explains_itself(visit, language, right):
    page = visit(f"lang={language}", **UPRIGHT).page
    for selector in [".bv-frame", ".bv-area > .bv-legend", ".bv-prior-list", ".bv-scores"]:
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-score=training]")).to_contain_text(f"147/150 {right}")
    expect(page.locator("[data-score] .bv-note:visible")).to_have_count(2)
    assert not page.locator(".bv-board [title]:not(.bv-class)").count()  # no help needs a mouse


def test_the_tap_that_closes_the_sidebar_does_nothing_else(visit, course_file, offline):
    served, exported = visit(**UPRIGHT), Visitor(offline.context.browser, **UPRIGHT)
    exported.open(course_file.as_uri())
    openers = [
        served.page.get_by_test_id("stExpandSidebarButton"),
        exported.page.locator("nav > button").first,
    ]
    for visitor, opener in zip([served, exported], openers, strict=True):
        feature = visitor.page.get_by_text("sepal width", exact=True)
        for _ in range(2):
            opener.tap()
            expect(feature).to_be_in_viewport(ratio=1)
            visitor.page.touchscreen.tap(340, 400)
            expect(feature).not_to_be_in_viewport()
            visitor.settle()
            assert visitor.address == {}
        visitor.page.touchscreen.tap(340, 400)
        expect(visitor.page.locator(".bv-brief")).to_be_visible()
    assert not exported.leave()


def test_a_press_at_the_end_of_an_axis_opens_no_editor(visit):
    visitor = visit()
    (plot,) = plots(visitor.page)
    visitor.page.mouse.click(plot["right"] - 8, plot["bottom"] + 8)
    visitor.settle()
    assert not visitor.page.locator(".plugin-editable").count()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_table_that_goes_on_sideways_has_a_shadow_at_that_edge(visit, scheme):
    visitor = visit(color_scheme=scheme, **UPRIGHT)
    visitor.click_text("The fitted Gaussians")
    table = visitor.page.locator(".bv-flow > .bv-scroll").first

    def shadows():
        """At the left and the right edge, beside the table's caption."""
        picture = Image.open(io.BytesIO(table.screenshot())).convert("L")
        left, middle, right = (picture.getpixel((x, 3)) for x in (3, picture.width - 60, picture.width - 4))
        return [abs(left - middle) > 40, abs(right - middle) > 40]

    assert shadows() == [False, True]
    table.evaluate("table => table.scrollLeft = table.scrollWidth")
    assert shadows() == [True, False]


@pytest.mark.parametrize("width", [1280, 950])
def test_a_tall_window_does_not_stretch_the_map(visit, width):
    (plot,) = plots(visit(viewport={"width": width, "height": 1700}).page)
    assert plot["height"] < 1.15 * plot["width"]


def test_japanese_lists_have_none_of_streamlits_english(visit):
    visitor = visit("lang=ja", viewport={"width": 1280, "height": 1600})  # a list closes if its page scrolls
    page = visitor.page
    visitor.click_text("詳細設定")
    for name in ("setosa", "virginica"):
        page.get_by_test_id("stMultiSelect").locator("input").click()
        expect(page.get_by_role("option", name=name)).to_be_visible()
        assert "elect" not in page.get_by_role("listbox").inner_text()
        page.get_by_role("option", name=name).click()
        page.keyboard.press("Escape")
        visitor.settle()
        assert visitor.address["omit"] == name


def test_a_phone_shows_the_answer_to_a_tap_beside_the_picture(visit):
    visitor = visit("priors=1,20,1", **UPRIGHT)
    visitor.click_at(6.5, 2.2)
    answer = visitor.page.get_by_role("button", name="↓ virginica")
    expect(answer).to_be_in_viewport(ratio=1)
    answer.click()
    expect(visitor.page.locator(".bv-why")).to_be_in_viewport(ratio=0.99)


def test_a_projector_holds_a_lessons_legend_and_explanation(visit):
    page = visit("page=lessons&lesson=5&step=2&present=1&row=84", **PROJECTOR).page
    for selector in [".bv-area > .bv-legend", ".bv-scores", ".bv-posteriors"]:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_long_names_and_lists_are_whole_while_there_is_room(visit, tmp_path):
    names, columns = (
        ["Northern Apulia", "Southern Apulia coast"],
        [f"oleic acid fraction {j}" for j in range(8)],
    )
    rows = [
        ",".join([*(str((i * i + 7 * j * i) % (23 + j)) for j in range(8)), names[i % 2]]) for i in range(60)
    ]
    (tmp_path / "oils.csv").write_text("\n".join([",".join([*columns, "class"]), *rows]))
    with Server(*Server.BAYESVIZ, tmp_path / "oils.csv") as server:
        page = visit("row=1", at=server).page
        assert (
            page.evaluate(CUT, ".bv-class, .bv-measurements span, .st-key-features p, [role=combobox]") == []
        )
        expect(page.get_by_text(columns[-1], exact=True).first).to_be_in_viewport(ratio=1)


def test_japanese_reaches_classes_tool_tips_and_the_menu(visit):
    page = visit("data=breast_cancer&lang=ja&row=1&axes=fractal_dimension_error,worst_fractal_dimension").page
    expect(page.get_by_role("slider", name="悪性")).to_be_visible()
    assert "malignant" not in page.locator("body").inner_text()
    tips = page.locator(".modebar-btn").evaluate_all("all => all.map((each) => each.dataset.title)")
    assert len(tips) == 5
    assert not any(tip.isascii() for tip in tips)
    assert page.evaluate(CUT, ".bv-class, .bv-measurements span, .st-key-features p, [role=combobox]") == []
    page.get_by_test_id("stMainMenu").get_by_role("button").click()
    for role, name in [("menuitemradio", "ダーク"), ("menuitem", "印刷")]:
        expect(page.get_by_role(role, name=name)).to_be_visible()


def test_over_plain_http_the_page_draws_and_copies(playwright, server):
    with launch_chromium(
        playwright, "--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server", program=PROGRAM
    ) as browser:
        visitor, address = Visitor(browser), f"http://classroom.test:{server.port}/"
        page = visitor.page
        visitor.open(f"{address}?pooling=1")
        assert page.evaluate("[isSecureContext, typeof navigator.clipboard]") == [False, "undefined"]
        visitor.expect_scores("147/150", "147/150")

        def pasted():
            box = page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))")
            box.evaluate("box => box.focus()")
            page.keyboard.press("Control+V")
            return box.evaluate("box => (box.remove(), box.value)")

        visitor.click_text("Show the code")
        visitor.press("Copy the code")
        assert pasted().strip() == page.locator("code").inner_text().strip()
        visitor.click_text("Share")
        visitor.press("Copy the link")
        expect(page.locator(".st-key-share_panel").get_by_role("status")).to_have_text("Copied.")
        page.keyboard.press("Escape")
        assert pasted() == f"{address}?pooling=1"
        visitor.click_text("Share")
        page.get_by_role("textbox", name="Address of this server").fill("http://10.0.0.7:8501/")
        visitor.press("Copy the link")  # with no Enter
        page.keyboard.press("Escape")
        assert pasted() == "http://10.0.0.7:8501/?pooling=1"
        assert not visitor.faults
        assert all(url.startswith(address) for url in visitor.requests if url.startswith("http"))
