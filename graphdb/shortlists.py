"""The recruiter's own work. Changing it leaves the revision alone, so the stored lists stay current."""

from dataclasses import dataclass
from datetime import datetime

from graphdb.connection import Graph, Row
from graphdb.schema import JOB, MEMBER, OWNED, NodeType

SAVED, REJECTED = "saved", "rejected"
_APPROACHED = ["contacted", "replied", "interviewing", "offer", "hired"]
STAGES = [SAVED, *_APPROACHED, REJECTED]

WAS_APPROACHED = f"(entry.approached_on IS NOT NULL OR entry.stage IN {_APPROACHED})"
"""Cypher about an `entry`. One that was loaded from a table has a stage but no date."""

_PAIR = f"MATCH (job:{OWNED} {{uid: $job}}), (member:{OWNED} {{uid: $member}})"


@dataclass(frozen=True)
class Entry:
    member_id: str
    stage: str
    note: str | None
    reason: str | None
    """Why they were rejected."""
    approached_on: str | None
    updated_at: datetime | None
    email: str | None
    profile_url: str | None


def update(graph: Graph, job_id: str, member_id: str, changes: Row) -> bool:
    """Add the entry if it is new. False if the job or the member is not available."""
    rows = graph.write(
        f"""{_PAIR} WHERE coalesce(member.discoverable, true)
        MERGE (job)-[entry:SHORTLISTED]->(member) ON CREATE SET entry.stage = '{SAVED}'
        SET entry += $changes, entry.updated_at = datetime.truncate('second', datetime({{timezone: 'UTC'}}))
        SET entry.reason = CASE WHEN entry.stage = '{REJECTED}' THEN entry.reason END,
            entry.approached_on = coalesce(
                entry.approached_on, CASE WHEN {WAS_APPROACHED} THEN toString(date()) END)
        RETURN true""",
        job=JOB.uid(job_id),
        member=MEMBER.uid(member_id),
        changes=changes,
    )
    return bool(rows)


def remove(graph: Graph, job_id: str, member_id: str) -> None:
    graph.write(
        f"{_PAIR} MATCH (job)-[entry:SHORTLISTED]->(member) DELETE entry",
        job=JOB.uid(job_id),
        member=MEMBER.uid(member_id),
    )


def entries(graph: Graph, job_id: str) -> list[Entry]:
    """In an order that editing does not change."""
    rows = graph.read(
        f"""MATCH (:{OWNED} {{uid: $job}})-[entry:SHORTLISTED]->(member:{OWNED})
        WHERE coalesce(member.discoverable, true)
        RETURN member.id AS member_id, coalesce(entry.stage, '{SAVED}') AS stage, entry.note AS note,
               entry.reason AS reason, entry.approached_on AS approached_on, entry.updated_at AS updated_at,
               member.email AS email, member.profile_url AS profile_url
        ORDER BY member_id""",
        job=JOB.uid(job_id),
    )
    return [
        Entry(**row | {"updated_at": row["updated_at"] and row["updated_at"].to_native()}) for row in rows
    ]


def rejected(graph: Graph, node: NodeType, id: str) -> set[str]:
    """The ids of the members whom a job rejected, or of the jobs that rejected a member."""
    rows = graph.read(
        f"""MATCH (:{OWNED} {{uid: $uid}})-[entry:SHORTLISTED]-(other:{OWNED})
        WHERE toLower(entry.stage) = '{REJECTED}' RETURN other.id AS id""",
        uid=node.uid(id),
    )
    return {row["id"] for row in rows}


def overview(graph: Graph, limit: int) -> list[Row]:
    """The jobs that have a shortlist, the one last worked on first."""
    return graph.read(
        f"""MATCH (job:{JOB.labels})-[entry:SHORTLISTED]->(member:{OWNED})
        WHERE coalesce(member.discoverable, true)
        WITH job, count(*) AS people, max(coalesce(toString(entry.updated_at), '')) AS updated
        RETURN job.id AS id, job.title AS title, job.company AS company, people
        ORDER BY updated DESC, id LIMIT $limit""",
        limit=limit,
    )
