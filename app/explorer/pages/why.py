"""Why this match: one explanation, in pictures and plain sentences."""

import streamlit as st

from app.explorer import cards, decisions, job_forms, links, pickers, wording
from app.explorer.session import shown_name, unnamed, workspace
from app.explorer.text import chips, counted, html, markdown
from app.workflows import candidates, explaining, jobs
from app.workflows.requests import Request
from graphdb.cards import Card
from graphdb.introductions import Introduction
from graphdb.jobs import Job
from graphdb.shortlists import REJECTED

_PLAINLY = {"CSAGNN": "Fit of profile and circle", "WHIN embedding": "Place in the wider network"}
_SLIGHT = 0.02
"""A part below this share of the largest gets no bar of its own."""
_MARKED_WORDS = 8
_SKILLS = 10


def show() -> None:
    st.title("Why this match")
    posting = job_forms.pasted()
    left, right = st.columns(2)
    with left:
        found = pickers.pick_job(suggest=not posting)
    with right:
        person = pickers.pick_person()
    if not (subject := found.id if found else posting) or not person:
        st.caption("Choose a job and a person, or follow **Why this match** on a candidate's card.")
        return
    job, [card] = jobs.read(workspace(), subject), candidates.describe(workspace(), subject, [person.id])
    _header(card, job)
    if card.stage == REJECTED:
        st.info("This person was rejected for this job. **Save** brings them back.")
        return
    with st.spinner("Working out why"):
        explained = explaining.explain_match(workspace(), subject, person.id, Request())
    with st.grid(2):
        with st.card("What counted", caption="How far each kind of evidence moved this person up or down."):
            _contributions(explained)
        with st.card("Skills"):
            _skills(explained)
        caveat = "" if "CSAGNN" in explained.why.contributions else " They did not move this score."
        with st.card("Profile", caption=f"The words that stand out beside the job's skills.{caveat}"):
            _profile(explained)
        with st.card("Connections that mattered"):
            _connections(explained)
    with st.card("Who can introduce you"):
        _introductions(explained.introductions, job)


def _header(card: Card, job: Job) -> None:
    who, actions = st.container(border=True).columns([5, 2])
    opening = html(" at ".join(filter(None, [wording.job_title(job), job.company])))
    reason = html(wording.reason(card, job))
    who.html(f'<div class="card">{cards.heading(card)}<div>For <b>{opening}</b>. {reason}</div></div>')
    with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        decisions.buttons(job.id, card)
    with actions.container(horizontal=True, horizontal_alignment="right"):
        links.link(links.CANDIDATES, "Back to the list")
        links.link(links.PEOPLE, "Profile", member=card.id)


def _contributions(explained: explaining.Explained) -> None:
    parts = {_PLAINLY.get(t, t): part for t, part in explained.why.contributions.items() if t != "Baseline"}
    least = _SLIGHT * max(map(abs, parts.values()), default=0)
    if not (shown := {topic: part for topic, part in parts.items() if abs(part) > least}):
        st.markdown("Nothing speaks for or against this match.")
        return
    for verb, topics in (
        ("For", [topic for topic, part in shown.items() if part > 0]),
        ("Against", [topic for topic, part in reversed(shown.items()) if part < 0]),
    ):
        if topics:
            st.markdown(f"**{verb}:** mostly {wording.listed([topic.lower() for topic in topics[:2]])}.")
    st.html(_bars(list(shown.items())))


def _skills(explained: explaining.Explained) -> None:
    skills = explained.why.skills
    related = [f"{wanted} (has {own})" for wanted, own in skills.related.items()]
    inferred = [f"{skill} ({counted(count, 'connection')})" for skill, count in skills.inferred.items()]
    groups = {
        "Has": chips(skills.met, "good", _SKILLS),
        "Has a skill that often goes with it": chips(related, "info", _SKILLS // 2),
        "Does not list": chips(skills.missing, "absent", _SKILLS),
        "May have, going by their connections": chips(inferred, "note", _SKILLS // 2),
    }
    shown = [
        f'<div class="muted">{title}</div><div class="chips">{g}</div>' for title, g in groups.items() if g
    ]
    st.html(f'<div class="card">{"".join(shown) or "The job names no skills."}</div>')


def _profile(explained: explaining.Explained) -> None:
    text, words = (
        unnamed(explained.why.profile, explained.details["name"]),
        explained.why.words[:_MARKED_WORDS],
    )
    pieces, done = [], 0
    for word in sorted(words, key=lambda word: word.start):
        strength = 15 + 45 * word.weight / (words[0].weight or 1)
        marked = f'<mark style="--strength: {strength:.0f}%">{html(text[word.start : word.end])}</mark>'
        pieces += [html(text[done : word.start]), marked]
        done = word.end
    whole = "".join([*pieces, html(text[done:])])
    st.html(
        f'<div class="profile">{whole or "The profile is empty, so the match rests on other evidence."}</div>'
    )


def _connections(explained: explaining.Explained) -> None:
    why = explained.why
    if not (effects := why.connections.effects):
        st.markdown("No single connection raises this match.")
        return
    named = [(shown_name(id, explained.names[id]), fall) for id, fall in effects.items()]
    st.markdown(
        f"Knowing {markdown(wording.listed([name for name, _ in named]))} counts in this person's favour. "
        "Each bar is what the score would lose without them."
    )
    together = [("All connections", why.score - why.connections.score_without_any)]
    st.html(_bars(named + together))


def _introductions(paths: list[Introduction], job: Job) -> None:
    if not job.has_insiders:
        st.markdown("Introductions start from the staff of the job's company. Give the job one to see them.")
    elif not paths:
        st.markdown(f"Nobody at {markdown(job.company)} is within three steps of this person.")
    else:
        st.caption(f"Each chain starts with someone who works at {markdown(job.company)}.")
        st.html("".join(map(cards.chain, paths)))
        with st.expander("Introduction request", icon=":material/mail:"):
            st.code(wording.introduction_request(paths[0], job), language=None, wrap_lines=True)


def _bars(parts: list[tuple[str, float]]) -> str:
    """Bars to the left and right of a common zero."""
    values = [0, *(value for _, value in parts)]
    low, span = min(values), max(values) - min(values) or 1
    rows = (
        f'<span>{html(label)}</span><span><i class="{"up" if value > 0 else "down"}" '
        f'style="margin-left: {(min(value, 0) - low) / span:.1%}; width: {abs(value) / span:.1%}"></i></span>'
        f'<span class="muted">{value:+.2f}</span>'
        for label, value in parts
    )
    return f'<div class="bars">{"".join(rows)}</div>'
