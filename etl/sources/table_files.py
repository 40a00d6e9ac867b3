"""Tables: our own, and the exports of other systems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from etl import formats, formulas, limits
from etl.columns import layout, mapping, splitting, synonyms
from etl.limits import File
from etl.merging import LOADED_FROM
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.tables import Table
from graphdb.errors import NearhireError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", *_WORKBOOKS, ".parquet", *_JSON_LINES)
_KEPT_OUT = "ignored, as demographics never enter the graph. They are for `nearhire audit`."


def takes(path: File) -> bool:
    return path.is_file() and path.suffix.lower() in SUFFIXES


def sheets(path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    if is_demographics(path.stem):
        report.notes.append(f"{path}: {_KEPT_OUT}")
        return
    reader = _Reader(str(path), (path.name,), synonyms.table_named(path.stem), mapping.read(options.mapping))
    found = grids(path, reader.is_header, options, report)
    yield from reader.sheets(found[""], report) if "" in found else _workbook(found, reader, report)


def grids(
    path: File, is_header: formats.IsHeader, options: LoadOptions, report: Report
) -> dict[str, pd.DataFrame]:
    """A workbook's sheets by name, or any other file's one grid with an empty name."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        return formats.workbook(limits.read(path))
    if suffix == ".parquet":
        return {"": formats.parquet(limits.read(path))}
    text = text_of(path, options, report)
    return {"": formats.json_lines(text) if suffix in _JSON_LINES else formats.delimited(text, is_header)}


def is_demographics(name: str) -> bool:
    return name.lower().startswith("demographic")


def text_of(path: File, options: LoadOptions, report: Report) -> str:
    text, encoding = formats.decode(limits.read(path), options.encoding)
    if not options.encoding and not encoding.startswith("utf"):
        report.notes.append(f"{path}: read as {encoding}. If letters come out wrong, pass --encoding.")
    return text


@dataclass(frozen=True)
class _Reader:
    """Of one file, or one sheet of a workbook."""

    origin: str
    names: tuple[str, ...]
    named: Table | None
    sections: Sequence[mapping.Section]

    def is_header(self, row: Sequence[str]) -> bool:
        return bool(layout.find(self.named, row, self._fitting(row)))

    def sheets(self, grid: pd.DataFrame, report: Report) -> Iterator[Sheet]:
        cells = formats.below_header(grid, self.is_header)
        if cells is not None:
            if LOADED_FROM in cells:  # from `export tables`
                cells = cells.apply(formulas.unguarded)
            fitting = self._fitting(list(cells))
            found = layout.find(self.named, list(cells), fitting)
            report.mapped |= {section.table.name for section in fitting if section.table in found}
            if [*found] != [self.named]:
                report.notes.append(f"{self.origin}: read as {', '.join(table.name for table in found)}.")
            yield from splitting.sheets(found, self.origin, cells)
        elif table := self.named:
            first = ", ".join(grid.iloc[0].dropna())[:200] if len(grid) else ""
            raise NearhireError(
                f"{self.origin} has no header with {' and '.join(table.required)}, which {table.name} need. "
                f"Its first row is {first!r}. Rename the columns, or name them in a --mapping file."
            )
        elif not grid.empty:
            report.notes.append(f"{self.origin}: ignored, as neither its name nor its header gives a table.")

    def _fitting(self, row: Sequence[str]) -> list[mapping.Section]:
        return layout.fitting(self.sections, self.names, self.named, row)


def _workbook(grids: dict[str, pd.DataFrame], book: _Reader, report: Report) -> Iterator[Sheet]:
    """A sheet goes by its name. If none names a table, the first whose header fits goes by the file's."""
    tables = {name: synonyms.table_named(name) for name in grids}
    if not any(tables.values()):
        tables[min(grids, key=lambda name: formats.below_header(grids[name], book.is_header) is None)] = (
            book.named
        )
    for name, grid in grids.items():
        reader = _Reader(f"{book.origin}, sheet '{name}'", (*book.names, name), tables[name], book.sections)
        if is_demographics(name):
            report.notes.append(f"{reader.origin}: {_KEPT_OUT}")
        else:
            yield from reader.sheets(grid, report)
