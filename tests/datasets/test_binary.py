"""The files of SPSS, Stata, SAS, R and MATLAB, and Parquet: whole, damaged and too large."""

import gzip
import io
import pickle
import random
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.io import savemat

from bayesviz.datasets.formats import binary
from bayesviz.datasets.options import Formulas
from bayesviz.datasets.prepared import prepare
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset
from bayesviz.errors import InputError
from tests.datasets.samples import KINDS, VALUES, assert_trees, dataset, said, table
from tests.datasets.writing import written

CODES = {1: "oak", 2: "elm", 3: "ash"}
TREES = pd.DataFrame({"length": VALUES[:, 0], "width": VALUES[:, 1], "kind": [1.0, 2.0, 3.0] * 8})


@pytest.fixture
def sav(tmp_path):
    def content(frame, labels=None, **options):
        path = tmp_path / "trees.sav"
        pyreadstat.write_sav(frame, path, variable_value_labels={"kind": CODES, **(labels or {})}, **options)
        return path.read_bytes()

    return content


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
    for module in ("formats.binary", "options"):
        monkeypatch.setattr(f"bayesviz.datasets.{module}.MAX_ROWS", 20)
    with pytest.raises(InputError, match="more rows than the limit"):
        table(sav(TREES))


@pytest.mark.parametrize("code", ["import os; os.abort()", "import time; time.sleep(60)"])
def test_a_reader_that_crashes_or_hangs_gives_a_refusal(sav, code, tmp_path, monkeypatch):
    (tmp_path / "child.py").write_text(code)
    monkeypatch.setattr(binary, "CHILD", tmp_path / "child.py")
    monkeypatch.setattr(binary, "LEAST_SECONDS", 0.5)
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


BY_R = Path(__file__).with_name("made_by_r")


@pytest.mark.parametrize("name", ["trees.rds", "workspace.rda"])
def test_rs_own_files_keep_their_types(name):
    read = read_file(str(BY_R / name))
    assert {name: (read[name].kind, read.text(name)) for name in read.names} == {
        "row_names": ("text", ["t1", "t2", "t3", "t4"]),
        "length": ("number", ["5.1", "6.2", "", "7.4"]),
        "rings": ("number", ["3", "", "5", "6"]),
        "kind": ("codes", ["oak", "elm", "", "épicéa"]),
        "shade": ("codes", ["low", "high", "medium", "low"]),
        "seen": ("date", ["2024-07-01", "", "1969-12-31", "2025-01-02"]),
        "felled": ("date", ["2024-07-01 23:30:00", *(f"2024-07-02 0{hour}:30:00" for hour in range(3))]),
        "took": ("duration", ["45:30:00", "01:00:00", "", "02:00:00"]),
        "alive": ("text", ["True", "False", "", "True"]),
        "note": ("text", ["a", "", "c", "d"]),
        "pair.1": ("number", ["1", "2", "3", "4"]),
        "pair.2": ("number", ["5", "6", "7", "8"]),
    }
    assert read.sheets == (("small", "trees") if name.endswith("rda") else ())
    prepared = prepare(read, Formulas("a = shade >= 'medium'; b = kind == 1"))
    assert prepared.table.text("a") == ["false", "true", "true", "false"]
    assert "true" not in prepared.table.text("b")


def matlab(**variables):
    savemat(stream := io.BytesIO(), variables, do_compression=True)
    return stream.getvalue()


def test_a_matlab_matrix_takes_the_vector_that_is_stored_after_it():
    content = matlab(train=VALUES[:12], trainLabels=[1, 2] * 6, test=VALUES[12:], testLabels=[3, 4] * 6, k=3)
    first, both = table(content), table(content, sheet=("train", "test"))
    assert (first.sheets, first.names) == (("train", "test"), ("column_1", "column_2", "column_3"))
    assert "“trainLabels” was taken" in said(first)
    assert both.text("column_3") == ["1", "2"] * 6 + ["3", "4"] * 6
    named = dataset(
        matlab(species=np.array(KINDS, dtype=object), meas=VALUES), names=("length", "width", "kind")
    )
    assert_trees(named)


def test_the_weight_is_found_behind_long_text_and_labels(sav):
    frame = TREES.assign(remark="x" * 300, freq=2.0, other=3.0)
    content = bytearray(
        sav(frame, column_labels={"length": "Length"}, missing_ranges={"width": [{"lo": 90, "hi": 99}]})
    )
    records = struct.unpack_from("<i", content, 68)[0]
    struct.pack_into("<i", content, 76, records - 1)
    assert table(bytes(content)).with_role("count") == "freq"


def test_an_odd_byte_is_told_apart_from_damage(sav):
    content = sav(TREES.assign(remark="n?e")).replace(b"n?e", b"n\xe9e")
    with pytest.raises(InputError, match="Choose its encoding"):
        table(content)
    assert table(content, encoding="Latin_1").text("remark")[0] == "née"


@pytest.mark.parametrize("name", ["dta", "xpt", "rds", "mat", "parquet"])
def test_every_kind_of_damaged_file_is_read_or_refused(name, tmp_path):
    content, chance = written(TREES, name, tmp_path).read_bytes(), random.Random(0)
    copy = bytearray(content)
    for at in chance.sample(range(130, len(content)), 12):
        copy[at] = chance.randrange(256)
    with suppress(InputError):
        assert table(bytes(copy)).rows
    with pytest.raises(InputError, match=r"damaged|no table"):
        table(content[:140])


@pytest.mark.parametrize("name", ["dta", "xpt", "rds", "mat", "parquet"])
def test_the_limits_hold_in_every_kind_of_file(name, tmp_path, monkeypatch):
    for module in ("formats.binary", "options"):
        monkeypatch.setattr(f"bayesviz.datasets.{module}.MAX_ROWS", 20)
    with pytest.raises(InputError, match="more rows than the limit"):
        read_file(str(written(TREES, name, tmp_path)))


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused():
    with pytest.raises(InputError, match="larger than the limit of 250 MB"):
        table(gzip.compress(b"RDX3\nX\n") + gzip.compress(bytes(30 << 20)) * 9)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(b"a,b\n1,2\n"),
        pickle.dumps(TREES),
        b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(3000),
        b"7z\xbc\xaf\x27\x1c" + random.Random(1).randbytes(300),
        b"ASCII SPSS PORT FILE" * 10,
        b"MATLAB 7.3 MAT-file" + bytes(500),
    ],
    ids=["gzip", "pickle", "png", "7z", "por", "matlab 7.3"],
)
def test_another_kind_of_file_is_told_so_and_not_to_change_its_encoding(content):
    with pytest.raises(InputError, match="cannot be read") as refusal:
        table(content)
    assert "encoding" not in str(refusal.value)
