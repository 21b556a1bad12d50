"""Bring a table, overrule how it is read, and classify new rows."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from tests.oracles import IRIS_X, IRIS_Y

SPECIES = ["setosa", "versicolor", "virginica"]
FLOWERS = "My flowers\n\nid;SL;SW;PL;PW;size;species\n" + "".join(
    ";".join(
        [
            str(number),
            *(str(x).replace(".", ",") for x in row),
            "big" if row[0] > 5.8 else "small",
            SPECIES[k],
        ]
    )
    + "\n"
    for number, (row, k) in enumerate(zip(IRIS_X.tolist(), IRIS_Y, strict=True), 1)
)


def upload(visitor, name, text, index=0):
    visitor.upload(name, text, index)
    expect(visitor.page.locator(".bv").get_by_text(name).first).to_be_visible()
    visitor.settle()


def test_upload_change_the_class_column_explore_classify_and_download(visit):
    visitor = visit("page=data")
    page = visitor.page
    upload(visitor, "flowers.csv", FLOWERS)
    expect(page.get_by_role("heading", name="flowers.csv: 150 rows in 3 classes")).to_be_visible()
    expect(page.get_by_role("row", name="id not used")).to_be_visible()
    visitor.choose("Role of size", "class")
    visitor.press("Explore this table")
    sizes = ["big" if length > 5.8 else "small" for length in IRIS_X[:, 0]]
    oracle = QuadraticDiscriminantAnalysis(tol=0).fit(IRIS_X, sizes)
    expect(page.locator("[data-score=training] strong")).to_have_text(
        f"{(oracle.predict(IRIS_X) == sizes).sum()}/150"
    )

    page.reload()
    visitor.upload("f.csv", FLOWERS)
    expect(page.get_by_role("slider", name="small")).to_be_visible()

    page.get_by_role("radio", name="Data").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    upload(visitor, "new.csv", "note,pw,pl,sw,sl\n=1+1,1.3,4.2,2.8,5.8\nhalf,,,,7.5\nodd,12,6,3.3,6.3\n", 1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all 3 rows").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert rows[0]["note"] == "'=1+1"
    assert float(rows[0]["P(big)"]) == pytest.approx(oracle.predict_proba([[5.8, 2.8, 4.2, 1.3]])[0, 0])
    assert rows[1]["decision"] == "big"
    assert [row["far_from_every_class"] for row in rows] == ["false", "false", "true"]


def test_a_failed_upload_changes_nothing_and_nobody_else_sees_a_table(visit):
    visitor = visit("page=data")
    upload(visitor, "flowers.csv", FLOWERS)
    visitor.click_text("Explore")
    visitor.page.get_by_test_id("stCheckbox").get_by_text("SW").click()
    visitor.expect_scores("147/150", "146/150")
    visitor.page.get_by_role("radio", name="Data").click()
    visitor.settle()
    address = visitor.address
    upload(visitor, "one.csv", "a,b,class\n1,2,x\n2,3,x\n4,1,x\n")
    expect(visitor.page.get_by_role("alert")).to_contain_text("at least two classes")
    assert visitor.address == address
    assert (address["data"], address["features"]) == ("upload", "SL,PL,PW")
    visitor.press("Keep using flowers.csv")
    visitor.click_text("Explore")
    visitor.expect_scores("147/150", "146/150")

    other = visit("data=upload&features=SL,SW")
    expect(other.page.get_by_role("alert")).to_contain_text("does not contain the file")
    expect(other.page.get_by_text("flowers.csv")).to_have_count(0)
    other.upload("f.csv", FLOWERS)
    other.expect_scores("120/150", "116/150")


def test_pasted_cells_that_cannot_be_fitted_are_fixed_by_one_click(visit):
    visitor = visit("page=data")
    cells = [
        f"{a}\t{b}\t0.1\t{SPECIES[k]}" for (a, b), k in zip(IRIS_X[:101, :2].tolist(), IRIS_Y, strict=False)
    ]
    visitor.page.get_by_role("textbox", name="paste cells").first.fill(
        "\n".join(["a\tb\tsame\tkind", *cells])
    )
    visitor.page.get_by_role("button", name="Read the cells").first.click()
    visitor.page.get_by_role("button", name="Leave out class “virginica”: 99/100 right when held out").click()
    visitor.settle()
    visitor.press("Explore this table")
    expect(visitor.page.locator("[data-score=training] strong")).to_have_text("99/100")


def test_the_page_opens_on_the_question_of_the_class_column(visit):
    visitor = visit("page=data", viewport={"width": 390, "height": 844})
    upload(visitor, "flowers.csv", FLOWERS)
    question = visitor.page.locator(".st-key-class_question")
    expect(question).to_be_in_viewport(ratio=1)
    expect(question.get_by_role("button")).to_have_text(["species", "size"])
    visitor.press("size")
    expect(question).to_have_count(0)
    expect(visitor.page.get_by_role("heading", name="150 rows in 2 classes")).to_be_visible()


def test_another_encoding_and_the_case_of_classes_are_one_choice_away(visit):
    visitor = visit("page=data")
    rows = "".join(f"{n * n % 17}.5,{['Oak', 'oak', 'elm'][n % 3]}\n" for n in range(30))
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": f"длина,kind\n{rows}".encode("cp1251")}
    visitor.page.locator("input[type=file]").first.set_input_files(file)
    visitor.press("длина (Cyrillic)")
    expect(visitor.page.get_by_role("checkbox", name="длина")).to_be_checked()
    visitor.click_text("How the file is read")
    visitor.choose("Letter case of classes", "matters")
    expect(visitor.page.get_by_role("heading", name="30 rows in 3 classes")).to_be_visible()


def test_many_new_rows_show_progress_and_can_be_stopped(visit):
    generator, names = np.random.default_rng(0), [f"x{j}" for j in range(30)]
    known = pd.DataFrame(generator.normal(size=(1500, 30)).round(1), columns=names)
    new = pd.DataFrame(generator.normal(size=(20_000, 30)).round(1), columns=names)
    visitor = visit("page=data")
    page = visitor.page
    visitor.upload("known.csv", known.assign(kind=[f"k{i % 30}" for i in range(1500)]).to_csv(index=False))
    expect(page.get_by_role("heading", name="known.csv: 1,500 rows")).to_be_visible()
    expect(page.locator("input[type=file]")).to_have_count(2)
    visitor.upload("new.csv", new.mask(generator.random(new.shape) < 0.6).to_csv(index=False), 1)
    expect(page.get_by_text("Classifying the rows")).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("button", name=re.compile("Continue|Calculate"))).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_line_moves_while_the_server_is_long_at_work(visit):
    app = visit().page.locator(".stApp")
    line = "(app) => ['display', 'transform'].map((name) => getComputedStyle(app, '::before')[name])"
    assert app.evaluate(line) == ["none", "none"]
    app.evaluate("(app) => { app.dataset.testScriptState = 'running'; }")
    app.page.wait_for_function(f"({line})(document.querySelector('.stApp'))[1].startsWith('matrix')")
