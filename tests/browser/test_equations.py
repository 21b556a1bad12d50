"""The printed equations against the drawn boundaries, and the filled-in formulas against a calculator."""

import base64
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import along, drag, plots

VIEWS = [
    "features=sepal_length,sepal_width",
    "covariance=spherical&axes=sepal_length,petal_width",
    "plane=slice&axes=sepal_width,petal_length",
    "plane=fisher&pooling=1",
    "features=petal_length&log=petal_length",
    "view=pairs&features=sepal_length,sepal_width,petal_width&omit=setosa",
    "view=3d&hide=contours&features=sepal_length,sepal_width,petal_width",
    "view=3d&hide=contours&features=sepal_length,sepal_width",
]
SANDBOXES = ["normals=0:0:1:0:1,2:2:1:0:1", "normals=0:0:2:1:4,3:1:1:-0.5:1,-1:2:1:0:1", "normals=0:1,2:3"]
TABLES = """() => [...document.querySelectorAll(".bv-boundaries")].map((table) => ({
    caption: table.caption.textContent,
    lines: [...table.querySelectorAll(".bv-equation")].map((cell) => cell.textContent),
}))"""
SIGNS = str.maketrans({"−": "-", "₁": "1", "₂": "2", "₃": "3", "²": "**2", "×": "*"})


def seeded_rules(seed, classes, names=("priors", "costs", "reject", "reject_cost")):
    chance = np.random.default_rng(seed)
    priors, costs, reject, reject_cost = names
    for rejection in ("", f"&{reject}={chance.uniform(0.6, 0.9):.2f}", f"&{reject_cost}=0.3"):
        for has_costs in (False, True):
            matrix = chance.integers(1, 5, (classes, classes)) * (1 - np.eye(classes, dtype=int))
            given = {priors: chance.integers(1, 4, classes), **({costs: matrix.ravel()} if has_costs else {})}
            yield "&".join(f"{name}={','.join(map(str, each))}" for name, each in given.items()) + rejection


def calculated(text, known):
    """As a student would type it into a calculator."""
    powers = re.sub("[⁻⁰¹³⁴-⁹][⁰¹²³⁴-⁹]*|(?<= 10)²[⁰¹²³⁴-⁹]*", power, text)
    python = powers.translate(SIGNS).replace("(x)", "").replace("π", "*pi").replace("√", "sqrt")
    return eval(re.sub(r"(?<=\d) ?(?=x|exp)", "*", python), {**vars(np), **known})


def power(found):
    return "**" + found[0].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))


def distances(lines, places, steps):
    """(equations, places): how many steps each place lies from each equation's curve."""
    functions = dict(line.split("(x) = ") for line in lines if re.match(r"[gr]\w\(x\) = ", line))
    listed = (line.rpartition(": ")[2] for line in lines if not re.match(r"[gr]\w\(x\) = ", line))

    def gap(equation, at):
        known = {f"x{i + 1}": column for i, column in enumerate(at.T)}
        known |= {name: calculated(text, known) for name, text in functions.items() if name[0] == "g"}
        left, right = (calculated(side, known) for side in equation.split(" = "))
        return np.log(left / right) if "exp" in equation else left - right

    found = []
    for equation in (each for line in listed for each in line.split(", ")):
        with np.errstate(all="ignore"):
            here = gap(equation, places)
            slope = np.linalg.norm(
                [(gap(equation, places + 0.01 * s) - here) / 0.01 for s in np.diag(steps)], axis=0
            )
            found.append(np.nan_to_num(np.abs(here) / slope, nan=np.inf))
    return np.array(found)


def check(lines, places, steps, within):
    if not len(places):
        assert not [line for line in lines if not re.match(r"[gr]\w\(x\) = ", line)]
        return
    is_on = distances(lines, places, np.array(steps)) < within
    assert is_on.any(axis=0).all(), f"A drawn boundary has no equation among {lines}"
    assert is_on.any(axis=1).all(), "An equation has no drawn boundary"


def drawn(page, index, on_line):
    """The corners of a panel's boundary in its axes' units, and the size of a pixel."""
    plot, path = plots(page)[index], page.locator(".bv-boundary").nth(index).get_attribute("d") or ""
    corners = np.array(re.findall(r"[ML]([-\d.e]+),([-\d.e]+)", path), float).reshape(-1, 2)
    (left, right), (bottom, top) = plot["xRange"], plot["yRange"]
    pixel = np.array([(right - left) / plot["width"], (bottom - top) / plot["height"]])
    places = [left, top] + corners * pixel
    return (places[:, :1], pixel[:1]) if on_line else (places, pixel)


