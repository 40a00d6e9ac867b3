"""The filters of a job's list. Each job remembers its own while the browser tab is open."""

from collections.abc import Sequence

import streamlit as st

from app.explorer.session import workspace
from app.explorer.text import chips, markdown
from app.workflows import filtering
from app.workflows.filtering import Filters
from graphdb.jobs import Job


def ask(job: Job) -> Filters:
    choices, usual_km = filtering.choices(workspace()), workspace().settings.matching.commute_km

    def kept(name: str) -> dict:
        return {"key": f"{_prefix(job)}{name}", "persist_state": "session"}

    def several(label: str, options: Sequence[str]) -> list[str]:
        if not options:
            return []
        return st.multiselect(
            label,
            options,
            placeholder="Any",
            accept_new_options=True,
            select_all=False,
            **kept(label),
        )

    with st.popover("Filters", icon=":material/tune:", size="medium"), st.container(width=560):
        with st.grid(2):
            near = st.text_input("Near", placeholder="; ".join(job.locations) or "A place", **kept("near"))
            km = st.number_input("Radius in km", 1.0, None, float(usual_km), 10.0, "%.0f", **kept("km"))
            skills = several("Must-have skills", list(dict.fromkeys([*job.skills, *choices.skills])))
            companies = several("Works or worked at", choices.companies)
            schools = several("Studied at", choices.schools)
            columns = {name: several(_label(name), values) for name, values in choices.columns.items()}
        anywhere = st.checkbox("Anywhere in the world", **kept("anywhere"))
        reachable = st.checkbox(
            "Reachable through our people",
            disabled=not job.has_insiders,
            help="Connected to someone who works at the job's company.",
            **kept("reachable"),
        )
        before = st.checkbox("Applied to us before", **kept("before"))
        _off_limits(choices.companies)
    radius = None if km == usual_km else km
    return Filters(near.strip(), radius, anywhere, skills, companies, schools, columns, reachable, before)


def show_active(job: Job, filters: Filters) -> None:
    active = [
        *["Anywhere"] * filters.anywhere,
        *[f"Near {filters.near}"] * bool(filters.near and not filters.anywhere),
        *[f"Within {filters.radius_km or 0:.0f} km"] * bool(filters.radius_km and not filters.anywhere),
        *filters.skills,
        *filters.companies,
        *filters.schools,
        *(value for values in filters.columns.values() for value in values),
        *["Reachable through our people"] * filters.reachable,
        *["Applied to us before"] * filters.applied_before,
    ]
    if active:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(f'<div class="chips">{chips(active, "info")}</div>', width="content")
            st.button("Clear filters", type="tertiary", size="small", on_click=_clear)


def _prefix(job: Job) -> str:
    return f"filter-{st.session_state.get('filters-cleared', 0)}-{job.id}-"


def _clear() -> None:
    """Widgets under new keys start empty."""
    st.session_state["filters-cleared"] = st.session_state.get("filters-cleared", 0) + 1


def _label(column: str) -> str:
    return markdown(column.replace("_", " ").capitalize())


def _off_limits(companies: list[str]) -> None:
    if not companies:
        return
    now = filtering.off_limits_companies(workspace())
    key = f"off-limits-{now}"
    st.multiselect(
        "Off limits, for every job and user",
        list(dict.fromkeys([*now, *companies])),
        now,
        key=key,
        placeholder="No company",
        help="People who work at these companies now are left out, unless they applied.",
        accept_new_options=True,
        select_all=False,
        on_change=lambda: filtering.change_off_limits(workspace(), now, st.session_state[key]),
    )
