"""`nearhire refresh`."""

import re
import sys
from contextlib import closing
from dataclasses import asdict
from time import sleep
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.terminal import remark
from app.cli.train import DeviceOption
from graphdb.errors import BusyError, NearhireError
from ml.config import Device

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_EXIT_CODES = {"failed": 1, "rejected": 3, "busy": 4}


def refresh(
    context: typer.Context,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Train a new model, and publish it unless it is worse.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Rank and write everything, with no tolerance.")
    ] = False,
    every: Annotated[str | None, typer.Option(help="Keep running, with this pause: 30m, 24h, 7d.")] = None,
    wait: Annotated[str, typer.Option(help="How long to wait for another run to end.")] = "1h",
    device: DeviceOption = Device.auto,
    format: FormatOption = Format.table,
) -> None:
    """Update the embeddings and stored lists where the graph has changed, and retrain when that is due.

    Exits with 1 on a failure, 3 if a new model was worse, and 4 if another run was under way.
    """
    pause, patience = every and _seconds("--every", every), _seconds("--wait", wait)
    if every is not None and not pause:
        raise NearhireError("--every needs a pause of at least 1s.")

    from app.workflows import refreshing
    from app.workflows.publishing import Summary

    while True:
        try:
            with closing(workspace(context)) as home:
                summary = asdict(
                    refreshing.refresh(home, device, retrain=retrain, exact=exact, wait=patience)
                )
        except (NearhireError, OSError) as error:
            remark(f"Error: {error}", "red")
            outcome = "busy" if isinstance(error, BusyError) else "failed"
            summary = asdict(Summary(reason=str(error))) | {"outcome": outcome}
        if format is not Format.table:
            print_rows([summary], format)
        elif summary["outcome"] not in ("busy", "failed"):
            print_rows([{name: value for name, value in summary.items() if value is not None}], format)
        if not pause:
            raise typer.Exit(_EXIT_CODES.get(summary["outcome"], 0))
        sys.stdout.flush()
        sleep(pause)


def _seconds(option: str, duration: str) -> int:
    if not (parts := re.fullmatch(r"(\d{1,4}) ?([smhd])", duration.strip().lower())):
        raise NearhireError(f"{option} takes a duration such as 30m, 24h or 7d, not '{duration}'.")
    return int(parts[1]) * _SECONDS[parts[2]]
