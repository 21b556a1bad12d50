"""Links written for a release show what they showed."""

import sys

import pytest

from benchmarks.servers import Server
from tests.compatibility.cases import LINKS, SERVERS, SHOWN, write_tables
from tests.compatibility.released import assert_as_released


@pytest.mark.parametrize("query", LINKS)
def test_a_link_shows_what_it_showed(visit, query):
    assert_as_released(visit(query).page.evaluate(SHOWN), f"?{query}")


@pytest.mark.parametrize("line", SERVERS)
def test_a_serving_command_opens_what_it_opened(visit, tmp_path, line):
    write_tables(tmp_path)
    with Server(sys.executable, "-m", "bayesviz", *line.split(), cwd=tmp_path) as server:
        assert_as_released(visit(SERVERS[line], at=server).page.evaluate(SHOWN), line)
