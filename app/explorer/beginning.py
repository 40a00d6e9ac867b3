"""What a page shows in place of results while there is no model."""

import streamlit as st

from app.explorer import links
from app.explorer.session import workspace
from app.workflows import models


def has_model(needed_for: str) -> bool:
    """`needed_for` ends the sentence "Train the model to see ..."."""
    if not (model := models.published(workspace())):
        st.caption(f"Train the model to see {needed_for}.")
        links.link(links.DATA, "Go to training", ":material/arrow_forward:")
    return bool(model)
