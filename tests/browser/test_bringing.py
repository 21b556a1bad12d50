"""Tables that need a step before they can be fitted: names, a class, stacking, counts, an order of dates."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from bayesviz.paths import ROOT
from tests.datasets.samples import workbook

IRIS = pd.read_csv(ROOT / "data/iris.csv")
SPECIES = {name: rows.drop(columns="species") for name, rows in IRIS.groupby("species")}


def give(visitor, files, heading, box=None):
    """`files` has each one's content by its name."""
    given = [{"name": name, "mimeType": "text/csv", "buffer": each} for name, each in files.items()]
    (box or visitor.page).locator("input[type=file]").first.set_input_files(given)
    expect(visitor.page.get_by_text(heading).first).to_be_visible()
    visitor.settle()


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def test_files_without_headers_are_stacked_named_and_found_again_after_a_reload(visit):
    visitor = visit("page=data")
    page, files = visitor.page, {f"{name}.csv": csv(rows, header=False) for name, rows in SPECIES.items()}
    first, *others = ({name: each} for name, each in files.items())
    give(visitor, first, "setosa.csv: 50 rows and 4 columns")
    expect(page.get_by_role("alert")).to_have_count(0)
    visitor.click_text("Add the rows of other files")
    give(visitor, others[0] | others[1], "150 rows in 3 classes", page.get_by_test_id("stExpander"))
    visitor.enter(page.get_by_label("Names for the 4 columns"), "SL, SW, PL")
    expect(page.get_by_text("each of the file’s own 4 columns")).to_be_visible()
    visitor.enter(page.get_by_label("Names for the 4 columns"), "SL, SW, PL, PW")
    visitor.press("Explore this table")
    visitor.expect_scores("147/150", "146/150")
    page.reload()
    visitor.settle()
    give(visitor, files, "147/150")
    expect(page.get_by_role("checkbox", name="PW")).to_be_checked()


def test_sheets_are_stacked_and_their_split_is_offered(visit):
    visitor = visit("page=data")
    sheets = {
        name: [list(IRIS), *IRIS[at::2].to_numpy().tolist()] for at, name in enumerate(["train", "test"])
    }
    give(visitor, {"book.xlsx": workbook(sheets)}, "75 rows in 3 classes")
    visitor.choose("Sheets", "test")
    expect(visitor.page.get_by_role("heading", name="150 rows in 3 classes")).to_be_visible()
    visitor.press("Test on the rows where source == 'test'")
    expect(visitor.page.get_by_text("75 test rows")).to_be_visible()


def patients():
    generator = np.random.default_rng(0)
    days = pd.date_range("2021-01-01", periods=12, freq="MS").repeat(10) + pd.Timedelta(days=2)
    numbers = {name: generator.normal(100, 20, 120).round(1) for name in ("Age", "Glucose", "BMI")}
    return pd.DataFrame({**numbers, "visit": days.strftime("%d/%m/%Y")})


def test_a_measurement_becomes_the_class_in_one_click_and_dates_ask_for_their_order(visit):
    visitor = visit("page=data")
    page = visitor.page
    give(visitor, {"clinic.csv": csv(patients())}, "Which column do you want to predict?")
    visitor.choose("Class column", "Glucose")
    expect(page.get_by_role("alert")).to_have_count(0)
    visitor.press("Split Glucose at its median")
    expect(page.get_by_text("high (60)")).to_be_visible()
    assert visitor.address["label"] == "Glucose_level"
    visitor.enter(page.get_by_label("Test on the rows where"), "visit >= '2021-10'")
    visitor.press("Day first (31/12)")
    expect(page.get_by_text("30 test rows")).to_be_visible()
    visitor.choose("Role of BMI", "class: high or low")
    assert visitor.address["label"] == "BMI_level"


def test_a_count_is_chosen_and_a_weight_that_is_not_whole_can_be_ignored(visit):
    visitor = visit("page=data")
    weighted = "@relation r\n@attribute x numeric\n@attribute n numeric\n@attribute class {a,b}\n@data\n"
    rows = "".join(f"{at * 0.7 % 3:.1f},{at % 3 + 1},{'ab'[at % 2]},{{0.5}}\n" for at in range(12))
    give(visitor, {"w.arff": (weighted + rows).encode()}, "Only whole numbers")
    visitor.press("Read it without weights")
    expect(visitor.page.get_by_role("heading", name="12 rows in 2 classes")).to_be_visible()
    visitor.choose("Role of n", "count")
    expect(visitor.page.get_by_role("heading", name="24 samples in 2 classes")).to_be_visible()
    expect(visitor.page.get_by_text("separate samples, and not copies")).to_be_visible()
    visitor.choose("Role of n", "measurement")
    expect(visitor.page.get_by_role("heading", name="12 rows in 2 classes")).to_be_visible()
