"""One member as a recruiter sees them: career, skills, and the people around them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import neo4j

from graphdb.acquaintances import Acquaintances
from graphdb.connection import Graph, Row
from graphdb.introductions import MEMBER_BUDGET
from graphdb.schema import MEMBER
from graphdb.ties import Tie

_WITNESSES, _WITNESS_SHARE = 2, 0.2
_WEIGHED_PER_ENTRY = 4
_BOOKKEEPING = ("uid", "embedding", "embedding_version", "loaded_from", "discoverable")

_MEMBER = "MATCH (member:Nearhire {uid: $uid}) WHERE coalesce(member.discoverable, true)"
_CONTACT = "(member)-[:CONNECTED_TO]-(other:Member:Nearhire WHERE coalesce(other.discoverable, true))"

_PROFILE = f"""{_MEMBER}
RETURN [key IN keys(member) WHERE NOT key IN $bookkeeping | [key, member[key]]] AS properties,
  COLLECT {{
    MATCH (member)-[role:WORKED_AT]->(company:Company:Nearhire)
    RETURN [coalesce(company.name, company.id), role.title, toString(role.start),
            toString(role.end), coalesce(role.current, false)] AS stint
    ORDER BY stint[4] DESC, coalesce(stint[2], stint[3], '') DESC, stint[0]
  }} AS roles,
  COLLECT {{
    MATCH (member)-[study:STUDIED_AT]->(school:School:Nearhire)
    RETURN [coalesce(school.name, school.id), study.degree, toString(study.start),
            toString(study.end), false] AS stint
    ORDER BY coalesce(stint[2], stint[3], '') DESC, stint[0]
  }} AS studies,
  COLLECT {{
    MATCH (member)-[has:MASTERS]->(skill:Skill:Nearhire)
    RETURN [coalesce(skill.name, skill.id), has.source] AS entry ORDER BY toLower(entry[0])
  }} AS skills,
  COUNT {{ {_CONTACT} }} AS connections
"""

_SKILLS_AROUND = f"""{_MEMBER}
MATCH {_CONTACT} WHERE EXISTS {{ (other)-[:MASTERS]->() }}
WITH member, collect(other) AS others
WITH member, others, size(others) AS listing
UNWIND others AS other
MATCH (other)-[:MASTERS]->(skill:Skill:Nearhire)
WITH member, listing, skill, count(*) AS witnesses
WHERE NOT EXISTS {{ (member)-[:MASTERS]->(skill) }}
RETURN coalesce(skill.name, skill.id) AS skill, witnesses, listing
ORDER BY witnesses DESC, skill LIMIT $limit
"""


class Stint(NamedTuple):
    """A role at a company, or a degree at a school."""

    place: str
    what: str | None
    start: str | None
    end: str | None
    """ISO dates."""
    current: bool


@dataclass(frozen=True)
class Profile:
    properties: dict[str, Any]
    """The columns of the members table, the user's own included."""
    roles: list[Stint]
    studies: list[Stint]
    stated_skills: list[str]
    extracted_skills: list[str]
    connections: int


def profile(graph: Graph, member_id: str) -> Profile | None:
    """None for a member who is unknown or not discoverable."""
    for row in graph.read(_PROFILE, uid=MEMBER.uid(member_id), bookkeeping=_BOOKKEEPING):
        return Profile(
            dict(row["properties"]),
            [Stint(*role) for role in row["roles"]],
            [Stint(*study) for study in row["studies"]],
            [skill for skill, source in row["skills"] if source != "extracted"],
            [skill for skill, source in row["skills"] if source == "extracted"],
            row["connections"],
        )
    return None


def enough_witnesses(listing: int) -> float:
    """How many connections must list a skill for it to be inferred, when `listing` of them list any."""
    return max(_WITNESSES, _WITNESS_SHARE * listing)


def inferred_skills(graph: Graph, member_id: str, limit: int) -> dict[str, int]:
    """Skills that a member lacks and that are common around them, with how many connections list each."""
    rows = graph.read(_SKILLS_AROUND, uid=MEMBER.uid(member_id), limit=limit)
    return {
        row["skill"]: row["witnesses"] for row in rows if row["witnesses"] >= enough_witnesses(row["listing"])
    }


def may_know(graph: Graph, member_id: str, limit: int) -> dict[str, Tie]:
    """The ids of contacts' contacts who are not yet connections, the strongest tie first."""

    def find(transaction: neo4j.ManagedTransaction) -> dict[str, Tie]:
        known = Acquaintances(transaction)
        if (member := known.members([member_id]).get(member_id)) is None:
            return {}
        known.read_contacts([member])
        contacts = known.contacts[member]
        met = Counter[int]()
        for contact in known.explore(contacts, MEMBER_BUDGET, member):
            met.update(known.contacts.get(contact, set()) - contacts - {member})
        likely = {person for person, _ in met.most_common(_WEIGHED_PER_ENTRY * limit)}
        known.read_profiles(likely | {member})
        ties = {known.people[person].id: known.tie(member, person) for person in likely}
        return dict(sorted(ties.items(), key=lambda item: (-item[1].strength, item[0]))[:limit])

    with graph.session() as session:
        return session.execute_read(find)


def headlines(graph: Graph, member_ids: list[str]) -> list[Row]:
    """`id`, `name`, `title`, `company`, `location` and `summary` of the discoverable, in the order given."""
    return graph.read(
        """UNWIND range(0, size($uids) - 1) AS place
        MATCH (member:Nearhire {uid: $uids[place]}) WHERE coalesce(member.discoverable, true)
        RETURN member.id AS id, member.name AS name, head(member.titles) AS title,
               head([(member)-[:WORKED_AT {current: true}]->(firm:Company:Nearhire) | firm.name]) AS company,
               head(member.locations) AS location, member.summary AS summary
        ORDER BY place""",
        uids=[MEMBER.uid(id) for id in member_ids],
    )
