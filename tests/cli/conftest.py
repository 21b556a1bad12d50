"""Run a command in a folder that holds the sample tables."""

import shlex
import shutil
from pathlib import Path

import pytest

from bayesviz.cli import main
from tests.clinic import clinic

TABLES = Path(__file__).with_name("tables")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    shutil.copytree(TABLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    clinic().to_csv("clinic.csv", index=False)

    def command(line, code=0):
        assert main(shlex.split(line)) == code
        return capsys.readouterr()

    return command
