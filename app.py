"""The entry point for `streamlit run app.py`. The `bayesviz` command runs this same file."""

import streamlit as st

from bayesviz.ui.server import routes
from bayesviz.ui.shell import main

app = st.App(main, routes=routes())
