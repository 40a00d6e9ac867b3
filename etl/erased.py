"""Keeping erased people out: which rows of a load are theirs."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from etl import people
from etl.cells import cleaned
from etl.headers import squeezed
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.tables import MEMBERS, Column
from graphdb.bulk.columns import among
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import SEPARATOR, Shape, Type
from graphdb.mentions import Identity
from graphdb.schema import MEMBER, TOMBSTONE
from graphdb.tombstones import mark

_TOMBSTONES = Shape(TOMBSTONE, {"marks": Type.LIST})


def keys(ids: Iterable[str] = (), addresses: Iterable[str] = ()) -> list[str]:
    """What a tombstone holds the hashes of."""
    return [*(f"id {id}" for id in ids), *(f"address {address}" for address in addresses)]


def identify(members: pd.DataFrame, id: str) -> Identity | None:
    """The stored member with this id or other id. What another member also has does not identify them."""
    others = _other_ids(members)
    others = others[~among(others, members["id"]) & ~others.duplicated(keep=False)]
    found = members[(members["id"] == id) | members.index.isin(others.index[others == id])]
    if found.empty:
        return None
    member, addresses = found.iloc[0], _addresses(members)
    return Identity(
        member["id"],
        None if pd.isna(member["name"]) else member["name"],
        others[others.index == member.name].tolist(),
        addresses.index[addresses == member["id"]].tolist(),
    )


class Erased:
    """The tombstones in the graph. A row is an erased person's if a load would have merged it with them."""

    def __init__(self, stored: Stored, members: pd.DataFrame) -> None:
        self._stored_ids = pd.concat([members["id"], _other_ids(members)])
        self._marks: defaultdict[str, set[str]] = defaultdict(set)
        for stone in stored.read(_TOMBSTONES, ["salt", "marks"]).dropna().itertuples():
            self._marks[stone.salt].update(stone.marks.split(SEPARATOR))
        self._aliases: set[str] = set()
        """The further ids that this load's files give them."""
        self._skipped = Counter[str]()

    def among(self, ids: pd.Series) -> pd.Series:
        distinct = ids.dropna().unique()
        return ids.isin([*self._aliases, *distinct[self._marked(keys(ids=distinct))]])

    def rows(self, sheet: Sheet, options: LoadOptions) -> set[int]:
        """Their positions in the sheet. Sheets of members come first."""
        table = sheet.table
        if not self._marks:
            return set()
        if table is MEMBERS:
            naming = ("id", "other_ids", *people.KEYS)
            cells = pd.DataFrame(
                {c.name: _read(sheet, c, options) for c in table.columns if c.name in naming}
            )
            self._learn_aliases(cells)
            columns = [cells["id"]]
        else:
            ends = (c for c in table.columns if c.end and table.shape.ids[c.end] == MEMBER)
            columns = [_read(sheet, column, options) for column in ends]
        found = {position for ids in columns for position in ids.index[self.among(ids)]}
        self._skipped[table.name] += len(found)
        return found

    def describe(self, report: Report) -> None:
        if counts := [f"{table} {count:,}" for table, count in self._skipped.items() if count]:
            report.notes.append(f"Left out the rows of people who were erased: {', '.join(counts)}.")

    def _learn_aliases(self, members: pd.DataFrame) -> None:
        others, addresses = _other_ids(members), _addresses(members)
        by_other_id = members["id"][others.index[self.among(others)]]
        ids = pd.concat([by_other_id, addresses[self._marked(keys(addresses=addresses.index))]])
        self._aliases.update(ids[~among(ids, self._stored_ids)].dropna())
        theirs = others[others.index.isin(members.index[self.among(members["id"])])]
        self._aliases.update(theirs[~among(theirs, self._stored_ids) & ~among(theirs, members["id"])])

    def _marked(self, keys: list[str]) -> np.ndarray:
        salted = self._marks.items()
        return np.array([any(mark(salt, key) in marks for salt, marks in salted) for key in keys], bool)


def _read(sheet: Sheet, column: Column, options: LoadOptions) -> pd.Series:
    """By position. It is blank where the sheet lacks the column."""
    places = [place for place, header in enumerate(sheet.cells) if squeezed(header) == squeezed(column.name)]
    cells = sheet.cells.iloc[:, places[0]] if places else pd.Series(index=sheet.cells.index, dtype="str")
    cells = cleaned(cells.reset_index(drop=True))
    return column.kind.read(cells.dropna(), options).astype("str").reindex(cells.index)


def _other_ids(members: pd.DataFrame) -> pd.Series:
    """Each under its member's index."""
    return members["other_ids"].dropna().str.split(SEPARATOR).explode().astype("str")


def _addresses(members: pd.DataFrame) -> pd.Series:
    """Ids by each email address and profile URL that only one member has."""
    return pd.concat([people.holders(members, column) for column in people.KEYS])
