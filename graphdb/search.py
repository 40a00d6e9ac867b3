"""Finding nodes by part of a name. It compares plain text, so no character of a search is syntax."""

from typing import NamedTuple

from graphdb.connection import Graph
from graphdb.listing import LISTED
from graphdb.schema import JOB, MEMBER, OWNED, NodeType

_DETAILS = {JOB: "n.company, n.locations[0]", MEMBER: "n.company, n.titles[0], n.locations[0]"}


class Found(NamedTuple):
    id: str
    name: str | None
    """A job's is its title."""
    details: list[str]
    """A job's company or a member's title, then the place."""


def search(graph: Graph, node: NodeType, text: str, limit: int) -> list[Found]:
    """Nodes whose name, aliases, details or id hold every word. No closed job, and nobody who opted out."""
    rows = graph.read(
        f"""MATCH (n:{node.labels}) WHERE {LISTED}
        WITH n, {_name(node)} AS name, {_details(node)} AS details
        WITH n, name, details, toLower(coalesce(name, '')) AS lower,
             toLower(reduce(all = n.id, part IN details + coalesce(n.aliases, []) | all + ' ' + part)) AS rest
        WHERE all(word IN $words WHERE lower CONTAINS word OR rest CONTAINS word)
        RETURN n.id AS id, name, details
        ORDER BY $text <> '' AND $text IN [lower, toLower(id)] DESC, lower STARTS WITH $text DESC,
                 lower CONTAINS $text DESC, coalesce(toString(n.posted_at), '') DESC, size(lower), lower, id
        LIMIT $limit""",
        words=text.lower().split(),
        text=" ".join(text.lower().split()),
        limit=limit,
    )
    return [Found(**row) for row in rows]


def named(graph: Graph, node: NodeType, id: str) -> Found | None:
    """A closed job is found too, since its shortlist remains."""
    rows = graph.read(
        f"""MATCH (n:{OWNED} {{uid: $uid}}) WHERE n:{JOB.label} OR {LISTED}
        RETURN n.id AS id, {_name(node)} AS name, {_details(node)} AS details""",
        uid=node.uid(id),
    )
    return Found(**rows[0]) if rows else None


def _name(node: NodeType) -> str:
    return "n.title" if node == JOB else "n.name"


def _details(node: NodeType) -> str:
    return f"[part IN [{_DETAILS.get(node, '')}] WHERE part IS NOT NULL | toString(part)]"
