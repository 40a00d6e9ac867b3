"""Shortlists: the people saved or rejected for a job, and how far each has come."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from app.explorer import cards, links, pickers, session, spreadsheets, wording
from app.explorer.session import workspace
from app.explorer.text import counted, dotted, html, markdown
from app.workflows import candidates, jobs, shortlisting
from app.workspace import Workspace
from graphdb.cards import Card
from graphdb.introductions import Introduction
from graphdb.jobs import Job
from graphdb.shortlists import REJECTED, STAGES, Entry

_ACTIVE = "active"
_PAGE = 20


def show() -> None:
    st.title("Shortlists")
    if found := pickers.pick_job(suggest=False):
        _shortlist(jobs.read(workspace(), found.id))
    others = [row for row in shortlisting.overview(workspace()) if not found or row["id"] != found.id]
    if others:
        st.subheader("Other shortlists" if found else "Recent shortlists", anchor=False)
        with st.container(gap=None):
            for row in others:
                size = counted(row["people"], "person", "people")
                label = dotted(row["title"] or row["id"], row["company"], size)
                links.link(links.SHORTLISTS, label, ":material/checklist:", job=row["id"])
    elif not found:
        st.info("No shortlist yet. **Save** on a candidate's card starts one.")


def _shortlist(job: Job) -> None:
    people = shortlisting.shortlist(workspace(), job.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = dotted(job.company, *job.locations, "Closed" if job.closed else "")
        st.html(f'<h2 class="job">{html(wording.job_title(job))}</h2><div class="muted">{html(about)}</div>')
        links.link(links.CANDIDATES, "Find more", ":material/person_search:", job=job.id)
        if people:
            _exports(job, [spreadsheets.line(*person) for person in people])
    if not people:
        st.info("Nobody is on this shortlist yet. **Save** on a candidate's card adds them.")
        return
    counts = Counter(entry.stage for entry, _ in people)
    stages = list(dict.fromkeys([*STAGES, *counts]))
    counts[_ACTIVE] = len(people) - counts[REJECTED]
    wanted = st.pills(
        "Show",
        list(dict.fromkeys([_ACTIVE, *stages])),
        default=_ACTIVE,
        required=True,
        format_func=lambda stage: f"{markdown(stage.capitalize())} {counts[stage]}",
        label_visibility="collapsed",
        key=f"stage-shown-{job.id}",
    )
    shown = [p for p in people if (p[0].stage != REJECTED if wanted == _ACTIVE else p[0].stage == wanted)]
    page = st.pagination(-(-len(shown) // _PAGE)) if len(shown) > _PAGE else 1
    shown = shown[(page - 1) * _PAGE : page * _PAGE]
    distant = [card.id for _, card in shown if not card.introducers]
    paths = candidates.best_paths(workspace(), job.id, distant) if job.has_insiders and distant else {}
    for entry, card in shown:
        _entry(job, entry, card, stages, paths.get(card.id))


def _exports(job: Job, lines: list[spreadsheets.Line]) -> None:
    stem = re.sub(r"\W+", "-", f"shortlist {wording.job_title(job)}".lower())[:60].strip("-")
    for label, suffix, write in (
        ("CSV", "csv", spreadsheets.as_csv),
        ("Excel", "xlsx", spreadsheets.as_excel),
    ):
        file = partial(write, lines)
        st.download_button(
            label, file, f"{stem}.{suffix}", icon=":material/download:", size="medium", on_click="ignore"
        )


def _entry(job: Job, entry: Entry, card: Card, stages: list[str], path: Introduction | None) -> None:
    def writes(change: Callable[[Workspace, str, str, str], None], value: str) -> dict:
        """The key holds the stored value, so that the widget follows another user's edit."""
        key = f"{change.__name__}-{job.id}-{card.id}-{value}"
        return {"key": key, "on_change": lambda: change(workspace(), job.id, card.id, st.session_state[key])}

    with st.container(border=True, key=f"entry-{card.id}"):
        who, work = st.columns(2)
        who.html(f'<div class="card">{cards.heading(card, stage=False)}{_facts(entry, card, path)}</div>')
        with work.container(horizontal=True):
            st.selectbox(
                "Stage",
                stages,
                stages.index(entry.stage),
                format_func=str.capitalize,
                width=150,
                **writes(shortlisting.move, entry.stage),
            )
            if entry.stage == REJECTED:
                st.text_input("Reason", entry.reason or "", **writes(shortlisting.reject, entry.reason or ""))
            st.text_input("Note", entry.note or "", **writes(shortlisting.write_note, entry.note or ""))
        with work.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            if not job.closed and entry.stage != REJECTED:
                links.link(links.WHY, "Why this match", job=job.id, member=card.id)
            if job.has_insiders and st.button("Ask for an introduction", key=f"ask-{card.id}", size="medium"):
                _request(job, card)
            st.button(
                "Remove",
                key=f"remove-{card.id}",
                size="medium",
                on_click=lambda: shortlisting.remove(workspace(), job.id, card.id),
            )


def _facts(entry: Entry, card: Card, path: Introduction | None) -> str:
    contacts = []
    if entry.email and not session.blind():
        contacts.append(html(entry.email))
    if (url := entry.profile_url) and not session.blind():
        is_web = url.lower().startswith(("https://", "http://"))
        contacts.append(f'<a href="{html(url)}" target="_blank">{html(url)}</a>' if is_web else html(url))
    lines = {
        "contacts": dotted(*contacts),
        "muted": html(f"Approached on {entry.approached_on}") if entry.approached_on else "",
        "introducers": html(wording.introducers(card, path)),
    }
    return "".join(f'<div class="{style}">{line}</div>' for style, line in lines.items() if line)


@st.dialog("Introduction request", width="medium")
def _request(job: Job, card: Card) -> None:
    if path := candidates.best_paths(workspace(), job.id, [card.id]).get(card.id):
        st.html(cards.chain(path))
        st.code(wording.introduction_request(path, job), language=None, wrap_lines=True)
    else:
        st.markdown(f"Nobody at {markdown(job.company)} is within three steps of this person.")
