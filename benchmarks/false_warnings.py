"""How often QDA is said to be too sure on tables that really are Gaussian.

Run it with `python -m benchmarks.false_warnings`.
"""

import numpy as np

from bayesviz import core
from bayesviz.core.arrays import Floats, Ints
from bayesviz.evaluation.calibration import Calibration

TABLES = 2000


def gaussian_table(seed: int, rows_per_feature: int) -> tuple[Floats, Ints]:
    """Two to five unequal classes, from overlapping to far apart, on 1 to 10 features."""
    generator = np.random.default_rng(seed)
    K, d, distance = int(generator.integers(2, 6)), int(generator.integers(1, 11)), generator.uniform(0.5, 5)
    counts = (rows_per_feature * d * generator.uniform(1, 3, K)).astype(np.intp)
    shapes = np.eye(d) + 0.4 * generator.normal(size=(K, d, d)) / np.sqrt(d)
    means = distance * generator.normal(size=(K, d)) / np.sqrt(d)
    X = np.vstack([generator.normal(size=(counts[k], d)) @ shapes[k] + means[k] for k in range(K)])
    return X, np.repeat(np.arange(K), counts)


def is_warned(X: Floats, y: Ints) -> bool:
    return Calibration.of(core.leave_one_out(X, y), y, np.bincount(y)).overconfident is not None


if __name__ == "__main__":
    for rows in (100, 30, 10, 3):
        warned = sum(is_warned(*gaussian_table(seed, rows)) for seed in range(TABLES))
        print(f"At least {rows} rows for each class and feature: {warned} of {TABLES} tables")
