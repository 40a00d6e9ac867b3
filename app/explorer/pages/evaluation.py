"""Evaluation: the report of the latest `nearhire evaluate`."""

import streamlit as st

from app.explorer.session import workspace
from app.workflows import evaluating


def show() -> None:
    file = evaluating.report_file(workspace())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Evaluation")
        if file.exists():
            st.download_button(
                "Download", file.read_bytes, file.name, "text/html", icon=":material/download:"
            )
    if file.exists():
        st.iframe(file)
    else:
        st.info("Nothing has been compared yet. Run `nearhire evaluate`, and its report shows here.")
