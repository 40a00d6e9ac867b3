"""`nearhire model`."""

from dataclasses import asdict
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.train import DeviceOption
from ml.config import Device

model = typer.Typer(no_args_is_help=True, help="The trained models that are kept.")


@model.command("list")
def list_models(context: typer.Context, format: FormatOption = Format.table) -> None:
    """The current model, then those that can be restored."""
    from app.workflows import models

    rows = [
        {
            "model_version": kept.version,
            "current": kept.current,
            "trained_at": kept.trained_at,
            "applications": kept.report.applications,
            "ndcg_for_jobs": kept.report.candidates and kept.report.candidates.ndcg,
            "ndcg_for_members": kept.report.jobs_for_members and kept.report.jobs_for_members.ndcg,
        }
        for kept in models.history(workspace(context))
        if kept.usable
    ]
    print_rows(rows, format)


@model.command()
def restore(
    context: typer.Context,
    version: Annotated[str | None, typer.Argument(help="By default, the previous model.")] = None,
    device: DeviceOption = Device.auto,
    format: FormatOption = Format.table,
) -> None:
    """Go back to an earlier model, and score the graph with it."""
    from app.workflows import training

    summary = asdict(training.restore(workspace(context), version, device))
    print_rows([{name: value for name, value in summary.items() if value is not None}], format)
