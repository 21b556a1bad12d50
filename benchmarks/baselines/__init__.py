"""The dashboard's first screen as it would usually be written in Streamlit, to measure ours against."""
