"""What a load tells the user: the rows it could not take, what it left out, and what it changed."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from graphdb.errors import NearhireError

SHOWN = 10
"""The most faults that a message lists."""


class Fault(NamedTuple):
    file: str
    row: int | None
    """As a spreadsheet numbers it. A document has no rows."""
    column: str
    value: str
    problem: str
    """The cause and the remedy."""

    def __str__(self) -> str:
        value = self.value if len(self.value) <= 60 else self.value[:60] + "..."
        row = "" if self.row is None else f", row {self.row}"
        cell = f", column '{self.column}', value {value!r}" if self.column else ""
        return f"{self.file}{row}{cell}: {self.problem}"


class Reading(NamedTuple):
    """How one column of a file was read."""

    file: str
    header: str
    table: str
    read_as: str


class Count(NamedTuple):
    type: str
    added: int
    changed: int
    removed: int


@dataclass
class Report:
    counts: list[Count] = field(default_factory=list)
    """For each node type and relation that the load changed or, in a dry run, would change."""
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    columns: list[Reading] = field(default_factory=list)
    mapped: set[str] = field(default_factory=set)
    """The tables whose section of the mapping was used."""
    rejects: Path | None = None
    """The file that lists the skipped rows."""

    def describe_faults(self) -> str:
        """The first few, taking one of each kind before a second of any."""
        turn = pd.DataFrame(self.faults).groupby(["column", "problem"]).cumcount()
        lines = [f"  {self.faults[i]}" for i in sorted(islice(turn.sort_values(kind="stable").index, SHOWN))]
        more = len(self.faults) - len(lines)
        return "\n".join([*lines, f"  ... and {more:,} more."] if more else lines)


class BadRows(NearhireError):
    def __init__(self, report: Report) -> None:
        super().__init__(
            f"Nothing was loaded, because of these faults:\n{report.describe_faults()}\n"
            "Correct them, or pass --skip-bad-rows to load the rest."
        )
        self.faults = report.faults
