"""`nearhire erase`."""

from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.terminal import remark
from graphdb.errors import NearhireError


def erase(
    context: typer.Context,
    member: Annotated[str | None, typer.Option(help="The person's id, or any of their other ids.")] = None,
    lift: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Let loads bring an erased person back. An email or URL will do."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Repeat this home's erasures on a restored or rebuilt graph.")
    ] = False,
) -> None:
    """Erase a person for good, and keep later loads from bringing them back. It does not ask first."""
    from app.workflows import erasing

    if (member is not None) + (lift is not None) + again != 1:
        raise NearhireError("Give one of --member, --lift and --again.")
    home = workspace(context)
    if lift is not None:
        erasing.lift(home, lift)
        remark("Loads no longer leave this person out.")
        return
    erasure = erasing.again(home) if member is None else erasing.erase(home, member)
    remark(f"Members erased: {erasure.members:,}. Other texts that named them: {erasure.redacted:,}.")
    if erasure.members:
        remark("Run `nearhire refresh` to score everyone without them.")
        remark(
            "Backups, Neo4j's own files and trained weights keep traces: see Privacy in the manual.", "dim"
        )
    for note in erasure.notes:
        remark(note, "yellow")
