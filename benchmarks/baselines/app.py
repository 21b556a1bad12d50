"""Iris's decision regions with Streamlit's own widgets, scikit-learn's QDA and `st.plotly_chart`.

`streamlit run app.py` is the baseline: one contour trace of the regions, and one of each class's density.
`streamlit run app.py -- --lean` is the lean baseline: one heatmap of the regions, and no contours.
"""

import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

GRID = 300
COLOURS = ["#0072b2", "#e69f00", "#009e73"]


@st.cache_data
def iris() -> tuple[pd.DataFrame, pd.Series, list[str]]:
    data = load_iris(as_frame=True)
    return (
        data.data.rename(columns=lambda name: name.removesuffix(" (cm)")),
        data.target,
        [*data.target_names],
    )


def decision_map(plane: pd.DataFrame, y: pd.Series, classes: list[str], priors: list[float]) -> go.Figure:
    X = plane.to_numpy()
    model = QuadraticDiscriminantAnalysis(priors=priors, store_covariance=True).fit(X, y)
    xs, ys = (np.linspace(column.min() - 0.5, column.max() + 0.5, GRID) for column in X.T)
    grid = np.dstack(np.meshgrid(xs, ys))
    decisions = model.predict(grid.reshape(-1, 2)).reshape(GRID, GRID)

    common = {"x": xs, "y": ys, "showscale": False, "hoverinfo": "skip"}
    regions = {**common, "z": decisions, "colorscale": COLOURS, "zmin": 0, "zmax": 2, "opacity": 0.25}
    if "--lean" in sys.argv:
        traces = [go.Heatmap(regions)]
    else:
        traces = [go.Contour(regions, contours={"start": 0.5, "end": 1.5, "size": 1})]
        for mean, covariance, colour in zip(model.means_, model.covariance_, COLOURS, strict=True):
            density = multivariate_normal(mean, covariance).pdf(grid)
            traces.append(
                go.Contour(common, z=density, ncontours=4, contours_coloring="lines", colorscale=[colour] * 2)
            )
    for k, (name, colour) in enumerate(zip(classes, COLOURS, strict=True)):
        traces.append(
            go.Scatter(x=X[y == k, 0], y=X[y == k, 1], name=name, mode="markers", marker_color=colour)
        )
    layout = {"xaxis_title": plane.columns[0], "yaxis_title": plane.columns[1], "margin": {"t": 10}}
    return go.Figure(traces, layout)


def main() -> None:
    st.set_page_config("Baseline", layout="wide")
    table, y, classes = iris()
    features = [name for name in table.columns if st.sidebar.checkbox(name, value=True)]
    weights = [st.sidebar.slider(f"Prior of {name}", 0.01, 1.0, 0.33) for name in classes]
    priors = [weight / sum(weights) for weight in weights]
    if len(features) < 2:
        st.warning("Tick at least two features.")
        return
    st.plotly_chart(decision_map(table[features[-2:]], y, classes, priors), key="map")
    X = table[features].to_numpy()
    correct = (QuadraticDiscriminantAnalysis(priors=priors).fit(X, y).predict(X) == y).sum()
    st.text(f"{correct}/{len(y)} correct with {', '.join(features)}")
    st.text("Priors: " + ", ".join(f"{prior:.4f}" for prior in priors))


if __name__ == "__main__":
    main()
