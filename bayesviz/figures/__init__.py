"""Numbers in, Plotly figures out. Figures are plain dictionaries, which cost far less than go.Figure."""
