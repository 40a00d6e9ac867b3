"""Bulk reads for the models. Links come back as a few long integer lists, never as a row per edge."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from graphdb.connection import Graph, Row
from graphdb.schema import (
    APPLIED_TO,
    CONNECTED_TO,
    DECLINED,
    JOB,
    MEMBER,
    SHORTLISTED,
    STUDIED_AT,
    WORKED_AT,
    NodeType,
    Relation,
)

_PAGE = 5_000
_DAY_BITS = 24
_EPOCH, _ONGOING = 2 ** (_DAY_BITS - 1), 2**_DAY_BITS - 1
"""Days are sent as numbers in which 1970 begins at `_EPOCH`, and 0 is unknown."""
_DAY = f"""reduce(t = {{}}, once IN [0] | CASE
    WHEN t IS :: ZONED DATETIME THEN (t.epochSeconds + {_EPOCH * 86_400}) / 86400
    ELSE duration.inDays(date('1970-01-01'), date(t)).days + {_EPOCH} END)"""
"""The first way is the quicker by far. `reduce` only names the property, so that it is read once."""

_FIELDS = {
    MEMBER: "titles: n.titles, body: n.summary, listed: coalesce(n.discoverable, true), "
    "roles: [(n)-[role:WORKED_AT]->(:Nearhire) WHERE role.title IS NOT NULL | role.title]",
    JOB: "titles: [n.title], body: n.description, listed: coalesce(n.status, 'open') <> 'closed', "
    f"day: {_DAY.format('n.posted_at')} - {_EPOCH}",
}
_NAMED = "titles: [n.name], body: n.description"

_START = {
    APPLIED_TO: "r.applied_at",
    DECLINED: "r.applied_at",
    CONNECTED_TO: "r.connected_at",
    WORKED_AT: "r.start",
    STUDIED_AT: "r.start",
    SHORTLISTED: "r.updated_at",
}
_SECOND = {
    WORKED_AT: f"CASE WHEN r.current THEN {_ONGOING} ELSE coalesce({_DAY.format('r.end')}, 0) END",
    SHORTLISTED: "CASE toLower(r.stage) WHEN 'rejected' THEN 1 ELSE 0 END",
}


def nodes(
    graph: Graph, node: NodeType, keys: list[int], columns: Sequence[str], where: Mapping[str, Any]
) -> list[Row]:
    """What the models may know of each node whose properties equal `where`: no name, no contact details."""
    rows = graph.read(
        f"""MATCH (n) WHERE id(n) IN $keys AND all(name IN keys($where) WHERE n[name] = $where[name])
        RETURN collect(n {{
            key: id(n), .id, .locations, .industry, extra: [name IN $columns | n[name]],
            {_FIELDS.get(node, _NAMED)}
        }}) AS nodes""",
        keys=keys,
        columns=list(columns),
        where=dict(where),
    )
    return rows[0]["nodes"]


def pages(graph: Graph, node: NodeType) -> list[list[int]]:
    """The keys of all nodes of a type, in pages. A key identifies a node until the graph next changes."""
    keys = graph.read(f"MATCH (n:{node.labels}) RETURN collect(id(n)) AS keys")[0]["keys"]
    return [keys[start : start + _PAGE] for start in range(0, len(keys), _PAGE)]


def links(graph: Graph, relation: Relation, sources: list[int], *, dated: bool) -> dict[str, np.ndarray]:
    """Equally long arrays: `source` and `target` keys, `start` and `end`, and for shortlists `rejected`.

    Times are days since 1970: NaN where unknown or not `dated`, and infinite for the end of a current role.
    The server's cost is by the value, so a target and its start come as one number.
    """
    bits = _DAY_BITS if dated and relation in _START else 0
    value = f"id(b) * {2**bits} + coalesce({_DAY.format(_START[relation])}, 0)" if bits else "id(b)"
    value = f"[{value}, {_SECOND[relation]}]" if relation in _SECOND else value
    [page] = graph.read(
        f"""MATCH (a) WHERE id(a) IN $keys
        RETURN collect(id(a)) AS sources, collect([(a)-[r:{relation.type}]->(b) | {value}]) AS links""",
        keys=sources,
    )
    lists = pa.array(page["links"], pa.list_(pa.list_(pa.int64()) if relation in _SECOND else pa.int64()))
    numbers = lists.flatten(recursive=True).to_numpy()
    first, second = numbers.reshape(-1, 2).T if relation in _SECOND else (numbers, np.zeros_like(numbers))
    return {
        "source": np.repeat(np.array(page["sources"], np.int64), np.diff(lists.offsets)),
        "target": first >> bits,
        "start": _days(first & (2**bits - 1)),
        "end": _days(second * (relation == WORKED_AT)),
    } | ({"rejected": second == 1} if relation == SHORTLISTED else {})


def _days(sent: np.ndarray) -> np.ndarray:
    days = (sent - _EPOCH).astype(np.float32)
    days[sent == 0], days[sent == _ONGOING] = np.nan, np.inf
    return days
