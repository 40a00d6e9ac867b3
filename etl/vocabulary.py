"""Skills, companies and schools: one node for a thing, however its name is written."""

import pandas as pd

from etl.names import USUAL_SPELLING, id_for, spelling
from graphdb.bulk.columns import among
from graphdb.bulk.records import SEPARATOR
from graphdb.schema import NodeType

EXTERNAL_ID = "external_id"
"""The id that a table gives a node which already has one made from its name."""
CALLED = ("aliases", EXTERNAL_ID, "id", "name")
"""The columns by which other tables can refer to a node."""


class Directory:
    """The ids of `nodes` by what they are called. A later column, and then the very spelling, comes first."""

    def __init__(self, node: NodeType, nodes: pd.DataFrame, columns: tuple[str, ...] = CALLED) -> None:
        self._usual = USUAL_SPELLING[node]
        called = [pair for column in columns for pair in _called(nodes, column)]
        self._by_spelling = {spelling(name): id for name, id in called}
        self._by_usual = {self._usual(name): id for name, id in called}

    def find(self, name: str) -> str | None:
        return self._by_spelling.get(spelling(name)) or self._by_usual.get(self._usual(name))

    def ids(self, names: pd.Series) -> pd.Series:
        """An unknown name gets a new id, which its other spellings then share."""
        positions, distinct = pd.factorize(names)
        found = [
            self.find(name) or self._by_usual.setdefault(self._usual(name), id_for(name))
            for name in distinct.tolist()
        ]
        return pd.Series(found, dtype="str").take(positions).set_axis(names.index)


def identified(node: NodeType, rows: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """The rows of a vocabulary's own table, each with the id of one of `nodes` or of a new node."""
    if rows.empty:
        return rows
    given = rows["id"].map(dict(_called(nodes, EXTERNAL_ID) + _called(nodes, "id"))).astype("str")
    new = rows["id"].where(given.isna())

    made_from_name = nodes[nodes["id"].map(spelling) == nodes["name"].map(spelling)]
    namesake = rows["name"].map(Directory(node, made_from_name, ("name",)).find).astype("str")
    external = new.where(namesake.notna()).fillna(rows.get(EXTERNAL_ID, new.iloc[:0]))
    rows = rows.assign(id=given.fillna(namesake.where(new.notna())).fillna(new), **{EXTERNAL_ID: external})

    known = Directory(node, pd.concat([nodes, rows.dropna(subset="id")]), ("id", "name"))
    return rows.assign(id=rows["id"].fillna(known.ids(rows["name"][rows["id"].isna()])))


def resolved(node: NodeType, names: pd.Series, nodes: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """The node that each of `names` means, by name, id or alias; and `nodes` with those that this creates."""
    if names.empty:
        return names, nodes
    meant = Directory(node, nodes).ids(names)
    mentioned = pd.DataFrame({"id": meant, "name": names}).drop_duplicates("id")
    created = mentioned[~among(mentioned["id"], nodes["id"])]
    return meant, pd.concat([nodes, created], ignore_index=True).astype("str")


def _called(nodes: pd.DataFrame, column: str) -> list[tuple[str, str]]:
    """Each value in `column` with its node's id. The smallest id is last, so every load picks the same."""
    if column not in nodes:
        return []
    nodes = nodes.dropna(subset=column).sort_values("id", ascending=False)
    cells = zip(nodes[column].tolist(), nodes["id"].tolist(), strict=True)
    return [(name, id) for cell, id in cells for name in cell.split(SEPARATOR)]
