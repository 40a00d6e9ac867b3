"""`nearhire load`."""

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from etl.options import DateOrder, DocumentKind, LoadOptions

if TYPE_CHECKING:
    from etl.report import Reading


def load(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Tables, exports, LinkedIn archives, résumés, postings, or folders and zips of them."
        ),
    ],
    source: Annotated[
        str, typer.Option(help="A name for where these records come from.")
    ] = LoadOptions.source,
    sync: Annotated[
        bool, typer.Option("--sync", help="Remove this source's records that these tables no longer hold.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how each column is read and what would change.")
    ] = False,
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
    mapping: Annotated[
        Path | None, typer.Option(help="A TOML file that says which column of an export is which.")
    ] = None,
    owner: Annotated[
        str | None, typer.Option(metavar="URL", help="The profile URL of a LinkedIn archive's owner.")
    ] = None,
    documents: Annotated[
        DocumentKind | None, typer.Option(help="What the PDF, Word and text files are, if it is not plain.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Check files and load them into the graph."""
    from app.workflows import loading

    def confirm(warning: str) -> bool:
        return yes or (sys.stdin.isatty() and typer.confirm(f"{warning} Go on?", err=True))

    options = LoadOptions(
        source, sync, dry_run, skip_bad_rows, date_order, encoding, owner, mapping, documents
    )
    report = loading.load(workspace(context), paths, options, confirm)

    if dry_run:
        _show_columns(report.columns)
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


def _show_columns(columns: list["Reading"]) -> None:
    width = max((len(column.header) for column in columns), default=0)
    for file, readings in groupby(
        sorted(columns, key=lambda column: column.file), lambda column: column.file
    ):
        remark(file, "bold")
        for _, header, table, read_as in readings:
            remark(f"  {header:{width}}  ->  {table}: {read_as}")
