"""The cells under a header, dealt out to the tables of its layout."""

import re
from collections.abc import Iterator

import pandas as pd

from etl import cells as kinds
from etl.columns.layout import Fields, Layout
from etl.columns.mapping import Field
from etl.headers import squeezed
from etl.sheet import Sheet
from etl.tables import APPLICATIONS, ENTITIES, Table
from graphdb.bulk.records import SEPARATOR


def sheets(layout: Layout, origin: str, cells: pd.DataFrame) -> Iterator[Sheet]:
    """The columns that the layout does not name go with the table that has a row for each of the file's."""
    positions = {squeezed(header): i for i, header in reversed(list(enumerate(cells.columns)))}
    used = {positions[squeezed(h)] for fields in layout.values() for f in fields.values() for h in f.column}
    main = next(table for table in (APPLICATIONS, *ENTITIES, *layout) if table in layout)
    numbers, cells = cells.index, cells.reset_index(drop=True)

    for table, fields in layout.items():
        lists = {column.name for column in table.columns if column.kind is kinds.LIST}
        rows = pd.DataFrame(index=cells.index)
        for name, field in fields.items():
            parts = [cells.iloc[:, positions[squeezed(header)]] for header in field.column]
            if parts:
                rows[name] = _column(field, parts, ";" if name in lists else " ")
        if table is main:
            rest = cells.iloc[:, [i for i in range(cells.shape[1]) if i not in used]]
            rows = _beside(rows, rest, fields)
        rows = _own_rows(table, rows, fields, lists, shared=len(layout) > 1, main=table is main)
        written = {name: " + ".join(field.column) for name, field in fields.items()}
        yield Sheet(table, origin, rows.set_axis(numbers[rows.index]), written)


def _column(field: Field, parts: list[pd.Series], joint: str) -> pd.Series:
    column, *others = parts
    for part in others:
        column = column.fillna("") + joint + part.fillna("")
    if field.values:
        values = {cell.casefold(): str(value) for cell, value in field.values.items()}
        column = kinds.cleaned(column)
        read = column.str.casefold().map(values).astype("str").fillna(values.get("*", column))
        column = read.where(column.notna())
    if field.split:
        outside_brackets = rf"(?:{'|'.join(map(re.escape, field.split))})(?![^()]{{0,80}}\))"
        is_json = column.str.startswith("[")
        column = column.where(is_json, column.str.replace(outside_brackets, ";", regex=True))
    return column


def _beside(rows: pd.DataFrame, rest: pd.DataFrame, fields: Fields) -> pd.DataFrame:
    """A column whose name the mapping gave to another is kept under a new one."""
    headers = {squeezed(header) for field in fields.values() for header in field.column}
    displaced = set(map(squeezed, fields)) - headers
    rest = rest.rename(columns=lambda name: f"original {name}" if squeezed(name) in displaced else name)
    return pd.concat([rows, rest], axis=1)


def _own_rows(
    table: Table, rows: pd.DataFrame, fields: Fields, lists: set[str], shared: bool, main: bool
) -> pd.DataFrame:
    """In a file of several tables a member or job repeats, and a row may have nothing for one of them."""
    for name, field in fields.items():
        if field.split and name not in lists:
            items = rows[name].dropna().map(kinds.listed).astype("str").str.split(SEPARATOR)
            rows = rows.assign(**{name: items}).explode(name).astype("str")
    if shared and table in ENTITIES and not main:
        rows = rows.apply(kinds.cleaned).dropna(how="all")
        latest = rows.groupby("id").transform("last").assign(id=rows["id"])
        rows = latest.fillna(rows)[~rows["id"].duplicated() | rows["id"].isna()]
    elif shared and table not in ENTITIES and (target := table.required[-1]) in rows:
        rows = rows[kinds.cleaned(rows[target]).notna().to_numpy()]
    constants = {name: str(field.constant) for name, field in fields.items() if field.constant is not None}
    return rows.dropna(how="all").assign(**constants) if constants else rows
