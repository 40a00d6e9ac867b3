"""`nearhire db`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark

db = typer.Typer(no_args_is_help=True, help="The local Neo4j server. Other commands start it when needed.")


@db.command()
def start(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Start the server and leave it running."""
    from app.workflows import database

    database.start(workspace(context))
    status(context, format)


@db.command()
def stop(context: typer.Context) -> None:
    """Stop the server."""
    from app.workflows import database

    database.stop(workspace(context))
    remark("Neo4j is stopped.")


@db.command()
def status(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Say whether the server runs, how to connect to it, and whether a load is unfinished."""
    from app.workflows import database

    now = database.status(workspace(context))
    unfinished = now.pop("unfinished_loads", []) if format is Format.table else []
    print_rows([now], format)
    for load in unfinished:
        remark(load, "yellow")


@db.command()
def accept(context: typer.Context) -> None:
    """Keep what an unfinished load wrote, so that training can go on without the rest of it."""
    from app.workflows import loading

    accepted = loading.accept_unfinished(workspace(context))
    for load in accepted:
        remark(f"Kept what the load from '{load.source}' had written. The rest of it stays missing.")
    if not accepted:
        remark("No load is unfinished.")


@db.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The zip file to write.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Save the graph and the models in one file. The server pauses meanwhile."""
    from app.workflows import database

    database.backup(workspace(context), file, force=force)
    remark(f"Backed up to {file}.")


@db.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `backup` wrote.")],
    force: Annotated[bool, typer.Option("--force", help="Replace existing data without asking.")] = False,
) -> None:
    """Replace the graph and the models with a backup's."""
    from app.workflows import database

    target = workspace(context)
    if not force and sys.stdin.isatty() and database.holds_data(target):
        force = typer.confirm(f"Replace the graph and models in {target.home}?", abort=True, err=True)
    erasure = database.restore(target, file, force=force)
    remark(f"Restored from {file}.")
    if erasure.members:
        remark(f"Of its members, {erasure.members:,} had been erased since, and were erased again.")
    for note in erasure.notes:
        remark(note, "yellow")
