"""Sentences about a candidate. They come out unescaped."""

from collections.abc import Sequence

from app.explorer.session import shown_name
from app.explorer.text import counted, dotted
from graphdb.cards import Card
from graphdb.introductions import Introduction
from graphdb.jobs import Job

_CLAUSES = 3


def job_title(job: Job) -> str:
    return job.title or f"Job {job.id}"


def headline(card: Card) -> str:
    role = " at ".join([*card.titles[:1], *card.employers[:1]])
    return dotted(role, *card.locations[:1])


def listed(names: Sequence[str], most: int = 3) -> str:
    """Such as `Ana, Bo and 4 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def reason(card: Card, job: Job) -> str:
    """The facts that speak for the candidate, the most telling first."""
    wanted = len(card.met) + len(card.missing)
    titles = [title for title in card.titles if job.title and job.title.casefold() in title.casefold()]
    peers = counted(card.contacts_skilled, "person", "people")
    facts = {
        f"has {len(card.met)} of the job's {counted(wanted, 'skill')}": card.met,
        "has held this title": titles,
        f"applied to {counted(card.applied_before, 'other job')} here": card.applied_before,
        "used to work here": card.worked_there and not card.works_there,
        f"knows {counted(card.contacts_applied, 'applicant')}": card.contacts_applied,
        f"knows {peers} with the job's skills": card.contacts_skilled,
    }
    sentence = ", ".join([fact for fact, holds in facts.items() if holds][:_CLAUSES])
    return (
        f"{sentence[:1].upper()}{sentence[1:]}." if sentence else "Ranked on profile text and past activity."
    )


def introducers(card: Card, path: Introduction | None = None) -> str:
    if card.introducers:
        return f"{listed([shown_name(person.id, person.name) for person in card.introducers])} can introduce"
    if not path:
        return ""
    insider, *between = (shown_name(person.id, person.name) for person in path.people[:-1])
    return f"{insider} can introduce" + (f", through {listed(between)}" if between else "")


def introduction_request(path: Introduction, job: Job) -> str:
    """A message to the insider at the start of `path`."""
    insider, *between, candidate = (shown_name(person.id, person.name) for person in path.people)
    ask = (
        f"You know {', who knows '.join([*between, candidate])}. "
        f"Would you ask {between[0]} to help with an introduction?"
        if between
        else "You two are connected. Would you be willing to introduce us?"
    )
    return (
        f"Hi {insider},\n\n"
        f"We are hiring for {job_title(job)}, and {candidate} looks like a good fit. {ask} "
        "I can send a few lines about the role for you to pass on.\n\nThank you!"
    )
