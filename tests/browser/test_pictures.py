"""A picture says what shaped it, a click does what its hint says, and a saved figure stands alone."""

from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import drag, on_screen, plots, saved, saved_words

COSTS = "costs=0,1,1,1,0,10,1,1,0"
SOLID = "document.querySelector('.bv-graph:not([hidden])')"


def zoom(visitor, corner, opposite, panel=0):
    plot = plots(visitor.page)[panel]
    drag(visitor.page, on_screen(plot, *corner), on_screen(plot, *opposite))
    visitor.settle()
    assert plots(visitor.page)[panel]["xRange"] != plot["xRange"]


def rows_on_screen(page):
    """(rows, 2) in pixels, in the table's order."""
    trace = page.evaluate(f"(({{x, y, customdata}}) => [x, y, customdata])({SOLID}.data[0])")
    x, y, order = map(np.array, trace)
    return np.transpose(on_screen(plots(page)[0], x, y))[order.argsort()]


@pytest.mark.parametrize(
    "view", ["", "view=pairs", "view=3d", "features=petal_length", "page=evaluate&tab=class"]
)
def test_costs_and_the_threshold_are_named_on_the_page_and_when_saved(visit, view):
    visitor = visit(f"{COSTS}&reject=0.85&{view}")
    on_page, when_saved = visitor.page.locator(".bv-area, .bv-card").first.inner_text(), saved_words(visitor)
    assert ("least expected cost" in on_page, "0.85" in on_page) == (True, True)
    assert "10 for deciding virginica when it is versicolor" in when_saved
    assert "0.85" in when_saved


def test_a_saved_figure_spells_out_many_costs_and_hidden_values(visit):
    words = saved_words(visit("data=wine&plane=slice&slice=proline:777&costs=0,2,3,4,0,5,6,7.5,0"))
    assert "proline = 777" in words
    assert "For a true cultivar_3: 6, 7.5, 0." in words


def test_a_zoom_ends_when_the_rows_move(visit):
    visitor = visit("plane=fisher")
    zoom(visitor, (6, 2), (9, 0))
    visitor.choose("Data", "Wine")
    (plot,), places = plots(visitor.page), rows_on_screen(visitor.page)
    assert (places >= [plot["left"], plot["top"]]).all()
    assert (places <= [plot["right"], plot["bottom"]]).all()


@pytest.mark.parametrize("feature", ["sepal length", "sepal width", "petal length", "petal width"])
def test_fishers_plane_does_not_mirror_when_a_feature_is_unticked(visit, feature):
    visitor = visit("plane=fisher")
    before = rows_on_screen(visitor.page)
    visitor.click_text(feature)
    after = rows_on_screen(visitor.page)
    assert [np.corrcoef(before[:, axis], after[:, axis])[0, 1] > 0 for axis in (0, 1)] == [True, True]
    visitor.page.mouse.click(*after[41])
    expect(visitor.page.locator(".bv-why")).to_contain_text("Row 42")


@pytest.mark.parametrize(("query", "panel"), [("row=84", 0), ("view=pairs&row=84", 8)])
def test_a_double_click_resets_the_zoom_and_does_nothing_else(visit, query, panel):
    visitor = visit(query)
    address, home = visitor.address, plots(visitor.page)[panel]["xRange"]
    zoom(visitor, (2, 2.4), (6, 0.5), panel)
    visitor.page.mouse.dblclick(*on_screen(plots(visitor.page)[panel], 2.5, 2.2), delay=30)
    visitor.page.wait_for_timeout(600)
    visitor.settle()
    assert visitor.address == address
    assert plots(visitor.page)[panel]["xRange"] == pytest.approx(home)


def test_one_click_still_explains_while_zoomed(visit):
    visitor = visit()
    zoom(visitor, (4, 2), (6, 1))
    visitor.click_at(5.1, 1.6)
    expect(visitor.page.locator(".bv-why")).to_contain_text("Row 84")


def test_a_click_on_a_point_slices_through_it(visit):
    visitor = visit("data=wine&plane=slice")
    expect(visitor.page.locator("figcaption")).to_contain_text("lick a point to slice through it")
    visitor.click_at(14.83, 2.98)
    assert visitor.address["row"] == "9"
    assert "proline:1045" in visitor.address.get("slice", "")


def test_in_pairs_a_point_is_explained_and_a_locked_view_stays(visit):
    visitor = visit("view=pairs")
    visitor.click_at(6.9, 2.3, panel=8)
    assert visitor.address == {"view": "pairs", "row": "119"}
    for query in ["view=pairs&lock=view", "page=lessons&lesson=5"]:
        visitor.open(f"{visitor.page.url.partition('?')[0]}?{query}")
        expect(visitor.page.locator("figcaption")).not_to_contain_text("as the map")
        visitor.click_at(2, 2.2, panel=8)
        assert (visitor.address.get("view"), "point" in visitor.address) == ("pairs", True)


def test_three_dimensions_mark_the_explained_row(visit):
    visitor = visit("view=3d&reject=0.95&hide=contours")
    visitor.enter(visitor.page.locator("input[name=petal_length]"), "5")
    visitor.enter(visitor.page.locator("input[name=petal_width]"), "1.7")
    names = visitor.page.evaluate(f"{SOLID}.data.map((trace) => trace.name)")
    assert "explained" in names
    words = saved_words(visitor)
    assert words.count("setosa") == 1
    assert [word for word in ("ellipsoid", "Drag") if word in words] == []


def test_a_saved_figure_has_its_means_on_top_and_only_the_marks_that_occur(visit):
    visitor = visit("omit=virginica&view=pairs")
    elements = list(ElementTree.fromstring(saved(visitor, "SVG")).iter())
    looks = [element.get("class") for element in elements if element.get("class") in ("point", "bv-mean")]
    assert looks[-12:] == ["bv-mean"] * 12
    words = saved_words(visitor)
    assert [word for word in ("mean", "wrong", "Click", "The model is QDA") if word in words] == [
        "mean",
        "The model is QDA",
    ]
    visitor.click_text("Save")
    visitor.page.get_by_role("checkbox", name="with its caption").uncheck()
    visitor.page.keyboard.press("Escape")
    words = saved_words(visitor)
    assert ("QDA" in words, "setosa (prior 0.5)" in words) == (False, True)
