"""What a first visit is spared."""

STARTED = "Object.keys(Plotly.PlotSchema.get().traces).sort()"


def test_plotly_starts_only_the_kinds_of_trace_that_are_drawn(visit):
    visitor = visit()
    assert visitor.page.evaluate(STARTED) == ["scatter"]
    visitor.click_text("3-D")
    assert visitor.page.evaluate(STARTED) == ["mesh3d", "scatter", "scatter3d"]
    kept = "Object.keys(Plotly.kinds).filter((kind) => !/(scatter|choropleth|density)map/.test(kind))"
    misnamed = f"{kept}.filter((kind) => Plotly.kinds[kind]().name !== kind)"
    assert visitor.page.evaluate(misnamed) == []
