"""The one change that we make to Plotly's script. tests/browser/test_start.py runs the result."""

from bayesviz.chart.assets import PLOTLY
from bayesviz.chart.plotly_script import on_demand


def test_a_bundle_that_is_built_otherwise_is_served_as_it_is():
    bundle = PLOTLY.read_text("utf-8")
    assert len(on_demand(bundle)) != len(bundle)
    for known in (".register([", 'moduleType:"trace"'):
        other = bundle.replace(known, f"{known[:-1]} {known[-1]}")
        unchanged = on_demand(other) == other  # apart, or a failure would compare megabytes
        assert unchanged, known
