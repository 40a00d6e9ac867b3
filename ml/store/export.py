"""From Neo4j to a snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from graphdb import export
from graphdb.connection import Graph, Row
from graphdb.progress import step
from graphdb.schema import (
    APPLIED_TO,
    CONNECTED_TO,
    DECLINED,
    JOB,
    MEMBER,
    NODE_TYPES,
    SHORTLISTED,
    NodeType,
    Relation,
)
from ml.snapshot import STATED, Snapshot, describe

_COLUMNS = ["source", "target", "start", "end"]
_READ = (*STATED, SHORTLISTED)
_READERS = 2
"""Each for nodes, which keep Python busy, and for links, which keep the server busy."""


def export_snapshot(
    graph: Graph, columns: Sequence[str] = (), where: Mapping[str, Any] | None = None, *, past: bool = True
) -> Snapshot:
    """The graph, or its part around the members and jobs whose properties equal `where`.

    A member who is not discoverable keeps a row, with no text and no links, and so lends nothing to anyone.
    The result does not depend on the order in which the graph was written. Without `past` it lacks the dates
    of connections, which are slow to read, and which only training and evaluation need.
    """
    pages = {node: export.pages(graph, node) for node in NODE_TYPES}

    def read_nodes(node: NodeType, keys: list[int]) -> pd.DataFrame:
        own_columns, wanted = (columns, where or {}) if node in (MEMBER, JOB) else ((), {})
        return _table(node, export.nodes(graph, node, keys, own_columns, wanted))

    def read_links(relation: Relation, keys: list[int]) -> dict[str, np.ndarray]:
        return export.links(graph, relation, keys, dated=past or relation != CONNECTED_TO)

    with (
        step("Reading the graph", len(NODE_TYPES) + len(_READ)) as advance,
        ThreadPoolExecutor(_READERS) as node_pool,
        ThreadPoolExecutor(_READERS) as link_pool,
    ):
        node_pages = {node: node_pool.map(partial(read_nodes, node), pages[node]) for node in NODE_TYPES}
        link_pages = {r: link_pool.map(partial(read_links, r), pages[r.source] or [[]]) for r in _READ}
        nodes, rows, stated = {}, {}, {}
        for node, found in node_pages.items():
            table = pd.concat([page for page in found if len(page)] or [_table(node, [])])
            table = table.sort_values("id", ignore_index=True)
            keys = table.pop("key").dropna()
            nodes[node], rows[node] = table, pd.Series(keys.index, keys.to_numpy(np.int64))
            advance(1)
        for relation, parts in link_pages.items():
            stated[relation] = _links(relation, parts, rows[relation.source], rows[relation.target])
            advance(1)
    return Snapshot(nodes, _with_shortlists(stated))


def _table(node: NodeType, rows: list[Row]) -> pd.DataFrame:
    """With each node's `key`, unless it is to have no links."""
    described, keys = [], []
    for row in rows:
        key, hidden = row.pop("key"), node is MEMBER and not row["listed"]
        described.append(tuple((describe(row["id"], listed=False) if hidden else describe(**row)).values()))
        keys.append(None if hidden else key)
    return pd.DataFrame(described, columns=list(describe(""))).assign(key=pd.array(keys, "Int64"))


def _links(
    relation: Relation, pages: Iterable[dict[str, np.ndarray]], sources: pd.Series, targets: pd.Series
) -> pd.DataFrame:
    """`sources` and `targets` map keys to rows. A link to any other node is left out."""
    parts = []
    for page in pages:
        source, target = _rows(sources, page.pop("source")), _rows(targets, page.pop("target"))
        kept = (source >= 0) & (target >= 0)
        if relation.undirected:
            source, target = np.minimum(source, target), np.maximum(source, target)
        columns = {"start": page["start"], "end": page["end"], "source": source, "target": target} | page
        parts.append({name: values[kept] for name, values in columns.items()})
    found = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    pairs = found["source"].astype(np.int64) << 32 | found["target"]
    order = np.argsort(pairs)
    links = pd.DataFrame({name: found.pop(name)[order] for name in list(found)}, copy=False)
    return links if np.diff(pairs[order]).all() else links.sort_values(_COLUMNS, ignore_index=True)


def _rows(rows: pd.Series, keys: np.ndarray) -> np.ndarray:
    return np.append(rows, -1).astype(np.int32)[rows.index.get_indexer(keys)]


def _with_shortlists(stated: dict[Relation, pd.DataFrame]) -> dict[Relation, pd.DataFrame]:
    """A rejection counts as a decline, and any other stage as an application unless the member declined."""
    shortlists = stated.pop(SHORTLISTED).rename(columns={"source": "target", "target": "source"})
    answers = pd.concat(
        [
            shortlists[shortlists["rejected"]],
            stated[DECLINED].assign(rejected=True),
            stated[APPLIED_TO].assign(rejected=False),
            shortlists,
        ]
    )
    answers = answers.drop_duplicates(["source", "target"]).sort_values(_COLUMNS, ignore_index=True)
    rejected = answers.pop("rejected")
    return stated | {APPLIED_TO: answers[~rejected], DECLINED: answers[rejected]}
