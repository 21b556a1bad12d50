"""Whether posteriors can be believed, and when the page warns that they cannot."""

import itertools
import json

import numpy as np
import pytest
from scipy.stats import poisson

from bayesviz.analysis.scores import overconfidence
from bayesviz.cli import main
from bayesviz.core.covariance import NAMED_MODELS
from bayesviz.evaluation.calibration import Band, Calibration
from benchmarks.false_warnings import gaussian_table, is_warned
from tests.analyses import analysis_at


def evaluated(capsys, *words):
    assert main(["evaluate", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("words", "right", "sure", "log_loss", "brier"),
    [
        ("iris", 146, [128, 0, 0.080], 0.057339, 0.037204),
        ("wine --covariance diagonal", 174, [164, 1, 0.048], 0.084018, 0.037452),
        ("breast_cancer", 544, [548, 16, 0.058], 0.561739, 0.080859),
        ("breast_cancer --pooling 1", 545, [432, 2, 0.462], 0.126372, 0.066969),
        ("breast_cancer --covariance diagonal", 531, [544, 25, 0.070], 0.645527, 0.125629),
    ],
)
def test_the_values_of_plain_refits(capsys, words, right, sure, log_loss, brier):
    found = evaluated(capsys, *words.split())
    for score in (found["held_out"], found["leave_one_out"]):
        assert score["correct"] == right
        assert [score["sure"][key] for key in ("rows", "wrong", "expected_wrong")] == pytest.approx(
            sure, abs=5e-4
        )
        assert [score["log_loss"], score["brier"]] == pytest.approx([log_loss, brier], abs=5e-7)


def test_test_rows_have_roc_areas_but_for_a_class_that_they_lack(capsys):
    test = evaluated(capsys, "--features=sepal_length,sepal_width", "--test-where=row(species) > 25")["test"]
    assert (test["correct"], test["roc_area"]) == (56, pytest.approx([1, 0.9008, 0.9104]))
    assert evaluated(capsys, "--test-where=row(species) > 40 and row() > 50")["test"]["roc_area"] == [
        None,
        1,
        1,
    ]


def test_the_log_loss_is_not_clipped():
    calibration = Calibration.of(np.array([[0, -2000.0], [0, -2000.0]]), np.array([0, 1]), np.array([1, 1]))
    assert (calibration.log_loss, calibration.brier) == (1000, 1)


def test_iris_is_never_warned_of():
    names = analysis_at().features
    for model, size in itertools.product(NAMED_MODELS.values(), range(1, 5)):
        for features in itertools.combinations(names, size):
            analysis = analysis_at().with_recipe(model).with_settings(features=features)
            assert overconfidence(analysis.fit) is None


@pytest.mark.parametrize(("model", "wrong"), [("", 16), ("covariance=diagonal", 25), ("pooling=1", None)])
def test_breast_cancer_is_warned_of_but_not_under_lda(model, wrong):
    band = overconfidence(analysis_at(f"data=breast_cancer&{model}").fit)
    assert (band and band.wrong) == wrong


def test_a_warning_needs_a_count_that_is_rare_even_at_twice_the_promised_rate():
    cases = itertools.product(range(120), [0, 0.001, 0.1, 1, 7, 40])
    warned = [(wrong, due) for wrong, due in cases if Band(0.9, 1, 1000, wrong, due, 1).is_overconfident]
    assert {due for _, due in warned} == {0, 0.001, 0.1, 1, 7, 40}
    assert max(poisson(2 * due).sf(wrong - 1) for wrong, due in warned) < 0.01


def test_the_errors_of_one_group_count_as_one():
    logs, truth = np.tile([0, -12.0], (200, 1)), (np.arange(200) < 10).astype(int)
    assert Calibration.of(logs, truth, np.array([1, 1])).overconfident.wrong == 10
    assert Calibration.of(logs, truth, np.array([1, 1]), np.arange(200) // 10).overconfident is None


def test_errors_below_99_per_cent_can_be_the_evidence():
    logs, truth = np.tile(np.log([0.95, 0.05]), (200, 1)), (np.arange(200) < 60).astype(int)
    assert Calibration.of(logs, truth, np.array([1, 1])).overconfident.low == 0.9


def test_gaussian_tables_are_not_warned_of_and_heavy_tails_are():
    assert sum(is_warned(*gaussian_table(seed, 30)) for seed in range(150)) == 0
    generator, y = np.random.default_rng(0), np.arange(2000) % 2
    assert is_warned(generator.standard_t(3, (2000, 4)) + 3 * y[:, None], y)
