"""`nearhire refresh`."""

import re
import time
from typing import Annotated

import typer

from app.cli.options import workspace
from app.cli.output import Format, FormatOption, print_rows
from app.cli.train import DeviceOption
from graphdb.errors import NearhireError
from ml.config import Device

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def refresh(
    context: typer.Context,
    retrain: Annotated[bool, typer.Option("--retrain", help="Train a new model too.")] = False,
    every: Annotated[str | None, typer.Option(help="Keep running, with this pause: 30m, 24h, 7d.")] = None,
    device: DeviceOption = Device.auto,
    format: FormatOption = Format.table,
) -> None:
    """Update the embeddings and stored lists, if the graph has changed."""
    pause = None if every is None else _seconds(every)

    from app.workflows import training

    home = workspace(context)
    while True:
        print_rows([{"outcome": training.refresh(home, device, retrain=retrain).value}], format)
        if pause is None:
            return
        time.sleep(pause)


def _seconds(duration: str) -> int:
    if not (parts := re.fullmatch(r"([1-9]\d{0,3}) ?([smhd])", duration.strip().lower())):
        raise NearhireError(f"--every takes a duration such as 30m, 24h or 7d, not '{duration}'.")
    return int(parts[1]) * _SECONDS[parts[2]]
