"""SPSS files, whole and damaged."""

import random

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from bayesviz.datasets.formats import spss
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.roles import build_dataset
from bayesviz.errors import InputError
from tests.datasets.samples import KINDS, VALUES, assert_trees, dataset, table

CODES = {1: "oak", 2: "elm", 3: "ash"}
TREES = pd.DataFrame({"length": VALUES[:, 0], "width": VALUES[:, 1], "kind": [1.0, 2.0, 3.0] * 8})


@pytest.fixture
def sav(tmp_path):
    def written(frame, labels=None, **options):
        path = tmp_path / "trees.sav"
        pyreadstat.write_sav(frame, path, variable_value_labels={"kind": CODES, **(labels or {})}, **options)
        return path.read_bytes()

    return written


@pytest.mark.parametrize("options", [{}, {"compress": True}, {"row_compress": True}])
def test_value_labels_name_the_classes(sav, options):
    assert_trees(dataset(sav(TREES, **options)))


def test_missing_codes_are_blank_and_their_labels_do_not_make_a_category(sav):
    frame = TREES.assign(
        width=TREES.width.mask(TREES.index == 4, 99), kind=TREES.kind.mask(TREES.index == 2, 9)
    )
    labels = {"width": {99: "not measured"}, "kind": {**CODES, 9: "no answer"}}
    data = dataset(sav(frame, labels, missing_ranges={"width": [99], "kind": [9]}))
    assert (data.classes, data.default_features) == (("ash", "elm", "oak"), ("length", "width"))
    assert np.argwhere(np.isnan(data.values)).tolist() == [[4, 1]]
    assert np.flatnonzero(data.codes < 0).tolist() == [2]


def test_a_labelled_scale_has_both_its_codes_and_its_labels(sav):
    frame = TREES.assign(shade=[1.0, 2.0] * 12, soil=[1.0, 1.0, 2.0, 2.0] * 6, note=KINDS)
    labels = {"shade": {1: "none", 2: "deep"}, "soil": {1: "wet", 2: "wet"}}
    read = table(sav(frame, labels, variable_measure={"shade": "ordinal", "soil": "nominal"}))
    data = build_dataset(read, "kind", Formulas("same = (shade == 2) == (shade == 'deep')"))
    assert data.values[:, data.columns.index("shade")].tolist() == frame.shade.tolist()
    assert data.levels("shade").names == ("deep", "none")
    assert data.levels("soil").names == ("wet (1)", "wet (2)")
    assert data.levels("same").names == ("true",)
    assert data.default_features == ("length", "width")


def test_the_usual_limits_hold(sav, monkeypatch):
    for module in ("formats.spss", "options"):
        monkeypatch.setattr(f"bayesviz.datasets.{module}.MAX_ROWS", 20)
    with pytest.raises(InputError, match="more rows than the limit"):
        table(sav(TREES))


@pytest.mark.parametrize("code", ["import os; os.abort()", "import time; time.sleep(60)"])
def test_a_reader_that_crashes_or_hangs_gives_a_refusal(sav, code, tmp_path, monkeypatch):
    (tmp_path / "child.py").write_text(code)
    monkeypatch.setattr(spss, "CHILD", tmp_path / "child.py")
    monkeypatch.setattr(spss, "LEAST_SECONDS", 0.5)
    with pytest.raises(InputError, match="damaged"):
        table(sav(TREES))


def test_damaged_files_are_read_or_refused(sav):
    content, chance, refused = sav(TREES), random.Random(0), 0
    damaged = [content[:200], content[:-30]]
    for _ in range(12):
        copy = bytearray(content)
        for at in chance.sample(range(4, 500), 3):
            copy[at] = chance.randrange(256)
        damaged.append(bytes(copy))
    for each in damaged:
        try:
            assert table(each).rows
        except InputError:
            refused += 1
    assert refused >= 2
