"""The changes that we make to Plotly's script. tests/browser/test_start.py runs the result."""

import re
from importlib.metadata import version

import pytest

from bayesviz.chart.assets import PLOTLY
from bayesviz.chart.plotly_script import licence_of, script_for

BUNDLE = PLOTLY.read_text("utf-8")
known_version = pytest.mark.skipif(version("plotly") != "7.3.0", reason="this Plotly is served as it is")


@known_version
@pytest.mark.parametrize(("with_3d", "share"), [(True, 0.7), (False, 0.6)])
def test_every_edit_is_made_in_a_known_bundle_and_its_notices_stay(with_3d, share):
    script = script_for(BUNDLE, with_3d)
    assert len(script) < share * len(BUNDLE)
    assert [script.count(mark) for mark in (".kinds={", "var Plotly=(function(){", "Plotly;\n})));")] == [
        1
    ] * 3
    assert licence_of(script) == licence_of(BUNDLE)


@pytest.mark.parametrize("with_3d", [True, False])
def test_any_other_bundle_is_served_as_it_is(with_3d):
    other = BUNDLE + "\n"
    unchanged = script_for(other, with_3d) == other  # apart, or a failure would compare megabytes
    assert unchanged


def test_the_licence_has_every_notice_wherever_the_bundle_keeps_it():
    bundle = (
        "/** Own notice */\ncode();\n/*! First library */\n" + "code();" * 5000 + "\n/*! Last\nlibrary */"
    )
    licence = licence_of(bundle)
    assert "Permission is hereby granted" in licence
    assert re.findall(r"(Own|First|Last)\s", licence) == ["Own", "First", "Last"]
    assert "code()" not in licence
    assert "Permission is hereby granted" in licence_of("code();")
