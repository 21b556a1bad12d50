"""The entry point for `streamlit run app.py`. The `bayesviz` command runs this same file."""

import streamlit as st
from starlette.middleware import Middleware

from bayesviz.ui.server import IgnoreClosedConnections, routes
from bayesviz.ui.shell import main

app = st.App(main, routes=routes(), middleware=[Middleware(IgnoreClosedConnections)])
