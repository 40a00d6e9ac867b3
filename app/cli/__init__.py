"""The `nearhire` command. Each command imports its workflow when it runs, so start-up stays quick."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from app.cli.audit import audit
from app.cli.db import db
from app.cli.evaluate import evaluate
from app.cli.explain import explain
from app.cli.explorer import app, demo
from app.cli.export import export
from app.cli.load import load
from app.cli.match import match
from app.cli.model import model
from app.cli.privacy import erase
from app.cli.query import query
from app.cli.refresh import refresh
from app.cli.sample import sample
from app.cli.terminal import progress_bar, remark
from app.cli.train import train
from graphdb.errors import NearhireError
from graphdb.progress import shown_by

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
cli.command()(demo)
cli.command()(app)
cli.command()(sample)
cli.command()(load)
cli.command()(train)
cli.command()(refresh)
cli.command()(match)
cli.command()(explain)
cli.command()(query)
cli.command()(evaluate)
cli.command()(audit)
cli.command()(erase)
cli.add_typer(export, name="export")
cli.add_typer(model, name="model")
cli.add_typer(db, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(version("nearhire"))
        raise typer.Exit


@cli.callback()
def options(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(envvar="NEARHIRE_HOME", help="The folder for the local database, models and settings."),
    ] = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Talent matching that learns from the professional network."""
    context.obj = home


def tune_collector() -> None:
    """By default Python looks for cycles every 700 objects, which doubles the time to read a large graph."""
    gc.set_threshold(100_000)


def main() -> None:
    tune_collector()
    try:
        with shown_by(progress_bar):
            cli()
    except (NearhireError, OSError) as error:
        remark(f"Error: {_sentence(error)}", "red")
        sys.exit(1)


def _sentence(error: Exception) -> str:
    """A draft or a staging folder is ours, and means nothing to the user, who chose the folder it is in."""
    if not (isinstance(error, OSError) and error.filename):
        return str(error)
    path = Path(str(error.filename))
    return f"{error.strerror}: {path.parent if path.name.startswith('.nearhire-') else path}"


def script() -> None:
    """The installed command. It exits without taking torch's objects apart, which takes over a second."""
    code = 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a pipe is in a code page that lacks most names
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")

    @atexit.register  # first, and so it runs last
    def leave() -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)

    try:
        main()
    except SystemExit as ended:
        code = int(ended.code or 0)
        raise
