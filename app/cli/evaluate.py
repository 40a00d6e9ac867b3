"""`nearhire evaluate`."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.export import Owners
from app.cli.options import workspace
from app.cli.output import Format, FormatOption, Row, print_rows
from app.cli.terminal import remark
from app.cli.train import DeviceOption
from graphdb import drafts
from graphdb.schema import JOB, MEMBER
from ml.config import Device
from ml.evaluation.plan import Negatives, Plan, Protocol, Task, chosen
from ml.recommenders.registry import MODELS

if TYPE_CHECKING:
    from ml.evaluation.comparison import Comparison


def evaluate(
    context: typer.Context,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A model, as NAME or NAME:option=value,..., or `all`. Repeatable."),
    ] = None,
    protocol: Annotated[
        Protocol, typer.Option(help="Split by date, 8:1:1 at random, or 60/20/20 within each job.")
    ] = Protocol.date,
    side: Annotated[Owners, typer.Option("--for", help="Whom the lists are for.")] = Owners.jobs,
    seeds: Annotated[
        int | None, typer.Option(min=1, help="How many runs. By default 3 for `random`, and otherwise 1.")
    ] = None,
    queries: Annotated[
        int | None,
        typer.Option(min=0, help="The most lists to rank. By default 0 for `random`, and otherwise 2,000."),
    ] = None,
    negatives: Annotated[
        Negatives, typer.Option(help="What AUC tells applications from: random pairs, or declines.")
    ] = Negatives.sampled,
    industry: Annotated[list[str] | None, typer.Option(help="Keep to this industry. Repeatable.")] = None,
    by_industry: Annotated[
        bool, typer.Option("--by-industry", help="Everything, then each of the eight busiest industries.")
    ] = False,
    sweep: Annotated[
        str | None, typer.Option(help="skills, layers, size, filter, or any OPTION=VALUE,VALUE.")
    ] = None,
    task: Annotated[
        list[Task] | None, typer.Option(help="What to predict. By default, matching. Repeatable.")
    ] = None,
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="Copy the HTML report to here.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the models and their options.")] = False,
    device: DeviceOption = Device.auto,
    format: FormatOption = Format.table,
) -> None:
    """Compare models on your own data. The published model and its scores stay as they are."""
    if listing:
        print_rows(list(_catalogue()), format)
        return
    from app.workflows import evaluating

    specs, swept = chosen(model or (), protocol, sweep)
    plan = Plan(
        specs,
        protocol,
        JOB if side == Owners.jobs else MEMBER,
        seeds=seeds,
        queries=queries,
        negatives=negatives,
        tasks=list(dict.fromkeys(task or [Task.matching])),
        industries=industry or (),
        by_industry=by_industry,
        swept=swept,
    )
    home = workspace(context)
    comparisons = evaluating.evaluate(home, plan, device)
    for comparison in comparisons:
        remark(f"{comparison.title}. {comparison.method}")
        if format is Format.table and comparison.outcomes:
            _print_tables(comparison, plan)
    if format is not Format.table:
        print_rows(list(evaluating.records(comparisons)), format)
    report = evaluating.report_file(home)
    if out and out.resolve() != report:
        with drafts.replacing(out) as draft:
            shutil.copyfile(report, draft)
        report = out
    remark(f"The report is {report}, and the explorer shows it under Evaluation.")


def _print_tables(comparison: "Comparison", plan: Plan) -> None:
    rows: list[Row] = []
    for group, table in comparison.tables(plan).items():
        for model, figures in table.items():
            (metric, headline), *others = figures.items()
            interval = "{:.3f} to {:.3f}".format(*headline.interval) if headline.interval else None
            rows.append(
                {"group": group, "model": model, metric: headline.value, "95%": interval}
                | {name: estimate.value for name, estimate in others}
                | {"queries": headline.queries}
            )
    if rows:
        print_rows(rows, Format.table)
    if comparison.reasons:
        typer.echo()
        print_rows(
            [{"not run": name, "reason": why} for name, why in comparison.reasons.items()], Format.table
        )


def _catalogue() -> Iterator[Row]:
    for name, entry in MODELS.items():
        defaults = entry.options().model_dump().items()
        options = [option if value is None else f"{option}={value}" for option, value in defaults]
        yield {"model": name, "is": entry.about, "takes --text": entry.outsiders, "options": options}
