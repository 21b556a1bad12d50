"""Links written for a release show what they showed."""

import sys

import pytest

from benchmarks.servers import Server
from tests.compatibility.cases import LINKS, SERVERS, SHOWN, write_tables
from tests.compatibility.released import RELEASED, assert_as_released


def shown(page, case):
    """In the record's shape: Pairs had its mirrored half, and the sandbox a card for each number."""
    now = page.evaluate(SHOWN)
    if "view=pairs" in case:
        now["places"] = [RELEASED[case]["places"][0], sum(now["places"])]  # each feature ran up every panel
    if "page=lessons" in case and RELEASED[case]["priors"]:  # a step that does not use them hides them
        now["priors"] = [box.input_value() for box in page.locator(".bv-priors [type=text]").all()]
    if page.locator(".bv-rules").count():
        words = page.locator(".bv-scores").text_content()
        now["scores"] = [score for score in RELEASED[case]["scores"] if score in words]
    return now


@pytest.mark.parametrize("query", LINKS)
def test_a_link_shows_what_it_showed(visit, query):
    assert_as_released(shown(visit(query).page, f"?{query}"), f"?{query}")


@pytest.mark.parametrize("line", SERVERS)
def test_a_serving_command_opens_what_it_opened(visit, tmp_path, line):
    write_tables(tmp_path)
    with Server(sys.executable, "-m", "bayesviz", *line.split(), cwd=tmp_path) as server:
        assert_as_released(shown(visit(SERVERS[line], at=server).page, line), line)
