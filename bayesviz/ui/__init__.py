"""The dashboard: the only part of bayesviz that imports Streamlit. Start reading at shell.py."""
