"""Find a job or a person by typing part of the name. The choice is kept in the page's address."""

import streamlit as st

from app.explorer.session import shown_name, workspace
from app.explorer.text import dotted, markdown
from app.workflows import searching
from graphdb.schema import JOB, MEMBER, NodeType
from graphdb.search import Found


def pick_job(label: str = "Job", parameter: str = "job", *, suggest: bool = True) -> Found | None:
    """The job stays chosen from page to page."""
    if parameter not in st.query_params and (last := st.session_state.get("last-job")):
        st.query_params[parameter] = last
    job = pick(JOB, label, parameter, "Type part of a job's title or company", suggest=suggest)
    st.session_state["last-job"] = job and job.id
    return job


def forget_job() -> None:
    st.query_params.pop("job", None)
    st.session_state.pop("last-job", None)


def pick_person(label: str = "Person", parameter: str = "member", *, suggest: bool = False) -> Found | None:
    return pick(MEMBER, label, parameter, "Type part of a name or title", suggest=suggest)


def pick(node: NodeType, label: str, parameter: str, hint: str, *, suggest: bool = False) -> Found | None:
    """A search box, and the node that `?parameter=` names. `suggest` lists some while none is chosen."""
    id = st.query_params.get(parameter)
    chosen = searching.named(workspace(), node, id) if id else None
    _search(node, label, parameter, hint, suggest and not chosen)
    if id and not chosen:
        st.warning(f"This link names a {node.label.lower()} that is not available.")
    return chosen


def name_of(node: NodeType, found: Found) -> str:
    return shown_name(found.id, found.name) if node == MEMBER else found.name or f"{node.label} {found.id}"


@st.fragment
def _search(node: NodeType, label: str, parameter: str, hint: str, suggest: bool) -> None:
    key = f"search-{parameter}"
    typed = st.text_input(label, key=key, type="search", live=True, placeholder=hint).strip()
    if st.session_state.pop("picked", False):
        st.rerun()
    if not (typed or suggest):
        return
    results = searching.search(workspace(), node, typed)
    with st.container(key=f"found-{parameter}", border=True, gap=None):
        for found in results:
            detail = markdown(dotted(*found.details))
            st.button(
                f"**{markdown(name_of(node, found))}**" + (f" &ensp;:gray[{detail}]" if detail else ""),
                key=f"{key}-{found.id}",
                type="tertiary",
                width="stretch",
                size="medium",
                on_click=_choose,
                args=(key, parameter, found.id),
            )
        if not results:
            st.caption("Nothing found.")


def _choose(key: str, parameter: str, id: str) -> None:
    st.query_params[parameter] = id
    st.session_state.update({key: "", "picked": True})
