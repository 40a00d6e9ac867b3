"""Insights: skill supply and demand, where a job's talent is, the best connectors, and the skill map."""

from collections import Counter

import streamlit as st

from app.explorer import beginning, links, pickers, plots, roster
from app.explorer.session import workspace
from app.explorer.text import counted, dotted, markdown
from app.workflows import insights
from graphdb.connection import Row
from graphdb.schema import JOB

_BARS = 12


def show() -> None:
    st.title("Insights")
    views = {
        "Supply and demand": _market,
        "A job's talent": _talent,
        "Connectors": _connectors,
        "Skill map": _map,
    }
    for tab, view in zip(st.tabs(list(views), key="view", bind="query-params"), views.values(), strict=True):
        if tab.open:
            with tab:
                view()


def _market() -> None:
    market = insights.skill_market(workspace())
    if market.skills.empty:
        st.info("No skills are on record. Upload member_skills and job_skills tables to compare them.")
        return
    st.caption(f"Among {counted(market.people, 'person', 'people')} and {counted(market.jobs, 'open job')}.")
    if not (scarce := market.scarcest(_BARS + 4)).empty:
        wanted = market.skills.head(_BARS)
        shares = {
            "People who have it": wanted["people"] / max(market.people, 1),
            "Open jobs that ask for it": wanted["jobs"] / market.jobs,
        }
        grid = st.grid(2)
        with grid.card(
            "Most asked for", caption="The share of people who have it, and of jobs that want it."
        ):
            plots.bars("wanted", wanted["name"].tolist(), shares, ".1%")
        with grid.card("Hardest to find", caption="People per open job, among the skills most asked for."):
            plots.bars("scarce", scarce["name"].tolist(), {"People per job": scarce["people_per_job"]}, ".2f")
    if (table := st.expander("Every skill", key="every-skill", on_change="rerun")).open:
        columns = {"name": "Skill", "people": "People", "jobs": "Open jobs"}
        table.dataframe(market.skills, hide_index=True, column_config=columns)


def _talent() -> None:
    if not (beginning.has_model("where a job's talent is") and (job := pickers.pick_job())):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(markdown(pickers.name_of(JOB, job)), anchor=False)
        nearby = st.toggle("Within commuting distance", key="nearby", bind="query-params")
    with st.spinner("Ranking"):
        talent = insights.talent(workspace(), job.id, nearby=nearby)
    st.caption(markdown(dotted(*job.details, f"its {counted(talent.size, 'best match', 'best matches')}")))
    with st.grid(3):
        _places("Where they work", talent.employers)
        _places("Where they studied", talent.schools)
        _places("Where they live", talent.locations)
    with st.grid(2):
        _knowing("Who at the company knows them", talent.insiders, "Nobody who is known to work there.")
        _knowing("Who knows the most of them", talent.connectors, "They have no connections on record.")


def _places(title: str, counts: Counter[str]) -> None:
    with st.card(title):
        if top := dict(counts.most_common(8)):
            plots.bars(title, list(top), {"People": list(top.values())})
        else:
            st.caption("Not on record.")


def _knowing(title: str, headlines: list[Row], if_empty: str) -> None:
    with st.card(title):
        roster.people(headlines, if_empty, lambda row: f"Knows {row['count']:,} of them")


def _connectors() -> None:
    rows = insights.best_connected(workspace())
    if not rows:
        st.info("No connections are on record. Upload a connections table or a LinkedIn archive.")
        return
    st.caption("The people who know the most others. **A job's talent** shows who can reach its candidates.")
    grid = st.grid(3)
    for row in rows:
        with grid.container(border=True, height="stretch", vertical_alignment="distribute"):
            roster.people([row])
            links.link(links.NETWORK, counted(row["count"], "connection"), ":material/hub:", member=row["id"])


def _map() -> None:
    if not beginning.has_model("which skills go together"):
        return
    with st.spinner("Drawing the map"):
        skills = insights.skill_map(workspace())
    if skills.empty:
        st.info("The model knows too few skills to draw a map.")
        return
    st.caption(
        f"The {len(skills):,} commonest skills, as the model sees them. Those close together belong "
        "to similar people and jobs, and larger dots are commoner. Drag to zoom, and double-click to go back."
    )
    names = skills["name"].to_dict()
    marked = st.multiselect(
        "Find skills", list(names), format_func=names.__getitem__, placeholder="Type part of a skill's name"
    )
    plots.skill_map(skills, marked)
