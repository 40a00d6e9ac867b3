"""Saving and rejecting a candidate, wherever one is shown."""

import streamlit as st

from app.explorer.session import shown_name, workspace
from app.explorer.text import markdown
from app.workflows import shortlisting
from graphdb.cards import Card
from graphdb.shortlists import REJECTED, SAVED

_REASONS = ["Missing skills", "Too junior", "Too senior", "Location", "Not interested", "Not available"]


def buttons(job_id: str, card: Card) -> None:
    hint = None if job_id else "Save the description as a job first."
    saved = card.stage not in (None, REJECTED)
    st.button(
        "Saved" if saved else "Save",
        key=f"save-{card.id}",
        icon=":material/bookmark_added:" if saved else ":material/bookmark_add:",
        size="medium",
        disabled=saved or not job_id,
        help=hint,
        on_click=lambda: shortlisting.move(workspace(), job_id, card.id, SAVED),
    )
    if st.button(
        "Reject",
        key=f"reject-{card.id}",
        icon=":material/block:",
        size="medium",
        disabled=card.stage == REJECTED or not job_id,
        help=hint,
    ):
        _reject(job_id, card)


@st.dialog("Reject for this job")
def _reject(job_id: str, card: Card) -> None:
    st.markdown(
        f"**{markdown(shown_name(card.id, card.name))}** leaves this job's list. Shortlists can undo it."
    )
    with st.form("reject", border=False):
        reason = st.pills("Reason", _REASONS)
        detail = st.text_input("In your own words")
        if st.form_submit_button("Reject", type="primary"):
            shortlisting.reject(workspace(), job_id, card.id, ": ".join(filter(None, [reason, detail])))
            st.rerun()
