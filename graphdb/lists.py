"""The stored lists: each open job's best candidates, and each member's best jobs."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from graphdb import export
from graphdb.connection import Batch, Graph, Row
from graphdb.gates import Gate
from graphdb.lease import Lease
from graphdb.schema import JOB, OWNED, NodeType, Relation

FIGURES = ["rank", "score", "csagnn_score", "too_far"]


class Changes(NamedTuple):
    """All that happens to some lists. Changing an entry costs a fraction of deleting and making one.

    Nodes and entries are named by their keys, which hold while the lease does.
    """

    gone: list[int]
    kept: list[list]
    """`[key, *FIGURES]`"""
    added: list[tuple[int, list[list]]]
    """An owner, and `[target, *FIGURES]` for each of its new entries."""


def one(graph: Graph, relation: Relation, owner: str, version: str) -> list[Row]:
    """Empty unless this model made it."""
    job, member = _roles(relation)
    return Gate.LISTS.read(
        graph,
        f"""MATCH (owner:{OWNED} {{uid: $uid}})-[entry:{relation.type}]->(target:{OWNED})
        WHERE entry.model_version = $version
        RETURN {job}.id AS job_id, {member}.id AS member_id, entry.rank AS rank, entry.score AS score,
               entry.csagnn_score AS csagnn_score, entry.too_far AS too_far
        ORDER BY rank""",
        uid=relation.source.uid(owner),
        version=version,
    )


def every(graph: Graph, relation: Relation, version: str) -> Iterator[Row]:
    """Pages of equally long lists, an item per entry. `score` is NaN unless this model made it."""
    for keys in export.pages(graph, relation.source):
        yield from graph.read(
            f"""MATCH (owner) WHERE id(owner) IN $keys
            MATCH (owner)-[entry:{relation.type}]->(target:{OWNED})
            RETURN collect(id(entry)) AS key, collect(id(owner)) AS owner, collect(id(target)) AS target,
                collect(coalesce(CASE entry.model_version WHEN $version THEN entry.score END, NaN)) AS score,
                collect(coalesce(entry.too_far, -1)) AS too_far""",
            keys=keys,
            version=version,
        )


def change(lease: Lease, relation: Relation, changes: Changes, version: str) -> None:
    """In one transaction. A new entry is skipped if its job has closed, or its member opted out."""
    stored = f"MATCH ()-[entry:{relation.type}]->() WHERE id(entry) ="
    properties = """{rank: row[1], score: row[2], csagnn_score: row[3], too_far: row[4],
        model_version: $version, scored_at: $now}"""
    added = f"""UNWIND $rows AS list {_listed("owner", relation.source, "list[0]")}
        UNWIND list[1] AS row {_listed("target", relation.target, "row[0]")}
        CREATE (owner)-[:{relation.type} {properties}]->(target)"""
    statements: dict[str, list] = {
        f"UNWIND $rows AS key {stored} key DELETE entry": changes.gone,
        f"UNWIND $rows AS row {stored} row[0] SET entry += {properties}": changes.kept,
        added: changes.added,
    }
    shared = {"version": version, "now": datetime.now(UTC)}
    lease.write_all(
        [(cypher, shared | {"rows": Batch(rows)}) for cypher, rows in statements.items() if rows], Gate.LISTS
    )


def _listed(name: str, node: NodeType, key: str) -> str:
    listed = "coalesce({}.status, 'open') <> 'closed'" if node == JOB else "coalesce({}.discoverable, true)"
    return f"MATCH ({name}:{node.labels}) WHERE id({name}) = {key} AND {listed.format(name)}"


def _roles(relation: Relation) -> tuple[str, str]:
    """Which of a list's variables is the job, and which the member."""
    return ("owner", "target") if relation.source == JOB else ("target", "owner")
