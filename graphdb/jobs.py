"""One job, as a recruiter reads and edits it."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphdb import revision
from graphdb.connection import Graph, Row
from graphdb.schema import COMPANY, JOB, OWNED, SKILL, NodeType


@dataclass(frozen=True)
class Job:
    id: str
    """Empty until it is saved."""
    title: str
    description: str = ""
    company: str = ""
    locations: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    """Their names."""
    closed: bool = False
    sources: tuple[str, ...] = ()

    @property
    def has_insiders(self) -> bool:
        """Whether there is a company in the graph whose staff could introduce a candidate."""
        return bool(self.company)


def read(graph: Graph, id: str) -> Job | None:
    rows = graph.read(
        f"""MATCH (job:{OWNED} {{uid: $uid}})
        RETURN job.id AS id, coalesce(job.title, '') AS title, coalesce(job.description, '') AS description,
               coalesce(job.company, '') AS company, coalesce(job.locations, []) AS locations,
               COLLECT {{ MATCH (job)-[:REQUIRES]->(s:{OWNED}) RETURN DISTINCT s.name ORDER BY s.name }}
                 AS skills,
               coalesce(job.status = 'closed', false) AS closed,
               coalesce(split(job.loaded_from, ';'), []) AS sources""",
        uid=JOB.uid(id),
    )
    if not rows:
        return None
    fields: Row = {
        name: tuple(value) if isinstance(value, list) else value for name, value in rows[0].items()
    }
    return Job(**fields)


def names(graph: Graph, node: NodeType, ids: Sequence[str]) -> tuple[str, ...]:
    rows = graph.read(
        f"UNWIND $uids AS uid MATCH (n:{OWNED} {{uid: uid}}) RETURN DISTINCT n.name AS name",
        uids=[node.uid(id) for id in ids],
    )
    return tuple(row["name"] for row in rows)


def linked(graph: Graph, id: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The ids of its skills, and of its company."""
    rows = graph.read(
        f"""MATCH (:{OWNED} {{uid: $uid}})-[:REQUIRES|POSTED]-(other:{OWNED})
        RETURN DISTINCT other.id AS id, labels(other) AS labels""",
        uid=JOB.uid(id),
    )
    skills, companies = (tuple(r["id"] for r in rows if n.label in r["labels"]) for n in (SKILL, COMPANY))
    return skills, companies


def take_away(graph: Graph, id: str, fields: Sequence[str], skills: Sequence[str]) -> None:
    """Remove these properties and skills, which a load never does."""
    graph.write(
        f"""{revision.BUMP}
        WITH revision MATCH (job:{OWNED} {{uid: $uid}}) SET job += $cleared
        WITH job MATCH (job)-[link:REQUIRES|POSTED]-(other:{OWNED})
        WHERE CASE type(link) WHEN 'POSTED' THEN job.company IS NULL ELSE other.name IN $skills END
        DELETE link""",
        uid=JOB.uid(id),
        cleared=dict.fromkeys(fields),
        skills=list(skills),
    )
