"""`nearhire load`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from etl.options import DateOrder, LoadOptions


def load(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Folders of tables, single tables or workbooks.")],
    source: Annotated[
        str, typer.Option(help="A name for where these records come from.")
    ] = LoadOptions.source,
    sync: Annotated[
        bool, typer.Option("--sync", help="Remove this source's records that these tables no longer hold.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count, but write nothing.")] = False,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Load the good rows, and list the others in a file.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Let --sync remove a large share without asking.")
    ] = False,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read a date like 03/04/2026.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of text files in neither Unicode nor Windows-1252, such as cp1251.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Check files and load them into the graph."""
    from app.workflows import loading

    def confirm(warning: str) -> bool:
        return yes or (sys.stdin.isatty() and typer.confirm(f"{warning} Go on?", err=True))

    options = LoadOptions(source, sync, dry_run, skip_bad_rows, date_order, encoding)
    report = loading.load(workspace(context), paths, options, confirm)

    for note in report.notes:
        remark(note, "yellow")
    if report.faults:
        remark(f"Skipped:\n{report.describe_faults()}", "yellow")
    if report.rejects:
        remark(f"All skipped rows are listed in {report.rejects}", "yellow")
    if report.counts or format is not Format.table:
        print_rows([count._asdict() for count in report.counts], format)
    if not report.counts:
        remark("Nothing to change.")
    elif dry_run:
        remark("This was a dry run: nothing was written.")
