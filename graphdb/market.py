"""Counts over the whole pool. People who opted out and closed jobs are in none of them."""

from collections.abc import Sequence

from graphdb.connection import Graph, Row
from graphdb.gates import Gate
from graphdb.listing import LISTED
from graphdb.schema import JOB, MEMBER, NodeType, Relation

_CONTACT = "(n)-[:CONNECTED_TO]-(other:Member:Nearhire WHERE coalesce(other.discoverable, true))"

_PLACES = {
    "employers": "COLLECT { MATCH (n)-[role:WORKED_AT]->(c:Company:Nearhire) "
    "WHERE role.current OR coalesce(role.start, role.end) IS NULL RETURN DISTINCT c.name }",
    "schools": "COLLECT { MATCH (n)-[:STUDIED_AT]->(s:School:Nearhire) RETURN DISTINCT s.name }",
    "locations": "coalesce(n.locations, [])",
}


def listed(graph: Graph, node: NodeType) -> int:
    return graph.read(f"MATCH (n:{node.labels}) WHERE {LISTED} RETURN count(n) AS count")[0]["count"]


def skill_counts(graph: Graph, relation: Relation) -> list[Row]:
    """Each skill's `id` and `name`, and the `count` of people who have it, or of jobs that require it."""
    return graph.read(
        f"""MATCH (n:{relation.source.labels}) WHERE {LISTED}
        CALL (n) {{ MATCH (n)-[:{relation.type}]->(skill) RETURN skill }}
        WITH skill, count(*) AS count WHERE skill:Nearhire
        RETURN skill.id AS id, coalesce(skill.name, skill.id) AS name, count"""
    )


def embeddings(graph: Graph, node: NodeType, ids: Sequence[str]) -> dict[str, list[float]]:
    """Of one model: while a new one is being written, the one that most of them have."""
    rows = Gate.EMBEDDINGS.read(
        graph,
        """MATCH (n:Nearhire) WHERE n.uid IN $uids AND n.embedding IS NOT NULL
        WITH n.embedding_version AS version, collect(n) AS nodes ORDER BY size(nodes) DESC LIMIT 1
        UNWIND nodes AS n RETURN n.id AS id, n.embedding AS embedding ORDER BY id""",
        uids=[node.uid(id) for id in ids],
    )
    return {row["id"]: row["embedding"] for row in rows}


def whereabouts(graph: Graph, member_ids: Sequence[str]) -> list[dict[str, list[str]]]:
    """Each member's present or undated `employers`, their `schools` and their `locations`."""
    columns = ", ".join(f"{value} AS {name}" for name, value in _PLACES.items())
    return graph.read(
        f"MATCH (n:Nearhire) WHERE n.uid IN $uids AND {LISTED} RETURN {columns}",
        uids=[MEMBER.uid(id) for id in member_ids],
    )


def best_connected(graph: Graph, limit: int) -> dict[str, int]:
    """Member ids, each with a count of contacts. Only the leaders by stored degree are counted exactly."""
    rows = graph.read(
        f"""MATCH (n:Member:Nearhire) WHERE {LISTED}
        WITH n ORDER BY COUNT {{ (n)-[:CONNECTED_TO]-() }} DESC LIMIT 2 * $limit
        WITH n.id AS id, COUNT {{ {_CONTACT} }} AS count WHERE count > 0
        RETURN id, count ORDER BY count DESC, id LIMIT $limit""",
        limit=limit,
    )
    return {row["id"]: row["count"] for row in rows}


def knowing(
    graph: Graph, member_ids: Sequence[str], limit: int, at_company_of: str | None = None
) -> dict[str, int]:
    """Who knows the most of these members, and how many. A job's id keeps to its company's people."""
    rows = graph.read(
        f"""OPTIONAL MATCH (:Nearhire {{uid: $job}})<-[:POSTED]-(:Nearhire)
                          <-[:WORKED_AT {{current: true}}]-(insider)
        WITH collect(insider) AS insiders
        MATCH (n:Nearhire) WHERE n.uid IN $uids AND {LISTED}
        MATCH (n)-[:CONNECTED_TO]-(other) WHERE $job IS NULL OR other IN insiders
        WITH other, count(*) AS count WHERE other:Member:Nearhire AND coalesce(other.discoverable, true)
        RETURN other.id AS id, count ORDER BY count DESC, id LIMIT $limit""",
        uids=[MEMBER.uid(id) for id in member_ids],
        job=None if at_company_of is None else JOB.uid(at_company_of),
        limit=limit,
    )
    return {row["id"]: row["count"] for row in rows}
