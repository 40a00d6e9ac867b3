"""candidates."""

import streamlit as st

from app.explorer import pickers


def show() -> None:
    st.title("candidates")
    pickers.pick_job()
