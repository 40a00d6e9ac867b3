"""Sources turn what the user has into sheets of the input tables. A new one is a module and a line here."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.sources import table_files
from etl.tables import TABLES
from graphdb.errors import NearhireError


class Source(Protocol):
    def takes(self, path: Path) -> bool:
        """Whether this file, or this folder as a whole, is of the source's kind."""

    def sheets(self, path: Path, options: LoadOptions, report: Report) -> Iterator[Sheet]: ...


SOURCES: tuple[Source, ...] = (table_files,)
"""The first that takes a path reads it."""


def read(paths: Iterable[Path], options: LoadOptions, report: Report) -> Iterator[Sheet]:
    for path in paths:
        if not path.exists():
            raise NearhireError(f"{path} does not exist. Check the path.")
        sheets = list(_sheets(path, options, report))
        if not sheets:
            raise NearhireError(
                f"Found no input table in {path}. Name each file or sheet after its table: members.csv. "
                f"The tables are {', '.join(table.name for table in TABLES)}, "
                f"and the formats {', '.join(table_files.SUFFIXES)}."
            )
        yield from sheets


def _sheets(path: Path, options: LoadOptions, report: Report, outermost: bool = True) -> Iterator[Sheet]:
    if source := next((source for source in SOURCES if source.takes(path)), None):
        yield from source.sheets(path, options, report)
    elif path.is_dir() and outermost:
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "~$")):  # hidden files, and Excel's locks
                yield from _sheets(child, options, report, outermost=False)
    else:
        report.notes.append(f"{path}: ignored, as it is not an input table.")
