"""What a list shows of its people and jobs, read live, so an opt-out or a closing counts at once."""

from collections.abc import Sequence

from graphdb.connection import Graph, Row
from graphdb.schema import JOB, MEMBER, OWNED, NodeType

LISTED = f"""CASE WHEN n:{MEMBER.label} THEN coalesce(n.discoverable, true)
    WHEN n:{JOB.label} THEN coalesce(n.status, 'open') <> 'closed' ELSE true END"""
"""Whether the node `n` may be shown. A member's `status` is the user's own column, and means nothing here."""


def is_listed(graph: Graph, node: NodeType, id: str) -> bool | None:
    """Whether a member is discoverable, or a job open. None if there is no such node."""
    rows = graph.read(f"MATCH (n:{OWNED} {{uid: $uid}}) RETURN {LISTED} AS listed", uid=node.uid(id))
    return rows[0]["listed"] if rows else None


def details(graph: Graph, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    """Details of each (job id, member id) that may be shown. The job need not be in the graph."""
    rows = graph.read(
        f"""UNWIND $pairs AS pair
        MATCH (member:{OWNED} {{uid: $members + pair[1]}}) WHERE coalesce(member.discoverable, true)
        OPTIONAL MATCH (job:{OWNED} {{uid: $jobs + pair[0]}})
        WITH pair, member, job
        WHERE job IS NULL
           OR coalesce(job.status, 'open') <> 'closed' AND NOT EXISTS {{ (member)-[:DECLINED]->(job) }}
        RETURN pair, member.name AS name, coalesce(member.titles, []) AS titles,
               coalesce(member.locations, []) AS locations,
               job.title AS job_title, job.company AS company, coalesce(job.locations, []) AS job_locations,
               EXISTS {{ (member)-[:WORKED_AT {{current: true}}]->()-[:POSTED]->(job) }} AS works_there,
               EXISTS {{ (member)-[:APPLIED_TO]->(job) }} AS applied,
               [(job)-[entry:SHORTLISTED]->(member) | coalesce(entry.stage, '')][0] AS stage""",
        pairs=[list(pair) for pair in pairs],
        members=MEMBER.uid(""),
        jobs=JOB.uid(""),
    )
    return {tuple(row.pop("pair")): row for row in rows}


def applications(graph: Graph, node: NodeType, id: str) -> list[str]:
    """The ids of a job's applicants, or of the jobs that a member applied to."""
    rows = graph.read(
        f"MATCH (:{OWNED} {{uid: $uid}})-[:APPLIED_TO]-(other:{OWNED}) RETURN other.id AS id",
        uid=node.uid(id),
    )
    return [row["id"] for row in rows]


def names(graph: Graph, member_ids: Sequence[str]) -> dict[str, str | None]:
    """The names of those who are discoverable."""
    rows = graph.read(
        f"""MATCH (member:{OWNED}) WHERE member.uid IN $uids AND coalesce(member.discoverable, true)
        RETURN member.id AS id, member.name AS name""",
        uids=[MEMBER.uid(id) for id in member_ids],
    )
    return {row["id"]: row["name"] for row in rows}


def first_ids(graph: Graph) -> dict[str, str]:
    """From each of a merged member's other ids to the one that the graph knows them by."""
    rows = graph.read(f"MATCH (n:{MEMBER.labels}) UNWIND n.other_ids AS other RETURN other, n.id AS id")
    return {row["other"]: row["id"] for row in rows}
