"""A candidate as HTML: one card, several side by side, and the chain of people that leads to one."""

from collections.abc import Callable, Sequence
from textwrap import shorten

from app.explorer import wording
from app.explorer.session import shown_name, unnamed
from app.explorer.text import chips, html
from graphdb.cards import Card
from graphdb.introductions import Introduction
from graphdb.jobs import Job
from graphdb.shortlists import REJECTED

_MET, _MISSING = 6, 5
_SUMMARY = 100


def heading(card: Card, rank: int | None = None, *, stage: bool = True) -> str:
    notes = {
        "Works here": card.works_there,
        "Applied": card.applied,
        f"Approached for {wording.listed(card.approached_for, 2)}": card.approached_for,
    }
    badges = chips([note for note, holds in notes.items() if holds], "note")
    if card.stage and stage:
        badges += chips([card.stage.capitalize()], "plain" if card.stage == REJECTED else "info")
    number = f'<span class="rank">{rank}</span>' if rank else ""
    about = wording.headline(card) or shorten(
        unnamed(card.summary or "", card.name), _SUMMARY, placeholder=" …"
    )
    name = html(shown_name(card.id, card.name))
    return (
        f'<div class="who">{number}<span class="name">{name}</span>{badges}</div>'
        f'<div class="muted">{html(about or "Empty profile")}</div>'
    )


def card(card: Card, job: Job, rank: int, path: Introduction | None = None) -> str:
    introducers = wording.introducers(card, path)
    met = chips([f"✓ {skill}" for skill in card.met], "good", _MET)
    missing = chips(card.missing, "absent", _MISSING)
    missing = missing and f'<span class="muted">Does not list</span>{missing}'
    return (
        f'<div class="card">{heading(card, rank)}<div>{html(wording.reason(card, job))}</div>'
        f'<div class="chips">{met}{missing}</div>'
        + (f'<div class="introducers">{html(introducers)}</div>' if introducers else "")
        + "</div>"
    )


def comparison(cards: Sequence[Card], job: Job) -> str:
    def row(title: str, cell: Callable[[Card], str]) -> str:
        cells = "".join(f"<td>{html(cell(card)) or '&ndash;'}</td>" for card in cards)
        return f"<tr><th>{html(title)}</th>{cells}</tr>"

    def skill_row(skill: str) -> str:
        return row(skill, lambda card: "✓" if skill in card.met else "")

    names = "".join(f"<th>{html(shown_name(card.id, card.name))}</th>" for card in cards)
    rows = [
        row("Title", lambda card: "; ".join(card.titles)),
        row("Employer", lambda card: "; ".join(card.employers)),
        row("Place", lambda card: "; ".join(card.locations)),
        row("Studied at", lambda card: "; ".join(card.schools)),
        row("In short", lambda card: wording.reason(card, job)),
        row("Introduction", wording.introducers),
        *map(skill_row, job.skills),
    ]
    return f'<table class="compare"><thead><tr><th></th>{names}</tr></thead>{"".join(rows)}</table>'


def chain(path: Introduction) -> str:
    people = [f'<span class="person">{html(shown_name(one.id, one.name))}</span>' for one in path.people]
    ties = [f'<span class="tie">{html(tie.sentence)}</span>' for tie in path.ties]
    steps = "".join(person + tie for person, tie in zip(people, [*ties, ""], strict=True))
    return f'<div class="chain">{steps}</div>'
