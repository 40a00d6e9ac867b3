"""The graph a few nodes at a time, to be drawn. It holds nobody who opted out, and no closed job."""

from collections.abc import Sequence
from typing import NamedTuple

from graphdb.connection import Graph
from graphdb.listing import LISTED
from graphdb.schema import Relation

_NODE = "[n.uid, n.id, coalesce(n.name, CASE WHEN n:Job THEN n.title END)]"


class Node(NamedTuple):
    uid: str
    id: str
    name: str | None

    @property
    def label(self) -> str:
        return self.uid.partition(":")[0]


class Neighbours(NamedTuple):
    first: list[Node]
    total: int
    past: set[str]
    """The uids among `first` that are joined only by a role or a degree that has ended."""


def nodes(graph: Graph, uids: Sequence[str]) -> dict[str, Node]:
    rows = graph.read(f"MATCH (n:Nearhire) WHERE n.uid IN $uids AND {LISTED} RETURN {_NODE} AS n", uids=uids)
    return {row["n"][0]: Node(*row["n"]) for row in rows}


def neighbours(graph: Graph, uid: str, relation: Relation, limit: int) -> Neighbours:
    """The best connected first, and what has ended last."""
    [row] = graph.read(
        f"""MATCH (:Nearhire {{uid: $uid}})-[r:{relation.type}]-(n:Nearhire) WHERE {LISTED}
        WITH n, max(coalesce(r.current, false) OR r.end IS NULL) AS now
        ORDER BY now DESC, COUNT {{ (n)-[:CONNECTED_TO]-() }} DESC, id(n)
        WITH collect(n) AS everyone, collect(now) AS now
        RETURN [n IN everyone[..$limit] | {_NODE}] AS first, now[..$limit] AS now, size(everyone) AS total""",
        uid=uid,
        limit=limit,
    )
    first = [Node(*node) for node in row["first"]]
    return Neighbours(
        first, row["total"], {n.uid for n, now in zip(first, row["now"], strict=True) if not now}
    )


def connections_among(graph: Graph, uids: Sequence[str]) -> list[tuple[str, str]]:
    rows = graph.read(
        """MATCH (person:Nearhire) WHERE person.uid IN $uids
        WITH collect(person) AS people
        UNWIND people AS one
        MATCH (one)-[:CONNECTED_TO]->(other) WHERE other IN people
        RETURN one.uid AS one, other.uid AS other ORDER BY one, other""",
        uids=uids,
    )
    return [(row["one"], row["other"]) for row in rows]
