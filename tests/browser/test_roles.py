"""Roles on the page and in the exported file, against plain refits."""

import numpy as np
import pytest
from playwright.sync_api import expect

from bayesviz.export.contents import CourseExport
from bayesviz.export.course import export_html
from tests.analyses import session_on
from tests.browser.driving import Visitor, on_screen, plots
from tests.clinic import Plain, clinic, clinic_at
from tests.oracles import plain_posterior

ROLES = {"dose": "logged", "ward": "category", "grade": "unused", "smoker": "indicator"}
QUERY = "log=dose&category=ward&indicator=smoker&test_where=year=2005&group=patient"


def expect_working(page, plain, row):
    posteriors = page.locator(".bv-terms tbody td:last-child")
    expect(page.locator(".bv-factors")).to_contain_text(f"P(ward = {clinic().ward[row - 1]} | class)")
    expected = plain_posterior(plain.log_likelihood(), plain.priors)[row - 1]
    shown = (0 if "×" in text else float(text) for text in posteriors.all_inner_texts())
    assert list(shown) == pytest.approx(expected, abs=1e-4)


def test_roles_reach_every_page(visit):
    visitor, plain = visit("page=data"), Plain(QUERY)
    page, (training, held_out, test) = visitor.page, plain.scores()
    visitor.upload("clinic.csv", clinic().to_csv(index=False))
    for name, role in ROLES.items():
        page.get_by_label(f"Role of {name}").select_option(role)
    expect(page.get_by_label("Role of patient")).to_have_value("group")
    visitor.click_text("Make columns and choose rows")
    visitor.enter(page.get_by_label("Test on the rows where"), "year=2005")
    visitor.click_text("Evaluate")
    expect(page.locator(".bv-summary tr").filter(has_text="Test rows")).to_contain_text(f"{test}/24")
    expect(page.locator(".bv-summary tr").filter(has_text="Held out by patient")).to_contain_text(
        f"{held_out}/72"
    )
    visitor.click_text("Feature subsets")
    expect(page.locator(".bv-ranking [aria-current]")).to_contain_text(f"{held_out}/72{training}/72")
    expect(page.get_by_text("On new rows, expect about")).to_be_visible()
    visitor.click_text("Explore")
    visitor.expect_scores(f"{training}/72", f"{held_out}/72")
    visitor.enter(page.get_by_label("Find a row by its number"), "11")
    expect_working(page, plain, 11)


def test_the_exported_file_has_a_log_axis_and_the_same_working(browser, tmp_path):
    analysis, plain = clinic_at(f"{QUERY}&shrinkage=0.2&axes=dose,pulse"), Plain(f"{QUERY}&shrinkage=0.2")
    (tmp_path / "clinic.html").write_text(export_html(CourseExport(session_on(analysis).state)), "utf-8")
    visitor, row = Visitor(browser), clinic().loc[clinic().dose[:72].idxmax()]
    visitor.page.goto((tmp_path / "clinic.html").as_uri())
    visitor.expect_scores(*(f"{correct}/72" for correct in plain.scores()[:2]))
    visitor.page.mouse.click(*on_screen(plots(visitor.page)[0], np.log10(row.dose), row.pulse))
    expect(visitor.page.locator("input[name=dose]")).to_have_value(str(row.dose))
    expect_working(visitor.page, plain, row.name + 1)
    visitor.page.mouse.click(
        *on_screen(plots(visitor.page)[0], np.log10(row.dose), clinic().pulse[:72].max())
    )
    expect(visitor.page.get_by_text("with 2 of 5 features").first).to_be_visible()
    assert float(visitor.page.locator("input[name=dose]").input_value()) == pytest.approx(row.dose, rel=0.03)
    for name in ("height", "dose", "pulse", "smoker"):
        visitor.page.get_by_role("checkbox", name=name).uncheck()
    visitor.expect_scores(*(f"{correct}/72" for correct in plain.scores(["ward"])[:2]))
    expect(visitor.page.locator(".bv-instead")).to_contain_text("P(ward | class)")
    assert not visitor.leave()
