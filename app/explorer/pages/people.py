"""People: a search, and one person's profile."""

import streamlit as st

from app.explorer import beginning, links, pickers, roster
from app.explorer.session import blind, contained, shown_name, unnamed, workspace
from app.explorer.text import Tone, chips, counted, dotted, html, markdown
from app.workflows import matching, people
from app.workflows.requests import Request
from app.workflows.showing import Via
from graphdb.people import Profile
from graphdb.values import plain

_IN_THE_HEADING = ("id", "name", "titles", "locations", "industry", "summary")
_SKILLS_SHOWN = 30


def show() -> None:
    st.title("People")
    if not (person := pickers.pick_person("Search", suggest=True)):
        return
    profile = people.profile(workspace(), person.id)
    _heading(person.id, profile)
    with st.grid(2):
        with st.card("Career"):
            _career(profile)
        with st.card("Skills"):
            _skills(profile, people.inferred_skills(workspace(), person.id))
    parts = {"Best jobs": _best_jobs, "Similar people": _similar, "People they may know": _may_know}
    with st.grid(3):
        for title, part in parts.items():
            with st.card(title), contained():
                part(person.id)


def _heading(id: str, profile: Profile) -> None:
    facts = profile.properties
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(markdown(shown_name(id, facts.get("name"))), anchor=False)
        links.link(links.NETWORK, counted(profile.connections, "connection"), ":material/hub:", member=id)
    if about := dotted(*facts.get("titles", ()), *facts.get("locations", ()), facts.get("industry")):
        st.html(f'<div class="muted">{html(about)}</div>')
    if summary := facts.get("summary"):
        st.html(f'<div class="profile">{html(unnamed(summary, facts.get("name")))}</div>')
    others = {name: value for name, value in plain(facts).items() if name not in _IN_THE_HEADING}
    if others and not blind():  # any of the user's own columns may identify the person
        labels = (f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in sorted(others.items()))
        st.html(f'<div class="chips">{chips(labels)}</div>')


def _career(profile: Profile) -> None:
    if not (stints := profile.roles + profile.studies):
        st.caption("No employers or schools on record.")
    for stint in stints:
        start, end = (day and day[:4] for day in (stint.start, stint.end))
        end = "now" if stint.current else end
        years = f"{start} to {end}" if start and end and start != end else start or end
        detail = dotted(stint.what and stint.place, years)
        st.html(f'<b>{html(stint.what or stint.place)}</b><div class="muted">{html(detail)}</div>')


def _skills(profile: Profile, inferred: dict[str, int]) -> None:
    guesses = [f"{skill} ({count:,})" for skill, count in inferred.items()]
    groups: list[tuple[str, list[str], Tone]] = [
        ("Stated", profile.stated_skills, "good"),
        ("Found in their profile's text", profile.extracted_skills, "info"),
        ("Inferred, not stated: a guess from how many of their connections have it", guesses, "note"),
    ]
    for title, skills, tone in groups:
        if skills:
            shown, rest = skills[:_SKILLS_SHOWN], skills[_SKILLS_SHOWN:]
            heading = f'<div class="muted">{title}</div>'
            st.html(f'<div class="card">{heading}<div class="chips">{chips(shown, tone)}</div></div>')
            if rest:
                st.expander(f"{len(rest):,} more").html(f'<div class="chips">{chips(rest, tone)}</div>')
    if not any(skills for _, skills, _ in groups):
        st.caption("None stated, and none stands out among their connections.")


def _best_jobs(id: str) -> None:
    if not beginning.has_model("the jobs that suit them"):
        return
    entries = [
        roster.Entry(
            links.WHY,
            {"job": row["job_id"], "member": id},
            row["job_title"] or f"Job {row['job_id']}",
            [dotted(row["company"], *row["job_locations"], row["works_there"] and "Works there now")],
        )
        for row in matching.for_member(workspace(), id, Request(top=6), Via.explorer).rows
    ]
    roster.show(entries, "No open job is within reach.")


def _similar(id: str) -> None:
    if beginning.has_model("who is like them"):
        roster.people(people.similar(workspace(), id), "Nobody yet. The next refresh will place this person.")


def _may_know(id: str) -> None:
    nobody = "Their connections lead to nobody new."
    roster.people(people.may_know(workspace(), id), nobody, lambda row: row["note"])
