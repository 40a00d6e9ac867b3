"""`nearhire sample`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.terminal import remark


class Size(StrEnum):
    SMALL = "small"
    PAPER = "paper"
    TEN_TIMES = "10x"


def sample(
    out: Annotated[Path, typer.Option(help="The folder for the CSV tables.")],
    size: Annotated[Size, typer.Option(help="1,500, 33,000 or 330,000 members.")] = Size.SMALL,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same files.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace tables in the folder.")] = False,
    demographics: Annotated[
        bool, typer.Option("--demographics", help="Also write demographics.csv, for `nearhire audit`.")
    ] = False,
    plant_bias: Annotated[
        bool, typer.Option("--plant-bias", help="The same, and one group is cut off from the others.")
    ] = False,
) -> None:
    """Write synthetic input tables: an invented labour market to try things on."""
    from etl.sample import write_sample

    counts = write_sample(
        size.value, seed, out, overwrite=overwrite, demographics=demographics, bias=plant_bias
    )
    remark(f"Wrote synthetic tables to {out}:")
    for table, rows in counts.items():
        remark(f"{rows:>12,}  {table}.csv")
