"""Programs written against version 0.1.0 still work. tests/browser opens its links."""

import json
import re
from importlib.metadata import version

import pytest

from bayesviz.cli import main
from bayesviz.paths import ROOT
from tests.compatibility import cases
from tests.compatibility.released import RELEASED, assert_as_released


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    cases.write_tables(folder)
    return folder


@pytest.mark.parametrize("line", cases.COMMANDS)
def test_a_command_gives_what_it_gave(line, tables, monkeypatch):
    monkeypatch.chdir(tables)
    assert_as_released(cases.run_command(line), line)


@pytest.mark.parametrize("code", cases.CALLS)
def test_a_call_gives_what_it_gave(code):
    now = cases.run_call(code)
    if "test_where" in code and "rows" in now:  # the release left the test rows' results blank
        pairs = zip(now["rows"]["data"], RELEASED[code]["rows"]["data"], strict=True)
        now["rows"]["data"] = [new if old[1] else [new[0], *old[1:]] for new, old in pairs]
    assert_as_released(now, code)


def test_the_record_covers_every_name_of_the_released_reference():
    covered = set(re.findall(r"[\w-]+", json.dumps(RELEASED)))
    assert set((cases.HERE / "0.1.0.names").read_text().split()) - covered == set()


def test_the_command_the_package_and_the_changelog_give_one_version(capsys):
    assert main(["--version"]) == 0
    latest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert capsys.readouterr().out.split() == ["bayesviz", latest]
    assert version("bayesviz") == latest
