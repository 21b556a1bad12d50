"""Limits, and input that is not a table at all."""

import random
import subprocess
import sys

import pytest

from bayesviz.datasets.options import (
    DECIMALS,
    ENCODINGS,
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    SEPARATORS,
    Formulas,
    ReadOptions,
)
from bayesviz.datasets.prepared import prepare
from bayesviz.datasets.reader import read_file
from bayesviz.datasets.roles import build_dataset, choose_class
from bayesviz.errors import InputError
from tests.datasets.samples import (
    CSV,
    NAMES,
    ROWS,
    dataset,
    match_labels,
    match_rows,
    read_table,
    said,
    table,
    workbook,
)
from tests.datasets.test_layouts import SAME

PIECES = [
    *",;\t |\n\n\r\"'#%-.0\0{",
    "",
    "NA",
    "1e999",
    "1e308",
    "1,234",
    "５",
    "Total",
    "kind",
    "@data",
    "\ufeff",
]
SEEDS = [*(text.encode() for text in SAME.values() if len(text) < 2000), workbook({"Data": [NAMES, *ROWS]})]
TREES = dataset(CSV)


def damaged(rng):
    if rng.random() < 0.2:
        return "".join(rng.choices(PIECES, k=rng.randrange(30))).encode()
    content = bytearray(rng.choice(SEEDS))
    if rng.random() < 0.3:
        del content[rng.randrange(120) :]
    for _ in range(rng.randrange(6)):
        at = rng.randrange(len(content) + 1)
        piece = rng.choice(PIECES).encode() if rng.random() < 0.9 else rng.randbytes(2)
        content[at : at + rng.choice([0, 1, 3, 20])] = piece
    return bytes(content)


def try_everything(seed):
    rng = random.Random(seed)
    choices = [(True, False), SEPARATORS, DECIMALS, ENCODINGS]
    options = ReadOptions(*(rng.choice(each) if rng.random() < 0.15 else None for each in choices))
    try:
        read = read_table(damaged(rng), "any", options)
    except InputError as error:
        return [str(error)]
    assert choose_class(prepare(read, Formulas(count="")), None)[0] in (None, *read.names)
    assert len(set(read.names)) == len(read.preview(1)[0])
    assert all(len(read.text(name)) == read.rows for name in read.names)
    outcomes = []
    for step in (
        lambda: said(build_dataset(read)),
        lambda: said(match_rows(read, TREES, TREES.columns)),
        lambda: str(match_labels(read, TREES)),
    ):
        try:
            outcomes.append(step())
        except InputError as error:
            outcomes.append(str(error))
    return outcomes


@pytest.mark.parametrize("block", range(6))
def test_any_bytes_give_a_table_or_our_own_error(block):
    for seed in range(100 * block, 100 * (block + 1)):
        assert try_everything(seed)


def test_the_row_limit_is_exact():
    assert table("a,b\n" + "1,2\n" * MAX_ROWS).rows == MAX_ROWS
    with pytest.raises(InputError, match="500,000"):
        table("a,b\n" + "1,2\n" * (MAX_ROWS + 1))


def test_the_column_limit_is_exact():
    assert len(table(",".join("1" * MAX_COLUMNS)).names) == MAX_COLUMNS
    for count in (MAX_COLUMNS + 1, 100 * MAX_COLUMNS):
        with pytest.raises(InputError, match="1,000"):
            table(",".join("1" * count))


def test_paths_that_cannot_be_read(tmp_path):
    large = tmp_path / "large.csv"
    with large.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for path, words in (
        (large, "50 MB"),
        (tmp_path, "folder"),
        (tmp_path / "none", "no file"),
        ("a\0", "no file"),
    ):
        with pytest.raises(InputError, match=words):
            read_file(str(path))


def test_the_name_has_no_folder():
    assert read_table(CSV.encode(), "C:\\data/trees.csv").name == "trees.csv"


@pytest.mark.parametrize(
    "options",
    [{"separator": ":"}, {"decimal": "."}, {"encoding": "klingon"}, {"encoding": "hex"}, {"header": "yes"}],
)
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options.values()))):
        ReadOptions(**options)


def test_a_wrong_encoding_is_named():
    with pytest.raises(InputError, match="utf-8"):
        table("花,x\n".encode("cp932"), encoding="utf-8")


def test_the_light_modules_load_no_parser():
    modules = ", ".join(f"bayesviz.datasets.{name}" for name in ("bundled", "names", "options"))
    modules += ", bayesviz.render.csv_files, bayesviz.session, bayesviz.ui.shell"
    script = (
        f"import sys, {modules}; assert not {{'pyarrow', 'pandas', 'python_calamine'}} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
