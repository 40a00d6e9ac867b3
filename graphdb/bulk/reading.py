"""What the graph holds, in the form that a load compares its tables with.

Queries return a list per column, since a row per record is many times slower to send, and name nodes by
their keys, which are quicker to find and to send than ids.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from graphdb.bulk.columns import by_distinct, places
from graphdb.bulk.records import FROM, TO, Shape, Type, quoted
from graphdb.connection import Batch, Graph
from graphdb.progress import step
from graphdb.schema import CONNECTED_TO, OWNED, NodeType

BATCH = 4_000
"""Nodes per query. A relation is read with the nodes at one of its ends."""
HUB = 100
"""A node with over this many links for each that is wanted has those looked up one by one."""
_READERS = 2
"""So that the server works on one batch while another is unpacked."""
_NO_NUMBER = -(2**62)
_ENDS = {FROM: "a", TO: "b"}
_BY_KEY = "UNWIND $batch AS key MATCH (n) WHERE id(n) = key"


class Stored:
    """The records in `graph`, or with None those of a database that does not exist yet.

    It remembers the nodes that it has met, so it serves only until the next write.
    """

    def __init__(self, graph: Graph | None) -> None:
        self._graph = graph
        self._met: dict[NodeType, pd.DataFrame] = {}
        self._all_met: set[NodeType] = set()

    def read(
        self, shape: Shape, properties: Iterable[str], near: pd.Series | None = None, end: str = FROM
    ) -> pd.DataFrame:
        """The key and `properties` of every record, or of the nodes `near`, or of the links at that `end`."""
        if isinstance(shape.of, NodeType):
            return self._records(shape, properties, _BY_KEY, self._keys(shape.of, near))
        match = f"{_BY_KEY} WITH n AS {_ENDS[end]} MATCH (a)-[n:{shape.name}]->(b)"
        return self._records(shape, properties, match, self._keys(shape.ids[end], near))

    def between(self, shape: Shape, properties: Iterable[str], pairs: pd.DataFrame) -> pd.DataFrame:
        """`read`, of the relationships that join the FROM and TO of any row of `pairs`."""
        keys = pd.DataFrame({end: self._lookup(node, pairs[end]) for end, node in shape.ids.items()})
        sources, targets = keys[(keys >= 0).all(axis=1)].drop_duplicates().sort_values(FROM).to_numpy().T
        sources, starts = np.unique(sources, return_index=True)
        spans = zip(sources.tolist(), pairwise([*starts.tolist(), len(targets)]), strict=True)
        lists = [[source, targets[start:stop].tolist()] for source, (start, stop) in spans]
        link = f"MATCH (a)-[n:{shape.name}]->(b)"
        match = "UNWIND $batch AS list MATCH (a) WHERE id(a) = list[0] WITH a, list[1] AS keys "
        if shape.of == CONNECTED_TO:  # the one relation whose links can lead from a hub
            match += f""", COUNT {{ (a)-[:{shape.name}]->() }} > {HUB} * size(list[1]) AS hub
                CALL (a, keys, hub) {{
                    WITH a WHERE NOT hub {link} WHERE id(b) IN keys RETURN n, b
                    UNION ALL
                    WITH a WHERE hub UNWIND keys AS key MATCH (b) WHERE id(b) = key
                    WITH a, b {link} RETURN n, b
                }}"""
        else:
            match += f"{link} WHERE id(b) IN keys"
        return self._records(shape, properties, match, lists)

    def has(self, node: NodeType, ids: pd.Series) -> pd.Series:
        return pd.Series(self._lookup(node, ids) >= 0, ids.index)

    def having(self, node: NodeType, name: str) -> pd.Series:
        """The ids of the nodes that have this property."""
        return self._meet(node, f"MATCH (n:{node.labels}) WHERE n.{quoted(name)} IS NOT NULL")["id"]

    def unlinked_or_marked(self, shape: Shape, source: str, near: pd.Series | None) -> pd.Series:
        """The ids of the nodes, all or those `near`, from which no link leads, or one with this `source`."""
        link = f"(n)-[link:{shape.name}]->()"
        match = f"""{_BY_KEY} WITH n
            WHERE NOT EXISTS {{ {link} }} OR EXISTS {{ {link} WHERE link.source = '{source}' }}"""
        node = shape.ids[FROM]
        return self._records(Shape(node), [], match, self._keys(node, near))["id"]

    def property_names(self, shape: Shape) -> list[str]:
        """Those that any record has."""
        of = shape.of
        match = f"(x:{of.labels})" if isinstance(of, NodeType) else f"(:{OWNED})-[x:{of.type}]->(:{OWNED})"
        cypher = f"MATCH {match} UNWIND keys(x) AS name RETURN DISTINCT name ORDER BY name"
        return [row["name"] for row in self._graph.read(cypher)] if self._graph else []

    def _records(self, shape: Shape, properties: Iterable[str], match: str, items: Sequence) -> pd.DataFrame:
        """`match` binds `n` to the records of a `$batch` of `items`, and `a` and `b` to their ends."""
        names = list(dict.fromkeys([*shape.key, *properties]))
        if not items:
            return pd.DataFrame(columns=names, dtype="str")
        keys = {"id": "id(n)"} if isinstance(shape.of, NodeType) else {FROM: "id(a)", TO: "id(b)"}
        values = {name: _sent(shape.type(name), f"n.{quoted(name)}") for name in names if name not in keys}
        found = self._lists(match, keys | values, items, shape.name)
        for name in values:
            found[name] = _received(shape.type(name), found[name])
        for name, node in shape.ids.items():
            found[name] = self._ids(node, found[name].to_numpy(np.int64))
        return found[names].dropna(subset=list(keys), ignore_index=True)

    def _lists(self, match: str, values: dict[str, str], items: Sequence, title: str) -> pd.DataFrame:
        """A column for each of `values`, which are never null."""
        cypher = f"{match} RETURN [{', '.join(f'collect({value})' for value in values.values())}] AS lists"

        def read(batch: Sequence) -> pd.DataFrame:
            lists = self._graph.read(cypher, batch=batch)[0]["lists"] if self._graph else [[]] * len(values)
            return pa.table(lists, list(values)).to_pandas(use_threads=False)

        batches = [Batch(items[start : start + BATCH]) for start in range(0, len(items), BATCH)]
        with step(f"Reading {title}", len(batches)) as advance, ThreadPoolExecutor(_READERS) as pool:
            found = []
            for part in pool.map(read, batches):
                found += [part] * bool(len(part))
                advance(1)
        return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=list(values))

    def _meet(self, node: NodeType, match: str, items: Sequence = (0,)) -> pd.DataFrame:
        """The `key` and `id` of the nodes `n` of this type, which are remembered."""
        values = {"key": "id(n)", "id": "coalesce(n.uid, '')"}
        found = self._lists(match, values, items, node.label).astype({"key": np.int64, "id": "str"})
        found = found[found["id"].str.startswith(prefix := node.uid(""))]
        found = found.assign(id=found["id"].str.removeprefix(prefix))
        self._met[node] = pd.concat([self._met.get(node), found]).drop_duplicates("key", ignore_index=True)
        return found

    def _known(self, node: NodeType) -> pd.DataFrame:
        return self._met.get(node, pd.DataFrame({"key": np.zeros(0, np.int64), "id": pd.array([], "str")}))

    def _keys(self, node: NodeType, ids: pd.Series | None) -> list[int]:
        """Of those that are stored, or of all."""
        if ids is not None:
            keys = self._lookup(node, ids.drop_duplicates())
            return keys[keys >= 0].tolist()
        if node not in self._all_met:
            self._met[node] = self._meet(node, f"MATCH (n:{node.labels})")
            self._all_met.add(node)
        return self._met[node]["key"].tolist()

    def _lookup(self, node: NodeType, ids: pd.Series) -> np.ndarray:
        """The key of each, or -1."""
        if not self._graph:
            return np.full(len(ids), -1)
        positions, distinct = pd.factorize(ids)
        new = distinct[places(distinct, self._known(node)["id"]) < 0]
        if len(new) and node not in self._all_met:
            self._meet(
                node, f"UNWIND $batch AS uid MATCH (n:{OWNED} {{uid: uid}})", (node.uid("") + new).tolist()
            )
        known = self._known(node)
        return np.append(np.append(known["key"], -1)[places(distinct, known["id"])], -1)[positions]

    def _ids(self, node: NodeType, keys: np.ndarray) -> pd.api.extensions.ExtensionArray:
        """Missing for a node of another type, or one of the user's own."""
        positions, distinct = pd.factorize(keys)
        new = distinct[~np.isin(distinct, self._known(node)["key"])]
        if len(new) and node not in self._all_met:
            self._meet(node, f"{_BY_KEY} AND n:{OWNED}", new.tolist())
        known = self._known(node)
        return known["id"].array.take(
            pd.Index(known["key"]).get_indexer(distinct)[positions], allow_fill=True
        )


def _sent(type: Type, value: str) -> str:
    """A list leaves nulls out, so another value stands for them."""
    return f"coalesce({type.to_sent(value)}, {_NO_NUMBER if type.number else repr('')})"


def _received(type: Type, values: pd.Series) -> pd.Series:
    if type.number:
        return by_distinct(values.astype("Int64").mask(values == _NO_NUMBER), type.spelt)
    return values.astype("str").where(values != "")
