"""`nearhire match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from app.cli.train import FIXED_BLEND
from app.workflows.requests import PoolName, Posting, Request
from graphdb.errors import NearhireError
from ml.config import ModelName
from ml.recommenders.registry import MODELS, Spec

if TYPE_CHECKING:
    from app.workflows.matching import Matches
    from app.workspace import Workspace

_JOB_COLUMNS = ("rank", "job_id", "job_title", "company", "job_locations", "score")
_MEMBER_COLUMNS = ("rank", "member_id", "name", "titles", "locations", "score", "introducers")

ModelOption = Annotated[
    str,
    typer.Option(
        callback=lambda text: str(Spec.parse(text)),
        metavar="NAME",
        help=f"One of {', '.join(MODELS)}. `nearhire evaluate --list` has their options.",
    ),
]
TextOption = Annotated[
    Path | None, typer.Option(help="A job description that is not in the graph, title first.")
]
LocationOption = Annotated[list[str] | None, typer.Option(help="Where the job in --text is.")]


def match(
    context: typer.Context,
    job: Annotated[str | None, typer.Option(help="Rank members for the job with this id.")] = None,
    member: Annotated[str | None, typer.Option(help="Rank open jobs for the member with this id.")] = None,
    text: TextOption = None,
    location: LocationOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = Request.top,
    model: ModelOption = ModelName.ranker,
    pool: Annotated[
        PoolName, typer.Option(help="Pairs that have not applied, that have, or both.")
    ] = PoolName.new,
    anywhere: Annotated[bool, typer.Option("--anywhere", help="Turn the location filter off.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Rank members for a job, or jobs for a member."""
    from app.workflows import candidates, matching
    from app.workflows.showing import Via

    if sum(given is not None for given in (job, member, text)) != 1:
        raise NearhireError("Give one of --job, --member and --text.")
    home, request = workspace(context), Request(top, model, pool, location_filter=False if anywhere else None)
    if member is not None and not location:
        print_matches(matching.for_member(home, member, request, Via.match), format, of_jobs=True)
    else:
        subject = chosen_job(home, job, text, location)
        print_matches(
            candidates.with_introducers(home, subject, matching.for_job(home, subject, request, Via.match)),
            format,
        )


def chosen_job(
    home: "Workspace", job: str | None, text: Path | None, locations: list[str] | None
) -> str | Posting:
    if locations and not text:
        raise NearhireError("--location goes with --text. The graph has its own jobs' places.")
    if job is not None and not text:
        return job
    if job is None and text:
        from app.workflows import postings

        return postings.from_file(home, text, locations or ())
    raise NearhireError("Give one of --job and --text.")


def print_matches(matches: "Matches", format: Format, *, of_jobs: bool = False) -> None:
    rows = matches.rows
    if format is Format.table:
        shown = _JOB_COLUMNS if of_jobs else _MEMBER_COLUMNS
        rows = [
            {column: row[column] for column in shown if column in row}
            | {"note": [note for note in ("works there", "applied") if row[note.replace(" ", "_")]]}
            for row in rows
        ]
    print_rows(rows, format)
    if count := matches.too_far:
        one, many = ("job", "jobs") if of_jobs else ("person", "people")
        remark(
            f"The location filter removed {count:,} {one if count == 1 else many}; --anywhere turns it off."
        )
    if len(rows) > 1 and len({row["score"] for row in rows}) == 1:
        remark("The model gives all of these the same score, so their order means nothing.")
    if not matches.learned:
        remark(FIXED_BLEND, "dim")
