"""`nearhire audit`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from graphdb.errors import NearhireError

_FIGURES = ("rate", "ratio", "auc")


def audit(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A table of member_id and attributes. It is never stored.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML report to write.")] = Path("audit.html"),
    attribute: Annotated[list[str] | None, typer.Option(help="A column to use. By default, all.")] = None,
    top: Annotated[int, typer.Option(min=1, help="The places of a job's list that count as selected.")] = 10,
    jobs: Annotated[int, typer.Option(min=1, help="The most open jobs to rank for.")] = 1000,
    format: FormatOption = Format.table,
) -> None:
    """Compare how groups of people fare in the lists. A self-check, not a legal audit."""
    from app.reports.audit import write
    from app.workflows import auditing

    if out.resolve() == file.resolve():
        raise NearhireError(f"The report would replace {file}. Give --out another name.")
    result = auditing.audit(workspace(context), file, top, jobs, attribute or None)
    write(result, out)
    print_rows(list(map(_brief, result.rows)) if format is Format.table else result.rows, format)
    for note in result.notes:
        remark(note, "yellow")
    remark(result.verdict, "red" if len(result.gaps) else None)
    remark(f"Wrote {out}. This is a self-check, not a legal audit.")


def _brief(row: dict) -> dict:
    about = {name: row[name] for name in ("attribute", "group", "people", "measure", "network")}
    return about | {name: row.get(name) for name in (*_FIGURES, "finding")}
