"""`nearhire match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from app.cli.train import FIXED_BLEND
from app.workflows.requests import PoolName, Request
from graphdb.errors import NearhireError
from ml.config import ModelName

if TYPE_CHECKING:
    from app.workflows.matching import Matches

ModelOption = Annotated[ModelName, typer.Option(help="The default ranker, or CSAGNN alone.")]


def match(
    context: typer.Context,
    job: Annotated[str | None, typer.Option(help="Rank members for the job with this id.")] = None,
    member: Annotated[str | None, typer.Option(help="Rank open jobs for the member with this id.")] = None,
    text: Annotated[
        Path | None, typer.Option(help="Rank members for the description in this file, title first.")
    ] = None,
    location: Annotated[list[str] | None, typer.Option(help="Where the job in --text is.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = Request.top,
    model: ModelOption = ModelName.ranker,
    pool: Annotated[
        PoolName, typer.Option(help="Pairs that have not applied, that have, or both.")
    ] = PoolName.new,
    anywhere: Annotated[bool, typer.Option("--anywhere", help="Turn the location filter off.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Rank members for a job, or jobs for a member."""
    from app.workflows import matching

    if sum(given is not None for given in (job, member, text)) != 1:
        raise NearhireError("Give one of --job, --member and --text.")
    if location and not text:
        raise NearhireError("--location goes with --text. A job in the graph has its own locations.")
    home, request = workspace(context), Request(top, model, pool, location_filter=False if anywhere else None)
    if member is not None:
        matches = matching.for_member(home, member, request)
    elif job is not None:
        matches = matching.for_job(home, job, request)
    elif text:
        from app.workflows import postings

        matches = matching.for_job(home, postings.from_file(home, text, location or ()), request)
    print_matches(matches, format, of_jobs=member is not None)


def print_matches(matches: "Matches", format: Format, *, of_jobs: bool = False) -> None:
    rows = matches.rows
    if format is Format.table:
        shown = (
            ["job_id", "job_title", "company", "job_locations"]
            if of_jobs
            else ["member_id", "name", "titles", "locations"]
        )
        rows = [
            {column: row[column] for column in ("rank", *shown, "score")}
            | {"note": [note for note in ("works there", "applied") if row[note.replace(" ", "_")]]}
            for row in rows
        ]
    print_rows(rows, format)
    if count := matches.too_far:
        one, many = ("job", "jobs") if of_jobs else ("person", "people")
        remark(
            f"The location filter removed {count:,} {one if count == 1 else many}; --anywhere turns it off."
        )
    if not matches.learned:
        remark(FIXED_BLEND, "dim")
