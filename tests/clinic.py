"""A seeded table that has a use for every role, and what plain refits make of it under any settings."""

from dataclasses import dataclass
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd

from bayesviz.datasets.source import Source
from tests.analyses import analysis_at
from tests.oracles import plain_decide, plain_held_out, plain_mixed

MEASUREMENTS = ["height", "dose", "pulse"]
OPTIONS = [
    "shrinkage=0.3",
    "group=patient",
    "drop=year",  # which leaves the patient as the group by default
    "folds=4&seed=3",
    "log=dose",
    "category=ward,grade",
    "indicator=smoker",
    "test_where=year=2005",
    "pooling=1&dimensions=1",
    "pooling=1&dimensions=1&shrinkage=0.2&group=patient&category=ward&test_where=year=2005",
    "features=ward,smoker&smoothing=0.01",
    "features=dose,ward&log=dose&group=patient&folds=3&pooling=1",
    "shrinkage=0.1&group=patient&log=dose&category=ward,grade&indicator=smoker&test_where=year=2005&ddof=1",
    "shrinkage=0.5&covariance=diagonal&category=ward&priors=1,2,4",
]


def clinic(seed=0):
    """Twelve patients with eight rows each. One ward has a single row, and one has test rows only."""
    generator, patient = np.random.default_rng(seed), np.arange(96) // 8
    k = generator.permutation(np.arange(96) % 3)
    own = generator.normal(size=(12, 3))[patient]
    height, dose, pulse = (own + generator.normal(size=(96, 3)) + k[:, None] * [1, 0.7, -0.8]).T
    ward = np.array(["east", "north", "west", "yard"])[(k + generator.integers(3, size=96)).clip(0, 3)]
    ward[[5, 95]] = "attic", "zone"
    columns = {
        "patient": [f"p{each:02}" for each in patient],
        "height": height.round(3),
        "ward": ward,
        "dose": np.exp(dose).round(4),
        "smoker": np.where(generator.random(96) < 0.3 + 0.2 * k, "yes", "no"),
        "pulse": pulse.round(3),
        "grade": 10 * generator.integers(1, 4, size=96),
        "year": np.where(patient >= 9, 2005, 2004),
        "outcome": np.array(["fair", "good", "poor"])[k],
    }
    return pd.DataFrame(columns)


def with_usual_features(query):
    """The rows count as independent, unless the query has a group or its own `drop`."""
    if "group=" not in query and "drop=" not in query:
        query = f"drop=patient&{query}"
    return query if "features=" in query else f"features={','.join(MEASUREMENTS)}&{query}"


def clinic_at(query, frame=None):
    content = (clinic() if frame is None else frame).to_csv(index=False).encode()
    return analysis_at(with_usual_features(query), Source("clinic.csv", content, label="outcome").dataset)


@dataclass
class Plain:
    """Worked out from the frame and the query alone, but for the dealing of seeded folds."""

    query: str

    def __post_init__(self):
        self.given = given = dict(parse_qsl(with_usual_features(self.query)))
        self.frame = frame = clinic()
        named = (given.get(key, "") for key in ("features", "category", "indicator"))
        self.features = [name for names in named for name in names.split(",") if name]
        self.test = (frame.year == 2005).to_numpy() & ("test_where" in given)
        self.y = pd.factorize(frame.outcome, sort=True)[0]
        self.priors = (
            [float(x) for x in given["priors"].split(",")]
            if "priors" in given
            else np.bincount(self.y[~self.test])
        )
        self.is_grouped = given.get("drop") != "patient"
        self.folds = frame.patient[~self.test].to_numpy() if self.is_grouped else None
        if "folds" in given:
            self.folds = clinic_at(self.query).fit.rows.scheme.folds.numbers

    def _arguments(self, features):
        given, features = self.given, list(features or self.features)
        worded = [name for name in features if name in ("ward", "smoker", "grade")]
        columns = [
            pd.factorize(self.frame[name], sort=True)[0] if name in worded else self.frame[name]
            for name in features
        ]
        X = np.column_stack(
            [np.log(x) if name == given.get("log") else x for name, x in zip(features, columns, strict=True)]
        )
        categories = [features.index(name) for name in worded if name != given.get("indicator")]
        numbers = (float(given.get(key, 0)) for key in ("pooling", "ddof", "shrinkage", "dimensions"))
        model = (given.get("covariance", "full"), *numbers)
        return X, model, {"categories": categories, "smoothing": float(given.get("smoothing", 1))}

    def log_likelihood(self, features=None):
        """Of every row, test rows included."""
        X, model, more = self._arguments(features)
        return plain_mixed(X[~self.test], self.y[~self.test], X, *model, **more)

    def held_out(self, features=None):
        X, model, more = self._arguments(features)
        return plain_held_out(X[~self.test], self.y[~self.test], self.folds, *model, **more)

    def scores(self, features=None):
        """Correct rows in training, held out, and among the test rows."""
        right = plain_decide(self.log_likelihood(features), self.priors) == self.y
        held_out = plain_decide(self.held_out(features), self.priors) == self.y[~self.test]
        return int(right[~self.test].sum()), int(held_out.sum()), int(right[self.test].sum())


def noise():
    """Random numbers, with the classes dealt out in turn. Only a search can find a good score in them."""
    table = pd.DataFrame(np.random.default_rng(3).normal(size=(40, 9)).round(3)).add_prefix("gene_")
    return table.assign(**{"class": [*"AB"] * 20})
