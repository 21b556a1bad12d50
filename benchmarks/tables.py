"""Seeded tables to serve and to upload."""

import numpy as np
import pandas as pd


def random_csv(rows: int, features: int, seed: int = 0) -> bytes:
    """Three overlapping classes with unequal covariances, and measurements to four decimal places."""
    generator = np.random.default_rng(seed)
    codes, values = generator.integers(3, size=rows), generator.normal(size=(rows, features))
    for k in range(3):
        mixing = np.eye(features) + generator.normal(size=(features, features)) / (2 * np.sqrt(features))
        values[codes == k] = values[codes == k] @ mixing + 2 * generator.normal(size=features) / np.sqrt(
            features
        )
    frame = pd.DataFrame(values.round(4), columns=[f"x{j + 1}" for j in range(features)])
    return frame.assign(species=np.array(["ash", "beech", "cedar"])[codes]).to_csv(index=False).encode()


def survey_csv(rows: int, features: int, classes: int) -> bytes:
    """Correlated measurements near 50, a category `soil`, and 150 trays that could be groups."""
    generator = np.random.default_rng(rows)
    codes = generator.integers(classes, size=rows)
    mixing = np.eye(features) + generator.normal(size=(features, features)) / np.sqrt(4 * features)
    means = 2 * generator.normal(size=(classes, features)) / np.sqrt(features)
    values = 50 + generator.normal(size=(rows, features)) @ mixing + means[codes]
    frame = pd.DataFrame(values.round(3), columns=[f"x{j + 1}" for j in range(features)]).assign(
        soil=generator.choice(["clay", "loam", "sand"], rows),
        tray=[f"t{row % 150}" for row in range(rows)],
        species=[f"kind_{code}" for code in codes],
    )
    return frame.to_csv(index=False).encode()
