"""Pairs, 3-D, what can be hidden, saved figures, and tables of awkward shapes."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.servers import Server
from tests.browser.driving import along, drag, next_frames, on_screen, plots, saved, saved_words
from tests.oracles import IRIS_X


def test_a_click_on_a_pair_opens_it_as_the_map(visit):
    visitor = visit("view=pairs")
    visitor.page.mouse.click(*on_screen(plots(visitor.page)[1], 7.5, 2.2))
    visitor.settle()
    assert visitor.address == {"axes": "sepal_length,sepal_width"}
    expect(visitor.page.locator(".bv-panel")).to_have_count(1)


# Lets go while still moving, before the next frame, so that the camera coasts on.
FLICK = """canvas => {
    ["mousemove", "mousedown", "mousemove", "mousemove", "mouseup"].forEach((kind, step) => {
        const buttons = Number(step > 0 && kind !== "mouseup");
        const place = {clientX: 500 + 10 * step, clientY: 300};
        canvas.dispatchEvent(new MouseEvent(kind, {...place, buttons, bubbles: true}));
        for (const until = performance.now() + 40; performance.now() < until; );
    });
}"""


def test_the_camera_survives_new_priors_and_can_be_reset(visit):
    visitor = visit("view=3d")
    page = visitor.page
    eye = "document.querySelector('.bv-graph:not([hidden])')._fullLayout.scene._scene.getCamera().eye"
    at_first = page.evaluate(eye)
    drag(page, (500, 300), (600, 340), steps=3)
    next_frames(page)
    assert page.evaluate(eye) != pytest.approx(at_first, abs=0.05)
    page.locator(".bv-graph canvas").first.evaluate(FLICK)
    next_frames(page)
    turned = page.evaluate(eye)
    page.mouse.click(*along(page.get_by_role("slider", name="virginica"), 0.9))
    visitor.settle()
    assert "priors" in visitor.address
    assert page.evaluate(eye) == pytest.approx(turned, abs=0.01)
    assert "decision boundaries" in saved_words(visitor)
    page.locator(".modebar-btn[data-attr=resetLastSave]").click()
    next_frames(page)
    assert page.evaluate(eye) == pytest.approx(at_first, abs=0.01)


# By the matrices that Plotly itself draws with.
ON_SCREEN = """(points) => {
    const graph = document.querySelector(".bv-graph:not([hidden])"), scene = graph._fullLayout.scene._scene;
    const {model, view, projection} = scene.glplot.cameraParams;
    const times = (v, m) => [0, 1, 2, 3].map((i) => v.reduce((sum, x, j) => sum + m[4 * j + i] * x, 0));
    const {left, top, width, height} = scene.glplot.canvas.getBoundingClientRect();
    return points.map((point) => {
        const scaled = [...point.map((x, i) => x * scene.dataScale[i]), 1];
        const [x, y, , w] = [model, view, projection].reduce(times, scaled);
        return [left + width * (1 + x / w) / 2, top + height * (1 - y / w) / 2];
    });
}"""


@pytest.mark.parametrize("features", [(0, 2, 3), (0, 2)], ids=["ellipsoids", "hills"])
def test_points_inside_and_behind_surfaces_answer_in_3d(visit, features):
    names = ",".join(["sepal_length", "sepal_width", "petal_length", "petal_width"][i] for i in features)
    visitor = visit(f"view=3d&features={names}&axes={names}")
    page, points = visitor.page, np.pad(IRIS_X[:, features], ((0, 0), (0, 3 - len(features))))
    rows = [row for row in range(3, 150, 11) if (points == points[row]).all(axis=1).sum() == 1]
    for turn in (0, 60):
        drag(page, (400, 250), (400 + turn, 250), steps=3)
        next_frames(page, 8)
        places = page.evaluate(ON_SCREEN, points[rows].tolist())
        for row, place in zip(rows, places, strict=True):
            page.mouse.move(*place)
            expect(page.get_by_role("tooltip")).to_contain_text(f"Row {row + 1},", timeout=3000)
    page.mouse.click(*places[3], delay=80)
    visitor.settle()
    assert visitor.address["row"] == str(rows[3] + 1)


def test_quick_changes_in_display_all_count_and_its_closing_press_explains_nothing(visit):
    visitor = visit()
    visitor.click_text("Display")
    for name in ("Regions", "Points", "Contours", "Points"):
        visitor.page.locator(".bv-toolbar").get_by_text(name, exact=True).click()
    visitor.settle()
    visitor.click_at(2, 2)
    assert visitor.address == {"hide": "regions,contours"}
    visitor.choose("x axis", "x: petal width")
    assert visitor.address["axes"] == "petal_width,petal_length"


@pytest.mark.parametrize("query", ["page=subsets", "page=evaluate&tab=class", "page=evaluate&tab=shrinkage"])
def test_a_captions_sentences_are_joined_by_a_space(visit, query):
    captions = visit(query).page.locator("figcaption", has_text="Click")
    expect(captions.first).to_contain_text(". Click")


def test_layers_and_contour_masses_can_be_chosen(visit):
    visitor = visit()
    visitor.click_text("Display")
    visitor.choose("Size of the contours", "Holding 95% of a class")
    expect(visitor.page.locator(".bv-contour")).to_have_count(3)
    for layer, selector in [("Regions", ".bv-region"), ("Contours", ".bv-contour"), ("Points", ".point")]:
        assert visitor.page.locator(selector).count()
        visitor.click_text(layer)
        expect(visitor.page.locator(selector)).to_have_count(0)


def test_a_saved_figure_has_its_regions_legend_and_caption(visit):
    visitor = visit("priors=1,1,8&shading=posterior")
    words = saved_words(visitor)
    for text in ["petal length (cm)", "virginica (prior 0.8)", "at the data’s priors", "QDA on just 2"]:
        assert text in words
    picture = Image.open(io.BytesIO(saved(visitor, "PNG"))).convert("RGB")
    red, green, _ = picture.getpixel((picture.width // 4, picture.height // 10))
    assert green > red + 30  # virginica's region


def test_thirty_classes_and_markup_in_names_stay_text_on_every_page(visit, tmp_path):
    names = ["<img src=x>", "**a**", "$x$", "</script>", "=1+1", "[a](http://127.0.0.1:9/)", "アヤメ" * 15]
    names += [f"class {k}" for k in range(30 - len(names))]
    columns = ["<b>bold</b>", "![i](x.png) *a* :smile:", "$y$ www.example.invalid"]
    generator = np.random.default_rng(0)
    rows = [
        [*generator.normal([k % 6, k // 6, 0], 0.3).round(3), name]
        for k, name in enumerate(names)
        for _ in range(12)
    ]
    path = tmp_path / "names.csv"
    path.write_text(
        "\n".join(",".join(map(str, row)) for row in [[*columns, "class"], *rows]), encoding="utf-8"
    )
    with Server(*Server.BAYESVIZ, path) as server:
        visitor = visit("row=1&view=pairs", at=server)
        page = visitor.page
        labels = [
            text.replace("\u2060", "").strip() for text in page.get_by_test_id("stCheckbox").all_inner_texts()
        ]
        assert labels == columns
        assert set(
            page.locator(".bv-priors .bv-class").evaluate_all("all => all.map((e) => e.title)")
        ) == set(names)
        assert (
            len(
                set(page.locator(".bv-priors .bv-glyph").evaluate_all("all => all.map((e) => e.style.color)"))
            )
            == 30
        )
        for place in [
            "Map",
            "The fitted Gaussians",
            "The boundaries as equations",
            "Feature subsets",
            "Evaluate",
            "Data",
        ]:
            visitor.click_text(place)
            made = page.get_by_test_id("stApp").locator("img, a[href]:not([href='#stMain']), b, .katex, em")
            assert made.evaluate_all("all => all.map((e) => e.outerHTML)") == []
        assert not [url for url in visitor.requests if url.endswith(("/x", "x.png"))]


def test_a_large_table_draws_a_sample_and_greys_its_scores_in_a_drag(visit, tmp_path):
    generator = np.random.default_rng(0)
    codes = np.arange(70_000) % 3
    table = np.column_stack([generator.normal(size=(70_000, 2)) + codes[:, None], codes])
    np.savetxt(tmp_path / "large.csv", table, "%.4g", ",", header="a,b,class", comments="")
    with Server(*Server.BAYESVIZ, tmp_path / "large.csv") as server:
        visitor = visit(at=server)
        page, slider = visitor.page, visitor.page.get_by_role("slider").first
        expect(page.locator("figcaption")).to_contain_text("All 70000 rows are scored, but")
        before = page.locator(".bv-boundary").get_attribute("d")
        drag(page, along(slider, 0.35), along(slider, 0.8), release=False)
        expect(page.locator(".bv-scores")).to_have_attribute("data-source", "stale")
        assert page.locator(".bv-boundary").get_attribute("d") != before
        page.mouse.up()
        visitor.settle()
        expect(page.locator("[data-score=training]")).to_contain_text("/70000")
