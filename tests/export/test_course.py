"""What an exported file offers. tests/browser/test_file.py opens one."""

import sys

import numpy as np
import pandas as pd
import pytest

import bayesviz
from bayesviz.cli import main
from bayesviz.core import InputError
from bayesviz.export.contents import CourseExport, affordable_fits
from bayesviz.export.course import export_html
from bayesviz.export.fits import TableRecorder
from bayesviz.notebook.arguments import analysis_of
from bayesviz.paths import ROOT
from tests.analyses import analysis_at, dataset_of, session_at
from tests.lessons.test_files import CELLAR


def test_iris_gets_every_subset_and_every_named_model():
    plan = affordable_fits(analysis_at("features=petal_width"))
    assert (len(set(plan.subsets)), len(plan.recipes)) == (15, 4)


def test_a_wide_table_keeps_its_present_features_within_the_stated_size():
    analysis = analysis_at("data=breast_cancer&pooling=0.5")
    plan = affordable_fits(analysis)
    assert analysis.features in plan.subsets
    assert analysis.settings.recipe in plan.recipes
    assert {"worst_radius", "worst_concave_points"} < set(plan.tickable)


@pytest.mark.parametrize(("table", "count"), [("wine", 512), ("breast_cancer", 256)])
def test_a_notebooks_cell_stays_under_4_mb_with_all_its_fits(table, count):
    plan = affordable_fits(analysis_at(f"data={table}"))
    assert len(plan.subsets) * len(plan.recipes) == count
    assert sys.getsizeof(bayesviz.show(table)._repr_html_()) < 4e6


def test_a_table_past_the_limit_is_refused():
    X = np.random.default_rng(0).normal(size=(250_000, 1))
    with pytest.raises(InputError, match="too large"):
        affordable_fits(analysis_at(dataset=dataset_of(X, np.arange(len(X)) % 10)))


def test_spare_switches_go_to_the_features_that_separate_best():
    codes = np.arange(600) % 2
    X = np.random.default_rng(0).normal(size=(600, 20))
    X[:, 17:] += codes[:, None]
    assert {"x0", "x17", "x18", "x19"} <= set(
        affordable_fits(analysis_at("features=x0", dataset_of(X, codes))).tickable
    )


def test_the_iris_file_is_small_and_carries_its_notices():
    page = export_html(CourseExport(session_at().state))
    assert len(page.encode()) <= 3_000_000
    for notice in ["Plotly, Inc.", "MapLibre", "David Evans", "C56C76", "C5DW2B", "licenses/by/4.0"]:
        assert notice in page
    assert page.count("Permission is hereby granted") == 3
    assert "Palmer" not in page


@pytest.mark.parametrize(
    ("query", "page", "table"),
    [
        ("page=evaluate&data=wine", "explore", "wine"),
        ("page=data&data=upload&features=a,b", "explore", "iris"),
        ("page=sandbox&data=penguins", "sandbox", "penguins"),
        ("page=lessons&lesson=6&step=3", "lessons", "iris"),
    ],
)
def test_every_page_can_be_exported(query, page, table):
    export = CourseExport(session_at(query).state)
    assert (export.start.page, export.analysis.dataset.name) == (page, table)
    assert export.analysis.features in export.fit_choices.subsets


def test_a_step_that_the_file_cannot_draw_and_a_lessons_own_table_are_named(tmp_path, capsys):
    (tmp_path / "marks.toml").write_text(
        'format = 1\n[[step]]\ntext = "a"\n[[step]]\nsettings = "page=evaluate"'
    )
    flags = ["--lessons", str(tmp_path / "marks.toml"), "--features", "petal_width"]
    assert main(["export", "-o", str(tmp_path / "out.html"), *flags, "--lessons", str(CELLAR)]) == 0
    said = capsys.readouterr().err
    assert "Step 2 of lesson “marks” shows Evaluate" in said
    assert "Of the lesson’s table cellar.csv" in said
    assert main(["export", "-o", str(tmp_path / "out.html"), "--lock", "nothing"]) == 2


@pytest.mark.parametrize(("language", "advice"), [("en", "shrinkage"), ("ja", "縮小")])
def test_a_fit_that_fails_gives_no_advice_that_the_file_cannot_follow(language, advice):
    for rows, part in [(53 + 50, "problem"), (55 + 50, "heldOutProblem")]:
        analysis, _ = analysis_of(
            pd.read_csv(ROOT / "data/iris.csv")[:rows], None, {"pooling": 1}, ("pooling",)
        )
        recorder = TableRecorder(analysis, (), None)
        recorder.add_fit(analysis.with_settings(pooling=0.0))
        (record,) = recorder.tables[language]["fits"]
        said = record[part] if part in record else record["fit"]["words"][part]
        assert "virginica" in said
        assert advice not in said
