"""The entry point for `streamlit run app.py`. The `bayesviz` command runs this same file."""

import gc

import streamlit as st
from starlette.middleware import Middleware

from bayesviz.ui.server import CompressedFiles, IgnoreClosedConnections, OnePage, routes
from bayesviz.ui.shell import main

layers = (IgnoreClosedConnections, CompressedFiles, OnePage)
app = st.App(main, routes=routes(), middleware=[Middleware(layer) for layer in layers])

# Every visitor waits while Python looks for garbage. The imported modules hold none, so it can skip them.
gc.freeze()
