"""The graph as input tables. What follows from them (metapaths, skills in text, scores) is left out."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from etl import cells, formulas, vocabulary
from etl.headers import DERIVED
from etl.merging import LOADED_FROM, NO_SOURCE
from etl.skills import extraction
from etl.tables import APPLICATIONS, LINKS, TABLES, VOCABULARIES, Table
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import SEPARATOR, TO, Shape
from graphdb.schema import DECLINED, NodeType, Relation


def tables(stored: Stored) -> Iterator[tuple[Table, pd.DataFrame]]:
    called: dict[NodeType | Relation, pd.Series] = {}
    for table in TABLES:
        rows = _read(stored, table, table.shape)
        if table is APPLICATIONS:
            declined = _read(stored, table, replace(table.shape, of=DECLINED))
            rows = pd.concat([rows.assign(label="1"), declined.assign(label="0")])
        if table in extraction.TEXTS:
            rows = extraction.loaded(rows)
        if table in VOCABULARIES:
            called[table.of] = _references(table, rows)
        if table in LINKS and (target := table.shape.ids[TO]) in called:
            rows = rows.assign(**{TO: rows[TO].map(called[target])})
        yield table, _written(table, rows.sort_values(table.shape.key))


def _read(stored: Stored, table: Table, shape: Shape) -> pd.DataFrame:
    others = [name for name in stored.property_names(shape) if not DERIVED.fullmatch(name)]
    return stored.read(shape, [*(column.field for column in table.columns), *others, LOADED_FROM])


def _references(table: Table, nodes: pd.DataFrame) -> pd.Series:
    """By id, what other tables call each node: its name, unless that would mean another."""
    meant = nodes["name"].map(vocabulary.Directory(table.shape.ids["id"], nodes).find)
    return nodes["name"].where(meant == nodes["id"], nodes["id"]).set_axis(nodes["id"])


def _written(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    lists = {
        column.name: rows[column.name].map(
            lambda cell: cells.as_list(cell.split(SEPARATOR)), na_action="ignore"
        )
        for column in table.columns
        if column.kind is cells.LIST
    }
    rows = rows.assign(**lists, **{LOADED_FROM: rows[LOADED_FROM].fillna(NO_SOURCE)})
    fields = [column.field for column in table.columns]
    ordered = rows[[*fields, *rows.columns.drop([*fields, LOADED_FROM]), LOADED_FROM]]
    safe = ordered.astype("str").apply(formulas.guarded)
    return safe.rename(columns={column.field: column.name for column in table.columns})
