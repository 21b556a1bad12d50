"""Numbers and sentences that must hold for any input."""

import random

import numpy as np

from bayesviz.render.numbers import number, percent
from tests.analyses import analysis_at, dataset_of
from tests.oracles import by_hand


def test_a_half_is_rounded_up():
    cases = [(part, whole) for whole in (16, 80, 400, 2000) for part in range(2, whole - 1)]
    assert [percent(part / whole) for part, whole in cases] == [by_hand(*case) for case in cases]
    assert [number(0.125, 2), number(99.7, 2), number(-2.5, 1), number(12345)] == [
        "0.13",
        "100",
        "−3",
        "12345",
    ]


def test_a_perfect_score_is_perfect_under_any_priors():
    codes = np.arange(70) % 7
    table = dataset_of((100 * codes + np.arange(70) / 70)[:, None], codes)
    generator = random.Random(0)
    for _ in range(50):
        priors = ",".join(str(generator.randrange(1, 10)) for _ in range(7))
        assert percent(analysis_at(f"priors={priors}", table).training.weighted_accuracy) == "100.0%"
