"""Put HTML of our own on a Streamlit page."""

import streamlit as st
from markupsafe import Markup

from bayesviz.figures.markup import *  # noqa: F403
from bayesviz.figures.markup import tag


def show(*parts: Markup) -> None:
    st.html(tag("div", *parts, class_="bv"))


def fold(title: str) -> None:
    """Shows on a phone only, where the styles hide some of its neighbours until it is opened."""
    st.html(tag("details", tag("summary", title), class_="bv-fold"))
