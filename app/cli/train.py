"""`nearhire train`."""

from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from ml.config import Device

DeviceOption = Annotated[Device, typer.Option(help="Where the networks run.")]
FIXED_BLEND = "There is too little history to learn from, so a fixed blend of text, skills and network ranks."


def train(
    context: typer.Context,
    device: DeviceOption = Device.auto,
    format: FormatOption = Format.table,
) -> None:
    """Train the models, and write embeddings and scores to the graph."""
    from app.workflows import training

    model = training.train(workspace(context), device)
    report, rows = model.report, []
    for lists, validation in (("jobs", report.candidates), ("members", report.jobs_for_members)):
        figures = validation.model_dump() if validation else {"parts": ["fixed blend"]}
        rows.append({"model_version": model.version, "for": lists, **figures, "link_auc": report.link_auc})
    print_rows(rows, format)
    if not (report.candidates and report.jobs_for_members):
        remark(FIXED_BLEND)
