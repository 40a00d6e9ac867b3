"""From Neo4j to a snapshot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphdb import export
from graphdb.connection import Graph
from graphdb.progress import step
from graphdb.schema import APPLIED_TO, CONNECTED_TO, DECLINED, JOB, MEMBER, NODE_TYPES, SHORTLISTED, Relation
from ml.snapshot import STATED, Snapshot, describe

_COLUMNS = ["source", "target", "start", "end"]
_READ = (*STATED, SHORTLISTED)


def export_snapshot(
    graph: Graph, columns: Sequence[str] = (), where: Mapping[str, Any] | None = None, *, past: bool = True
) -> Snapshot:
    """The graph, or its part around the members and jobs whose properties equal `where`.

    A member who is not discoverable keeps a row, with no text and no links, and so lends nothing to anyone.
    The result does not depend on the order in which the graph was written. Without `past` it lacks the dates
    of connections, which are slow to read, and which only training and evaluation need.
    """
    with step("Reading the graph", len(NODE_TYPES) + len(_READ)) as advance:
        nodes, keys = {}, {}
        for node in NODE_TYPES:
            own_columns, wanted = (columns, where or {}) if node in (MEMBER, JOB) else ((), {})
            rows = sorted(export.nodes(graph, node, own_columns, wanted), key=lambda row: row["id"])
            linked = {}
            for number, row in enumerate(rows):
                if node == MEMBER and not row["listed"]:
                    rows[number] = {"id": row["id"], "listed": False}
                else:
                    linked[row.pop("key")] = number
            nodes[node] = pd.DataFrame([describe(**row) for row in rows], columns=list(describe(id="")))
            keys[node] = pd.Series(linked, dtype=int)
            advance(1)
        stated = {}
        for relation in _READ:
            dated = past or relation != CONNECTED_TO
            stated[relation] = _links(graph, relation, keys[relation.source], keys[relation.target], dated)
            advance(1)
    return Snapshot(nodes, _with_shortlists(stated))


def _links(
    graph: Graph, relation: Relation, sources: pd.Series, targets: pd.Series, dated: bool
) -> pd.DataFrame:
    """`sources` and `targets` map keys to rows. A link to any other node is left out."""
    pages = [
        pd.DataFrame({name: np.array(values, np.int64) for name, values in page.items()})
        for page in export.links(graph, relation, sources.index.tolist(), dated=dated)
    ]
    found = pd.concat(pages or [pd.DataFrame()]).reindex(columns=[*_COLUMNS, "rejected"])
    found = found[found["target"].isin(targets.index)]
    source, target = sources.loc[found["source"]].to_numpy(), targets.loc[found["target"]].to_numpy()
    if relation.undirected:
        source, target = np.minimum(source, target), np.maximum(source, target)
    days = found[["start", "end"]].astype(np.float32)
    days = days.replace({export.UNKNOWN_DAY: np.nan, export.ONGOING_DAY: np.inf})
    links = days.assign(source=source.astype(np.int32), target=target.astype(np.int32))
    if relation == SHORTLISTED:
        links["rejected"] = found["rejected"] == 1
    return links.sort_values(_COLUMNS, ignore_index=True)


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
