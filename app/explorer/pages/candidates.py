"""Find candidates: from a job or a pasted description to a ranked list."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.explorer import cards, decisions, filter_panel, job_forms, links, pickers, wording
from app.explorer.session import shown_name, workspace
from app.explorer.text import chips, counted, dotted, html, markdown
from app.workflows import candidates, jobs
from app.workflows.candidates import Candidates, Search
from app.workflows.requests import PoolName, Posting
from app.workflows.showing import Via
from graphdb.cards import Card
from graphdb.jobs import Job

_PAGE = 10
_COMPARED = 4
_POOLS = {PoolName.new: "New people", PoolName.applicants: "Applicants"}


@dataclass
class _View:
    """What one user has done with one job's list."""

    top: int = _PAGE
    like: str | None = None
    """A member's id. Their card is read anew each time, since they may have opted out."""


def show() -> None:
    st.title("Find candidates")
    search_box, paste = st.columns([4, 1], vertical_alignment="top")
    with search_box:
        found = pickers.pick_job(suggest=not job_forms.pasted())
    paste.space(11)
    if paste.button("Paste a description", icon=":material/content_paste:", width="stretch"):
        job_forms.paste()
    if not (subject := found.id if found else job_forms.pasted()):
        return
    job = jobs.read(workspace(), subject)
    _header(job)
    if job.closed:
        st.info("This job is closed, so it has no list. Its shortlist is kept, and Edit can reopen it.")
    else:
        _list(subject, job)


def _header(job: Job) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        about = dotted("" if job.id else "Not saved", job.company, *job.locations)
        skills = chips(job.skills, most=6)
        st.html(
            f'<div class="card"><h2 class="job">{html(wording.job_title(job))}</h2>'
            f'<div class="chips"><span class="muted">{html(about)}</span>{skills}</div></div>'
        )
        if job.id:
            links.link(links.SHORTLISTS, "Shortlist", ":material/checklist:", job=job.id)
        label, icon = ("Edit", ":material/edit:") if job.id else ("Save as a job", ":material/save:")
        if st.button(label, icon=icon, size="medium", type="secondary" if job.id else "primary"):
            job_forms.edit(job)


def _list(subject: str | Posting, job: Job) -> None:
    view: _View = st.session_state.setdefault("views", {}).setdefault(subject, _View())
    with st.container(horizontal=True, vertical_alignment="center"):
        pool = st.segmented_control(
            "Rank",
            list(_POOLS),
            default=PoolName.new,
            required=True,
            format_func=_POOLS.__getitem__,
            label_visibility="collapsed",
            disabled=not job.id,
            key=f"pool-{job.id}",
            persist_state="session",
        )
        filters = filter_panel.ask(job)
        network = st.toggle("Use the network", True, help="Switch it off to see whom connections brought in.")
        st.space("stretch")
        toolbar_end = st.container(width="content")
    filter_panel.show_active(job, filters)
    like = next(iter(candidates.describe(workspace(), subject, [view.like])), None) if view.like else None
    if like:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Candidates most like **{markdown(shown_name(like.id, like.name))}**")
            st.button("Back to the ranking", type="tertiary", on_click=setattr, args=(view, "like", None))

    search = Search(subject, view.top, pool, network, filters, like.id if like else None)
    with st.spinner("Ranking"):
        found = candidates.find(workspace(), search, Via.explorer)
    if not network:
        _brought_in(candidates.brought_in(workspace(), search, found))
    ticked = [card for card in found.cards if st.session_state.get(_tick(job, card))][:_COMPARED]
    label = f"Compare {len(ticked) or ''}"
    if toolbar_end.button(
        label, key="compare", icon=":material/view_column:", size="medium", disabled=len(ticked) < 2
    ):
        _compare(ticked, job)
    places = [_card(card, job, rank, view, ticked) for rank, card in enumerate(found.cards, start=1)]
    _footer(found, view)

    distant = [card.id for card in found.cards if not card.introducers]
    paths = candidates.best_paths(workspace(), subject, distant) if job.has_insiders and distant else {}
    for rank, (card, place) in enumerate(zip(found.cards, places, strict=True), start=1):
        if card.id in paths:
            place.html(cards.card(card, job, rank, paths[card.id]))


def _card(card: Card, job: Job, rank: int, view: _View, ticked: list[Card]) -> DeltaGenerator:
    """Returns the place of the card's text, to which a longer introduction path is added later."""
    with st.container(border=True, key=f"card-{rank}"):
        text, actions = st.columns([5, 2])
        place = text.empty()
        place.html(cards.card(card, job, rank))
        with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            decisions.buttons(job.id, card)
        with actions.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            links.link(links.WHY, "Why this match", member=card.id, **({"job": job.id} if job.id else {}))
            links.link(links.PEOPLE, "Profile", member=card.id)
        with actions.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            st.button(
                "More like this",
                key=f"like-{card.id}",
                type="tertiary",
                size="small",
                on_click=setattr,
                args=(view, "like", card.id),
            )
            is_full = len(ticked) == _COMPARED and card not in ticked
            st.checkbox("Compare", key=_tick(job, card), disabled=is_full)
    return place


def _tick(job: Job, card: Card) -> str:
    return f"compare-{job.id}-{card.id}"


def _brought_in(extra: list[Card]) -> None:
    names = wording.listed([shown_name(card.id, card.name) for card in extra], most=len(extra))
    st.info(
        f"The network brought in {markdown(names)}. Without it the list is as below."
        if extra
        else "The same people are listed with and without the network.",
        icon=":material/hub:",
    )


def _footer(found: Candidates, view: _View) -> None:
    if not found.cards:
        st.info("Nobody to list. Try fewer filters, or a wider radius.")
    elif len(found.cards) == view.top:
        st.button("Show more", width="stretch", on_click=setattr, args=(view, "top", view.top + _PAGE))
    if found.too_far:
        st.caption(f"The location filter removed {counted(found.too_far, 'person', 'people')}.")
    if attribute := workspace().settings.fairness.attribute:
        st.caption(f"The list is re-ranked towards the pool's shares by {markdown(attribute)}.")
    if not found.learned:
        st.caption(
            "There is little hiring history yet, so profiles, skills and connections decide the order."
        )


@st.dialog("Side by side", width="large")
def _compare(people: list[Card], job: Job) -> None:
    st.html(cards.comparison(people, job))
