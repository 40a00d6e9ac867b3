"""why."""

import streamlit as st

from app.explorer import pickers


def show() -> None:
    st.title("why")
    pickers.pick_job()
