"""A load or a training in the background. Everyone sees its progress, and whoever began it, its outcome."""

from collections.abc import Callable

import streamlit as st

from app.explorer.session import contained, workspace
from app.explorer.text import markdown
from app.workflows import tasks


def begin(title: str, work: Callable[[], str]) -> None:
    """`work` runs outside Streamlit, and returns a sentence that says what it did."""
    st.session_state.task = tasks.start(workspace(), title, work)
    st.rerun()


def is_busy() -> bool:
    """Shows the progress, if so."""
    if task := tasks.running(workspace()):
        _progress(task)
    return bool(task)


def show_outcome() -> None:
    if task := st.session_state.pop("task", None):
        with contained():
            st.success(markdown(task.outcome.result()), icon=":material/check_circle:")


@st.fragment(run_every=2)  # each run takes time from the work, which shares this process
def _progress(task: tasks.Task) -> None:
    if task.outcome.done():
        st.rerun()
    with st.status(task.title, expanded=True):
        st.caption("You can leave this page. The work goes on.")
        latest = {step.title: step for step in task.steps[:]}
        for title, step in latest.items():
            if step.finished:
                st.markdown(f":green[:material/check:] {markdown(title)}")
            else:
                st.progress(min(step.done / step.total, 1.0) if step.total else 0.0, markdown(title))
