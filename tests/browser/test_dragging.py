"""What is on the screen while a prior is in the hand, read back from the pixels."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from bayesviz.core import fit
from bayesviz.core.checks.inputs import checked_rule
from tests.browser.driving import along, drag, next_frames, plots
from tests.oracles import IRIS_X, IRIS_Y

PAIRS = "view=pairs&features=sepal_length,sepal_width,petal_length"
COSTS = [[0, 1, 1], [4, 0, 1], [1, 2, 0]]
TINTS = """(regions) => regions.map((region) =>
    ["data-decision", "fill", "fill-opacity"].map((name) => region.getAttribute(name)))"""
AROUND = [(0, 0), *((x, y) for x in (-2.5, 0, 2.5) for y in (-2.5, 0, 2.5))]


def pixels(page):
    next_frames(page, 2)
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), float)


def hold(page, share):
    """Drag virginica's prior there, and give the priors without letting go."""
    slider = page.get_by_role("slider", name="virginica")
    drag(page, along(slider, 0.35), along(slider, share), release=False)
    next_frames(page, 1)
    prior = round(float(slider.input_value()), 3)
    return [(1 - prior) / 2, (1 - prior) / 2, prior]


def inside(plot, margin=0):
    """The rows and columns of a subplot's pixels."""
    return tuple(
        slice(int(plot[start]) + margin, int(plot[end]) - margin)
        for start, end in [("top", "bottom"), ("left", "right")]
    )


@pytest.mark.parametrize(
    ("query", "panels", "risk"),
    [
        ("features=sepal_length,sepal_width&axes=sepal_length,sepal_width", {0: (0, 1)}, {}),
        (f"{PAIRS}&reject=0.7&costs={','.join(map(str, np.ravel(COSTS)))}", {1: (0, 1), 3: (0, 2), 4: (1, 2)},
         {"costs": COSTS, "reject": 0.7}),
    ],
    ids=["map", "pairs"],
)  # fmt: skip
def test_the_pixels_of_a_drag_show_the_cores_decisions(visit, query, panels, risk):
    page = visit(f"{query}&hide=contours,points").page
    page.add_style_tag(content=".bv-reference { display: none }")
    priors, screen = hold(page, 0.6), pixels(page)
    page.mouse.up()
    tints = page.locator(".bv-panel").first.locator(".bv-region").evaluate_all(TINTS)
    colours = {
        int(k): 255 + float(alpha) * (np.array(ImageColor.getrgb(fill)) - 255) for k, fill, alpha in tints
    }
    for index, columns in panels.items():
        plot, model = plots(page)[index], fit(IRIS_X[:, columns], IRIS_Y)
        (left, right), (bottom, top) = plot["xRange"], plot["yRange"]
        ys, xs = (each.ravel() for each in np.mgrid[inside(plot, 3)][:, ::2, ::2])
        near = []
        for dx, dy in AROUND:
            x = left + (right - left) * (xs + 0.5 + dx - plot["x"]) / plot["width"]
            y = top + (bottom - top) * (ys + 0.5 + dy - plot["y"]) / plot["height"]
            near.append(decided(model, np.column_stack([x, y]), priors, risk))
        # Any nearer to a boundary, a pixel has some of that line's ink.
        clear = (np.array(near) == near[0]).all(axis=0)
        expected = np.array([colours[k] for k in near[0][clear]])
        off = np.abs(screen[ys[clear], xs[clear]] - expected).max(axis=1) > 4
        assert clear.mean() > 0.75
        assert len(set(near[0][clear])) >= 3
        # A sliver that is thinner than the spacing of AROUND has ink too.
        assert off.mean() < (0.004 if risk else 0.0002), index


def decided(model, places, priors, risk):
    return checked_rule(model.counts, priors, **risk).decide(model.log_likelihood(places))


def test_the_pairs_look_the_same_in_the_hand_as_at_rest_also_after_a_zoom(visit):
    visitor = visit(PAIRS)
    page = visitor.page
    for share in (0.8, 0.1):
        hold(page, share)
        held = pixels(page)
        assert page.locator(".bv-still").is_visible()
        page.mouse.up()
        visitor.settle()
        assert not page.locator(".bv-still").is_visible()
        differs = np.abs(pixels(page) - held).max(axis=2) > 100
        assert max(differs[inside(plot)].mean() for plot in plots(page)) < 0.002
        plot = plots(page)[3]
        drag(page, *[(plot["x"] + plot["width"] * s, plot["y"] + plot["height"] * s) for s in (0.2, 0.7)])
        visitor.settle()


def test_a_drag_ends_where_a_click_would_and_in_the_same_picture(visit):
    visitor = visit("features=sepal_length,sepal_width")
    page, slider = visitor.page, visitor.page.get_by_role("slider", name="virginica")
    dragged = hold(page, 0.7)[2]
    page.mouse.up()
    visitor.settle()
    boundary = page.locator(".bv-boundary").get_attribute("d")
    visitor.press("Equal")
    page.mouse.click(*along(slider, 0.7))
    visitor.settle()
    assert float(slider.input_value()) == pytest.approx(dragged, abs=0.01)
    visitor.enter(page.get_by_role("textbox", name="Exact prior of virginica"), str(dragged))
    assert page.locator(".bv-boundary").get_attribute("d") == boundary


def test_a_slider_keeps_its_length_while_another_priors_number_grows(visit):
    page = visit("priors=1,10,189").page
    slider = page.get_by_role("slider", name="versicolor")
    (left, y), (right, _) = along(slider, 0.7), along(slider, 0.93)
    drag(page, along(slider, 0.1), (left, y), release=False)
    widths, values = set(), []
    for x in np.linspace(left, right, 8):
        page.mouse.move(x, y)
        next_frames(page)
        widths.add(slider.bounding_box()["width"])
        values.append(slider.evaluate("slider => slider.valueAsNumber"))
    assert len(page.get_by_label("Exact prior of setosa").input_value()) > 7
    assert len(widths) == 1
    assert np.diff(values) == pytest.approx(np.diff(values).mean(), abs=0.01)
    page.mouse.up()
