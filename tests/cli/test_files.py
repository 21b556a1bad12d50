"""The commands on awkward tables, and the files that they write."""

import codecs
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bayesviz.cli import main
from bayesviz.paths import ROOT

AWKWARD = ROOT / "tests/datasets/awkward"
CASES = json.loads((AWKWARD / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_awkward_table_is_read_rightly_or_refused_with_flags_that_work(case, capsys, monkeypatch):
    monkeypatch.chdir(AWKWARD)
    command = ["evaluate", case["file"], "--json", *case.get("flags", [])]
    assert main(command) == (2 if case.get("refused") else 0)
    out, err = capsys.readouterr()
    assert case.get("says", "") in err
    if case.get("refused"):
        for way in filter(None, err.partition("Try: ")[2].split(" or ")):
            assert main([*command, *shlex.split(way)]) == 0
            assert json.loads(capsys.readouterr().out)["leave_one_out"]
        return
    found = json.loads(out)
    found |= {
        "feature_count": len(found["features"]),
        "class_names": found["classes"],
        "classes": len(found["classes"]),
        "test_correct": (found.get("test") or {}).get("correct"),
    }
    expected = {key: value for key, value in case.items() if key not in ("file", "flags", "says")}
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("flags", "features"),
    [
        ("--drop Sepal_Width,petal_length", ["sepal_length", "petal_width"]),
        ("--features petal_width,sepal_width --drop sepal_width", ["petal_width"]),
    ],
)
def test_drop_takes_columns_from_the_features(capsys, flags, features):
    assert main(["evaluate", "--json", *flags.split()]) == 0
    assert json.loads(capsys.readouterr().out)["features"] == features


def test_a_suggestion_keeps_what_was_dropped_before(capsys, tmp_path):
    header, *rows = (ROOT / "data/iris.csv").read_text().splitlines()
    copies = [f"{row.split(',')[0]},{row.split(',')[1]},{row}" for row in rows]
    (tmp_path / "t.csv").write_text("\n".join([f"-a,b,{header}", *copies]))
    command = ["evaluate", str(tmp_path / "t.csv"), "--drop", "b"]
    assert main(command) == 2
    ways = capsys.readouterr().err.split("Try: ")[1].split(" or ")
    assert any("--drop" in way for way in ways)
    assert {main([*command, *shlex.split(way)]) for way in ways} == {0}


def test_bom_only_adds_the_mark(tmp_path):
    (tmp_path / "new.csv").write_text("名前,petal_width\n桜,0.2\n", "utf-8")
    command = [sys.executable, "-m", "bayesviz", "classify", "iris", tmp_path / "new.csv"]
    plain, marked = (
        subprocess.run(command + more, cwd=ROOT, capture_output=True).stdout for more in ([], ["--bom"])
    )
    assert plain.decode().startswith("名前,")
    assert marked == codecs.BOM_UTF8 + plain


def test_export_replaces_a_page_and_no_other_kind_of_file(tmp_path, capsys):
    table, page, link = tmp_path / "other.csv", tmp_path / "page.html", tmp_path / "link.html"
    table.write_text("a,b\n")
    page.write_text("old")
    page.chmod(0o640)
    link.symlink_to(page)
    assert main(["export", "-o", str(table)]) == 2
    assert "not a web page" in capsys.readouterr().err
    assert table.read_text() == "a,b\n"
    assert main(["export", "-o", str(link)]) == 0
    assert page.read_text("utf-8").lower().startswith("<!doctype html")
    assert (link.is_symlink(), page.stat().st_mode & 0o777) == (True, 0o640)


def test_a_failed_export_leaves_the_old_page_and_nothing_else(tmp_path, monkeypatch, capsys):
    def fill_the_disk(file, content):
        file.write_text("a fragment")
        raise OSError(28, "No space left on device")

    (page := tmp_path / "page.html").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert main(["export", "-o", str(page)]) == 2
    assert "No space left" in capsys.readouterr().err
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"page.html": "old"}


def test_rows_skipped_before_a_refusal_are_told(capsys, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c,class\n1.5,2,4,oak\n2.5,1,3,\n3.5,7,1,elm\n4.5,3,9,\n")
    assert main(["evaluate", str(tmp_path / "t.csv")]) == 2
    assert "2 rows were skipped" in capsys.readouterr().err
