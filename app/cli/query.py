"""`nearhire query`."""

from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark


def query(
    context: typer.Context,
    text: Annotated[
        str | None,
        typer.Argument(metavar="[CYPHER|NAME]", help="Without it, the named queries are listed."),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A value for $NAME: a number, other JSON, or else text."),
    ] = None,
    max_rows: Annotated[int, typer.Option(min=1, help="Print no more rows than this.")] = 10_000,
    timeout: Annotated[int, typer.Option(min=1, max=86_400, help="Give up after this many seconds.")] = 30,
    format: FormatOption = Format.table,
) -> None:
    """Run read-only Cypher, or a named query."""
    from app.workflows.query import ask, named_queries, typed_parameters

    if text is None:
        print_rows(named_queries(), format)
        return
    parameters = typed_parameters(dict(map(_parameter, param or ())))
    answer = ask(workspace(context), text, parameters, max_rows=max_rows, seconds=timeout)
    print_rows(answer.rows, format)
    if answer.cut:
        remark(f"Only the first {max_rows:,} rows are shown. Raise --max-rows for more.", "yellow")


def _parameter(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f"'{assignment}' is not NAME=VALUE.", param_hint="--param")
    return name, value
