"""What the graph holds, in the form that a load compares its tables with."""

from collections.abc import Iterable, Iterator

import pandas as pd

from graphdb.bulk.records import FROM, TO, Shape, quoted
from graphdb.connection import Graph
from graphdb.progress import track
from graphdb.schema import OWNED, NodeType

BATCH = 2_000
"""Nodes per query. A relation is read with its source nodes."""


class Stored:
    """The records in `graph`. With None, those of a database that does not exist yet."""

    def __init__(self, graph: Graph | None) -> None:
        self._graph = graph

    def read(self, shape: Shape, properties: Iterable[str], near: pd.Series | None = None) -> pd.DataFrame:
        """The key and `properties` of every record, or of the nodes `near` or the relationships from them."""
        columns = list(dict.fromkeys([*shape.key, *properties]))
        found = list(self._batches(shape, columns, near))
        return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=columns, dtype="str")

    def property_names(self, shape: Shape) -> list[str]:
        """Those that any record has."""
        of = shape.of
        match = f"(x:{of.labels})" if isinstance(of, NodeType) else f"(:{OWNED})-[x:{of.type}]->(:{OWNED})"
        cypher = f"MATCH {match} UNWIND keys(x) AS name RETURN DISTINCT name ORDER BY name"
        return [row["name"] for row in self._graph.read(cypher)] if self._graph else []

    def _batches(self, shape: Shape, columns: list[str], near: pd.Series | None) -> Iterator[pd.DataFrame]:
        if not self._graph:
            return
        node = next(iter(shape.ids.values()))
        if near is None:
            uids = self._graph.read(f"MATCH (n:{node.labels}) RETURN collect(n.uid) AS uids")[0]["uids"]
        else:
            uids = [node.uid(id) for id in near.unique()]
        cypher = _query(shape, columns)
        for start in track(range(0, len(uids), BATCH), f"Reading {shape.name}"):
            lists = self._graph.read(cypher, uids=uids[start : start + BATCH])[0]["lists"]
            yield pd.DataFrame(dict(zip(columns, lists, strict=True)), dtype="str")


def _query(shape: Shape, columns: list[str]) -> str:
    """A list per column, since a row per record is many times slower to send."""
    of = shape.of
    match = f"MATCH (n:{OWNED}) WHERE n.uid IN $uids"
    if isinstance(of, NodeType):
        match += " WITH collect(n) AS records"
    else:
        match += f" MATCH (n)-[r:{of.type}]->(:{OWNED}) WITH collect(r) AS records"
    ends = {FROM: "startNode(x).id", TO: "endNode(x).id"}
    values = (ends.get(name) or shape.type(name).to_text(f"x.{quoted(name)}") for name in columns)
    return f"{match} RETURN [{', '.join(f'[x IN records | {value}]' for value in values)}] AS lists"