def drawn_in_space(page, dimensions):
    data, scene = page.evaluate(
        "(({data, layout}) => [data, layout.scene])(document.querySelectorAll('.bv-area .bv-graph')[1])"
    )
    is_surface = {
        3: lambda trace: trace["type"] == "mesh3d",
        2: lambda trace: trace.get("showlegend") is False,
    }
    letters = "xyz"[:dimensions]
    places = [
        np.column_stack([np.frombuffer(base64.b64decode(trace[each]["bdata"])) for each in letters])
        for trace in filter(is_surface[dimensions], data)
    ]
    return np.vstack(places), [np.ptp(scene[f"{each}axis"]["range"]) / 34 for each in letters]


def go_to(visitor, query):
    visitor.page.evaluate(
        "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')); }",
        f"?{query}",
    )
    visitor.settle()


@pytest.mark.parametrize(("seed", "view"), list(enumerate(VIEWS)))
def test_the_equations_are_those_of_the_drawn_boundaries(visit, seed, view):
    visitor = visit(view)
    page = visitor.page
    visitor.click_text("The boundaries as equations")
    for rule in seeded_rules(seed, 2 if "omit" in view else 3):
        go_to(visitor, f"{view}&{rule}")
        tables = page.evaluate(TABLES)
        assert tables
        if "3d" in view:
            ((caption, lines),) = (table.values() for table in tables)
            check(lines, *drawn_in_space(page, caption.count("=")), within=1)
            continue
        panels = [index for index in range(len(plots(page))) if len(drawn(page, index, False)[0])]
        for index, table in zip(panels, tables, strict=True):
            on_line = "x₂" not in table["caption"]
            places, pixel = drawn(page, index, on_line)
            if "log=" in view:
                places, pixel = 10**places, pixel * np.log(10) * 10 ** places.max()
            # A table's threshold is rounded as on the picture.
            check(table["lines"], places, np.maximum(pixel, 0.01) if on_line else pixel, within=3)


@pytest.mark.parametrize(("seed", "normals"), list(enumerate(SANDBOXES)))
def test_so_are_the_sandboxs(visit, seed, normals):
    visitor = visit(f"page=sandbox&{normals}")
    for rule in seeded_rules(
        seed, normals.count(",") + 1, ("shares", "losses", "reject_below", "reject_loss")
    ):
        go_to(visitor, f"page=sandbox&{normals}&{rule}")
        lines = visitor.page.locator("p.bv-equation").all_text_contents()
        places, pixel = drawn(visitor.page, 0, on_line=normals.count(":") == 2)
        if len(pixel) == 2:
            check(lines, places, pixel, within=3)
        else:  # it also gives the thresholds beyond the picture
            assert (distances(lines, places, pixel) < 0.1).any(axis=0).all()


def test_the_equations_follow_a_prior(visit):
    visitor = visit("features=petal_length,petal_width&pooling=1&omit=setosa")
    visitor.click_text("The boundaries as equations")
    slider = visitor.page.get_by_role("slider", name="virginica")
    slider.scroll_into_view_if_needed()
    drag(visitor.page, along(slider, 0.5), along(slider, 0.8))
    visitor.settle()
    check(visitor.page.evaluate(TABLES)[0]["lines"], *drawn(visitor.page, 0, False), within=1)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("0:0:1:0:1,2:2:1:0:1&reject_loss=0.2", "Undecided between:x₂ = 1.307 − x₁x₂ = 2.693 − x₁"),
        ("0:0:1:0:1,2:2:1:0:1", "x₂ = 2 − x₁"),
        # 3 |x|² + 6 x₁ − 9 = 8 ln 4
        ("0:0:1:0:1,3:0:4:0:4", "circle with centre (−1, 0) and radius 2.774(x₁ + 1)² + x₂² = 2.774²"),
        ("-1:1,1:1&reject_loss=0", "There is no boundary"),
        ("-1:1,1:1&losses=0,0,1,0", "There is no boundary"),
    ],
)
def test_the_boundary_reads_as_in_a_textbook(visit, query, words):
    expect(visit(f"page=sandbox&normals={query}").page.locator(".bv-cards")).to_contain_text(words)


@pytest.mark.parametrize(
    "query",
    [
        "row=84",
        "row=71&costs=0,1,1,1,0,10,1,1,0&priors=1,2,4",
        "data=penguins&category=island&row=100",
        "data=wine&row=5",
    ],
)
def test_a_calculator_gives_every_printed_digit_of_the_formula(visit, query):
    visitor = visit(query)
    visitor.click_text("The formula, with the numbers filled in")
    lines = visitor.page.locator(".bv-formula").evaluate_all(
        """(lines) => lines.map((line) => [...line.children].map((part) => {
            const [top, bottom] = part.querySelectorAll(".bv-fraction > *");
            return top ? `(${top.textContent}) / (${bottom.textContent})` : part.textContent;
        }).join(" "))"""
    )
    filled = [line.split(" = ")[1:] for line in lines if " k" not in line and "(k" not in line]
    assert len(filled) >= 7
    for working, printed in filled:
        digits = len(printed.split(" ")[0].replace(".", "").lstrip("0"))
        assert f"{calculated(working, {}):.{digits}g}" == f"{calculated(printed, {}):.{digits}g}", working
