"""What an exported file offers. tests/browser/test_share.py opens one."""

import numpy as np
import pytest

from bayesviz.core import InputError
from bayesviz.export import export_html, export_plan
from bayesviz.text import Translator
from tests.studies import dataset_of, study_at


def test_iris_gets_every_subset_and_every_named_model():
    plan = export_plan(study_at("features=petal_width"))
    assert (len(set(plan.subsets)), len(plan.recipes)) == (15, 4)


def test_a_wide_table_keeps_its_present_features_within_the_stated_size():
    study = study_at("data=breast_cancer&pooling=0.5")
    plan = export_plan(study)
    assert study.features in plan.subsets
    assert study.settings.recipe in plan.recipes
    assert {"worst_radius", "worst_concave_points"} < set(plan.switches)
    assert len(export_html(study, Translator()).encode()) < 20e6


def test_a_table_past_the_limit_is_refused():
    X = np.random.default_rng(0).normal(size=(250_000, 1))
    with pytest.raises(InputError, match="too large"):
        export_plan(study_at(dataset=dataset_of(X, np.arange(len(X)) % 10)))


def test_spare_switches_go_to_the_features_that_separate_best():
    codes = np.arange(600) % 2
    X = np.random.default_rng(0).normal(size=(600, 20))
    X[:, 17:] += codes[:, None]
    assert {"x0", "x17", "x18", "x19"} <= set(
        export_plan(study_at("features=x0", dataset_of(X, codes))).switches
    )
