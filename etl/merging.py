"""New rows merged into stored records, and the difference that this makes."""

import numpy as np
import pandas as pd

from etl.tables import Table
from graphdb.bulk.columns import by_distinct
from graphdb.bulk.records import Change, Shape

LOADED_FROM = "loaded_from"
"""The property with the names of a record's sources, sorted and separated by `;`."""
NO_SOURCE = "-"
"""In the LOADED_FROM column of an export, for a record that no table listed."""


def merge(table: Table, stored: pd.DataFrame, rows: pd.DataFrame, source: str, sync: bool) -> pd.DataFrame:
    """A row per record, with the last value that is not blank in each column.

    A row adds the sources that it names, or else `source`.
    LOADED_FROM is empty for a record that `sync` has taken from its last source.
    """
    key = table.shape.key
    both = pd.concat([stored, rows], ignore_index=True).astype("str")
    record = _numbered(both, key)
    values = both.drop(columns=[*key, LOADED_FROM])
    if table.rule:
        values = table.rule(values, record)
    is_row = np.arange(len(both)) >= len(stored)
    sources = {
        LOADED_FROM: both[LOADED_FROM].mask(is_row),
        ":added": both[LOADED_FROM].fillna(source).where(is_row),
    }
    merged = _last(pd.concat([both[key].assign(**sources), values], axis=1), record)

    for column in table.columns:
        if default := column.default:
            merged[column.name] = merged[column.name].fillna(
                default(merged) if callable(default) else default
            )

    added, held = merged.pop(":added"), merged[LOADED_FROM]
    held = _without(source, held) if sync else held
    joined = _without(NO_SOURCE, held.fillna("") + ";" + added)
    return merged.assign(**{LOADED_FROM: held.mask(added.notna(), joined.where(joined != ""))})


def difference(shape: Shape, before: pd.DataFrame, after: pd.DataFrame) -> Change:
    """What turns the records `before` into the records `after`."""
    before = before.reindex(columns=after.columns).astype("str")
    if before.empty:
        return Change(shape, after, before, before)
    record = _numbered(pd.concat([before[shape.key], after[shape.key]]), shape.key)
    old, new = record[: len(before)], record[len(before) :]
    position = np.full(len(record), -1)
    position[old] = np.arange(len(before))
    exists = position[new] >= 0
    now = after[exists].reset_index(drop=True)
    was = before.take(position[new][exists]).reset_index(drop=True)
    differs = (was.fillna("") != now.fillna("")).any(axis=1)
    return Change(shape, after[~exists], now[differs], before[~np.isin(old, new, kind="table")])


def held_by(source: str, records: pd.DataFrame) -> int:
    return int((";" + records[LOADED_FROM] + ";").str.contains(f";{source};", regex=False).sum())


def _numbered(rows: pd.DataFrame, key: list[str]) -> np.ndarray:
    """The same number, counted from 0, for rows with the same key."""
    return rows.groupby(key, dropna=False, sort=False).ngroup().to_numpy()


def _last(rows: pd.DataFrame, record: np.ndarray) -> pd.DataFrame:
    """`groupby(record).last()`, without making a Python object of every cell."""
    if record.max(initial=-1) + 1 == len(rows):
        return rows.astype("str")
    columns = {}
    for name, cells in rows.items():
        filled = np.flatnonzero(cells.notna())
        last = np.full(record.max(initial=-1) + 1, -1)
        np.maximum.at(last, record[filled], filled)
        columns[name] = cells.array.take(last, allow_fill=True)
    return pd.DataFrame(columns, dtype="str")


def _without(source: str, sources: pd.Series) -> pd.Series:
    def left(names: str) -> str:
        return ";".join(sorted({*names.split(";")} - {source, ""}))

    return by_distinct(sources, lambda distinct: distinct.map(left))
