"""From Neo4j to a snapshot."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from operator import itemgetter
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
_READERS = 3
"""So that the server works on one page while another is unpacked."""


def export_snapshot(
    graph: Graph, columns: Sequence[str] = (), where: Mapping[str, Any] | None = None, *, past: bool = True
) -> Snapshot:
    """The graph, or its part around the members and jobs whose properties equal `where`.

    A member who is not discoverable keeps a row, with no text and no links, and so lends nothing to anyone.
    The result does not depend on the order in which the graph was written. Without `past` it lacks the dates
    of connections, which are slow to read, and which only training and evaluation need.
    """
    pages = {node: export.pages(graph, node) for node in NODE_TYPES}

    def read_nodes(node: NodeType, keys: list[int]) -> list[Row]:
        own_columns, wanted = (columns, where or {}) if node in (MEMBER, JOB) else ((), {})
        return [_described(node, row) for row in export.nodes(graph, node, keys, own_columns, wanted)]

    def read_links(relation: Relation, keys: list[int]) -> pd.DataFrame:
        page = export.links(graph, relation, keys, dated=past or relation != CONNECTED_TO)
        return pd.DataFrame(
            {name: np.fromiter(values, np.int64, len(values)) for name, values in page.items()}
        )

    with (
        step("Reading the graph", len(NODE_TYPES) + len(_READ)) as advance,
        ThreadPoolExecutor(_READERS) as pool,
    ):
        node_pages = {node: pool.map(partial(read_nodes, node), pages[node]) for node in NODE_TYPES}
        link_pages = {r: pool.map(partial(read_links, r), pages[r.source]) for r in _READ}
        nodes, rows, stated = {}, {}, {}
        for node, found in node_pages.items():
            table = pd.DataFrame(sorted(chain(*found), key=itemgetter("id")), columns=[*describe(""), "key"])
            keys = table.pop("key").dropna()
            nodes[node], rows[node] = table, pd.Series(keys.index, keys.to_numpy(np.int64))
            advance(1)
        for relation, parts in link_pages.items():
            stated[relation] = _links(relation, list(parts), rows[relation.source], rows[relation.target])
            advance(1)
    return Snapshot(nodes, _with_shortlists(stated))


def _described(node: NodeType, row: Row) -> Row:
    """With its `key`, unless it is to have no links."""
    key = row.pop("key")
    if node == MEMBER and not row["listed"]:
        return describe(row["id"], listed=False)
    return describe(**row) | {"key": key}


def _links(
    relation: Relation, pages: list[pd.DataFrame], sources: pd.Series, targets: pd.Series
) -> pd.DataFrame:
    """`sources` and `targets` map keys to rows. A link to any other node is left out."""
    found = pd.concat(pages or [pd.DataFrame()], ignore_index=True).reindex(columns=[*_COLUMNS, "rejected"])
    source, target = sources.index.get_indexer(found["source"]), targets.index.get_indexer(found["target"])
    kept = np.flatnonzero((source >= 0) & (target >= 0))
    source, target = sources.to_numpy()[source[kept]], targets.to_numpy()[target[kept]]
    if relation.undirected:
        source, target = np.minimum(source, target), np.maximum(source, target)
    order = np.argsort(source << 32 | target)
    days = found[["start", "end"]].astype(np.float32).take(kept[order]).reset_index(drop=True)
    days = days.replace({export.UNKNOWN_DAY: np.nan, export.ONGOING_DAY: np.inf})
    links = days.assign(source=source[order].astype(np.int32), target=target[order].astype(np.int32))
    if relation == SHORTLISTED:
        links["rejected"] = found["rejected"].to_numpy()[kept[order]] == 1
    repeats = (np.diff(source[order]) == 0) & (np.diff(target[order]) == 0)
    return links.sort_values(_COLUMNS, ignore_index=True) if repeats.any() else links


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
