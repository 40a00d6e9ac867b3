"""Bulk reads for the models. Links come back as a few long integer lists, never as a row per edge."""

from collections.abc import Iterator, Mapping, Sequence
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


def nodes(graph: Graph, node: NodeType, columns: Sequence[str], where: Mapping[str, Any]) -> list[Row]:
    """What the models may know of each node whose properties equal `where`: no name, no contact details.

    `key` identifies a node to `links`, until the graph next changes.
    """
    rows = graph.read(
        f"""MATCH (n:{node.labels}) WHERE all(name IN keys($where) WHERE n[name] = $where[name])
        RETURN n {{key: id(n), .id, .locations, .industry, extra: [name IN $columns | n[name]],
                   {_FIELDS.get(node, _NAMED)}}} AS node""",
        columns=list(columns),
        where=dict(where),
    )
    return [row["node"] for row in rows]


def links(graph: Graph, relation: Relation, sources: Sequence[int], *, dated: bool) -> Iterator[Row]:
    """Pages of equally long lists: `source` and `target` keys and, if `dated`, days since 1970."""
    lists = {"source": "id(a)", "target": "id(b)"}
    if dated and relation in _START:
        lists["start"] = f"coalesce({_DAY.format(_START[relation])}, {UNKNOWN_DAY})"
    if relation == WORKED_AT:
        ended = f"coalesce({_DAY.format('r.end')}, {UNKNOWN_DAY})"
        lists["end"] = f"CASE WHEN r.current THEN {ONGOING_DAY} ELSE {ended} END"
    if relation == SHORTLISTED:
        lists["rejected"] = "CASE toLower(r.stage) WHEN 'rejected' THEN 1 ELSE 0 END"
    returned = ", ".join(f"collect({value}) AS {name}" for name, value in lists.items())
    for start in range(0, len(sources), _PAGE):
        yield from graph.read(
            f"MATCH (a) WHERE id(a) IN $keys MATCH (a)-[r:{relation.type}]->(b) RETURN {returned}",
            keys=sources[start : start + _PAGE],
        )
