"""Results as text, tables and figures, with one module for each topic.

Figures are plain dictionaries in Plotly's format, which are far faster to make than go.Figure.
"""
