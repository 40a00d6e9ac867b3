"""Sets of member ids, one for each way of narrowing a list."""

from collections.abc import Sequence
from typing import Any

from graphdb.acquaintances import HIRING
from graphdb.connection import Graph
from graphdb.schema import JOB, MEMBER, OWNED, NodeType, Relation

_MEMBER = f"(m:{MEMBER.labels})"
_JOB = f"(:{OWNED} {{uid: $job}})"
_CURRENT = "[:WORKED_AT {current: true}]"


def linked_to(graph: Graph, relation: Relation, names: Sequence[str]) -> set[str]:
    """With any of these skills, employers or schools, by name or alias in any case."""
    return _ids(
        graph,
        f"""MATCH (n:{relation.target.labels})
        WHERE any(name IN [n.name] + coalesce(n.aliases, []) WHERE toLower(name) IN $names)
        WITH collect(n) AS named UNWIND named AS n
        MATCH (n)<-[:{relation.type}]-{_MEMBER}""",
        names=[name.strip().lower() for name in names],
    )


def with_value(graph: Graph, column: str, values: Sequence[str]) -> set[str]:
    return _ids(
        graph,
        f"MATCH {_MEMBER} WHERE any(value IN [] + m[$column] WHERE toLower(toString(value)) IN $values)",
        column=column,
        values=[value.strip().lower() for value in values],
    )


def known_to_insiders(graph: Graph, hirer: str) -> set[str]:
    """Connected to someone who works now at the job's company."""
    return _ids(
        graph,
        f"""MATCH {HIRING}<-{_CURRENT}-(insider:{MEMBER.labels})
        WHERE coalesce(insider.discoverable, true)
        WITH DISTINCT insider MATCH (insider)-[:CONNECTED_TO]-{_MEMBER}""",
        hirer=hirer,
    )


def past_applicants(graph: Graph, job_id: str) -> set[str]:
    """Who applied to another job of this job's company, or to any other job if it has no company."""
    uid = JOB.uid(job_id)
    posted = f"{_JOB}<-[:POSTED]-(:{OWNED})"
    siblings = f"{posted}-[:POSTED]->" if graph.read(f"MATCH {posted} RETURN true", job=uid) else ""
    return _ids(
        graph,
        f"MATCH {siblings}(other:{JOB.labels})<-[:APPLIED_TO]-{_MEMBER} WHERE other.uid <> $job",
        job=uid,
    )


def off_limits(graph: Graph) -> set[str]:
    """Who works now at a company that is off limits."""
    return _ids(
        graph,
        f"""MATCH (company:Company:{OWNED}) WHERE toString(company.off_limits) = 'true'
        WITH collect(company) AS companies UNWIND companies AS company
        MATCH (company)<-{_CURRENT}-{_MEMBER}""",
    )


def by_locations(graph: Graph) -> dict[tuple[str, ...], list[str]]:
    """Without the members who name no place."""
    rows = graph.read(
        f"MATCH {_MEMBER} WHERE m.locations IS NOT NULL RETURN m.locations AS locations, collect(m.id) AS ids"
    )
    return {tuple(row["locations"]): row["ids"] for row in rows}


def common_names(graph: Graph, relation: Relation, limit: int) -> list[str]:
    """The skills, employers or schools that most members have."""
    rows = graph.read(
        f"""MATCH (n:{relation.target.labels})
        WITH n.name AS name, COUNT {{ (n)<-[:{relation.type}]-() }} AS members WHERE members > 0
        RETURN name ORDER BY members DESC, name LIMIT $limit""",
        limit=limit,
    )
    return list(dict.fromkeys(row["name"] for row in rows))


def common_values(graph: Graph, node: NodeType, column: str, limit: int) -> list[str]:
    rows = graph.read(
        f"""MATCH (n:{node.labels}) WHERE coalesce(n.discoverable, true) UNWIND n[$column] AS value
        RETURN toString(value) AS value, count(*) AS nodes ORDER BY nodes DESC, value LIMIT $limit""",
        column=column,
        limit=limit,
    )
    return [row["value"] for row in rows]


def _ids(graph: Graph, match: str, **parameters: Any) -> set[str]:
    [row] = graph.read(f"{match} WITH DISTINCT m RETURN collect(m.id) AS ids", **parameters)
    return set(row["ids"])
