"""The tables in data/. They are clean, so they need none of the reader's guessing."""

import csv
from functools import cache

import numpy as np

from bayesviz.core.checks.inputs import read_only
from bayesviz.datasets.dataset import Dataset
from bayesviz.datasets.names import find_name
from bayesviz.errors import InputError
from bayesviz.paths import ROOT

# Each table opens on the first two axes, and its 3-D view adds the third.
_AXES = {
    "iris": ("petal_length", "petal_width", "sepal_width"),
    "wine": ("alcohol", "flavanoids", "color_intensity"),
    "penguins": ("bill_length_mm", "flipper_length_mm", "bill_depth_mm"),
    "breast_cancer": ("worst_radius", "worst_concave_points", "worst_texture"),
}
BUNDLED = tuple(_AXES)


def bundled_named(typed: str) -> Dataset:
    if (name := find_name(typed, BUNDLED)) is None:
        raise InputError("no_such_table", path=typed, tables=BUNDLED)
    return bundled(name)


@cache
def bundled(name: str) -> Dataset:
    with (ROOT / "data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        (*columns, label), *rows = csv.reader(file)
    classes, codes = np.unique([row[-1] for row in rows], return_inverse=True)
    return Dataset(
        name=name,
        label=label,
        classes=tuple(classes.tolist()),
        codes=read_only(codes),
        columns=tuple(columns),
        values=read_only(np.array([[float(cell or "nan") for cell in row[:-1]] for row in rows])),
        default_features=tuple(columns),
        default_axes=_AXES[name],
        bundled=True,
    )
