"""Sources turn what the user has into sheets of the input tables. A new one is a module and a line here."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from etl import limits
from etl.columns import mapping
from etl.limits import File
from etl.options import LoadOptions
from etl.report import BadRows, Report
from etl.sheet import Sheet
from etl.sources import documents, esco, linkedin, onet, table_files
from etl.tables import TABLES
from graphdb.errors import NearhireError


class Source(Protocol):
    def takes(self, path: File) -> bool:
        """Whether this file, or this folder as a whole, is of the source's kind."""

    def sheets(self, path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
        """Raises ValueError, with cause and remedy, for a file that it cannot read."""


SOURCES: tuple[Source, ...] = (linkedin, onet, esco, documents, table_files)
"""The first that takes a path reads it."""


def read(paths: Iterable[Path], options: LoadOptions, report: Report) -> list[Sheet]:
    sheets = []
    for path in paths:
        if not path.exists():
            raise NearhireError(f"{path} does not exist. Check the path.")
        notes, faults = len(report.notes), len(report.faults)
        found = list(_sheets(path, options, report, depth=0))
        if not found and len(report.faults) == faults:
            mapping.require_used(options.mapping, (), report)
            raise NearhireError(
                f"Found nothing to load in {path}. {' '.join(report.notes[notes : notes + 3])}\n"
                "Name each file or sheet after its table (members.csv), or pass --mapping. "
                f"The tables are {', '.join(table.name for table in TABLES)}."
            )
        sheets += found
    if report.faults and not options.skip_bad_rows:
        raise BadRows(report)
    mapping.require_used(options.mapping, {sheet.table for sheet in sheets}, report)
    linkedin.require_one_owner(sheets, options)
    return documents.pooled(sheets, report)


def _sheets(path: File, options: LoadOptions, report: Report, depth: int, top: int = 1) -> Iterator[Sheet]:
    """Tables count down to the depth `top`, since a subfolder or zip beside them often holds old ones."""
    with explained(path):
        if isinstance(path, Path) and path.is_file() and path.suffix.lower() == ".zip":
            with limits.archive(path) as archive:
                yield from _sheets(zipfile.Path(archive), options, report, depth, top)
        elif source := next((source for source in SOURCES if source.takes(path)), None):
            if source is table_files and depth > top:
                report.notes.append(f"{path}: ignored, as it is in a subfolder or zip. Load that by itself.")
            else:
                yield from source.sheets(path, options, report)
            for child in linkedin.strays(path) if source is linkedin else ():
                yield from _sheets(child, options, report, depth + 1, top)
        elif path.is_dir():
            if depth == limits.FOLDER_DEPTH:
                raise ValueError(f"it is {depth} folders deep, which is the limit. Move its files up")
            children = limits.children(path)
            wrapper = len(children) == 1 and depth < top
            for child in children:
                yield from _sheets(child, options, report, depth + 1, top + wrapper)
        elif path.suffix.lower() == ".zip":
            report.notes.append(f"{path}: ignored, as it is an archive in an archive. Unpack the outer one.")
        else:
            report.notes.append(f"{path}: ignored, as it is not in a format that nearhire reads.")


@contextmanager
def explained(path: File) -> Iterator[None]:
    """Turn what a reader raises into a message that names the file."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError) as error:
        raise NearhireError(
            f"Cannot read {path}: it is damaged ({error}). Download or save it again."
        ) from error
    except (ValueError, LookupError, pa.ArrowException) as error:
        raise NearhireError(f"Cannot read {path}: {str(error).rstrip('.')}.") from error
