"""`nearhire export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.match import ModelOption
from app.cli.options import workspace
from app.cli.terminal import remark
from graphdb.schema import JOB, MEMBER
from ml.config import ModelName

export = typer.Typer(no_args_is_help=True, help="Write results or data to files.")


class Owners(StrEnum):
    jobs = "jobs"
    members = "members"


@export.command()
def matches(
    context: typer.Context,
    owners: Annotated[Owners, typer.Option("--for", help="A list for every open job, or for every member.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The CSV file to write.")],
    top: Annotated[int, typer.Option(min=1, help="The length of each list.")] = 25,
    model: ModelOption = ModelName.ranker,
) -> None:
    """Write ranked lists as CSV: job_id, member_id, rank, score."""
    from app.workflows import live_lists

    count = live_lists.export(workspace(context), JOB if owners == Owners.jobs else MEMBER, top, model, out)
    remark(f"Wrote {count:,} matches to {out}")


@export.command()
def tables(
    context: typer.Context,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the CSV files into.")],
) -> None:
    """Write everything that was loaded as input tables, which load back to the same graph."""
    from app.workflows import loading

    counts = loading.export_tables(workspace(context), out)
    remark(f"Wrote {sum(counts.values()):,} rows in {len(counts)} tables to {out}")


@export.command()
def member(
    context: typer.Context,
    member: Annotated[str, typer.Option(help="The person's id, or any of their other ids.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
) -> None:
    """Write all that is held on one person as JSON."""
    from app.workflows import disclosing

    disclosing.export_member(workspace(context), member, out)
    remark(f"Wrote {out}. Read its notes before you pass it on: they may name other people.")
