"""The entry point for `streamlit run app.py`. The `bayesviz` command runs this same file."""

import gc

import streamlit as st
from starlette.middleware import Middleware

from bayesviz.ui.server import IgnoreClosedConnections, OnePage, routes
from bayesviz.ui.shell import main

app = st.App(main, routes=routes(), middleware=[Middleware(IgnoreClosedConnections), Middleware(OnePage)])

# Every visitor waits while Python looks for garbage. The imported modules hold none, so it can skip them.
gc.freeze()
