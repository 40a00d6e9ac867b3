"""shortlists."""

import streamlit as st

from app.explorer import pickers


def show() -> None:
    st.title("shortlists")
    pickers.pick_job()
