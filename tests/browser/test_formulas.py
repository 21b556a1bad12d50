"""Formulas on the Data page, as someone who has never programmed uses them."""

import io
import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from bayesviz.paths import ROOT
from tests.clinic import clinic

TABLE = clinic()[["height", "dose", "pulse", "year", "outcome"]]
TABLE.insert(0, "sample", [f"{patient}_visit{at % 8}" for at, patient in enumerate(clinic().patient)])
CSV = TABLE.to_csv(index=False)
FOLD = "Make columns and choose rows"


def uploaded(visitor, text=CSV, name="clinic.csv"):
    visitor.upload(name, text)
    expect(visitor.page.locator(".bv").get_by_text(name).first).to_be_visible()
    visitor.settle()


def downloaded(visitor, button):
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name=button).click()
    return download.value.path().read_text("utf-8-sig")


def test_a_class_a_group_a_feature_and_test_rows_survive_a_reload_and_reach_every_result(
    visit, offline, tmp_path
):
    training = TABLE[TABLE.year < 2005]
    X = np.c_[training.dose, training.pulse, np.sqrt(training.dose)]
    y = np.where(training.height > training.height.median(), "high", "low")
    oracle = QuadraticDiscriminantAnalysis(tol=0, priors=[0.5, 0.5]).fit(X, y)
    held_out = cross_val_predict(oracle, X, y, groups=training["sample"].str[:3], cv=LeaveOneGroupOut())
    scores = [f"{(decided == y).sum()}/72" for decided in (oracle.predict(X), held_out)]

    visitor = visit("page=data")
    page = visitor.page
    uploaded(visitor)
    visitor.click_text(FOLD)
    for button in ("High or low", "Make it the class", "Part of an id", "The latest years"):
        visitor.press(button)
    visitor.enter(page.get_by_label("New column"), "root = sqrt(dose)")
    expect(page.get_by_text(f"First values: {np.sqrt(TABLE.dose[0]):.6g}, ")).to_be_visible()
    expect(page.get_by_text("24 of 96 rows are not fitted")).to_be_visible()

    page.reload()
    uploaded(visitor)
    saved = json.loads(downloaded(visitor, "Save the classifier"))
    np.testing.assert_allclose(saved["means"], oracle.means_)
    assert [column["formula"] for column in saved["computed"]] == ["sqrt(dose)"]
    visitor.click_text("Feature subsets")
    expect(page.locator(".bv-ranking [aria-current]")).to_contain_text(scores[1] + scores[0])
    expect(page.locator(".bv-ranking")).not_to_contain_text("height")
    visitor.click_text("Evaluate")
    visitor.click_text("Report")
    expect(page.get_by_text("The column “root” was computed as sqrt(dose).")).to_contain_text(
        "where year >= 2005"
    )
    visitor.click_text("Explore")
    visitor.expect_scores(*scores)
    visitor.click_text("Show the code")
    expect(page.get_by_test_id("stCode")).to_contain_text("root = sqrt(dose)")
    page.get_by_role("button", name="Share").click()
    (tmp_path / "clinic.html").write_text(downloaded(visitor, "Export as HTML"), "utf-8")
    offline.open((tmp_path / "clinic.html").as_uri())
    offline.expect_scores(*scores)
    expect(offline.page.get_by_role("checkbox", name="root")).to_be_checked()


def test_a_slip_is_marked_and_the_last_good_formula_stays(visit):
    visitor = visit("page=data&keep_where=petal_width > 1")
    box = visitor.page.get_by_label("Use only the rows where")
    for slip, marked in [("petal_widht > 0.2", "petal_widht"), ("petal_width > (0.2", "(")]:
        visitor.enter(box, slip)
        expect(visitor.page.get_by_role("alert").locator("mark")).to_have_text(marked)
        expect(box).to_have_value(slip)
        assert visitor.address["keep_where"] == "petal_width > 1"
    visitor.enter(box, "petal_width > 0.2")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
    expect(visitor.page.get_by_text("116 of 150 rows are used")).to_be_visible()
    visitor.press("Remove")
    assert "keep_where" not in visitor.address


