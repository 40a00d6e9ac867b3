"""The input tables themselves, in files or sheets that are named after them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from etl import formats
from etl.headers import plain, squeezed
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.tables import TABLES, Table
from graphdb.errors import NearhireError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", *_WORKBOOKS, ".parquet", *_JSON_LINES)


def takes(path: Path) -> bool:
    suffix = path.suffix.lower()
    return path.is_file() and (suffix in _WORKBOOKS or (suffix in SUFFIXES and bool(_table(path.stem))))


def sheets(path: Path, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    try:
        if path.suffix.lower() in _WORKBOOKS:
            yield from _workbook(path, report)
        elif table := _table(path.stem):
            yield _sheet(table, str(path), _grid(path, table, options, report))
    except (ValueError, LookupError, pa.ArrowException) as error:
        raise NearhireError(f"Cannot read {path}: {str(error).rstrip('.')}.") from error


def _table(name: str) -> Table | None:
    """`Member Skills 2026` is member_skills, though it also holds the word skills."""
    named = (table for table in TABLES if f"_{table.name}_" in f"_{plain(name)}_")
    return max(named, key=lambda table: len(table.name), default=None)


def _grid(path: Path, table: Table, options: LoadOptions, report: Report) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return formats.parquet(path)
    text, encoding = formats.decode(path.read_bytes(), options.encoding)
    if not options.encoding and not encoding.startswith("utf"):
        report.notes.append(f"{path}: read as {encoding}. If letters come out wrong, pass --encoding.")
    if suffix in _JSON_LINES:
        return formats.json_lines(text)
    return formats.delimited(
        text, lambda line: all(f"_{name}_" in f"_{plain(line)}_" for name in table.required)
    )


def _workbook(path: Path, report: Report) -> Iterator[Sheet]:
    """A sheet goes by its name. If none names a table, the first whose header fits goes by the file's."""
    grids = formats.workbook(path)
    tables = {name: table for name in grids if (table := _table(name))}
    if not tables and (table := _table(path.stem)):
        tables = {min(grids, key=lambda name: _header_row(table, grids[name]) is None): table}
    for name, grid in grids.items():
        origin = f"{path}, sheet '{name}'"
        if name in tables:
            yield _sheet(tables[name], origin, grid)
        elif not grid.empty:
            report.notes.append(f"{origin}: ignored, as it is not named after an input table.")


def _sheet(table: Table, origin: str, grid: pd.DataFrame) -> Sheet:
    row = _header_row(table, grid)
    if row is None:
        found = ", ".join(grid.iloc[0].dropna())[:200] if len(grid) else ""
        raise NearhireError(
            f"{origin} has no header with {' and '.join(table.required)}, which {table.name} need. "
            f"Its first row is {found!r}. Add or rename the columns."
        )
    return Sheet(table, origin, grid.iloc[row + 1 :].set_axis(list(grid.iloc[row].fillna("")), axis=1))


def _header_row(table: Table, grid: pd.DataFrame) -> int | None:
    """The first row with the required columns. A title or notes may stand above it."""
    required = set(map(squeezed, table.required))
    top = grid.head(formats.HEADER_WITHIN).fillna("").to_numpy()
    return next((i for i, row in enumerate(top) if required <= set(map(squeezed, row))), None)
