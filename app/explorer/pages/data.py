"""Data and models: what is loaded, the uploads, and the model with its training."""

import streamlit as st

from app.explorer import model_card, running, uploads
from app.explorer.session import workspace
from app.workflows import inventory

_STEPS = {
    "1. Upload": "Tables of people, jobs and connections, résumés, or LinkedIn archives.",
    "2. Train": "The model learns from profiles and who knows whom. It needs no application history.",
    "3. Find candidates": "Pick a job or paste a description, and get a ranked list with reasons.",
}


def show() -> None:
    st.title("Data and models")
    if running.is_busy():
        return
    running.show_outcome()
    if inventory.is_empty(workspace()):
        _how_to_begin()
    else:
        contents = inventory.contents(workspace())
        for column, (name, count) in zip(st.columns(len(contents)), contents.items(), strict=True):
            column.metric(name, f"{count:,}", border=True)
        with st.container(border=True):
            model_card.show()
    with st.container(border=True):
        uploads.show()


def _how_to_begin() -> None:
    for column, (title, sentence) in zip(st.columns(3, border=True), _STEPS.items(), strict=True):
        column.subheader(title, anchor=False)
        column.markdown(sentence)
    st.caption("To look around with invented people first, run `nearhire demo` in a terminal.")
