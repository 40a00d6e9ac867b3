"""Pasting a description, and saving, editing or closing a job."""

from dataclasses import replace

import streamlit as st

from app.explorer import pickers
from app.explorer.session import showing_progress, workspace
from app.workflows import filtering, jobs, postings
from app.workflows.requests import Posting
from graphdb.jobs import Job

_EXAMPLE = "The job's title\nCompany: its name, to see who can introduce you\n\nThe description"
_PLACES = "Separate several with a semicolon. Leave it empty to search everywhere."


def pasted() -> Posting | None:
    """The description that this user pasted and has not saved."""
    return st.session_state.get("posting")


@st.dialog("Paste a description", width="medium")
def paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area("Description", height=260, placeholder=_EXAMPLE)
        places = st.text_input("Location", help=_PLACES)
        if st.form_submit_button("Find people", type="primary"):
            st.session_state.posting = postings.from_text(workspace(), text, _split(places))
            pickers.forget_job()
            st.rerun()


@st.dialog("Job", width="medium")
def edit(job: Job) -> None:
    choices = filtering.choices(workspace())
    with st.form("job", border=False):
        title = st.text_input("Title", job.title)
        left, right = st.columns(2)
        companies = list(dict.fromkeys([*filter(None, [job.company]), *choices.companies]))
        company = left.selectbox(
            "Company",
            companies,
            index=0 if job.company else None,
            accept_new_options=True,
            help="Its current staff are the people who can introduce you.",
        )
        places = right.text_input("Location", "; ".join(job.locations), help=_PLACES)
        known = list(dict.fromkeys([*job.skills, *choices.skills]))
        skills = st.multiselect("Skills", known, job.skills, accept_new_options=True, select_all=False)
        description = st.text_area("Description", job.description, height=200)
        with st.container(horizontal=True):
            saving = st.form_submit_button("Save job", type="primary")
            toggling = job.id and st.form_submit_button("Reopen job" if job.closed else "Close job")
    if not (saving or toggling):
        return
    with showing_progress():
        if toggling:
            jobs.set_closed(workspace(), job, not job.closed)
        else:
            edited = replace(
                job,
                title=title,
                description=description,
                company=company or "",
                locations=_split(places),
                skills=tuple(skills),
            )
            dropped = tuple(skill for skill in job.skills if skill not in skills)
            st.query_params["job"] = jobs.save(workspace(), edited, dropped)
            st.session_state.pop("posting", None)
    st.rerun()


def _split(places: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, places.split(";"))))
