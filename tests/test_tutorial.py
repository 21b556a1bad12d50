"""The tutorial's commands print the numbers that its text quotes."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from bayesviz.cli import main

ROOT = Path(__file__).parents[1]
TABLE = "docs/tutorial.csv"
STEPS = (ROOT / "docs/tutorial.md").read_text("utf-8").split("\n## ")[1:]
COMMAND = re.compile(r"^```sh\nbayesviz (.*)\n```", re.MULTILINE)
RESULT = re.compile(r"\d+/\d+|\d+\.\d+%?|PAL-\d+")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a step's command beside a copy of the table, and return all that it prints."""
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    shutil.copy(ROOT / TABLE, TABLE)

    def run_step(step):
        (command,) = COMMAND.findall(step)
        assert main(shlex.split(command)) == 0
        return "".join(capsys.readouterr())

    return run_step


@pytest.mark.parametrize("step", STEPS[1:-1], ids=lambda step: step.splitlines()[0])
def test_a_step_prints_what_it_quotes(run, step):
    quoted = set(RESULT.findall(step))
    assert quoted
    assert quoted <= set(RESULT.findall(run(step)))


def test_the_file_is_read_as_the_first_step_says(run):
    printed = run(STEPS[0])
    for guess in ("A line above the table", "decimal mark", "“species”", "bird_id", "“set”", "4, 272"):
        assert guess in printed


def test_each_model_has_its_own_scores(run):
    printed = run(STEPS[2])
    models = re.findall(r"^\| ([\w ]+) \| (\d+) \| (\S+) \| (\S+) \|$", STEPS[2], re.MULTILINE)
    assert len(models) == 4
    for name, parameters, held_out, loss in models:
        assert re.search(rf"^{name} +{parameters} +\S+ +{held_out} +{loss}$", printed, re.MULTILINE)


def test_the_last_step_takes_the_printed_flags_and_writes_both_files(run):
    assert re.search(r'--picked \S+ --searched "\S+"', run(STEPS[3]))[0] in STEPS[-1]
    run(STEPS[-1])
    page = Path("report.html").read_text("utf-8")
    assert "Stepwise selection" in page
    quoted = RESULT.findall(STEPS[-1])
    assert quoted
    assert [result for result in quoted if result not in page] == []
    assert pd.read_csv("birds.csv", index_col="bird_id").held_out_decision["PAL-297"] == "Adelie"


def test_only_the_ids_and_the_sets_are_made_up():
    table = pd.read_csv(ROOT / TABLE, sep=";", decimal=",", skiprows=1).drop(columns=["bird_id", "set"])
    pd.testing.assert_frame_equal(table, pd.read_csv(ROOT / "data/penguins.csv"), check_like=True)