def test_a_refused_formula_leaves_its_box_together_with_its_warning(visit):
    visitor = visit("page=data&keep_where=petal_width > 1")
    page = visitor.page
    visitor.enter(page.get_by_label("Use only the rows where"), "petal_widht > 0.2")
    visitor.enter(page.get_by_label("Test on the rows where"), "row() % 5 == 0")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_label("Use only the rows where")).to_have_value("petal_width > 1")
    # The condition leaves out the 50 setosa, and rows 58, 61, 63, 68, 80, 82 and 94.
    expect(page.locator(".bv-classes")).to_contain_text("19 test rows57 rows not used")
    expect(page.get_by_role("table", name="The first rows").get_by_role("rowheader").first).to_have_text("51")


def test_what_a_new_version_of_the_file_lost_is_said_in_view(visit):
    visitor = visit("page=data")
    page = visitor.page
    uploaded(visitor)
    visitor.click_text(FOLD)
    visitor.enter(page.get_by_label("New column"), "root = sqrt(dose)")
    visitor.enter(page.get_by_label("New column"), "poor = outcome == 'por'")
    expect(page.get_by_role("alert").filter(has_text="no row has that value")).to_have_count(1)
    visitor.click_text("Bring another table")
    page.get_by_text("Or paste cells").first.scroll_into_view_if_needed()
    uploaded(visitor, TABLE.drop(columns="dose").to_csv(index=False))
    expect(page.get_by_text("clinic.csv was read.")).to_be_visible()
    expect(page.get_by_text("no longer apply")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("heading", name="clinic.csv")).not_to_be_in_viewport()


def test_a_table_of_numbers_alone_gets_its_class_from_an_example(visit):
    visitor = visit("page=data")
    uploaded(visitor, TABLE[["height", "dose", "pulse"]].to_csv(index=False))
    visitor.click_text("Make columns and choose rows")
    visitor.press("High or low")
    expect(visitor.page.get_by_role("heading", name="96 rows in 2 classes")).to_be_visible()


def test_arrow_keys_that_pass_a_role_do_not_take_it_from_another_column(visit):
    visitor = visit("page=data")
    uploaded(visitor, clinic().rename(columns={"patient": "site"}).to_csv(index=False))
    visitor.press("Hold out by site")
    box = visitor.page.get_by_label("Role of height")
    for _ in range(3):
        box.press("ArrowDown")
        visitor.settle()
    box.press("Tab")
    visitor.settle()
    assert (visitor.address["group"], visitor.address["drop"]) == ("site", "height")


def test_the_roles_are_in_view_after_an_upload_and_unknown_rows_are_decided(visit):
    text = (ROOT / "tests/cli/tables/unknown_word.csv").read_text("utf-8")
    visitor = visit("page=data")
    page = visitor.page
    uploaded(visitor, text)
    expect(page.get_by_label("Role of class")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Upload a file")).to_be_hidden()
    visitor.press("Decide them")
    table = pd.read_csv(io.StringIO(text))
    X = table[["len", "wid"]].to_numpy()
    expected = QuadraticDiscriminantAnalysis(tol=0).fit(X[:-2], table["class"][:-2]).predict_proba(X[-2:])
    np.testing.assert_allclose(
        pd.read_csv(io.StringIO(downloaded(visitor, "Download all 2"))).filter(like="P("), expected
    )

    visitor.upload("new.csv", "len\n10\n", 1)
    warning = page.get_by_role("alert").filter(has_text="no column for wid")
    assert warning.bounding_box()["y"] < page.get_by_role("table", name="new.csv").bounding_box()["y"]
    visitor.upload("model.json", downloaded(visitor, "Save the classifier"))
    expect(page.get_by_role("heading", name="model.json")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)
