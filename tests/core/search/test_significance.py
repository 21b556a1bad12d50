"""McNemar's test and the design effect."""

import numpy as np
import pytest
from scipy.stats import binomtest

from bayesviz.core.search.significance import design_effect, mcnemar_p


@pytest.mark.parametrize(
    "pair", [(0, 1), (0, 5), (6, 0), (3, 3), (4, 6), (2, 12), (0, 5000), (99_000, 100_000)]
)
def test_mcnemar_agrees_with_scipy(pair):
    assert mcnemar_p(*pair) == pytest.approx(binomtest(pair[0], sum(pair)).pvalue, rel=1e-8, abs=1e-300)


def test_the_design_effect_is_the_ratio_of_the_two_variances():
    groups = np.random.default_rng(0).permutation(np.arange(200) % 10)
    is_right = np.random.default_rng(1).random(200) < np.linspace(0.1, 0.9, 10)[groups]
    shares, p = [is_right[groups == g].mean() for g in range(10)], is_right.mean()
    assert design_effect(is_right, groups) == pytest.approx(np.var(shares, ddof=1) / 10 / (p * (1 - p) / 200))
    assert design_effect(np.array([[True, False] * 4, [True] * 8]), np.arange(8) // 2).tolist() == [1, 1]
    assert design_effect(is_right, 0 * groups) == 200
