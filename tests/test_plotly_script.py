"""The changes that we make to Plotly's script. tests/browser/test_start.py runs the result."""

import pytest

from bayesviz.chart.assets import PLOTLY
from bayesviz.chart.plotly_script import STREET_MAPS, lightened, on_demand, parsed_once, without

BUNDLE = PLOTLY.read_text("utf-8")


def test_every_change_finds_its_place_in_the_installed_plotly():
    assert len(on_demand(BUNDLE)) != len(BUNDLE)
    assert len(parsed_once(BUNDLE)) != len(BUNDLE)
    assert len(lightened(BUNDLE, with_3d=True)) < 0.7 * len(BUNDLE)
    assert len(lightened(BUNDLE, with_3d=False)) < 0.6 * len(BUNDLE)


@pytest.mark.parametrize(
    ("change", "known"),
    [
        (lambda bundle: without([STREET_MAPS], on_demand(bundle)), ".register(["),
        (lambda bundle: without([STREET_MAPS], on_demand(bundle)), 'moduleType:"trace"'),
        (parsed_once, "var Plotly=("),
        (parsed_once, "return Plotly;"),
    ],
)
def test_a_bundle_that_is_built_otherwise_is_served_as_it_is(change, known):
    other = BUNDLE.replace(known, f"{known[:-1]} {known[-1]}")
    unchanged = change(other) == other  # apart, or a failure would compare megabytes
    assert unchanged
