"""`nearhire explain`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.match import LocationOption, ModelOption, TextOption, chosen_job
from app.cli.options import workspace
from app.cli.output import Format, FormatOption, Row, print_rows
from app.workflows.requests import Request
from ml.config import ModelName

if TYPE_CHECKING:
    from app.workflows.explaining import Explained

_WORDS = 5


def explain(
    context: typer.Context,
    member: Annotated[str, typer.Option(help="The member's id.")],
    job: Annotated[str | None, typer.Option(help="The job's id.")] = None,
    text: TextOption = None,
    location: LocationOption = None,
    model: ModelOption = ModelName.ranker,
    format: FormatOption = Format.table,
) -> None:
    """Say why a member matches a job, and who can introduce them."""
    from app.workflows import explaining

    home = workspace(context)
    explained = explaining.explain_match(
        home, chosen_job(home, job, text, location), member, Request(model=model)
    )
    if format is Format.json:
        print_rows([_whole(explained)], format)
    else:
        print_rows(
            [dict(zip(("part", "what", "value"), line, strict=True)) for line in _lines(explained)], format
        )


def _whole(explained: "Explained") -> Row:
    paths = [
        {
            "people": list(map(asdict, path.people)),
            "ties": [tie.sentence for tie in path.ties],
            "strength": path.strength,
        }
        for path in explained.introductions
    ]
    return explained.details | asdict(explained.why) | {"introductions": paths}


def _lines(explained: "Explained") -> Iterator[tuple[str, str, float | None]]:
    why, details = explained.why, explained.details
    person = _person(details["member_id"], details["name"])
    yield (
        "Score",
        f"{person} for {details['job_title'] or details['job_id'] or 'this description'}",
        why.score,
    )
    if details["works_there"]:
        yield "Note", f"Already works at {details['company']}", None
    for topic, value in why.contributions.items():
        yield "Adds up from", topic, value

    skills = why.skills
    for part, items in {
        "Skills met": skills.met,
        "Related skills": [f"{own} for {wanted}" for wanted, own in skills.related.items()],
        "Skills missing": skills.missing,
        "Inferred, not stated": [
            f"{skill} ({count} connections)" for skill, count in skills.inferred.items()
        ],
        "Words CSAGNN weighed": list(dict.fromkeys(word.text for word in why.words))[:_WORDS],
    }.items():
        if items:
            yield part, ", ".join(items), None

    if effects := why.connections.effects:
        for id, effect in effects.items():
            yield "Connection", _person(id, explained.names[id]), effect
        yield "Score without", "these connections", why.connections.score_without_these
        yield "Score without", "any connection", why.connections.score_without_any
    for path in explained.introductions:
        chain = " > ".join(_person(person.id, person.name) for person in path.people)
        yield "Introduction", f"{chain}: {'. Then '.join(tie.sentence for tie in path.ties)}", None


def _person(id: str, name: str | None) -> str:
    return f"{name} ({id})" if name else id
