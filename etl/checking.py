"""From sheets to checked tables: every cell read, and every id known to the files or the graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from etl import people
from etl.cells import MAX_CELL, cleaned
from etl.erased import Erased
from etl.headers import name_columns, plain
from etl.merging import LOADED_FROM
from etl.options import LoadOptions
from etl.report import BadRows, Fault, Report
from etl.sheet import Sheet
from etl.tables import ENTITIES, MEMBERS, TABLES, Table
from graphdb.bulk.columns import among, by_distinct
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import FROM, SEPARATOR, TO
from graphdb.schema import MEMBER, NodeType, Relation


@dataclass(frozen=True)
class Checked:
    rows: dict[Table, pd.DataFrame]
    """The good rows of each table supplied, with every declared column."""
    synced: set[Table]
    """The tables whose rows are all that the source has."""


@dataclass(frozen=True)
class _Faults:
    sheet: Sheet
    report: Report
    erased: set[int]
    """The positions of rows that are left out whatever they hold, and so have no faults."""
    positions: set[int] = field(default_factory=set)

    def add(self, column: str, values: pd.Series, problem: str) -> None:
        """A fault for each of `values`, which are indexed by their position in the sheet."""
        if values.empty:
            return
        values = values[~values.index.isin(self.erased)]
        self.positions.update(values.index)
        places = self.sheet.cells.index[values.index].tolist()
        for place, value in zip(places, values.fillna(""), strict=True):
            file, row = (place, None) if isinstance(place, str) else (self.sheet.origin, place)
            self.report.faults.append(Fault(file, row, column, value, problem))


class _Known:
    """The members and jobs that a row may refer to. The graph is asked about those that the files lack."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self.ids: dict[NodeType | Relation, pd.Series] = {}
        self._whole: set[NodeType | Relation] = set()

    def add(self, table: Table, ids: list[pd.Series], synced_source: str | None) -> None:
        """A sync removes the stored ones that no other source has."""
        if synced_source is not None:
            held = self._stored.read(table.shape, [LOADED_FROM])
            ids = [*ids, held["id"][held[LOADED_FROM] != synced_source]]
            self._whole.add(table.of)
        self.ids[table.of] = pd.concat([pd.Series(dtype="str"), *ids])

    def has(self, node: NodeType, ids: pd.Series) -> pd.Series:
        found = among(ids, self.ids[node])
        if node not in self._whole and not found.all():
            found |= self._stored.has(node, ids.mask(found))
        return found


def check(sheets: Iterable[Sheet], stored: Stored, options: LoadOptions, report: Report) -> Checked:
    sheets, unread = sorted(sheets, key=lambda sheet: sheet.second_hand), len(report.faults)
    checked = Checked({}, set())
    members = _members(stored, everyone=any(sheet.table is MEMBERS for sheet in sheets))
    known = _Known(stored)
    everyone, erased = people.People(members), Erased(stored, members)
    for table in TABLES:
        earlier_faults, parts = len(report.faults), []
        for sheet in (sheet for sheet in sheets if sheet.table is table):
            faults = _Faults(sheet, report, erased.rows(sheet, options))
            rows = _good_rows(faults, known, everyone, options)
            parts.append(everyone.join(rows, sheet.second_hand) if table is MEMBERS else rows)
        if parts:
            checked.rows[table] = pd.concat(parts, ignore_index=True).astype("str")
            if options.sync and (unread or len(report.faults) > earlier_faults):
                report.notes.append(f"Removed nothing from {table.name}: a skipped row may be one to keep.")
            elif options.sync:
                checked.synced.add(table)
        if table in ENTITIES:
            synced_source = options.source if table in checked.synced else None
            known.add(table, [rows["id"] for rows in parts], synced_source)
    if report.faults and not options.skip_bad_rows:
        raise BadRows(report)
    everyone.describe(report)
    erased.describe(report)
    return checked


