"""What a recruiter reads about a candidate at a glance. No model is needed for any of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphdb.acquaintances import HIRING, Person
from graphdb.connection import Graph
from graphdb.gates import Gate
from graphdb.schema import JOB, MEMBER, OWNED, SKILL
from graphdb.shortlists import WAS_APPROACHED

_CARDS = f"""
OPTIONAL MATCH (job:{OWNED} {{uid: $job}})
OPTIONAL MATCH {HIRING}
WITH job, company,
     COLLECT {{ MATCH (job)-[:REQUIRES]->(skill:{OWNED}) RETURN skill }}
       + COLLECT {{ UNWIND $skills AS uid MATCH (skill:{OWNED} {{uid: uid}}) RETURN skill }} AS wanted,
     COLLECT {{ MATCH (company)<-[:WORKED_AT {{current: true}}]-(p:{OWNED}) RETURN p }} AS insiders,
     COLLECT {{ MATCH (job)<-[:APPLIED_TO]-(applicant:{OWNED}) RETURN applicant }} AS applicants
UNWIND $members AS uid
MATCH (m:{OWNED} {{uid: uid}}) WHERE coalesce(m.discoverable, true)
WITH *, [(m)-[:MASTERS]->(skill) | skill] AS held,
     [(m)-[:CONNECTED_TO]-(c:{OWNED}) WHERE coalesce(c.discoverable, true) | c] AS contacts
RETURN m.id AS id, m.name AS name, coalesce(m.titles, []) AS titles, coalesce(m.locations, []) AS locations,
       m.summary AS summary,
       COLLECT {{ MATCH (m)-[:WORKED_AT {{current: true}}]->(c:{OWNED}) RETURN DISTINCT c.name }}
         AS employers,
       COLLECT {{ MATCH (m)-[:STUDIED_AT]->(school:{OWNED}) RETURN DISTINCT school.name }} AS schools,
       [skill IN wanted WHERE skill IN held | skill.name] AS met,
       [skill IN wanted WHERE NOT skill IN held | skill.name] AS missing,
       m IN insiders AS works_there,
       EXISTS {{ (m)-[:WORKED_AT]->(company) }} AS worked_there,
       m IN applicants AS applied,
       COUNT {{ (m)-[:APPLIED_TO]->(other)<-[:POSTED]-(company) WHERE other.uid <> $job }} AS applied_before,
       [c IN contacts WHERE c IN insiders | [c.id, coalesce(c.name, c.id)]] AS known,
       size([c IN contacts WHERE c IN applicants]) AS contacts_applied,
       size([c IN contacts[..$sampled] WHERE any(s IN [(c)-[:MASTERS]->(s) | s] WHERE s IN wanted)])
         AS contacts_skilled,
       head([(job)-[entry:SHORTLISTED]->(m) | coalesce(entry.stage, 'saved')]) AS stage,
       COLLECT {{
         MATCH (other:{JOB.labels})-[entry:SHORTLISTED]->(m)
         WHERE other.uid <> $job AND {WAS_APPROACHED}
         RETURN coalesce(other.title, other.id)
       }} AS approached_for
"""
_SAMPLED = 150
"""Of a member's connections, this many have their skills read."""


@dataclass(frozen=True)
class Card:
    id: str
    name: str | None
    titles: list[str]
    locations: list[str]
    summary: str | None
    employers: list[str]
    schools: list[str]
    met: list[str]
    missing: list[str]
    works_there: bool
    worked_there: bool
    applied: bool
    applied_before: int
    """To how many other jobs of this company."""
    introducers: list[Person]
    """Their connections who work at the company."""
    contacts_applied: int
    contacts_skilled: int
    """At least this many of their connections have one of the job's skills."""
    stage: str | None
    """On this job's shortlist."""
    approached_for: list[str]
    """The titles of other jobs."""


def cards(
    graph: Graph, job_id: str, hirer: str, skill_ids: Sequence[str], member_ids: Sequence[str]
) -> list[Card]:
    """In the order of `member_ids`. `skill_ids` stand in for a job that is not in the graph."""
    rows = graph.read(
        _CARDS,
        job=JOB.uid(job_id),
        hirer=hirer,
        skills=[SKILL.uid(id) for id in skill_ids],
        members=[MEMBER.uid(id) for id in member_ids],
        sampled=_SAMPLED,
    )
    found = {row["id"]: Card(introducers=[Person(*p) for p in row.pop("known")], **row) for row in rows}
    return [found[id] for id in member_ids if id in found]


def most_like(graph: Graph, member_id: str, among: Sequence[str]) -> list[str]:
    """`among`, the nearest to the member's embedding first, and without the member."""
    rows = Gate.EMBEDDINGS.read(
        graph,
        f"""MATCH (model:{OWNED} {{uid: $uid}})
        UNWIND $others AS uid MATCH (m:{OWNED} {{uid: uid}}) WHERE m <> model
        RETURN m.id AS id ORDER BY CASE WHEN m.embedding_version = model.embedding_version
            THEN vector.similarity.cosine(m.embedding, model.embedding) ELSE -1 END DESC""",
        uid=MEMBER.uid(member_id),
        others=[MEMBER.uid(id) for id in among],
    )
    return [row["id"] for row in rows]
