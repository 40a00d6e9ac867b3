"""All that the graph holds on one member, discoverable or not: reading it out, and deleting it."""

from graphdb import list_log, revision
from graphdb.connection import Graph, Row
from graphdb.lease import Lease
from graphdb.schema import COMPANY, MEMBER, OWNED, SCHOOL, SKILL

_MEMBER = f"MATCH (member:{OWNED} {{uid: $uid}})"


def properties(graph: Graph, member_id: str) -> Row:
    [row] = graph.read(f"{_MEMBER} RETURN properties(member) AS all", uid=MEMBER.uid(member_id))
    return {name: value for name, value in sorted(row["all"].items()) if name != "uid"}


def links(graph: Graph, member_id: str) -> dict[str, list[Row]]:
    """By type: each link's properties and its far end, unless that is another person."""
    rows = graph.read(
        f"""{_MEMBER}-[link]-(other:{OWNED})
        WITH link, other ORDER BY other.uid
        RETURN type(link) AS type, collect(link {{.*, `with`: CASE
            WHEN other:{MEMBER.label} THEN 'another member'
            WHEN other:Job THEN other {{.id, .title, .company}}
            ELSE other.name
        END}}) AS links ORDER BY type""",
        uid=MEMBER.uid(member_id),
    )
    return {row["type"]: row["links"] for row in rows}


def delete(lease: Lease, member_id: str) -> None:
    """In one transaction: the node, its links, its places in the log, and names that only it referred to."""
    cypher = f"""{_MEMBER}
        CALL () {{ {list_log.FORGET} }}
        WITH member, COLLECT {{
            MATCH (member)-->(named:{SKILL.label}|{COMPANY.label}|{SCHOOL.label})
            WHERE named:{OWNED} AND named.loaded_from IS NULL AND named.off_limits IS NULL
              AND NOT EXISTS {{ (named)--(other) WHERE other <> member }}
            RETURN DISTINCT named
        }} AS theirs
        FOREACH (node IN theirs + member | DETACH DELETE node)"""
    lease.write_all([(cypher, {"uid": MEMBER.uid(member_id), "id": member_id}), (revision.BUMP, {})])