def _members(stored: Stored, everyone: bool) -> pd.DataFrame:
    """Anyone may be a new member's double. Other tables need only the other ids, and their owners."""
    if everyone:
        return stored.read(MEMBERS.shape, people.COLUMNS)
    merged = stored.read(MEMBERS.shape, ["other_ids"], stored.having(MEMBER, "other_ids"))
    others = merged["other_ids"].dropna().str.split(SEPARATOR).explode().astype("str")
    return pd.concat(
        [merged, stored.read(MEMBERS.shape, [], others[~among(others, merged["id"])])], ignore_index=True
    )


def _good_rows(
    faults: _Faults,
    known: _Known,
    everyone: people.People,
    options: LoadOptions,
) -> pd.DataFrame:
    sheet, table, report = faults.sheet, faults.sheet.table, faults.report
    cells = _filled(sheet, faults, report)
    headers = name_columns(sheet, cells, report)
    rows = cells[list(headers.values())].set_axis(list(headers), axis=1)

    def reject(name: str, bad: pd.Series, problem: str) -> None:
        header = headers.get(name, name)
        faults.add(sheet.written.get(header) or header, cells.get(header, rows[name])[bad], problem)

    for name in headers:
        reject(name, rows[name].str.len() > MAX_CELL, f"longer than {MAX_CELL:,} characters. Shorten it.")
    for column in table.columns:
        name = column.name
        written = rows[name] if name in rows else pd.Series(index=rows.index, dtype="str")
        values = by_distinct(written, partial(column.kind.read, options=options))
        rows[name] = values.where(values != "")
        reject(name, written.notna() & values.isna(), column.kind.problem)
        if column.required:
            reject(name, written.isna(), "blank. Fill it in, or remove the row.")
        if column.end and (node := table.shape.ids[column.end]) in known.ids:
            respelt = written[values.notna() & (values != written)]
            if len(respelt):  # 1.0 is an id of its own beside 1.1
                values.update(respelt[known.has(node, respelt)])
            rows[name] = values = everyone.ids(values) if node == MEMBERS.of else values
            unknown = values.notna() & ~known.has(node, values)
            entity = node.label.lower()
            where = (
                "in the files or stays in the graph after --sync"
                if options.sync
                else "in the files or the graph"
            )
            reject(name, unknown, f"no {entity} with this id is {where}. Correct it, or add the {entity}.")
    if table in ENTITIES:
        ids = rows[rows["id"].duplicated(keep=False)].drop_duplicates()["id"].dropna()
        clash = among(rows["id"], ids[ids.duplicated()])
        reject("id", clash, "another row has this id and other values. Keep one, or change an id.")

    rows = rows.drop(index=list(faults.positions | faults.erased)).rename(
        columns={column.name: column.field for column in table.columns}
    )
    if isinstance(table.of, Relation) and table.of.undirected:
        return _one_way(rows, sheet.origin, report)
    return rows


def _filled(sheet: Sheet, faults: _Faults, report: Report) -> pd.DataFrame:
    """The cleaned cells, without empty rows or columns that have no header."""
    cells = sheet.cells.set_axis(range(sheet.cells.shape[1]), axis=1).reset_index(drop=True)
    cells = pd.DataFrame({position: by_distinct(cells[position], cleaned) for position in cells})
    cells = cells.dropna(how="all")
    named = np.flatnonzero([bool(plain(header)) for header in sheet.cells])
    for position in cells.columns.difference(named):
        stray = cells[position].dropna()
        if position > named[-1]:
            problem = "past the last header. Put a cell that holds the delimiter in quotes, or add a header."
            faults.add(str(position + 1), stray, problem)
        elif len(stray):
            report.notes.append(f"{sheet.origin}: left out column {position + 1}, which has no header.")
    return cells[named].set_axis(sheet.cells.columns[named], axis=1)


def _one_way(rows: pd.DataFrame, origin: str, report: Report) -> pd.DataFrame:
    """Each pair from its smaller id to its larger."""
    one, other = rows[FROM], rows[TO]
    if loops := (one == other).sum():
        report.notes.append(f"{origin}: left out the rows that join a member to themselves ({loops:,}).")
    swap = one > other
    return rows.assign(**{FROM: one.mask(swap, other), TO: other.mask(swap, one)})[one != other]
