"""File formats. Each reader gives grids of text: the header is a row like any other."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
import pydantic_core
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from etl import limits
from etl.headers import squeezed

IsHeader = Callable[[Sequence[str]], bool]

HEADER_WITHIN = 30
"""How many rows from the top the header may be."""

_BLOCK = 2**22

csv.field_size_limit(2**31 - 1)  # the checks refuse an overlong cell, by row and column


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and the encoding that it was read in."""
    if encoding or not data:
        return data.decode(encoding or "utf-8"), encoding or "utf-8"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.contains_replacement_characters:
        raise ValueError("its encoding is unknown. Save it as UTF-8, or pass --encoding")
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def delimited(text: str, is_header: IsHeader) -> pd.DataFrame:
    """In the dialect of its header. Without one, only the first line is read."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four times that
    for line in islice(lines, HEADER_WITHIN):
        try:
            delimiter = csv.Sniffer().sniff(line[:10_000], ",;\t|").delimiter
        except csv.Error:  # a single column
            delimiter = ","
        if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])):
            lines.seek(0)
            if '"' not in text:
                blocks = iter(lambda: lines.read(_BLOCK) + lines.readline(), "")
                return _stacked(_unquoted(block, delimiter) for block in blocks)
            return _grid(_rows(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)))
    return _grid(csv.reader(text[:10_000].splitlines()[:1]))


def below_header(grid: pd.DataFrame, is_header: IsHeader) -> pd.DataFrame | None:
    """The rows under the first header. A title or notes may stand above it."""
    for number, row in enumerate(grid.head(HEADER_WITHIN).fillna("").to_numpy().tolist()):
        if is_header(row):
            fenced = grid.iat[-1, 0] == "```"  # copied from a chat
            return grid.iloc[number + 1 : len(grid) - fenced].set_axis(row, axis=1)
    return None


def named_columns(text: str, columns: Sequence[str], name: str) -> pd.DataFrame:
    """Of a delimited file in a known layout. The first column must be there, and the others may be blank."""

    def is_header(row: Sequence[str]) -> bool:
        return squeezed(columns[0]) in map(squeezed, row)

    cells = below_header(delimited(text, is_header), is_header)
    if cells is None and text.strip():
        raise ValueError(f"{name} has no column '{columns[0]}'. Use the file as it was downloaded")
    cells = pd.DataFrame() if cells is None else cells.rename(columns=squeezed)
    cells = cells.loc[:, ~cells.columns.duplicated()].reindex(columns=list(map(squeezed, columns)))
    return cells.set_axis(list(columns), axis=1).astype("str")


def json_value(text: str) -> Any:
    try:
        return pydantic_core.from_json(text)
    except ValueError as error:
        raise ValueError(f"it is not JSON, or is nested over 200 deep ({error}). Correct it") from error


def json_lines(text: str) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        try:
            if line.strip():
                records[number] = {name: _text(value) for name, value in json_value(line).items()}
        except (ValueError, AttributeError) as error:
            raise ValueError(
                f"line {number} is not a JSON object, or is nested over 200 deep. Give each object a line"
            ) from error
    return _under_header(pd.DataFrame(list(records.values()), index=list(records), dtype="str"))


def parquet(data: bytes) -> pd.DataFrame:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    size = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
    limits.within(size, limits.UNPACKED_BYTES, "it unpacks to")
    table = file.read()
    columns = {
        name: map(_text, column.to_pylist())
        if pa.types.is_nested(column.type) or pa.types.is_floating(column.type)
        else column.cast(pa.large_string()).to_pandas()
        for name, column in zip(table.column_names, table.columns, strict=True)
        if not name.startswith("__index_level_")
    }
    return _under_header(pd.DataFrame(columns, dtype="str").set_axis(pd.RangeIndex(1, len(table) + 1)))


def workbook(data: bytes) -> dict[str, pd.DataFrame]:
    if data.startswith(b"PK"):
        limits.archive(io.BytesIO(data))
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return {
                name: _sheet(book.get_sheet_by_name(name, load_merged_cells=True))
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise ValueError(f"{error}. Save it again as .xlsx, with no password") from error


def _sheet(sheet: CalamineSheet) -> pd.DataFrame:
    grid = _grid(
        list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    )
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:  # a merged cell holds for each of its rows
        if top < grid.shape[0] and left < grid.shape[1]:
            grid.iloc[top : bottom + 1, left] = grid.iloc[top, left]
    return grid


def _rows(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error as error:
        raise ValueError(
            f"row {number} has a stray or unclosed quote. Put the cell in quotes, and double any inside it"
        ) from error


def _unquoted(text: str, delimiter: str) -> pd.DataFrame:
    """The rows that `csv.reader` gives where there are no quotes, several times faster."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    rows = pc.split_pattern(lines, delimiter)
    cells, bounds = pc.ascii_ltrim(rows.flatten(), " "), rows.offsets.to_numpy()
    widths = np.diff(bounds) * (pc.binary_length(lines).to_numpy() > 0)
    columns = {
        i: cells.take(pa.array(bounds[:-1] + i, mask=widths <= i)).to_pandas() for i in range(widths.max())
    }
    return pd.DataFrame(columns, range(len(rows)), dtype="str")


def _grid(rows: Iterable[Sequence[str | None]]) -> pd.DataFrame:
    """Rows of any lengths. Few are Python objects at a time."""
    rows = iter(rows)
    chunks = []
    while chunk := list(islice(rows, 2_000)):
        chunks.append(pd.DataFrame(dict(enumerate(zip_longest(*chunk))), range(len(chunk)), dtype="str"))
    return _stacked(chunks)


def _stacked(chunks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Numbered from 1."""
    grid = pd.concat([pd.DataFrame(), *chunks], ignore_index=True).astype("str")
    return grid.set_axis(pd.RangeIndex(1, len(grid) + 1))


def _under_header(cells: pd.DataFrame) -> pd.DataFrame:
    header = pd.DataFrame([list(cells)], columns=cells.columns, dtype="str")
    return pd.concat([header, cells])


def _text(value: object) -> str | None:
    """A typed value as it would be typed. Spreadsheets hold the id 7 as 7.0."""
    match value:
        case None | str():
            return value
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case CellError():
            return value.value
        case float() if value.is_integer():
            return str(int(value))
    return None if pd.isna(value) else str(value)
