"""Bulk reads for the models. Links come back as a few long integer lists, never as a row per edge."""

from collections.abc import Mapping, Sequence
from typing import Any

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

UNKNOWN_DAY, ONGOING_DAY = -(10**9), 10**9

_PAGE = 5_000
_DAY = "duration.inDays(date('1970-01-01'), date({})).days"

_FIELDS = {
    MEMBER: "titles: n.titles, body: n.summary, listed: coalesce(n.discoverable, true), "
    "roles: [(n)-[role:WORKED_AT]->(:Nearhire) WHERE role.title IS NOT NULL | role.title]",
    JOB: "titles: [n.title], body: n.description, listed: coalesce(n.status, 'open') <> 'closed', "
    f"day: {_DAY.format('n.posted_at')}",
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


def links(graph: Graph, relation: Relation, sources: list[int], *, dated: bool) -> Row:
    """Equally long lists: `source` and `target` keys and, if `dated`, days since 1970."""
    lists = {"source": "id(a)", "target": "id(b)"}
    if dated and relation in _START:
        lists["start"] = f"coalesce({_DAY.format(_START[relation])}, {UNKNOWN_DAY})"
    if relation == WORKED_AT:
        ended = f"coalesce({_DAY.format('r.end')}, {UNKNOWN_DAY})"
        lists["end"] = f"CASE WHEN r.current THEN {ONGOING_DAY} ELSE {ended} END"
    if relation == SHORTLISTED:
        lists["rejected"] = "CASE toLower(r.stage) WHEN 'rejected' THEN 1 ELSE 0 END"
    returned = ", ".join(f"collect({value}) AS {name}" for name, value in lists.items())
    cypher = f"MATCH (a) WHERE id(a) IN $keys MATCH (a)-[r:{relation.type}]->(b) RETURN {returned}"
    return graph.read(cypher, keys=sources)[0]
